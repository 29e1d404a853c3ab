#pragma once

#include "core/graph/inference.h"

namespace glyphscope {

/// The end of a network from its first NonZero on, as after non-maximum suppression. Its shapes depend on the data,
/// so it cannot be planned, and the host runs it on what the rest has computed.
class Tail {
public:
    /// Cuts the tail off `graph`, whose outputs become the values that the tail needs. Most graphs have none.
    explicit Tail(Graph& graph);

    bool empty() const { return nodes_.empty(); }
    std::vector<std::string> layerNames() const;

    /// From the outputs of the graph that was cut to those of the whole.
    std::vector<Tensor> run(const Graph& graph, std::span<const Tensor> headOutputs, HostEvaluator evaluate) const;

private:
    std::vector<Node> nodes_;
    std::vector<ValueId> outputs_;
};

/// The shapes of a graph's outputs. For those of a tail, what they would be if it were given zeros.
std::vector<Shape> outputShapes(Graph graph, std::span<const Shape> inputShapes, HostEvaluator evaluate);

} // namespace glyphscope
