#include "core/graph/tail.h"

#include <set>
#include <utility>

namespace glyphscope {

Tail::Tail(Graph& graph) {
    std::vector<bool> late(graph.valueCount());
    const auto isLate = [&](ValueId value) -> bool { return value != kAbsent && late[value]; };
    std::vector<Node> head;
    std::set<ValueId> needed(graph.outputs.begin(), graph.outputs.end());
    for (Node& node : graph.nodes) {
        if (node.as<op::NonZero>() == nullptr && !isControlFlow(node.op) && std::ranges::none_of(node.inputs, isLate)) {
            head.push_back(std::move(node));
            continue;
        }
        for (const ValueId value : node.outputs) {
            late[value] = true;
        }
        needed.insert(node.inputs.begin(), node.inputs.end());
        graph_.nodes.push_back(std::move(node));
    }
    graph.nodes = std::move(head);
    if (empty()) {
        return;
    }
    std::erase_if(needed,
                  [&](ValueId value) { return value == kAbsent || late[value] || graph.constant(value) != nullptr; });
    graph_.constants = graph.constants;
    graph_.outputs = std::exchange(graph.outputs, {needed.begin(), needed.end()});
    for (const ValueId value : needed) {
        graph_.inputs.push_back({.name = {}, .value = value});
    }
}

bool Tail::hasControlFlow() const {
    return std::ranges::any_of(graph_.nodes, isControlFlow, &Node::op);
}

std::vector<std::string> Tail::layerNames() const {
    std::vector<std::string> names(graph_.nodes.size());
    std::ranges::transform(graph_.nodes, names.begin(), &Node::name);
    return names;
}

std::vector<Tensor> Tail::run(std::vector<Tensor> headOutputs, const Interpreter& interpreter) const {
    std::vector<Tensor> outputs = interpreter.run(graph_, std::move(headOutputs));
    for (Tensor& output : outputs) {
        if (!output.isSoleOwner()) {
            output = output.clone(); // Callers may write to it.
        }
    }
    return outputs;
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
        outputs = tail.run(std::move(outputs), {.evaluate = evaluate, .samplesLoops = true});
    }
    std::vector<Shape> shapes(outputs.size());
    std::ranges::transform(outputs, shapes.begin(), &Tensor::shape);
    return shapes;
}

} // namespace glyphscope
