#include "core/passes/optimise.h"

#include "core/passes/rules.h"

#include <numeric>

namespace glyphscope {
namespace {

void foldConstants(Graph& graph, HostEvaluator evaluate) {
    ValueInfos infos = constantInfos(graph);
    const auto isFixed = [&](ValueId value) { return value == kAbsent || graph.constant(value) != nullptr; };
    std::vector<Node> kept;
    for (Node& node : graph.nodes) {
        if (!std::ranges::all_of(node.inputs, isFixed)) {
            kept.push_back(std::move(node));
            continue;
        }
        inferNode(node, infos, evaluate);
        for (const ValueId value : node.outputs) {
            graph.constants[value] = infos[value].known;
        }
    }
    graph.nodes = std::move(kept);
}

/// Makes the readers of a node that changes nothing read its input.
void bypassIdentities(Graph& graph) {
    std::vector<ValueId> source(graph.valueCount());
    std::iota(source.begin(), source.end(), 0);
    const auto redirect = [&](std::vector<ValueId>& values) {
        for (ValueId& value : values) {
            value = value == kAbsent ? kAbsent : source[value];
        }
    };
    for (Node& node : graph.nodes) {
        redirect(node.inputs);
        const auto* unary = node.as<op::Unary>();
        if (unary != nullptr && unary->activation.isIdentity() && node.input(0) != kAbsent) {
            source[node.outputs.front()] = node.input(0);
        }
    }
    redirect(graph.outputs);
}

void removeUnused(Graph& graph) {
    std::vector<bool> needed(graph.valueCount());
    for (const ValueId value : graph.outputs) {
        needed[value] = true;
    }
    std::vector<Node> kept;
    for (; !graph.nodes.empty(); graph.nodes.pop_back()) {
        Node& node = graph.nodes.back();
        if (std::ranges::none_of(node.outputs, [&](ValueId value) -> bool { return needed[value]; })) {
            continue;
        }
        for (const ValueId value : node.inputs) {
            if (value != kAbsent) {
                needed[value] = true;
            }
        }
        kept.push_back(std::move(node));
    }
    std::ranges::reverse(kept);
    graph.nodes = std::move(kept);
    for (std::size_t value = 0; value < needed.size(); ++value) {
        if (!needed[value]) {
            graph.constants[value].reset();
        }
    }
}

void fuse(Graph& graph, HostEvaluator evaluate) {
    passes::Editor editor(graph, evaluate);
    // Whole functions first: a producer would take over their leading steps one by one.
    editor.apply(passes::recogniseGatedActivation);
    editor.apply(passes::recogniseLayerNorm);
    editor.apply(passes::fuseSoftmaxIntoBestClass);
    editor.apply(passes::fuseIntoProducer);
    editor.apply(passes::foldIntoMatMulOperands);
    editor.finish();
}

} // namespace

Graph optimise(Graph graph, HostEvaluator evaluate) {
    bypassIdentities(graph);
    removeUnused(graph); // An unused reader would keep a pattern from being fused.
    foldConstants(graph, evaluate);
    fuse(graph, evaluate);
    removeUnused(graph);
    return graph;
}

} // namespace glyphscope
