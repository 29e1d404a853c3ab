#pragma once

#include "core/labels/shapes/boxes.h"
#include "core/labels/shapes/foreign_shape.h"
#include "core/labels/shapes/key_points.h"
#include "core/labels/shapes/mask_shape.h"
#include "core/labels/shapes/polygons.h"

#include <variant>

namespace glyphscope {

/// Where a label lies, in pixels of the upright image. It is one of several kinds of shape; see CornerShape.
class Geometry {
public:
    using Kinds =
        std::variant<RectangleShape, RotatedShape, QuadShape, PolygonShape, ForeignShape, MaskShape, KeyPointShape>;

    Geometry() = default;
    template <std::derived_from<CornerShape> Kind>
    Geometry(Kind shape) : shape_(std::move(shape)) {}

    /// A rectangle, a quad or a polygon, whichever the points make; two are a rectangle's corners. Throws for one.
    static Geometry through(const QPolygonF& points);
    /// From a shape in our own files. Throws for what is no such thing.
    static Geometry fromJson(const QPolygonF& points, const QJsonValue& json);
    /// All but its points.
    void addToJson(QJsonObject& json) const;

    template <typename Kind>
    bool is() const {
        return std::holds_alternative<Kind>(shape_);
    }

    /// Null for another kind. Valid until it changes.
    template <typename Kind>
    const Kind* as() const {
        return std::get_if<Kind>(&shape_);
    }
    /// Those that define it, valid until it changes. Four run clockwise from the text's top left.
    const QPolygonF& points() const;
    QPolygonF outline() const;
    /// The upright box around its outline.
    QRectF bounds() const { return is<MaskShape>() ? points().boundingRect() : outline().boundingRect(); }
    /// The pixels that it covers.
    Mask pixels() const;
    /// Lines and single points have none.
    bool hasInside() const;
    /// Whether its outline says all there is to say, so that it can be written as a polygon with no loss.
    bool isJustOutline() const;
    /// The points that can be dragged, starting with points().
    QPolygonF handles() const;

    /// For a transform that keeps the axes, or swaps them.
    Geometry mapped(const QTransform& transform) const;
    /// None if it cannot be turned.
    std::optional<Geometry> turned(const QTransform& rotation) const;
    Geometry clampedTo(QSize image) const;
    /// The result may reach past the image.
    Geometry withHandleAt(qsizetype handle, QPointF target, QSize image) const;
    /// None for a kind whose number of corners is fixed.
    std::optional<Geometry> withoutCorner(qsizetype corner) const;

    friend bool operator==(const Geometry&, const Geometry&) = default;

private:
    Kinds shape_;
};

} // namespace glyphscope
