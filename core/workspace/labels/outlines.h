#pragma once

// What an annotation covers.

#include "core/workspace/labels/annotation.h"

namespace glyphscope {

/// A rectangle, a quad or a polygon, whichever the points make; two are a rectangle's corners. Throws for one.
Annotation shapeWith(const QPolygonF& points, bool isForeign = false);
QPolygonF cornersOf(const QRectF& box);
QPolygonF polygonOf(const Quad& quad);
/// Whether four points have right angles, give or take rounding.
bool isRectangular(const QPolygonF& points);

/// Its points, or for a foreign circle or mask what they stand for. Lines and single points have no inside.
QPolygonF outlineOf(const Annotation& shape);
bool hasInside(const Annotation& shape);
/// Its four corners clockwise, or else the smallest rotated box around it.
Quad quadOf(const Annotation& shape);
/// Positive if the points run clockwise on the screen.
double signedAreaOf(const QPolygonF& points);

/// The smallest shape at a point or within `reach` of it, so that one inside another can be picked; -1 if none.
qsizetype shapeAt(const Annotations& shapes, QPointF point, double reach);
double distanceToSegment(QPointF point, QPointF start, QPointF end);

} // namespace glyphscope
