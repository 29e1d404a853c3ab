#pragma once

class QAction;
class QMenu;

#include "core/layout/page_layout.h"

#include <QObject>

namespace glyphscope::gui {

class ShownDocument;

/// The commands for blocks and tables, in a menu of their own.
class BlockCommands : public QObject {
    Q_OBJECT

public:
    BlockCommands(ShownDocument& document, QMenu& menu);

    /// Those for what is selected. A line is added through `place`.
    void showMenu(QWidget& parent, QPoint onScreen, std::optional<Point> place = {});

    QMenu* kinds;
    QAction* moveEarlier;
    QAction* moveLater;
    QAction* remove;
    QAction* mergeCells;
    QAction* splitCells;
    QAction* addRowLine;
    QAction* addColumnLine;
    QAction* removeRowLine;
    QAction* removeColumnLine;
    QAction* endHeader;
    QAction* findAnew;

private:
    void addKinds();
    void addLine(Axis axis);
    /// The selected line, or else the one before the selected cells.
    std::optional<int> lineToRemove(Axis axis) const;
    void removeLine(Axis axis);
    void removeSelected();
    void refresh();

    ShownDocument& document_;
    std::optional<Point> place_; ///< While a menu on the page is open.
};

/// "Heading 2"
QString titleOfKind(BlockKind kind, int level);

} // namespace glyphscope::gui
