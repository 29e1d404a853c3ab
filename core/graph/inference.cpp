#include "core/graph/inference.h"

#include "core/base/error.h"

namespace glyphscope {
namespace {

using InputInfos = std::vector<const TensorInfo*>;

/// Several times the largest real case, which is the position code of a large image.
constexpr Dim kMostEvaluatedElements = Dim{1} << 26;

void evaluateInto(const Op& operation, const InputInfos& inputs, std::vector<TensorInfo>& outputs,
                  HostEvaluator evaluate) {
    std::vector<const Tensor*> operands;
    for (const TensorInfo* input : inputs) {
        operands.push_back(input != nullptr ? input->known.get() : nullptr);
    }
    std::vector<Tensor> results;
    for (TensorInfo& output : outputs) {
        checkEvaluatedSize(output.shape, operands);
        output.known = std::make_shared<const Tensor>(results.emplace_back(output.type, output.shape));
    }
    evaluate(operation, operands, results);
}

std::string describe(const Node& node, const InputInfos& inputs) {
    std::string text = node.describe() + " on";
    for (const TensorInfo* input : inputs) {
        if (input != nullptr) {
            text += ' ' + toString(input->shape);
        }
    }
    return text;
}

} // namespace

void checkEvaluatedSize(const Shape& output, std::span<const Tensor* const> operands) {
    Dim most = kMostEvaluatedElements;
    for (const Tensor* operand : operands) {
        most = std::max(most, operand != nullptr ? operand->count() : 0);
    }
    if (elementCount(output) > most) {
        fail(ErrorKind::Limit, "it would make a constant of shape ", toString(output), ", and the limit is ", most,
             " elements");
    }
}

ValueInfos constantInfos(const Graph& graph) {
    ValueInfos infos(graph.valueCount());
    for (std::size_t value = 0; value < infos.size(); ++value) {
        if (graph.constants[value]) {
            infos[value] = TensorInfo::of(graph.constants[value]);
        }
    }
    return infos;
}

void inferNode(const Node& node, ValueInfos& infos, HostEvaluator evaluate) {
    thread_local InputInfos inputs; // It runs for every node of every new line, so it keeps its memory.
    inputs.clear();
    for (const ValueId value : node.inputs) {
        inputs.push_back(value == kAbsent ? nullptr : &infos[value]);
    }
    try {
        std::vector<TensorInfo> outputs = applyShapeRule(node.op, inputs);
        const auto isKnown = [](const TensorInfo* input) { return input == nullptr || input->known; };
        if (!outputs.front().known && std::ranges::all_of(inputs, isKnown)) {
            evaluateInto(node.op, inputs, outputs, evaluate);
        }
        for (std::size_t index = 0; index < outputs.size(); ++index) {
            infos[node.outputs[index]] = std::move(outputs[index]);
        }
    } catch (const Error& error) {
        throw error.within(describe(node, inputs));
    }
}

ValueInfos inferShapes(const Graph& graph, std::span<const Shape> inputShapes, HostEvaluator evaluate) {
    ValueInfos infos = constantInfos(graph);
    for (std::size_t index = 0; index < graph.inputs.size(); ++index) {
        elementCount(inputShapes[index]);
        infos[graph.inputs[index].value] = {graph.inputs[index].type, inputShapes[index]};
    }
    for (const Node& node : graph.nodes) {
        const auto isLate = [&](ValueId value) { return value != kAbsent && infos[value].late; };
        const bool countsData = node.as<op::NonZero>() != nullptr && graph.constant(node.input(0)) == nullptr;
        if (!countsData && !isControlFlow(node.op) && std::ranges::none_of(node.inputs, isLate)) {
            inferNode(node, infos, evaluate);
            continue;
        }
        for (const ValueId value : node.outputs) {
            infos[value].late = true;
        }
    }
    return infos;
}

std::vector<Shape> sampleInputShapes(const Graph& graph, Dim side) {
    std::vector<Shape> shapes;
    for (const GraphInput& input : graph.inputs) {
        if (!input.declaredShape) {
            fail(ErrorKind::Unsupported, "input '", input.name, "' declares no shape");
        }
        Shape& shape = shapes.emplace_back(*input.declaredShape);
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            if (shape[axis] == kDynamic) {
                const bool hasUsual = axis < input.usualShape.size() && input.usualShape[axis] != kDynamic;
                shape[axis] = hasUsual ? input.usualShape[axis] : axis == 0 ? 1 : side;
            }
        }
    }
    return shapes;
}

} // namespace glyphscope
