#include "core/labels/shapes/mask_shape.h"

#include "core/labels/shapes/geometry.h"
#include "core/qt/mask_images.h"
#include "core/qt/polygons.h"
#include "core/vision/shapes/mask_polygons.h"
#include "core/vision/shapes/run_lengths.h"

#include <QJsonObject>
#include <QTransform>

namespace glyphscope {
namespace {

/// A mask that has lost all its pixels leaves its box.
Geometry maskOrBox(const Mask& mask, const QPolygonF& corners) {
    return mask.empty() ? Geometry(RectangleShape(cornersOf(corners.boundingRect()))) : MaskShape(mask);
}

} // namespace

MaskShape::MaskShape(Mask pixels) : CornerShape(cornersOf(rectOf(pixels.bounds()))), mask(std::move(pixels)) {}

Geometry MaskShape::fromJson(const QPolygonF& corners, const QJsonValue& json) {
    const QRect box = corners.boundingRect().toRect();
    const RunLengths runs = decompressedRuns(json["rows"].toString().toStdString());
    return maskOrBox(maskOfRowRuns(runs, box.width(), box.height()).movedBy(box.x(), box.y()), corners);
}

void MaskShape::addToJson(QJsonObject& json) const {
    const PixelBox& box = mask.bounds();
    json["rows"] =
        QString::fromStdString(compressedRuns(rowRunsOf(mask.movedBy(-box.left, -box.top), box.width(), box.height())));
}

Geometry MaskShape::mapped(const QTransform& transform) const {
    return maskOrBox(mappedMask(mask, transform), transform.map(points));
}

std::optional<Geometry> MaskShape::turned(const QTransform& /*rotation*/) const {
    return std::nullopt;
}

Geometry MaskShape::clampedTo(QSize image) const {
    return maskOrBox(mask.croppedTo({0, 0, image.width(), image.height()}), clamped(points, image));
}

Geometry MaskShape::withHandleAt(qsizetype /*handle*/, QPointF /*target*/, QSize /*image*/) const {
    return *this;
}

QPolygonF MaskShape::outline() const {
    return polygonOf(joinedRings(mask.rings()));
}

} // namespace glyphscope
