#pragma once

#include "core/graph/inference.h"

namespace glyphscope {

/// One layer of a model's file, which may have become several nodes.
struct LayerFacts {
    std::string name{};
    std::vector<std::string> operators{};
    std::vector<Shape> inputs{};
    std::optional<Shape> output{}; ///< None if it depends on the data.
    Dim parameters = 0;            ///< Weights that several layers share count in the first.
    double flops = 0;
};

/// Counts each stored weight once, also through nodes that only compute constants.
class ParameterCounter {
public:
    explicit ParameterCounter(const Graph& graph);

    Dim take(const Node& node);
    void passOn(const Node& node) { uncounted_[node.outputs.front()] = take(node); }

private:
    std::vector<Dim> uncounted_;
};

/// Two for each multiply-add of a convolution, a product or a recurrence, and one for each cell under a pooling
/// window, as Darknet counts them. Other operators count as none.
double flopsOf(const Node& node, const ValueInfos& infos);

/// Layers that only compute constants are left out; their weights count where the result is used.
std::vector<LayerFacts> layerTable(const Graph& graph, std::span<const Shape> inputShapes, HostEvaluator evaluate);

} // namespace glyphscope
