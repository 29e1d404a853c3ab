#pragma once

#include "core/graph/inference.h"

namespace glyphscope {

/// Folds constants, fuses operators and drops what no output needs. Results change by rounding at most.
Graph optimise(Graph graph, HostEvaluator evaluate);

} // namespace glyphscope
