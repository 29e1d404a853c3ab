#include "gui/labels/tools/brush_tool.h"

#include "core/labels/outlines.h"
#include "core/qt/mask_images.h"
#include "core/qt/polygons.h"
#include "gui/labels/editing/labeller.h"
#include "gui/labels/tools/shape_painter.h"

#include <QPainter>

namespace glyphscope::gui {
namespace {

/// What a round brush covers on its way, and at least the pixel under its end.
Mask strokeBetween(QPointF from, QPointF to, double radius) {
    constexpr int kSteps = 24;
    const double heading = QLineF(from, to).angle();
    QPolygonF outline;
    for (const auto& [centre, start] : {std::pair{to, heading - 90}, {from, heading + 90}}) {
        for (int step = 0; step <= kSteps; ++step) {
            outline << centre + QLineF::fromPolar(radius, start + 180.0 * step / kSteps).p2();
        }
    }
    const auto x = static_cast<int>(std::floor(to.x()));
    return maskInside(outline).unitedWith(Mask({{static_cast<int>(std::floor(to.y())), x, x + 1}}));
}

} // namespace

double BrushTool::radius() const {
    return std::max(labeller().toolSettings().brushSize / pointer_.zoom / 2, 0.5);
}

bool BrushTool::canChange(const Annotation& shape) const {
    const Geometry& geometry = shape.geometry;
    return shape.id != 0 && !shape.isText() &&
           (geometry.is<MaskShape>() || geometry.is<PolygonShape>() ||
            (mode_ == Mode::Erase && geometry.isJustOutline()));
}

void BrushTool::hover(const Pointer& pointer) {
    CrossTool::hover(pointer);
    pointer_ = pointer;
}

void BrushTool::press(const Pointer& pointer) {
    hover(pointer);
    Annotations candidates = labeller().selected();
    candidates.removeIf([this](const Annotation& shape) { return !canChange(shape); });
    if (candidates.isEmpty() && mode_ == Mode::Erase) {
        candidates = labeller().labels().shapes;
        candidates.removeIf([this](const Annotation& shape) { return !canChange(shape); });
        candidates = {candidates.value(shapeAt(candidates, pointer.at, radius()))};
    }
    const Annotation shape = candidates.value(std::max<qsizetype>(shapeAt(candidates, pointer.at, radius()), 0));
    if (!labeller().canEdit() || (shape.id == 0 && mode_ == Mode::Erase)) {
        return;
    }
    target_ = shape.id != 0 ? shape : Annotation{.label = labeller().drawingClass()};
    before_ = pixels_ = shape.geometry.pixels();
    labeller().setBusy(true);
    drag(pointer);
}

void BrushTool::drag(const Pointer& pointer) {
    const QPointF from = pointer_.at;
    hover(pointer);
    if (target_) {
        const Mask stroke =
            strokeBetween(from, pointer.at, radius()).croppedTo(pixelBoxOf({{}, labeller().labels().size}));
        pixels_ = mode_ == Mode::Paint ? pixels_.unitedWith(stroke) : pixels_.without(stroke);
    }
}

Annotations BrushTool::dragged() const {
    if (!target_) {
        return {};
    }
    Annotation shape = *target_;
    shape.geometry = MaskShape(pixels_);
    shape.score = Annotation::kNoScore;
    shape.extra.remove("shape_type");
    return {shape};
}

void BrushTool::release(const Pointer& /*pointer*/) {
    const Annotation shape = dragged().value(0);
    const bool hasChanged = target_ && pixels_ != before_;
    target_.reset();
    const QString step = mode_ == Mode::Paint ? tr("painting") : tr("erasing");
    if (hasChanged && shape.id == 0) {
        labeller().addObject(step, {shape.geometry}, labeller().drawingClass());
    } else if (hasChanged && pixels_.empty()) {
        labeller().edit(step, [&](ImageLabels& labels) {
            labels.shapes.removeIf([&](const Annotation& each) { return each.id == shape.id; });
        });
    } else if (hasChanged) {
        labeller().replace(step, {shape});
    }
    labeller().setBusy(false);
}

bool BrushTool::finish() {
    labeller().selection().clear();
    return true;
}

bool BrushTool::cancel() {
    const bool wasStroking = target_.has_value();
    target_.reset();
    if (wasStroking) {
        labeller().setBusy(false);
    }
    return wasStroking;
}

void BrushTool::paint(const ShapePainter& painter) const {
    const double size = labeller().toolSettings().brushSize / 2.0;
    painter.painter.setRenderHint(QPainter::Antialiasing);
    painter.painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(QColor(255, 255, 255, 200), 2.6),
                            QPen(Qt::black, 1, mode_ == Mode::Paint ? Qt::SolidLine : Qt::DashLine)}) {
        painter.painter.setPen(pen);
        painter.painter.drawEllipse(painter.toWidget.map(pointer_.at), size, size);
    }
}

} // namespace glyphscope::gui
