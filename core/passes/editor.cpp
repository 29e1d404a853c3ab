#include "core/passes/editor.h"

#include "core/base/error.h"

#include <cmath>
#include <utility>

namespace glyphscope::passes {
namespace {

ValueInfos inferSample(const Graph& graph, HostEvaluator evaluate) {
    // Networks that halve their input need a multiple of 32; recognisers may need their own height.
    for (const Dim side : {64, 48, 32, 224}) {
        try {
            return inferShapes(graph, sampleInputShapes(graph, side), evaluate);
        } catch (const Error&) {
            continue; // A real fault is reported when the network is planned.
        }
    }
    return {};
}

} // namespace

Editor::Editor(Graph& graph, HostEvaluator evaluate)
    : graph_(graph), evaluate_(evaluate), samples_(inferSample(graph, evaluate)), producers_(graph.valueCount()),
      uses_(graph.valueCount()), replaced_(graph.nodes.size()) {
    for (const Node& node : graph.nodes) {
        countUses(node, 1);
        for (const ValueId value : node.outputs) {
            producers_[value] = &node;
        }
    }
    for (const ValueId output : graph.outputs) {
        ++uses_[output];
    }
}

std::vector<Fusion> Editor::apply(void (*rule)(Editor&, const Node&)) {
    for (std::size_t index = 0; index < graph_.nodes.size(); ++index) {
        if (!replaced_[index]) {
            rule(*this, graph_.nodes[index]);
        }
    }
    return std::exchange(fusions_, {});
}

void Editor::finish() {
    std::vector<Node> kept;
    for (std::size_t index = 0; index < graph_.nodes.size(); ++index) {
        if (!replaced_[index]) {
            kept.push_back(std::move(graph_.nodes[index]));
        }
    }
    graph_.nodes = std::move(kept);
}

const Node* Editor::producer(ValueId value) const {
    return value == kAbsent ? nullptr : producers_[value];
}

const Node* Editor::producerIf(ValueId value, op::Binary::Kind kind) const {
    const Node* node = producer(value);
    return node != nullptr && isBinary(*node, kind) ? node : nullptr;
}

const Node* Editor::producerIf(ValueId value, Function function) const {
    const Node* node = producerIf<op::Unary>(value);
    return node != nullptr && node->as<op::Unary>()->activation.function == function ? node : nullptr;
}

const Tensor* Editor::weights(ValueId value) const {
    const Tensor* found = constant(value);
    return found != nullptr && found->type() == DataType::Float ? found : nullptr;
}

std::optional<float> Editor::scalar(ValueId value, ValueId partner) const {
    const Tensor* number = weights(value);
    const Shape* shape = sampleShape(partner);
    if (number == nullptr || number->count() != 1 || number->rank() > (shape != nullptr ? shape->size() : 0)) {
        return std::nullopt;
    }
    return number->floats()[0];
}

ValueId Editor::addConstant(Tensor tensor) {
    producers_.push_back(nullptr);
    uses_.push_back(0);
    return graph_.addConstant(std::move(tensor));
}

bool Editor::isReadOnlyBy(ValueId value, const Node& reader) const {
    return std::ranges::count(reader.inputs, value) == uses_[value];
}

Tensor Editor::resultOf(const Op& operation, const std::vector<Tensor>& operands, const Shape& shape) const {
    std::vector<const Tensor*> inputs(operands.size());
    std::ranges::transform(operands, inputs.begin(), [](const Tensor& operand) { return &operand; });
    Tensor result(DataType::Float, shape);
    evaluate_(operation, inputs, {&result, 1});
    return result;
}

const Shape* Editor::sampleShape(ValueId value) const {
    return value != kAbsent && value < std::ssize(samples_) && !samples_[value].late ? &samples_[value].shape : nullptr;
}

bool Editor::fuse(const Match& match, Op operation, std::vector<ValueId> inputs) {
    const Node* last = std::ranges::max(match);
    for (const Node* member : match) {
        for (const ValueId written : member == last ? std::span<const ValueId>() : member->outputs) {
            Dim usesInside = 0;
            for (const Node* reader : match) {
                usesInside += std::ranges::count(reader->inputs, written);
            }
            if (usesInside != uses_[written] || std::ranges::count(inputs, written) > 0) {
                return false;
            }
        }
    }

    Match inOrder = match;
    std::ranges::sort(inOrder);
    // It takes the place of the last member, where everything that it reads has been computed.
    Node fused{match.front()->name, std::move(operation), std::move(inputs), last->outputs, {}, match.front()->origin};
    std::string pattern;
    for (const Node* member : inOrder) {
        const std::vector<std::string> sources = member->sources.empty() ? std::vector{member->name} : member->sources;
        fused.sources.insert(fused.sources.end(), sources.begin(), sources.end());
        replaced_[member - graph_.nodes.data()] = member != last;

        fused.inputStep = std::max(fused.inputStep, member->inputStep);
        pattern += join(pattern.empty() ? "" : " + ", nameOf(member->op));
    }
    fusions_.push_back({pattern, std::string(nameOf(fused.op)), fused.name});
    for (const Node* member : match) {
        countUses(*member, -1);
    }
    countUses(fused, 1);
    graph_.nodes[last - graph_.nodes.data()] = std::move(fused);
    return true;
}

void Editor::countUses(const Node& node, int change) {
    for (const ValueId value : node.inputs) {
        if (value != kAbsent) {
            uses_[value] += change;
        }
    }
}

bool isBinary(const Node& node, op::Binary::Kind kind) {
    const auto* binary = node.as<op::Binary>();
    return binary != nullptr && binary->kind == kind;
}

std::optional<ScalarAffine> asScalarAffine(const Editor& editor, const Node& node) {
    using enum op::Binary::Kind;
    const auto* binary = node.as<op::Binary>();
    for (std::size_t side = 0; binary != nullptr && side < 2; ++side) {
        const ValueId x = node.input(side);
        const std::optional<float> number = editor.scalar(node.input(1 - side), x);
        if (!number || !std::isfinite(*number)) {
            continue;
        }
        if (binary->kind == Add) {
            return ScalarAffine{x, 1, *number};
        }
        if (binary->kind == Mul) {
            return ScalarAffine{x, *number, 0};
        }
        if (binary->kind == Sub) {
            return side == 0 ? ScalarAffine{x, 1, -*number} : ScalarAffine{x, -1, *number};
        }
        if (binary->kind == Div && side == 0 && std::isnormal(*number)) {
            return ScalarAffine{x, 1 / *number, 0};
        }
    }
    return std::nullopt;
}

} // namespace glyphscope::passes
