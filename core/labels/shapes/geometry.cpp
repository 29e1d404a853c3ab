#include "core/labels/shapes/geometry.h"

#include "core/base/error.h"
#include "core/qt/mask_images.h"
#include "core/qt/polygons.h"

namespace glyphscope {

namespace {

template <std::size_t kIndex = 0>
Geometry kindFromJson(const QString& name, const QPolygonF& points, const QJsonValue& json) {
    if constexpr (kIndex < std::variant_size_v<Geometry::Kinds>) {
        using Kind = std::variant_alternative_t<kIndex, Geometry::Kinds>;
        return name == Kind::kName ? Kind::fromJson(points, json) : kindFromJson<kIndex + 1>(name, points, json);
    } else {
        fail(ErrorKind::BadInput, "'", name.left(40).toStdString(), "' is no kind of shape");
    }
}

} // namespace

Geometry Geometry::through(const QPolygonF& points) {
    if (points.size() < 2) {
        fail(ErrorKind::BadInput, "a shape has too few points");
    }
    const QPolygonF box = cornersOf(points.boundingRect());
    if (points.size() == 2 || points == box) {
        return RectangleShape(points.size() == 2 ? box : points);
    }
    return points.size() == 4 ? Geometry(QuadShape(points)) : PolygonShape(points);
}

Geometry Geometry::fromJson(const QPolygonF& points, const QJsonValue& json) {
    return json["form"].isString() ? kindFromJson(json["form"].toString(), points, json) : through(points);
}

void Geometry::addToJson(QJsonObject& json) const {
    std::visit(
        [&]<typename Kind>(const Kind& shape) {
            json["form"] = Kind::kName;
            shape.addToJson(json);
        },
        shape_);
}

const QPolygonF& Geometry::points() const {
    return std::visit([](const auto& shape) -> const QPolygonF& { return shape.points; }, shape_);
}

QPolygonF Geometry::outline() const {
    return std::visit([](const auto& shape) { return shape.outline(); }, shape_);
}

Mask Geometry::pixels() const {
    return is<MaskShape>() ? as<MaskShape>()->mask : maskInside(outline());
}

bool Geometry::hasInside() const {
    return std::visit([](const auto& shape) { return shape.hasInside(); }, shape_);
}

bool Geometry::isJustOutline() const {
    return std::visit([](const auto& shape) { return shape.isJustOutline(); }, shape_);
}

QPolygonF Geometry::handles() const {
    return std::visit([](const auto& shape) { return shape.handles(); }, shape_);
}

Geometry Geometry::mapped(const QTransform& transform) const {
    return std::visit([&](const auto& shape) { return shape.mapped(transform); }, shape_);
}

std::optional<Geometry> Geometry::turned(const QTransform& rotation) const {
    return std::visit([&](const auto& shape) { return shape.turned(rotation); }, shape_);
}

Geometry Geometry::clampedTo(QSize image) const {
    return std::visit([&](const auto& shape) { return shape.clampedTo(image); }, shape_);
}

Geometry Geometry::withHandleAt(qsizetype handle, QPointF target, QSize image) const {
    return std::visit([&](const auto& shape) { return shape.withHandleAt(handle, target, image); }, shape_);
}

std::optional<Geometry> Geometry::withoutCorner(qsizetype corner) const {
    return std::visit([&](const auto& shape) { return shape.withoutCorner(corner); }, shape_);
}

} // namespace glyphscope
