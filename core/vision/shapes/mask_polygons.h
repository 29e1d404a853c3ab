#pragma once

#include "core/vision/shapes/mask.h"

namespace glyphscope {

// From masks to the polygons that people edit and that some formats need.

/// Positive for a part, and negative for a hole.
double signedAreaOfRing(const Ring& ring);
/// Its rings without their stairs, and with as few corners as keep within `tolerance` pixels.
std::vector<Ring> smoothRingsOf(const Mask& mask, float tolerance = 0.5F);
/// One outline that covers the same, in which lines of no width lead to the parts and holes.
Ring joinedRings(const std::vector<Ring>& rings);
/// Without the parts and holes that have less than `share` of the largest part's area.
Mask withoutSpecks(const Mask& mask, double share);
/// A polygon for each part that is no speck, with few enough corners to edit. Holes are filled.
std::vector<Ring> editablePolygonsOf(const Mask& mask);

} // namespace glyphscope
