#include "gui/labels/tools/select_tool.h"

#include "core/labels/edits.h"
#include "core/labels/outlines.h"
#include "gui/labels/editing/labeller.h"
#include "gui/labels/tools/shape_painter.h"

#include <QLineF>

namespace glyphscope::gui {

qsizetype SelectTool::handleAt(const Pointer& pointer) const {
    const QItemSelection rows = labeller().selection().selection();
    if (rows.size() != 1 || rows.front().height() != 1 || !labeller().canEdit()) {
        return -1;
    }
    const Annotation& shape = labeller().labels().shapes[rows.front().top()];
    const QRectF bounds = shape.points().boundingRect();
    // The inside of a thin line of text must stay free for moving it.
    const bool isInside = shape.points().containsPoint(pointer.at, Qt::OddEvenFill);
    double nearest = isInside ? std::min(pointer.reach, std::min(bounds.width(), bounds.height()) / 4) : pointer.reach;
    qsizetype found = -1;
    const QPolygonF handles = shape.geometry.handles();
    for (qsizetype handle = 0; handle < handles.size(); ++handle) {
        if (const double distance = QLineF(handles[handle], pointer.at).length(); distance < nearest) {
            nearest = distance;
            found = handle;
        }
    }
    return found;
}

qsizetype SelectTool::activeHandle() const {
    const Annotations chosen = handle_ < 0 ? Annotations() : labeller().selected();
    return chosen.size() == 1 && chosen.front().id == handleOwner_ && handle_ < chosen.front().geometry.handles().size()
               ? handle_
               : -1;
}

void SelectTool::press(const Pointer& pointer) {
    const Annotations& shapes = labeller().labels().shapes;
    const bool adds = pointer.keys.testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier);
    const qsizetype row = shapeAt(shapes, pointer.at, pointer.reach / 2);
    const QModelIndex index = labeller().shapes().index(static_cast<int>(row));
    start_ = now_ = pointer.at;
    hasMoved_ = false;
    pressedId_ = row >= 0 && !adds ? shapes[row].id : 0;
    handle_ = handleAt(pointer);
    if (handle_ >= 0) {
        state_ = State::Reshape;
        handleOwner_ = labeller().selected().constFirst().id;
    } else if (row < 0) {
        state_ = State::Band;
        labeller().selection().select(index, adds ? QItemSelectionModel::NoUpdate : QItemSelectionModel::Clear);
    } else {
        state_ = State::Move;
        if (adds || !labeller().selection().isSelected(index)) {
            labeller().selection().setCurrentIndex(index, adds ? QItemSelectionModel::Toggle
                                                               : QItemSelectionModel::ClearAndSelect);
        }
    }
    originals_ = labeller().selected();
    labeller().setBusy(true);
}

void SelectTool::drag(const Pointer& pointer) {
    now_ = pointer.at;
    hasMoved_ = state_ != State::Idle && (hasMoved_ || (now_ - start_).manhattanLength() > pointer.reach / 2);
    if (!hasMoved_ || state_ == State::Band || !labeller().canEdit()) {
        return;
    }
    const QSize size = labeller().labels().size;
    dragged_ = originals_;
    if (state_ == State::Move) {
        moveShapes(dragged_, (now_ - start_).toPoint(), size);
    } else {
        const QPointF target = originals_.front().geometry.handles()[handle_] + now_ - start_;
        dragged_.front() = withHandleAt(originals_.front(), handle_, target.toPoint(), size);
    }
}

void SelectTool::release(const Pointer& /*pointer*/) {
    const Annotations result = std::exchange(dragged_, {});
    const QRectF area = band();
    const State state = std::exchange(state_, State::Idle);
    if (!result.isEmpty()) {
        handle_ = -1;
        labeller().replace(state == State::Move ? tr("move") : tr("resize"), result);
    } else if (state == State::Move && pressedId_ != 0) {
        labeller().select({pressedId_});
    } else if (state == State::Band && hasMoved_) {
        Labeller::Ids ids;
        for (const Annotation& shape : std::as_const(originals_)) {
            ids << shape.id;
        }
        for (const Annotation& shape : labeller().labels().shapes) {
            if (area.contains(shape.geometry.bounds().center())) {
                ids << shape.id;
            }
        }
        labeller().select(ids);
    }
    labeller().setBusy(false);
}

bool SelectTool::cancel() {
    const bool hadHandle = activeHandle() >= 0;
    handle_ = -1;
    dragged_.clear();
    if (state_ == State::Idle) {
        return hadHandle;
    }
    state_ = State::Idle;
    labeller().setBusy(false);
    return true;
}

bool SelectTool::pressArrow(const ArrowPress& arrow) {
    constexpr qsizetype kLowerRight = 2;
    if (!labeller().selection().hasSelection()) {
        return false;
    }
    const QSize size = labeller().labels().size;
    const qsizetype active = activeHandle();
    const qsizetype handle = active < 0 && arrow.keys.testFlag(Qt::ControlModifier) ? kLowerRight : active;
    Annotations chosen = labeller().selected();
    if (handle < 0) {
        moveShapes(chosen, arrow.distance, size);
    }
    for (Annotation& shape : chosen) {
        if (const qsizetype corners = shape.points().size(); handle >= 0 && handle < shape.geometry.handles().size()) {
            shape = withHandleAt(shape, handle, shape.geometry.handles()[handle] + arrow.distance, size);
            handle_ = shape.points().size() > corners ? handle - corners + 1 : handle_; // It has become a corner.
        }
    }
    labeller().replace(handle < 0 ? tr("move") : tr("resize"), chosen, arrow.repeats);
    return true;
}

void SelectTool::activateNextHandle() {
    if (const Annotations chosen = labeller().selected(); chosen.size() == 1) {
        handle_ = activeHandle() + 1;
        handleOwner_ = chosen.front().id;
    }
}

void SelectTool::toggleHidden() {
    Annotation shape = labeller().selected().value(0);
    const auto* posed = shape.geometry.as<KeyPointShape>();
    if (const qsizetype index = posed != nullptr ? posed->keyPointOfHandle(activeHandle()) : -1; index >= 0) {
        KeyPointShape changed = *posed;
        Visibility& visibility = changed.keyPoints[index].visibility;
        visibility = visibility == Visibility::Hidden ? Visibility::Seen : Visibility::Hidden;
        shape.geometry = changed;
        labeller().replace(tr("visibility"), {shape});
    }
}

bool SelectTool::removePart() {
    const qsizetype corner = activeHandle();
    Annotation shape = labeller().selected().value(0);
    const std::optional<Geometry> rest = corner < 0 ? std::nullopt : shape.geometry.withoutCorner(corner);
    if (!rest) {
        return false;
    }
    shape.geometry = *rest;
    handle_ = -1;
    labeller().replace(tr("removing a corner"), {shape});
    return true;
}

Qt::CursorShape SelectTool::cursorAt(const Pointer& pointer) const {
    return handleAt(pointer) >= 0 ? Qt::SizeAllCursor : Qt::ArrowCursor;
}

void SelectTool::paint(const ShapePainter& painter) const {
    const Annotations chosen = dragged_.isEmpty() ? labeller().selected() : dragged_;
    if (!band().isNull()) {
        painter.band(band());
    } else if (chosen.size() == 1 && labeller().canEdit()) {
        painter.handles(chosen.front(), dragged_.isEmpty() ? activeHandle() : -1);
    }
}

} // namespace glyphscope::gui
