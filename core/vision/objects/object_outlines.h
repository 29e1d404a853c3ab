#pragma once

#include "core/vision/networks/input_recipe.h"
#include "core/vision/pipeline/box.h"

namespace glyphscope {

// The masks and key points of Ultralytics' heads.

/// The last `count` values of one box in [..., boxes, values], or in [N, values, boxes] if `boxesLast`.
std::vector<float> lastValuesOf(const Tensor& output, Dim box, Dim count, bool boxesLast);
/// The weighted sum of prototypes [N, weights, rows, columns], cut to a box of the image.
Mask maskFromPrototypes(const Tensor& prototypes, std::span<const float> weights, const Box& box,
                        const Placement& placement);
/// From x and y in the input's pixels, and perhaps a probability.
KeyPointOutline keyPointsFrom(std::span<const float> values, Dim valuesEach, const Placement& placement);

} // namespace glyphscope
