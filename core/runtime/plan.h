#pragma once

#include "core/runtime/device.h"
#include "core/runtime/memory_planner.h"
#include "core/runtime/run_report.h"

namespace glyphscope {

/// Where a step finds a buffer: in a block of the arena, in a constant of the graph, or nowhere.
struct Location {
    static constexpr int kNoBlock = -1;

    int block = kNoBlock;
    const Tensor* constant = nullptr;
};

struct PlannedStep {
    std::function<void(const Buffers&)> run;
    std::vector<Location> inputs;
    std::vector<Location> outputs;
    Location scratch;
    const Node* node = nullptr; ///< Null for the steps that planning adds.
};

/// An input or output of the graph, in the plain layout.
struct Port {
    Operand operand;
    Location location;
};

/// Everything needed to run a graph on one set of input shapes. It holds no weights and no arena.
struct Plan {
    std::vector<PlannedStep> steps;
    std::shared_ptr<const std::vector<StepFacts>> facts; ///< One per step.
    std::vector<Port> inputs;
    std::vector<Port> outputs;
    std::vector<Block> blocks;
    MemoryPlan memory;
};

} // namespace glyphscope
