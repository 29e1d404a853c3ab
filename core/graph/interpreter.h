#pragma once

#include "core/graph/inference.h"

#include <functional>

namespace glyphscope {

/// Computes a node on the host, into outputs that have their shapes already. Absent inputs are null.
using HostStep = std::function<void(std::span<const Tensor* const> inputs, std::span<const Tensor> outputs)>;

/// Runs a graph on the host, node by node and without a plan, so its shapes and its course may depend on the data.
/// A loop computes what does not change only in its first round, and scatters into the tensors that it carries in
/// place.
struct Interpreter {
    /// Both hold for all loops of a run together, so that a damaged model ends in an error.
    static constexpr Dim kMostRounds = 100'000;
    static constexpr Dim kMostLoopedElements = Dim{1} << 31;

    HostEvaluator evaluate;
    /// A faster way than `evaluate`, or else none. It serves until the node's shapes change.
    std::function<HostStep(const Graph&, const Node&, std::span<const Tensor* const> inputs,
                           std::span<const Tensor> outputs)>
        prepare{};
    /// Called before each node and each round. It throws to end the run.
    std::function<void()> checkpoint{};
    /// Ends each loop after one round, for those who only want to see the outputs' ranks and fixed sizes.
    bool samplesLoops = false;

    /// The outputs may share elements with the inputs and with the graph's constants. Errors name the node.
    std::vector<Tensor> run(const Graph& graph, std::vector<Tensor> inputs) const;
};

} // namespace glyphscope
