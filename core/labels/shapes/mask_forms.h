#pragma once

#include "core/labels/shapes/geometry.h"

namespace glyphscope {

/// What a model's mask can end as.
enum class OutlineForm { Polygon, Mask, Box, RotatedBox };

/// Without its specks. Only polygons come as several shapes.
QList<Geometry> shapesFromMask(const Mask& mask, OutlineForm form, QSize image);

} // namespace glyphscope
