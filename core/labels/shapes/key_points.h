#pragma once

#include "core/labels/shapes/corner_shape.h"

namespace glyphscope {

/// With COCO's numbers.
enum class Visibility { Absent, Hidden, Seen };

/// Also takes a model's probability, from which a point is seen at one half. Throws for any other number.
Visibility visibilityNumbered(double number);

struct KeyPoint {
    QPointF place{}; ///< An absent one may keep a model's guess.
    Visibility visibility = Visibility::Absent;

    bool isPresent() const { return visibility != Visibility::Absent; }
    friend bool operator==(const KeyPoint&, const KeyPoint&) = default;
};

QRectF boundsOfPresent(const QList<KeyPoint>& points);

/// An upright box with points in the order of its class's Skeleton. Any past the last are absent.
struct KeyPointShape : CornerShape {
    static constexpr auto kName = "keypoints";

    explicit KeyPointShape(const QRectF& box, QList<KeyPoint> own = {});

    QList<KeyPoint> keyPoints;

    static Geometry fromJson(const QPolygonF& corners, const QJsonValue& json);
    void addToJson(QJsonObject& json) const;
    Geometry mapped(const QTransform& transform) const;
    std::optional<Geometry> turned(const QTransform& rotation) const;
    Geometry clampedTo(QSize image) const;
    Geometry withHandleAt(qsizetype handle, QPointF target, QSize image) const;
    /// A key point becomes absent.
    std::optional<Geometry> withoutCorner(qsizetype handle) const;
    bool isJustOutline() const { return false; }
    /// Those of its box, and then the key points that are present.
    QPolygonF handles() const;
    /// The key point that a handle is; -1 for one of the box.
    qsizetype keyPointOfHandle(qsizetype handle) const;
    /// Point i goes to places[i], and is dropped if that is negative.
    KeyPointShape reordered(const QList<int>& places) const;

    friend bool operator==(const KeyPointShape&, const KeyPointShape&) = default;
};

} // namespace glyphscope
