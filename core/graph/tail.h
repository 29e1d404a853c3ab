#pragma once

#include "core/graph/interpreter.h"

namespace glyphscope {

/// The end of a network from its first NonZero, Loop or If on, as after non-maximum suppression or in a decoder. Its
/// shapes depend on the data, so it cannot be planned, and the host runs it on what the rest has computed.
class Tail {
public:
    /// Cuts the tail off `graph`, whose outputs become the values that the tail needs. Most graphs have none.
    explicit Tail(Graph& graph);

    bool empty() const { return graph_.nodes.empty(); }
    bool hasControlFlow() const;
    std::vector<std::string> layerNames() const;

    /// From the outputs of the graph that was cut to those of the whole.
    std::vector<Tensor> run(std::vector<Tensor> headOutputs, const Interpreter& interpreter) const;

private:
    Graph graph_;
};

/// The shapes of a graph's outputs. For those of a tail, what they would be if it were given zeros and each loop had
/// one round.
std::vector<Shape> outputShapes(Graph graph, std::span<const Shape> inputShapes, HostEvaluator evaluate);

} // namespace glyphscope
