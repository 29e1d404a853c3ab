#pragma once

#include "gui/document/shown_document.h"

#include <QTableWidget>

namespace glyphscope::gui {

class BlockCommands;

/// The selected table's cells, to be typed in as in a spreadsheet.
class CellGrid : public QTableWidget {
    Q_OBJECT

public:
    CellGrid(ShownDocument& document, BlockCommands& commands);

    void editSelectedCell();

Q_SIGNALS:
    void picked();

private:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void finishTyping();
    void showCells();
    void showSelection();
    std::optional<CellSpan> selectedCells() const;

    ShownDocument& document_;
    BlockCommands& commands_;
    int block_ = -1;
    bool isFollowing_ = false; ///< Its changes come from the document.
};

} // namespace glyphscope::gui
