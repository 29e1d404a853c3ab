#pragma once

#include "gui/labels/tools/tool.h"

namespace glyphscope::gui {

/// Has a cross, which follows the pointer and the arrow keys, and stays on whole pixels of the image.
class CrossTool : public Tool {
public:
    using Tool::Tool;

    std::optional<QPointF> cross() const final { return cross_; }
    void hover(const Pointer& pointer) override;
    bool pressArrow(const ArrowPress& arrow) final;

protected:
    QPointF place() const { return cross_; }

private:
    QPointF cross_;
};

/// Draws a shape point by point. Dragging gives the first two points at once.
class DrawTool : public CrossTool {
public:
    using CrossTool::CrossTool;

    void press(const Pointer& pointer) override;
    void release(const Pointer& pointer) final;
    bool finish() override { return !points_.isEmpty(); }
    bool cancel() final;
    bool takeBackStep() final;
    void paint(const ShapePainter& painter) const final;

protected:
    const QPolygonF& points() const { return points_; }
    /// Adds it to the labels unless it covers nothing, and starts on the next.
    void complete(const Geometry& geometry);

private:
    /// What is drawn while `placed` are the points so far, with the cross as the last.
    virtual QPolygonF preview(const QPolygonF& placed) const { return placed; }
    /// The shape, if these points are enough.
    virtual std::optional<Geometry> shapeThrough(const QPolygonF& placed) const = 0;

    QPolygonF points_;
};

} // namespace glyphscope::gui
