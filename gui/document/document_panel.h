#pragma once

class QLabel;
class QPushButton;
class QSplitter;

#include "gui/document/block_commands.h"
#include "gui/document/shown_document.h"

#include <QPointer>
#include <QWidget>

namespace glyphscope::gui {

struct Actions;
class BlockLayer;
class Canvas;
class NoticeBar;

/// The tab that shows the page as a document, with the means to correct its blocks and tables.
class DocumentPanel : public QWidget {
    Q_OBJECT

public:
    DocumentPanel(FolderEditor& editor, Canvas& canvas, const Actions& actions, NoticeBar& notice);
    ~DocumentPanel() override;

    ShownDocument& document() { return document_; }
    /// As soon as the page's blocks are found. See copyDocument().
    void copy(bool takesPage);

Q_SIGNALS:
    void copied(const QString& summary);

private:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void refresh();

    ShownDocument document_;
    BlockCommands commands_;
    QPointer<BlockLayer> layer_;
    QPushButton* kind_;
    QLabel* hint_;
    QSplitter* views_;
    QWidget* table_;
    bool wantsCopy_ = false;
};

} // namespace glyphscope::gui
