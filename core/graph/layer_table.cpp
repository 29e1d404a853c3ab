#include "core/graph/layer_table.h"

#include <utility>

namespace glyphscope {

ParameterCounter::ParameterCounter(const Graph& graph) : uncounted_(graph.valueCount()) {
    for (std::size_t value = 0; value < graph.valueCount(); ++value) {
        const TensorPtr& constant = graph.constants[value];
        // Single numbers and integer lists are settings.
        const bool isWeight = constant && constant->type() == DataType::Float && constant->rank() > 0;
        uncounted_[value] = isWeight ? constant->count() : 0;
    }
}

Dim ParameterCounter::take(const Node& node) {
    Dim count = 0;
    for (const ValueId value : node.inputs) {
        count += value == kAbsent ? 0 : std::exchange(uncounted_[value], 0);
    }
    const auto addThoseOf = [&count](const Graph& inner) {
        ParameterCounter counter(inner);
        for (const Node& each : inner.nodes) {
            count += counter.take(each);
        }
    };
    if (const auto* loop = node.as<op::Loop>()) {
        addThoseOf(*loop->body);
    } else if (const auto* choice = node.as<op::If>()) {
        addThoseOf(*choice->branches[0]);
        addThoseOf(*choice->branches[1]);
    }
    return node.as<op::Resize>() != nullptr ? 0 : count;
}

double flopsOf(const Node& node, const ValueInfos& infos) {
    if (infos[node.outputs.front()].late) {
        return 0;
    }
    const auto shape = [&](std::size_t input) -> const Shape& { return infos[node.input(input)].shape; };
    const auto cells = [&](std::size_t input, std::size_t from, std::size_t to) {
        return static_cast<double>(elementCount(shape(input), from, std::min(to, shape(input).size())));
    };
    const auto outputs = static_cast<double>(elementCount(infos[node.outputs.front()].shape));
    if (node.as<op::Conv>() != nullptr) {
        return 2 * outputs * cells(1, 1, 4);
    }
    if (node.as<op::ConvTranspose>() != nullptr) {
        return 2 * cells(0, 0, 4) * cells(1, 1, 4);
    }
    if (const auto* product = node.as<op::MatMul>()) {
        const std::size_t inner = shape(0).size() - (product->transposeA && shape(0).size() > 1 ? 2 : 1);
        return 2 * outputs * cells(0, inner, inner + 1);
    }
    if (node.as<op::Attention>() != nullptr) {
        const auto widths = static_cast<double>(shape(0).back() + shape(2).back());
        const auto valueWidth = static_cast<double>(std::max<Dim>(shape(2).back(), 1));
        return 2 * outputs / valueWidth * static_cast<double>(shape(2).end()[-2]) * widths;
    }
    if (node.as<op::ExpandProject>() != nullptr) {
        return 2 * cells(0, 0, 1) * cells(0, 2, 4) * (cells(1, 0, 2) + cells(op::ExpandProject::kProjectInput, 0, 2));
    }
    if (node.as<op::BestClass>() != nullptr && node.input(1) != kAbsent) {
        return 2 * cells(0, 0, kMaxRank) * cells(1, 1, 2);
    }
    if (node.as<op::Lstm>() != nullptr) {
        return 2 * cells(0, 0, 2) * (cells(1, 0, 3) + cells(2, 0, 3));
    }
    const auto* pool = node.as<op::Pool>();
    return pool != nullptr ? outputs * static_cast<double>(pool->kernel[0]) * static_cast<double>(pool->kernel[1]) : 0;
}

std::vector<LayerFacts> layerTable(const Graph& graph, std::span<const Shape> inputShapes, HostEvaluator evaluate) {
    const ValueInfos infos = inferShapes(graph, inputShapes, evaluate);
    ParameterCounter parameters(graph);
    std::vector<LayerFacts> layers;
    std::vector<std::size_t> layerOf(graph.valueCount()); // Counted from 1.
    for (const Node& node : graph.nodes) {
        const TensorInfo& output = infos[node.outputs.front()];
        if (output.known) {
            parameters.passOn(node);
            continue;
        }
        if (layers.empty() || layers.back().name != node.name || node.name.empty()) {
            layers.push_back({node.name});
        }
        LayerFacts& layer = layers.back();
        layer.operators.emplace_back(nameOf(node.op));
        for (const ValueId value : node.inputs) {
            if (value != kAbsent && !infos[value].known && !infos[value].late && layerOf[value] != layers.size()) {
                layer.inputs.push_back(infos[value].shape);
            }
        }
        for (const ValueId value : node.outputs) {
            layerOf[value] = layers.size();
        }
        layer.output = output.late ? std::nullopt : std::optional(output.shape);
        layer.parameters += parameters.take(node);
        layer.flops += flopsOf(node, infos);
    }
    return layers;
}

} // namespace glyphscope
