#pragma once

#include "core/labels/shapes/corner_shape.h"

namespace glyphscope {

/// Another tool's circle, line or point. It can only be moved.
struct ForeignShape : CornerShape {
    static constexpr auto kName = "foreign";
    ForeignShape(QPolygonF corners, QString typeName) : CornerShape(std::move(corners)), type(std::move(typeName)) {}

    QString type; ///< labelme's "shape_type".

    static Geometry fromJson(const QPolygonF& corners, const QJsonValue& json);
    Geometry mapped(const QTransform& transform) const;
    std::optional<Geometry> turned(const QTransform& rotation) const;
    Geometry clampedTo(QSize image) const;
    Geometry withHandleAt(qsizetype handle, QPointF target, QSize image) const;
    QPolygonF outline() const;
    bool hasInside() const;
    bool isJustOutline() const { return false; }
    QPolygonF handles() const { return {}; }

    friend bool operator==(const ForeignShape&, const ForeignShape&) = default;
};

} // namespace glyphscope
