#pragma once

#include "core/runtime/backend.h"
#include "core/runtime/plan.h"

namespace glyphscope {

/// The shapes of a graph's inputs, for each item of a run.
using PackShapes = std::vector<std::vector<Shape>>;

/// Turns a graph into plans, and owns the kernels that they share. Not thread-safe.
class Planner {
public:
    /// Both arguments must outlive the planner, and the planner its plans.
    Planner(const Graph& graph, const Backend& backend);

    Plan plan(const PackShapes& shapes);

private:
    class Builder;

    const Graph& graph_;
    const Backend& backend_;
    /// By node, then by device; each is compiled when first needed.
    std::vector<std::vector<Kernel>> kernels_;
    /// The constants that steps read on the accelerator.
    std::map<const Tensor*, DeviceBlockPtr> residents_;
};

} // namespace glyphscope
