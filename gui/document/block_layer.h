#pragma once

#include "gui/document/shown_document.h"

#include <QWidget>

namespace glyphscope::gui {

class BlockCommands;
class Canvas;

/// Covers the canvas while a page shows as a document. A click selects a block, a cell or a table's line. A drag moves
/// an edge or a line, selects cells, or beside the blocks or with Shift draws a new one. Nothing changes until the
/// button is released.
class BlockLayer : public QWidget {
    Q_OBJECT

public:
    BlockLayer(Canvas& canvas, ShownDocument& document, BlockCommands& commands);

    /// Where a point of the page's upright frame is in this widget.
    QPointF onScreen(Point point) const;
    void revealSelection();

Q_SIGNALS:
    void cellActivated();

private:
    /// What a press at some place takes hold of.
    struct Grip {
        enum class Kind { NewBlock, Edges, Line, Cells, Block };

        Kind kind = Kind::NewBlock;
        int block = -1;
        Qt::Edges edges{};
        ShownDocument::GridLine line{};
    };

    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

    Point inFrame(QPointF position) const;
    QPolygonF onScreen(const Box& box) const;
    Grip gripAt(QPointF position, Qt::KeyboardModifiers modifiers) const;
    void selectAt(const Grip& grip, Point place);
    void dragTo(const Grip& grip, QPointF position);
    void paintGrid(QPainter& painter, const TableGrid& grid, bool isSelected) const;

    Canvas& canvas_;
    ShownDocument& document_;
    BlockCommands& commands_;
    std::optional<Grip> held_;
    QPointF pressed_;
    std::optional<PageBlock> dragged_; ///< As it will be.
};

QColor colourOfKind(BlockKind kind);

} // namespace glyphscope::gui
