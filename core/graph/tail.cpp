#include "core/graph/tail.h"

#include <set>

namespace glyphscope {

Tail::Tail(Graph& graph) : outputs_(graph.outputs) {
    std::vector<bool> late(graph.valueCount());
    const auto isLate = [&](ValueId value) -> bool { return value != kAbsent && late[value]; };
    std::vector<Node> head;
    std::set<ValueId> needed(outputs_.begin(), outputs_.end());
    for (Node& node : graph.nodes) {
        if (node.as<op::NonZero>() == nullptr && std::ranges::none_of(node.inputs, isLate)) {
            head.push_back(std::move(node));
            continue;
        }
        for (const ValueId value : node.outputs) {
            late[value] = true;
        }
        needed.insert(node.inputs.begin(), node.inputs.end());
        nodes_.push_back(std::move(node));
    }
    graph.nodes = std::move(head);
    if (!empty()) {
        std::erase_if(needed, [&](ValueId value) { return value == kAbsent || late[value]; });
        graph.outputs.assign(needed.begin(), needed.end());
    }
}

std::vector<std::string> Tail::layerNames() const {
    std::vector<std::string> names(nodes_.size());
    std::ranges::transform(nodes_, names.begin(), &Node::name);
    return names;
}

std::vector<Tensor> Tail::run(const Graph& graph, std::span<const Tensor> headOutputs, HostEvaluator evaluate) const {
    ValueInfos infos(graph.valueCount());
    for (std::size_t index = 0; index < headOutputs.size(); ++index) {
        infos[graph.outputs[index]] = TensorInfo::of(std::make_shared<const Tensor>(headOutputs[index]));
    }
    for (const Node& node : nodes_) {
        inferNode(node, infos, evaluate);
    }
    std::vector<Tensor> results;
    std::ranges::transform(outputs_, std::back_inserter(results), [&](ValueId value) { return *infos[value].known; });
    return results;
}

std::vector<Shape> outputShapes(Graph graph, std::span<const Shape> inputShapes, HostEvaluator evaluate) {
    const Tail tail(graph);
    const ValueInfos infos = inferShapes(graph, inputShapes, evaluate);
    std::vector<Tensor> outputs;
    for (const ValueId value : graph.outputs) {
        const TensorInfo& info = infos[value];
        outputs.push_back(info.known ? *info.known : Tensor(info.type, info.shape));
    }
    if (!tail.empty()) {
        outputs = tail.run(graph, outputs, evaluate);
    }
    std::vector<Shape> shapes(outputs.size());
    std::ranges::transform(outputs, shapes.begin(), &Tensor::shape);
    return shapes;
}

} // namespace glyphscope
