#include "core/labels/outlines.h"

#include "core/qt/mask_images.h"
#include "core/vision/pipeline/geometry.h"

#include <QLineF>

namespace glyphscope {

namespace {

struct Touch {
    bool holds;
    bool isNear;
    double area;
};

Touch touchOf(const Geometry& geometry, QPointF point, double reach) {
    const QPolygonF outline = geometry.outline();
    const bool isClosed = geometry.hasInside();
    const bool holds = isClosed && outline.containsPoint(point, Qt::OddEvenFill);
    bool isNear = holds;
    for (qsizetype edge = 0; !isNear && edge < outline.size(); ++edge) {
        isNear =
            distanceToSegment(point, outline[edge], outline.value(edge + 1, outline[isClosed ? 0 : edge])) <= reach;
    }
    return {holds, isNear, isClosed ? std::abs(signedAreaOf(outline)) : 0};
}

Touch touchOf(const Mask& mask, QPointF point, double reach) {
    const QRect around = QRectF(point - QPointF(reach, reach), QSizeF(2 * reach, 2 * reach)).toAlignedRect();
    const bool holds = mask.contains({static_cast<float>(point.x()), static_cast<float>(point.y())});
    return {holds, holds || !mask.croppedTo(pixelBoxOf(around)).empty(), static_cast<double>(mask.area())};
}

} // namespace

Annotation shapeWith(const QPolygonF& points) {
    return {.geometry = Geometry::through(points)};
}

Quad quadOf(const Annotation& shape) {
    const QPolygonF outline = shape.geometry.is<MaskShape>() ? shape.points() : shape.geometry.outline();
    std::vector<Point> points;
    for (const QPointF& point : outline) {
        points.push_back({static_cast<float>(point.x()), static_cast<float>(point.y())});
    }
    if (points.size() != 4) {
        return boxAround(points);
    }
    return signedAreaOf(outline) >= 0 ? Quad{points[0], points[1], points[2], points[3]}
                                      : Quad{points[0], points[3], points[2], points[1]};
}

qsizetype shapeAt(const Annotations& shapes, QPointF point, double reach) {
    qsizetype found = -1;
    std::pair<bool, double> best{
        true, std::numeric_limits<double>::max()}; // Holding the point beats being near it, but for tiny shapes.
    for (qsizetype index = 0; index < shapes.size(); ++index) {
        const Geometry& geometry = shapes[index].geometry;
        if (!geometry.bounds().adjusted(-reach, -reach, reach, reach).contains(point)) {
            continue;
        }
        const auto* masked = geometry.as<MaskShape>();
        const auto [holds, isNear, area] =
            masked != nullptr ? touchOf(masked->mask, point, reach) : touchOf(geometry, point, reach);
        const std::pair rank{!holds && area > 36 * reach * reach, area};
        if (isNear && rank <= best) {
            best = rank;
            found = index;
        }
    }
    return found;
}

} // namespace glyphscope
