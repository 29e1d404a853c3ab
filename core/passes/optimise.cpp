#include "core/passes/optimise.h"

#include "core/base/error.h"
#include "core/passes/rules.h"

#include <numeric>

namespace glyphscope {
namespace {

void foldConstants(Graph& graph, HostEvaluator evaluate) {
    ValueInfos infos = constantInfos(graph);
    const auto isFixed = [&](ValueId value) { return value == kAbsent || graph.constant(value) != nullptr; };
    std::vector<Node> kept;
    for (Node& node : graph.nodes) {
        if (isControlFlow(node.op) || !std::ranges::all_of(node.inputs, isFixed)) {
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

void fuse(Graph& graph, HostEvaluator evaluate, bool tabulates, std::vector<PassReport>& reports) {
    passes::Editor editor(graph, evaluate);
    const auto apply = [&](const char* name, void (*rule)(passes::Editor&, const Node&)) {
        PassReport& report = reports.emplace_back(PassReport{name, 0, editor.apply(rule)});
        for (const Fusion& fusion : report.fusions) {
            report.removedNodes += std::ranges::count(fusion.pattern, '+');
        }
    };
    if (tabulates && graph.isQuantised) {
        apply(translatable("turn functions of bytes into tables"), passes::tabulate);
    }
    // Whole functions first: a producer would take over their leading steps one by one.
    apply(translatable("recognise activations"), passes::recogniseGatedActivation);
    apply(translatable("recognise layer norms"), passes::recogniseLayerNorm);
    apply(translatable("fuse softmax into best class"), passes::fuseSoftmaxIntoBestClass);
    apply(translatable("fuse stacked pixels into convolutions"), passes::fuseStackedPixels);
    apply(translatable("fuse into convolutions and products"), passes::fuseIntoProducer);
    apply(translatable("fold into product operands"), passes::foldIntoMatMulOperands);
    apply(translatable("recognise attention"), passes::recogniseAttention);
    editor.finish();
}

/// `given` has an entry for each of its inputs: the contents if they are constant, otherwise null.
void optimiseSubgraph(std::shared_ptr<const Graph>& subgraph, const std::vector<TensorPtr>& given,
                      HostEvaluator evaluate, bool fuses) {
    Graph copy = *subgraph;
    for (std::size_t index = 0; GraphInput & input : copy.inputs) {
        if (const TensorPtr& constant = given[index++]) {
            copy.constants[input.value] = constant;
            input.value = copy.addValue(); // It is still passed, but nothing reads it.
        }
    }
    try {
        subgraph = std::make_shared<const Graph>(optimise(std::move(copy), evaluate, nullptr, fuses));
    } catch (const Error&) {
        return; // It may never run. If it does, the fault is reported then.
    }
}

/// Constants go into them first, also those that a loop only hands from round to round, as exporters do with weights.
void optimiseSubgraphs(Graph& graph, HostEvaluator evaluate, bool fuses) {
    for (Node& node : graph.nodes) {
        const auto constantsFrom = [&](std::size_t first) {
            std::vector<TensorPtr> given;
            for (const ValueId value : std::span(node.inputs).subspan(first)) {
                given.push_back(value != kAbsent ? graph.constants[value] : nullptr);
            }
            return given;
        };
        if (auto* choice = std::get_if<op::If>(&node.op)) {
            optimiseSubgraph(choice->branches[0], constantsFrom(1), evaluate, fuses);
            optimiseSubgraph(choice->branches[1], constantsFrom(1 + choice->branches[0]->inputs.size()), evaluate,
                             fuses);
        } else if (auto* loop = std::get_if<op::Loop>(&node.op)) {
            std::vector<TensorPtr> given = constantsFrom(0);
            for (std::size_t index = 0; index < op::Loop::kFirstCarried + loop->carried; ++index) {
                if (index < op::Loop::kFirstCarried ||
                    loop->body->outputs[index - 1] != loop->body->inputs[index].value) {
                    given[index] = nullptr;
                }
            }
            optimiseSubgraph(loop->body, given, evaluate, fuses);
        }
    }
}

} // namespace

Graph optimise(Graph graph, HostEvaluator evaluate, std::vector<PassReport>* reports, bool fuses, bool tabulates) {
    std::vector<PassReport> done;
    std::size_t nodes = graph.nodes.size();
    const auto note = [&](const char* name) {
        done.push_back({name, nodes - graph.nodes.size()});
        nodes = graph.nodes.size();
    };
    bypassIdentities(graph);
    removeUnused(graph); // An unused reader would keep a pattern from being fused.
    note(translatable("drop unused operators"));
    foldConstants(graph, evaluate);
    note(translatable("fold constants"));
    optimiseSubgraphs(graph, evaluate, fuses);
    if (fuses) {
        fuse(graph, evaluate, tabulates, done);
    }
    removeUnused(graph);
    if (reports != nullptr) {
        *reports = std::move(done);
    }
    return graph;
}

std::vector<PassReport> fuseWideTensors(Graph& graph, HostEvaluator evaluate, bool hasExpandProject) {
    std::vector<PassReport> reports{{translatable("fuse product into best class")}};
    const auto isClassHead = [](const Node& node) { return node.as<op::BestClass>() != nullptr; };
    if (!hasExpandProject && std::ranges::none_of(graph.nodes, isClassHead)) {
        return reports;
    }
    passes::Editor editor(graph, evaluate);
    reports.back().fusions = editor.apply(passes::fuseProductIntoBestClass);
    if (hasExpandProject) {
        reports.push_back({translatable("fuse expansion and projection"), 0, editor.apply(passes::fuseExpandProject)});
    }
    editor.finish();
    for (PassReport& report : reports) {
        report.removedNodes = report.fusions.size();
    }
    return reports;
}

} // namespace glyphscope
