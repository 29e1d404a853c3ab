#pragma once

#include "core/graph/inference.h"
#include "core/passes/pass_report.h"

namespace glyphscope {

/// Folds constants, fuses operators and drops what no output needs. Results change by rounding at most.
Graph optimise(Graph graph, HostEvaluator evaluate, std::vector<PassReport>* reports = nullptr, bool fuses = true,
               bool tabulates = false);

/// Further fusions of an optimised graph, into operators that never store a wide tensor: the class head, and for a
/// device that has a kernel for it, ExpandProject.
std::vector<PassReport> fuseWideTensors(Graph& graph, HostEvaluator evaluate, bool hasExpandProject);

} // namespace glyphscope
