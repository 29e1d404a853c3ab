#include "gui/document/block_layer.h"

#include "core/layout/layout_edits.h"
#include "core/qt/polygons.h"
#include "gui/canvas/canvas.h"
#include "gui/canvas/region_painter.h"
#include "gui/document/block_commands.h"

#include <QAction>
#include <QMouseEvent>
#include <QPainter>

namespace glyphscope::gui {

namespace {

constexpr double kGripReach = 5;

Qt::Edges edgesNear(const Box& box, Point place, float reach) {
    Qt::Edges edges;
    if (box.grownBy(reach).contains(place)) {
        const Point centre = box.centre();
        edges.setFlag(Qt::LeftEdge, place.x < std::min(box.left + reach, centre.x - box.width() / 4));
        edges.setFlag(Qt::RightEdge, place.x > std::max(box.right - reach, centre.x + box.width() / 4));
        edges.setFlag(Qt::TopEdge, place.y < std::min(box.top + reach, centre.y - box.height() / 4));
        edges.setFlag(Qt::BottomEdge, place.y > std::max(box.bottom - reach, centre.y + box.height() / 4));
    }
    return edges;
}

/// An inner line, where it parts two cells. The middle of a small cell is left for selecting it.
std::optional<ShownDocument::GridLine> lineNear(const TableGrid& grid, Point place, float reach) {
    const CellSpan cell = grid.cellAt(place);
    const Qt::Edges edges = edgesNear(grid.boxOf(cell), place, reach);
    if (edges.testAnyFlags(Qt::LeftEdge | Qt::RightEdge)) {
        return ShownDocument::GridLine{Axis::Columns, edges.testFlag(Qt::LeftEdge) ? cell.column : cell.endColumn()};
    }
    if (edges.testAnyFlags(Qt::TopEdge | Qt::BottomEdge)) {
        return ShownDocument::GridLine{Axis::Rows, edges.testFlag(Qt::TopEdge) ? cell.row : cell.endRow()};
    }
    return std::nullopt;
}

Box withEdgesAt(Box box, Qt::Edges edges, Point place) {
    constexpr float kLeastSide = 4;
    box.left = edges.testFlag(Qt::LeftEdge) ? std::min(place.x, box.right - kLeastSide) : box.left;
    box.right = edges.testFlag(Qt::RightEdge) ? std::max(place.x, box.left + kLeastSide) : box.right;
    box.top = edges.testFlag(Qt::TopEdge) ? std::min(place.y, box.bottom - kLeastSide) : box.top;
    box.bottom = edges.testFlag(Qt::BottomEdge) ? std::max(place.y, box.top + kLeastSide) : box.bottom;
    return box;
}

Qt::CursorShape cursorForEdges(Qt::Edges edges) {
    if (!edges.testAnyFlags(Qt::TopEdge | Qt::BottomEdge)) {
        return Qt::SizeHorCursor;
    }
    if (!edges.testAnyFlags(Qt::LeftEdge | Qt::RightEdge)) {
        return Qt::SizeVerCursor;
    }
    return edges.testFlag(Qt::LeftEdge) == edges.testFlag(Qt::TopEdge) ? Qt::SizeFDiagCursor : Qt::SizeBDiagCursor;
}

} // namespace

QColor colourOfKind(BlockKind kind) {
    switch (kind) {
    case BlockKind::Paragraph: return kBoxColour;
    case BlockKind::Heading: return 0x8b3fd9;
    case BlockKind::ListItem: return 0x0a8fa3;
    case BlockKind::Table: return 0x12924a;
    case BlockKind::Figure:
    case BlockKind::Formula: return 0xd06a00;
    case BlockKind::Caption: return 0x9a7a00;
    default: return 0x6b7280;
    }
}

BlockLayer::BlockLayer(Canvas& canvas, ShownDocument& document, BlockCommands& commands)
    : QWidget(&canvas), canvas_(canvas), document_(document), commands_(commands) {
    setAccessibleName(tr("Blocks on the page"));
    setMouseTracking(true);
    setFocusPolicy(Qt::ClickFocus);
    setGeometry(canvas.rect());
    hide();
    canvas.installEventFilter(this);
    connect(&document, &ShownDocument::changed, this, [this] {
        held_.reset();
        dragged_.reset();
        update();
    });
    connect(&document, &ShownDocument::selectionChanged, this, qOverload<>(&QWidget::update));
}

bool BlockLayer::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) {
        setGeometry(canvas_.rect());
    }
    return false;
}

QPointF BlockLayer::onScreen(Point point) const {
    const Point inImage = document_.layout()->frame.toImage(point);
    return canvas_.viewport().toWidget().map(QPointF(inImage.x, inImage.y));
}

QPolygonF BlockLayer::onScreen(const Box& box) const {
    return canvas_.viewport().toWidget().map(polygonOf(document_.layout()->frame.toImage(box)));
}

Point BlockLayer::inFrame(QPointF position) const {
    const UprightFrame& frame = document_.layout()->frame;
    const QPointF inImage = canvas_.viewport().toImage(position);
    const Point place = frame.fromImage(Point{static_cast<float>(inImage.x()), static_cast<float>(inImage.y())});
    return {std::clamp(place.x, 0.0F, frame.bounds().right), std::clamp(place.y, 0.0F, frame.bounds().bottom)};
}

void BlockLayer::revealSelection() {
    if (const BlockContent* content = document_.selected(); content != nullptr && !held_) {
        const std::optional<CellSpan>& cells = document_.selection().cells;
        canvas_.reveal(
            polygonOf(document_.layout()->frame.toImage(cells ? document_.grid()->boxOf(*cells) : content->block.box))
                .boundingRect());
    }
}

void BlockLayer::paintGrid(QPainter& painter, const TableGrid& grid, bool isSelected) const {
    const int headerRows = grid.headerRows();
    for (const CellSpan& cell : grid.cells()) {
        paintOutline(painter, onScreen(grid.boxOf(cell)), colourOfKind(BlockKind::Table), isSelected ? 1.2 : 0.7,
                     cell.row < headerRows ? 45 : 0);
    }
    const ShownDocument::Selection& selection = document_.selection();
    if (isSelected && selection.cells && !dragged_) {
        paintOutline(painter, onScreen(grid.boxOf(*selection.cells)), kSelectedColour, 2, 45);
    }
    if (isSelected && selection.line) {
        const float place = grid.lines(selection.line->axis).at(selection.line->index);
        const Box box = grid.box();
        paintOutline(painter,
                     onScreen(selection.line->axis == Axis::Rows ? Box{box.left, place, box.right, place}
                                                                 : Box{place, box.top, place, box.bottom}),
                     kSelectedColour, 2.6, 0);
    }
}

void BlockLayer::paintEvent(QPaintEvent* /*event*/) {
    const PageLayout* layout = document_.layout();
    if (layout == nullptr) {
        return;
    }
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const bool isDrawing = held_ && held_->kind == Grip::Kind::NewBlock;
    for (int index = 0; index < std::ssize(layout->blocks); ++index) {
        const bool isSelected = index == document_.selection().block;
        const PageBlock& block = isSelected && dragged_ && !isDrawing ? *dragged_ : layout->blocks[index];
        const QColor colour = colourOfKind(block.kind);
        const QPolygonF outline = onScreen(block.box);
        paintOutline(painter, outline, colour, isSelected ? 2.4 : 1.2, isSelected && !block.grid ? 36 : 12);
        if (block.grid) {
            paintGrid(painter, *block.grid, isSelected);
        }
        // Its number in reading order stands outside, where it hides no text.
        const QString number = QString::number(index + 1);
        QRectF badge(0, 0, std::max(fontMetrics().horizontalAdvance(number) + 6, fontMetrics().height()),
                     fontMetrics().height());
        badge.moveTopRight(outline.boundingRect().topLeft() - QPointF(3, 1));
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        painter.drawRoundedRect(badge, 5, 5);
        painter.setPen(Qt::white);
        painter.drawText(badge, Qt::AlignCenter, number);
        painter.setPen(QPen(colour, 1.2));
        painter.setBrush(Qt::white);
        for (const QPointF& corner : isSelected ? outline : QPolygonF()) {
            painter.drawEllipse(corner, 3.5, 3.5);
        }
    }
    if (isDrawing && dragged_) {
        paintOutline(painter, onScreen(dragged_->box), kBoxColour, 1.6, 28);
    }
}

BlockLayer::Grip BlockLayer::gripAt(QPointF position, Qt::KeyboardModifiers modifiers) const {
    const Point place = inFrame(position);
    const auto reach = static_cast<float>(kGripReach / canvas_.viewport().zoom());
    const BlockContent* selected = document_.selected();
    if (modifiers.testFlag(Qt::ShiftModifier)) {
        return {};
    }
    if (const Qt::Edges edges = selected != nullptr ? edgesNear(selected->block.box, place, reach) : Qt::Edges();
        edges != Qt::Edges()) {
        return {Grip::Kind::Edges, selected->index, edges};
    }
    const int index = document_.layout()->blockAt(place);
    if (index < 0) {
        return {};
    }
    const PageBlock& block = document_.layout()->blocks[index];
    if (!block.grid) {
        return {Grip::Kind::Block, index};
    }
    const std::optional<ShownDocument::GridLine> line = lineNear(*block.grid, place, reach);
    const bool isInner = line && line->index > 0 && line->index + 1 < std::ssize(block.grid->lines(line->axis));
    return isInner ? Grip{Grip::Kind::Line, index, {}, *line} : Grip{Grip::Kind::Cells, index};
}

void BlockLayer::selectAt(const Grip& grip, Point place) {
    ShownDocument::Selection selection{grip.block};
    if (grip.kind == Grip::Kind::Line) {
        selection.line = grip.line;
    } else if (grip.kind == Grip::Kind::Cells) {
        selection.cells = document_.layout()->blocks[grip.block].grid.value_or(TableGrid()).cellAt(place);
    }
    document_.select(selection);
}

void BlockLayer::mousePressEvent(QMouseEvent* event) {
    Q_EMIT document_.aboutToChange();
    if (event->button() == Qt::MiddleButton || document_.layout() == nullptr) {
        event->ignore();
    } else if (event->button() == Qt::LeftButton) {
        pressed_ = event->position();
        held_ = gripAt(pressed_, event->modifiers());
        selectAt(*held_, inFrame(pressed_));
    }
}

void BlockLayer::dragTo(const Grip& grip, QPointF position) {
    const Point start = inFrame(pressed_);
    const Point place = inFrame(position);
    const BlockContent* selected = document_.selected();
    if (grip.kind == Grip::Kind::Block || !document_.canEdit()) {
        canvas_.panBy(position - std::exchange(pressed_, position));
    } else if (grip.kind == Grip::Kind::Cells) {
        document_.select({grip.block, document_.grid()->cellAt(start).unitedWith(document_.grid()->cellAt(place))});
    } else if (dragged_ || QLineF(pressed_, position).length() > 3) {
        dragged_ = grip.kind == Grip::Kind::NewBlock ? PageBlock{.box = Box::around({start, start, place, place})}
                                                     : selected->block;
        if (grip.kind == Grip::Kind::Edges) {
            dragged_->box = withEdgesAt(dragged_->box, grip.edges, place);
            dragged_->setBox(dragged_->box);
        } else if (dragged_->grid) {
            dragged_->grid->moveLine(grip.line.axis, grip.line.index, grip.line.axis == Axis::Rows ? place.y : place.x);
        }
        update();
    }
}

void BlockLayer::mouseMoveEvent(QMouseEvent* event) {
    if (held_) {
        dragTo(*held_, event->position());
        return;
    }
    event->setAccepted(event->buttons() == Qt::NoButton); // The canvas pans with the middle one.
    const Grip grip = document_.canEdit() ? gripAt(event->position(), event->modifiers()) : Grip{Grip::Kind::Block};
    switch (grip.kind) {
    case Grip::Kind::NewBlock: setCursor(Qt::CrossCursor); break;
    case Grip::Kind::Edges: setCursor(cursorForEdges(grip.edges)); break;
    case Grip::Kind::Line: setCursor(grip.line.axis == Axis::Rows ? Qt::SplitVCursor : Qt::SplitHCursor); break;
    default: setCursor(Qt::ArrowCursor);
    }
}

void BlockLayer::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<Grip> grip = std::exchange(held_, std::nullopt);
    const std::optional<PageBlock> block = std::exchange(dragged_, std::nullopt);
    event->setAccepted(event->button() != Qt::MiddleButton);
    update();
    if (!grip || !block) {
        return;
    }
    if (grip->kind == Grip::Kind::Edges) {
        document_.edit(tr("size of a block"),
                       [&](PageLayout& layout) { return resizeBlock(layout, grip->block, block->box); });
    } else if (block->grid) {
        document_.editGrid(tr("moving a line"), [&](TableGrid& grid) { grid = *block->grid; });
    } else if (std::min(block->box.width(), block->box.height()) * canvas_.viewport().zoom() > kGripReach) {
        document_.edit(tr("new block"), [&](PageLayout& layout) { return addBlock(layout, block->box); });
    }
}

void BlockLayer::mouseDoubleClickEvent(QMouseEvent* event) {
    mousePressEvent(event);
    if (held_ && held_->kind == Grip::Kind::Cells) {
        held_.reset();
        Q_EMIT cellActivated();
    }
}

void BlockLayer::contextMenuEvent(QContextMenuEvent* event) {
    if (document_.layout() == nullptr) {
        return;
    }
    const Point place = inFrame(event->pos());
    const Grip grip = gripAt(event->pos(), {});
    const std::optional<CellSpan>& cells = document_.selection().cells;
    if (!cells || !document_.grid()->boxOf(*cells).contains(place)) {
        selectAt(grip, place);
    }
    commands_.showMenu(*this, event->globalPos(), place);
}

void BlockLayer::keyPressEvent(QKeyEvent* event) {
    const bool hasCells = document_.selection().cells.has_value();
    if ((event->key() == Qt::Key_Delete || event->key() == Qt::Key_Backspace) && !hasCells) {
        commands_.remove->trigger();
    } else if (hasCells &&
               (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_F2)) {
        Q_EMIT cellActivated();
    } else {
        event->ignore();
    }
}

} // namespace glyphscope::gui
