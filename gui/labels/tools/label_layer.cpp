#include "gui/labels/tools/label_layer.h"

#include "core/labels/outlines.h"
#include "gui/canvas/canvas.h"
#include "gui/labels/editing/labeller.h"
#include "gui/labels/editing/line_editor.h"
#include "gui/labels/tools/shape_painter.h"

#include <QMouseEvent>
#include <QPainter>

namespace glyphscope::gui {

LabelLayer::LabelLayer(Labeller& labeller, Canvas& canvas)
    : QWidget(&canvas), labeller_(labeller), canvas_(canvas), editor_(new LineEditor(labeller, this)),
      tool_(toolInfo_->make(labeller)) {
    setAccessibleName(tr("Labels on the image"));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    hide();
    canvas.installEventFilter(this);
    connect(&labeller, &Labeller::changed, this, &LabelLayer::follow);
    connect(&canvas, &Canvas::moved, this, &LabelLayer::follow);
    connect(&labeller, &Labeller::aboutToEdit, this, [this] {
        if (!tool_->dragged().isEmpty()) {
            tool_->cancel();
        }
        tool_->keepFinished();
    });
    connect(&labeller, &Labeller::toolChanged, this, qOverload<>(&QWidget::update));
    connect(&labeller.workbench().images(), &OpenImages::aboutToLeave, this, &LabelLayer::dropUnfinished);
    connect(&labeller.selection(), &QItemSelectionModel::selectionChanged, this, qOverload<>(&QWidget::update));
    connect(editor_, &LineEditor::stepped, this, [this](int direction) { step(direction, true); });
}

void LabelLayer::follow() {
    if (isHidden() == labeller_.isOn()) {
        const bool hadFocus = hasFocus() || canvas_.hasFocus();
        setVisible(labeller_.isOn());
        canvas_.setFocusProxy(labeller_.isOn() ? this : nullptr);
        if (hadFocus) {
            canvas_.setFocus();
        }
    }
    stillShapesAreStale_ = true;
    editor_->placeBeside(canvas_.viewport().toWidget());
    update();
}

void LabelLayer::dropUnfinished() {
    const int awaited = tool_->awaitedCount();
    tool_->cancel();
    if (awaited > 0) {
        Q_EMIT labeller_.outlinesDropped(awaited);
    }
}

void LabelLayer::setTool(const ToolInfo& info) {
    tool_->keepFinished();
    dropUnfinished();
    toolInfo_ = &info;
    tool_ = info.make(labeller_);
    labeller_.setLabelsObjects(info.makesObjects);
    labeller_.workbench().outliner().setWanted(info.usesOutliner);
    const QPoint position = mapFromGlobal(QCursor::pos());
    const Pointer pointer{canvas_.viewport().toImage(rect().contains(position) ? position : rect().center()),
                          0,
                          {},
                          canvas_.viewport().zoom()};
    tool_->hover(pointer);
    hovered_ = 0;
    setCursor(tool_->cursorAt(pointer));
    update();
}

void LabelLayer::setShapesVisible(bool visible) {
    shapesVisible_ = visible;
    update();
}

void LabelLayer::goTo(int row, bool edits) {
    editor_->finish();
    if (row < 0 || row >= labeller_.labels().shapes.size()) {
        return;
    }
    const Annotation shape = labeller_.labels().shapes[row];
    labeller_.select({shape.id});
    canvas_.reveal(shape.geometry.bounds());
    if (edits && labeller_.canEdit() && (shape.isText() || !shape.text.isEmpty())) {
        editor_->open(shape);
        editor_->placeBeside(canvas_.viewport().toWidget());
    }
}

void LabelLayer::step(int step, bool edits) {
    const int rows = labeller_.shapes().rowCount();
    const int current =
        labeller_.selection().hasSelection() ? labeller_.selection().currentIndex().row() : std::min(-step, 0);
    goTo(rows == 0 ? -1 : (current + step + rows) % rows, edits);
}

bool LabelLayer::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) {
        event->accept(); // Or it would stop the model's run through the folder.
        return true;
    }
    if (event->type() == QEvent::Leave) {
        hovered_ = 0;
        tool_->leave();
        update();
    }
    return QWidget::event(event);
}

bool LabelLayer::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) {
        setGeometry(canvas_.rect());
    }
    return false;
}

void LabelLayer::paintStillShapes() {
    if (stillShapes_.size() != size() * devicePixelRatio()) {
        stillShapes_ = QImage(size() * devicePixelRatio(), QImage::Format_ARGB32_Premultiplied);
    }
    stillShapes_.setDevicePixelRatio(devicePixelRatio());
    stillShapes_.fill(Qt::transparent);
    QSet<qint64> moving;
    for (const Annotation& shape : tool_->dragged()) {
        moving << shape.id;
    }
    Annotations shapes = labeller_.labels().shapes;
    shapes.removeIf([&](const Annotation& shape) { return moving.contains(shape.id); });
    QPainter painter(&stillShapes_);
    painter.setFont(font());
    const ShapePainter draw{painter, labeller_, canvas_.viewport().toWidget(), rect()};
    draw.shapes(shapes, Emphasis::None);
    if (labeller_.toolSettings().showsLinks) {
        draw.links(shapes);
    }
    if (labeller_.labels().state != LabelState::Confirmed || labeller_.suggestionInView() >= 0) {
        draw.suggestions();
    }
}

void LabelLayer::paintEvent(QPaintEvent* /*event*/) {
    if (!shapesVisible_ || labeller_.workbench().images().picture().isNull() || !canvas_.overlay().patches.empty()) {
        return;
    }
    const bool isDragging = !tool_->dragged().isEmpty();
    if (stillShapesAreStale_ || stillShapesLackSelected_ != isDragging) {
        stillShapesAreStale_ = false;
        stillShapesLackSelected_ = isDragging;
        paintStillShapes();
    }
    QPainter painter(this);
    painter.drawImage(0, 0, stillShapes_);
    const ShapePainter draw{painter, labeller_, canvas_.viewport().toWidget(), rect()};
    if (const int row = isDragging ? -1 : labeller_.rowOf(hovered_); row >= 0) {
        draw.shapes({labeller_.labels().shapes[row]}, Emphasis::Hovered);
    }
    draw.shapes(isDragging ? tool_->dragged() : labeller_.selected(), Emphasis::Selected);
    tool_->paint(draw);
}

Pointer LabelLayer::pointerOf(const QMouseEvent& event) const {
    constexpr double kReach = 7;
    return {canvas_.viewport().toImage(event.position()), kReach / canvas_.viewport().zoom(), event.modifiers(),
            canvas_.viewport().zoom()};
}

void LabelLayer::mousePressEvent(QMouseEvent* event) {
    const Pointer pointer = pointerOf(*event);
    isPanning_ = event->button() == Qt::MiddleButton || isSpaceDown_ || !shapesVisible_ ||
                 labeller_.workbench().images().picture().isNull();
    if (isPanning_) {
        event->ignore();
    } else if (event->button() == Qt::RightButton) {
        const auto row = static_cast<int>(shapeAt(labeller_.labels().shapes, pointer.at, pointer.reach / 2));
        if (row >= 0 && !labeller_.selection().isSelected(labeller_.shapes().index(row))) {
            labeller_.select({labeller_.labels().shapes[row].id});
        }
    } else if (event->button() == Qt::LeftButton) {
        tool_->press(pointer);
    }
    update();
}

void LabelLayer::mouseDoubleClickEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || !shapesVisible_) {
        mousePressEvent(event);
    } else if (tool_->draws()) {
        tool_->doubleClick(pointerOf(*event));
    } else if (event->modifiers() == Qt::NoModifier) {
        tool_->cancel();
        Q_EMIT editRequested();
    }
    update();
}

void LabelLayer::mouseMoveEvent(QMouseEvent* event) {
    const Pointer pointer = pointerOf(*event);
    if (isPanning_) {
        event->ignore();
    } else if (event->buttons().testFlag(Qt::LeftButton)) {
        tool_->drag(pointer);
    } else {
        tool_->hover(pointer);
        setCursor(isSpaceDown_ ? Qt::OpenHandCursor : tool_->cursorAt(pointer));
        if (!tool_->draws()) {
            const Annotations& shapes = labeller_.labels().shapes;
            const qint64 id = shapes.value(shapeAt(shapes, pointer.at, pointer.reach / 2)).id;
            if (id == hovered_) {
                return;
            }
            hovered_ = id;
        }
    }
    update();
}

void LabelLayer::mouseReleaseEvent(QMouseEvent* event) {
    if (isPanning_) {
        isPanning_ = false;
        event->ignore();
    } else if (event->button() == Qt::LeftButton && editor_->isHidden()) {
        tool_->release(pointerOf(*event));
    }
    update();
}

void LabelLayer::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
    case Qt::Key_Left: pressArrow({-1, 0}, *event); break;
    case Qt::Key_Right: pressArrow({1, 0}, *event); break;
    case Qt::Key_Up: pressArrow({0, -1}, *event); break;
    case Qt::Key_Down: pressArrow({0, 1}, *event); break;
    case Qt::Key_Escape: escape(); break;
    case Qt::Key_Space:
        isSpaceDown_ = !tool_->draws();
        if (const std::optional<QPointF> cross = tool_->cross(); cross && !event->isAutoRepeat()) {
            const Pointer pointer{*cross, 0, event->modifiers(), canvas_.viewport().zoom()};
            tool_->press(pointer);
            tool_->release(pointer);
        }
        break;
    default: event->ignore();
    }
    update();
}

void LabelLayer::pressArrow(QPointF direction, QKeyEvent& event) {
    const int quarters = qRound(canvas_.viewport().turn() / 90); // The keys go by the screen.
    const QPointF distance =
        QTransform().rotate(-90 * quarters).map(direction) * (event.modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1);
    if (!tool_->pressArrow({.distance = distance,
                            .zoom = canvas_.viewport().zoom(),
                            .keys = event.modifiers(),
                            .repeats = event.isAutoRepeat()})) {
        event.ignore(); // The canvas pans.
    } else if (const std::optional<QPointF> cross = tool_->cross()) {
        canvas_.reveal({*cross, QSizeF(1, 1)});
    }
}

// Each press ends one thing: the drag or the unfinished shape, then the drawing, then the selection.
void LabelLayer::escape() {
    if (tool_->cancel()) {
        return;
    }
    if (tool_->draws()) {
        Q_EMIT drawingEnded();
    } else {
        labeller_.selection().clear();
        labeller_.viewSuggestion(-1);
    }
}

void LabelLayer::keyReleaseEvent(QKeyEvent* event) {
    isSpaceDown_ = isSpaceDown_ && (event->key() != Qt::Key_Space || event->isAutoRepeat());
}

// Tab goes through the shapes, and past the last one out of the image.
bool LabelLayer::focusNextPrevChild(bool next) {
    const int end = next ? labeller_.shapes().rowCount() - 1 : 0;
    if (labeller_.shapes().rowCount() == 0 ||
        (labeller_.selection().hasSelection() && labeller_.selection().currentIndex().row() == end)) {
        labeller_.selection().clear();
        return QWidget::focusNextPrevChild(next);
    }
    step(next ? 1 : -1, false);
    return true;
}

void LabelLayer::focusOutEvent(QFocusEvent* /*event*/) {
    isSpaceDown_ = false;
}

} // namespace glyphscope::gui
