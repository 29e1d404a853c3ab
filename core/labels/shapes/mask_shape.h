#pragma once

#include "core/labels/shapes/corner_shape.h"
#include "core/vision/shapes/mask.h"

namespace glyphscope {

/// Any set of pixels but none. Its points are the corners of its box, and it is changed with a brush.
struct MaskShape : CornerShape {
    static constexpr auto kName = "mask";

    explicit MaskShape(Mask pixels);

    Mask mask;

    static Geometry fromJson(const QPolygonF& corners, const QJsonValue& json);
    void addToJson(QJsonObject& json) const;
    Geometry mapped(const QTransform& transform) const;
    std::optional<Geometry> turned(const QTransform& rotation) const;
    Geometry clampedTo(QSize image) const;
    Geometry withHandleAt(qsizetype handle, QPointF target, QSize image) const;
    /// One polygon along the pixels' edges, for all parts and holes. It is traced at each call.
    QPolygonF outline() const;
    bool isJustOutline() const { return false; }
    QPolygonF handles() const { return {}; }

    friend bool operator==(const MaskShape&, const MaskShape&) = default;
};

} // namespace glyphscope
