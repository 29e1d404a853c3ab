#pragma once

#include "core/labels/shapes/key_points.h"
#include "core/labels/shapes/skeleton.h"
#include "core/vision/shapes/mask.h"

#include <QColor>

class QPainter;

namespace glyphscope::gui {

// Masks, key points and links, in a widget's pixels.

/// With a solid edge. `fill` is the opacity of its inside, up to 255. It costs as much as it covers of `view`.
void paintMask(QPainter& painter, const Mask& mask, const QTransform& toWidget, const QRectF& view,
               const QColor& colour, int fill);
/// Hidden points are hollow.
void paintKeyPoints(QPainter& painter, const QList<KeyPoint>& points, const Skeleton& skeleton,
                    const QTransform& toWidget, const QColor& colour);
/// From the edge of one box to that of the other.
void paintArrow(QPainter& painter, const QRectF& from, const QRectF& to);
QColor colourOfKeyClass(const QString& name);

} // namespace glyphscope::gui
