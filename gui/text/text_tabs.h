#pragma once

#include "gui/text/shown_text.h"
#include "gui/text/word_selector.h"

#include <QTabWidget>

namespace glyphscope::gui {

struct Actions;
class FindPanel;
class FolderEditor;
class NoticeBar;

/// The column beside the page. For text it has tabs: the rows, the paragraphs, finding, the fields and the document.
class TextTabs : public QTabWidget {
    Q_OBJECT

public:
    /// It takes `rows`, `fields` and `document`.
    TextTabs(FolderEditor& editor, Canvas& canvas, const Actions& actions, NoticeBar& notice, QWidget* rows,
             QWidget* fields, QWidget* document);
    ~TextTabs() override;

    ShownText& shown() { return shown_; }

private:
    void refresh();

    FolderEditor& editor_;
    const Actions& actions_;
    ShownText shown_;
    WordSelector selector_;
    QWidget* pane_;
    FindPanel* finding_;
    bool wasLabelling_ = false;
};

} // namespace glyphscope::gui
