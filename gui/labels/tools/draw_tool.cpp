#include "gui/labels/tools/draw_tool.h"

#include "core/qt/polygons.h"
#include "gui/labels/editing/labeller.h"
#include "gui/labels/tools/shape_painter.h"

namespace glyphscope::gui {

void CrossTool::hover(const Pointer& pointer) {
    cross_ = keptInside(pointer.at.toPoint(), labeller().labels().size);
}

bool CrossTool::pressArrow(const ArrowPress& arrow) {
    hover({cross_ + arrow.distance * std::ceil(1 / arrow.zoom), 0, {}, arrow.zoom});
    return true;
}

void DrawTool::press(const Pointer& pointer) {
    hover(pointer);
    if (!points_.isEmpty() && points_.back() == place()) {
        return;
    }
    points_ << place();
    if (const std::optional<Geometry> shape = shapeThrough(points_)) {
        complete(*shape);
    }
}

void DrawTool::release(const Pointer& pointer) {
    if (points_.size() == 1 &&
        QLineF(points_[0], keptInside(pointer.at, labeller().labels().size)).length() > pointer.reach) {
        press(pointer);
    }
}

void DrawTool::complete(const Geometry& geometry) {
    points_.clear();
    if (!geometry.hasInside() || std::abs(signedAreaOf(geometry.outline())) >= 2) {
        labeller().addDrawn({.geometry = geometry});
    }
}

bool DrawTool::cancel() {
    const bool hadPoints = !points_.isEmpty();
    points_.clear();
    return hadPoints;
}

bool DrawTool::takeBackStep() {
    if (points_.isEmpty()) {
        return false;
    }
    points_.removeLast();
    return true;
}

void DrawTool::paint(const ShapePainter& painter) const {
    painter.cross(place());
    if (!points_.isEmpty()) {
        painter.unfinished(preview(points_ + QList{place()}), points_);
    }
}

} // namespace glyphscope::gui
