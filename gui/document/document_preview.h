#pragma once

#include "gui/document/shown_document.h"

#include <QTextEdit>

namespace glyphscope::gui {

class BlockCommands;

/// The page as it will be saved. A click selects the block, or the cell.
class DocumentPreview : public QTextEdit {
    Q_OBJECT

public:
    DocumentPreview(ShownDocument& document, BlockCommands& commands);

Q_SIGNALS:
    void picked();

private:
    /// A part's places in the text.
    struct Stretch {
        int block;
        int from;
        int to;
        QTextTable* table = nullptr;
    };

    void mousePressEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void rebuild();
    void insertPicture(QTextCursor& cursor, const DocumentPart& part);
    void markSelection();

    ShownDocument& shown_;
    BlockCommands& commands_;
    std::vector<Stretch> stretches_;
    int builtWidth_ = 0;
};

} // namespace glyphscope::gui
