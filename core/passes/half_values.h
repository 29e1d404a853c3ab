#pragma once

#include "core/graph/graph.h"

namespace glyphscope {

/// By value: whether a run in a lower precision may store it in 16 bits, if it is float. Those are the values that lie
/// between products. What follows the last products, such as the coordinates of boxes, needs f32.
std::vector<bool> valuesForHalves(const Graph& graph);

} // namespace glyphscope
