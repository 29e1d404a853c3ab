#pragma once

#include "core/vision/shapes/mask.h"

namespace glyphscope {

/// A network's coarse map of where an object is.
struct LogitGrid {
    std::span<const float> values; ///< Row by row.
    int columns = 0;
    int rows = 0;
    Point topLeft; ///< The part of the image that it covers, which may reach past the image.
    Point bottomRight;

    /// The pixels of `box` in which it is above 0 once it is enlarged linearly. No enlarged copy is made.
    Mask maskWithin(const PixelBox& box) const;
};

} // namespace glyphscope
