#include "core/passes/rules.h"

#include <cmath>
#include <numbers>

namespace glyphscope::passes {
namespace {

using enum op::Binary::Kind;
using Match = Editor::Match;

/// Allows for constants that were rounded to float, and little more.
bool nearly(float value, float wanted) {
    return std::abs(value - wanted) <= 1e-6F * std::max(1.0F, std::abs(wanted));
}

/// Follows `value` back through a few scalar operations, no further than `stop`, and adds them to the match.
ScalarAffine traceAffine(const Editor& editor, ValueId value, ValueId stop, Match& match) {
    constexpr int kLongestChain = 3;
    ScalarAffine total{value, 1, 0};
    for (int length = 0; length < kLongestChain && total.x != stop; ++length) {
        const Node* node = editor.producer(total.x);
        const std::optional<ScalarAffine> step = node != nullptr ? asScalarAffine(editor, *node) : std::nullopt;
        if (!step) {
            break;
        }
        total = {step->x, total.scale * step->scale, total.scale * step->shift + total.shift};
        match.push_back(node);
    }
    return total;
}

/// The activation f with f(x) = factor * x * gate, if there is one.
std::optional<Activation> matchGate(const Editor& editor, ValueId x, ValueId gate, float factor, Match& match) {
    const ScalarAffine outer = traceAffine(editor, gate, x, match);
    const Node* node = editor.producerIf<op::Unary>(outer.x);
    if (node == nullptr) {
        return std::nullopt;
    }
    match.push_back(node);
    if (const Node* softplus = editor.producerIf(node->input(0), Function::Softplus)) {
        match.push_back(softplus);
        const bool isMish = node->as<op::Unary>()->activation.function == Function::Tanh && softplus->input(0) == x &&
                            factor * outer.scale == 1 && outer.shift == 0;
        return isMish ? std::optional(Activation{Function::Mish}) : std::nullopt;
    }
    const ScalarAffine inner = traceAffine(editor, node->input(0), x, match);
    if (inner.x != x) {
        return std::nullopt;
    }

    const auto [function, alpha, beta, table] = node->as<op::Unary>()->activation;
    const float scale = factor * outer.scale;
    const float shift = factor * outer.shift;
    if (function == Function::Erf && nearly(scale, 0.5F) && nearly(shift, 0.5F) &&
        nearly(inner.scale, std::numbers::sqrt2_v<float> / 2) && inner.shift == 0) {
        return Activation{Function::Gelu};
    }
    if (shift != 0) {
        return std::nullopt;
    }
    if (function == Function::Sigmoid && scale == 1 && inner.scale == 1 && inner.shift == 0) {
        return Activation{Function::Swish};
    }
    if (function == Function::HardSigmoid && scale == 1) {
        return Activation{Function::HardSwish, alpha * inner.scale, alpha * inner.shift + beta};
    }
    if (function == Function::Clip && alpha == 0 && beta > 0 && nearly(scale * beta, 1)) {
        return Activation{Function::HardSwish, inner.scale / beta, inner.shift / beta};
    }
    return std::nullopt;
}

/// The operand of a mean over the last axis that keeps its dimensions, or kAbsent.
ValueId meanOverLastAxis(const Editor& editor, ValueId value, Match& match) {
    const Node* node = editor.producerIf<op::Reduce>(value);
    if (node == nullptr) {
        return kAbsent;
    }
    const op::Reduce& reduce = *node->as<op::Reduce>();
    const Shape* shape = editor.sampleShape(node->input(0));
    const bool last = reduce.axes == Shape{-1} || (shape != nullptr && reduce.axes == Shape{std::ssize(*shape) - 1});
    match.push_back(node);
    return reduce.kind == op::Reduce::Kind::Mean && reduce.keepDims && last ? node->input(0) : kAbsent;
}

bool isSquareOf(const Editor& editor, const Node* node, ValueId base) {
    if (node == nullptr || node->input(0) != base) {
        return false;
    }
    return (isBinary(*node, Mul) && node->input(1) == base) ||
           (isBinary(*node, Pow) && editor.scalar(node->input(1), base) == 2.0F);
}

/// (x - mean(x)) / sqrt(mean((x - mean(x))^2) + epsilon)
void recogniseNormalisation(Editor& editor, const Node& divide) {
    const Node* centre = editor.producerIf(divide.input(0), Sub);
    const Node* root = editor.producerIf(divide.input(1), Function::Sqrt);
    if (centre == nullptr || root == nullptr) {
        return;
    }
    Match match{&divide, centre, root};
    const ScalarAffine variance = traceAffine(editor, root->input(0), kAbsent, match);
    const Node* square = editor.producer(meanOverLastAxis(editor, variance.x, match));
    const ValueId x = centre->input(0);
    if (variance.scale == 1 && isSquareOf(editor, square, divide.input(0)) &&
        meanOverLastAxis(editor, centre->input(1), match) == x) {
        match.push_back(square);
        editor.fuse(match, op::LayerNorm{-1, variance.shift}, {x});
    }
}

/// A Mul that becomes the scale (input 1) of the layer norm before it, or an Add that becomes its shift (input 2).
void attachToLayerNorm(Editor& editor, const Node& node, std::size_t slot) {
    for (std::size_t side = 0; side < 2; ++side) {
        const Node* norm = editor.producerIf<op::LayerNorm>(node.input(side));
        const Tensor* factors = editor.weights(node.input(1 - side));
        const Shape* shape = editor.sampleShape(node.input(side));
        if (norm == nullptr || factors == nullptr || shape == nullptr || norm->as<op::LayerNorm>()->axis != -1) {
            continue;
        }
        if (factors->shape() != Shape{shape->back()} || norm->input(slot) != kAbsent || norm->input(2) != kAbsent) {
            continue;
        }
        std::vector<ValueId> inputs = norm->inputs;
        inputs.resize(3, kAbsent);
        inputs[slot] = node.input(1 - side);
        editor.fuse({norm, &node}, norm->op, inputs);
        return;
    }
}

/// A convolution that only mixes each pixel's channels, with constant weights and bias.
bool isPointwise(const Editor& editor, const Node& node) {
    const auto* conv = node.as<op::Conv>();
    const Tensor* weights = editor.weights(node.input(1));
    const ValueId bias = node.input(Epilogue::kBiasInput);
    return conv != nullptr && weights != nullptr && weights->rank() == 4 && elementCount(weights->shape(), 2, 4) == 1 &&
           (bias == kAbsent || editor.weights(bias) != nullptr) && conv->groups == 1 &&
           conv->window.strides == Pair{1, 1} && conv->window.padBefore == Pair{0, 0} &&
           conv->window.padAfter == Pair{0, 0};
}

} // namespace

// GELU, mish, swish and hardswish are all x times a gate of x, with constant factors wherever the exporter put them.
void recogniseGatedActivation(Editor& editor, const Node& node) {
    const std::optional<ScalarAffine> trailing = asScalarAffine(editor, node);
    const Node* product = trailing ? editor.producerIf(trailing->x, Mul) : &node;
    if (product == nullptr || !isBinary(*product, Mul) || (trailing && trailing->shift != 0)) {
        return;
    }

    for (std::size_t side = 0; side < 2; ++side) {
        std::vector<ScalarAffine> readings{{product->input(side), 1, 0}};
        const Node* leading = editor.producer(product->input(side));
        if (const auto scaled = leading != nullptr ? asScalarAffine(editor, *leading) : std::nullopt;
            scaled && scaled->shift == 0) {
            readings.push_back(*scaled);
        }
        for (const ScalarAffine& reading : readings) {
            Match match{product};
            if (trailing) {
                match.push_back(&node);
            }
            if (reading.x != product->input(side)) {
                match.push_back(leading);
            }
            const auto activation = matchGate(editor, reading.x, product->input(1 - side),
                                              reading.scale * (trailing ? trailing->scale : 1), match);
            if (activation && editor.fuse(match, op::Unary{*activation}, {reading.x})) {
                return;
            }
        }
    }
}

void recogniseLayerNorm(Editor& editor, const Node& node) {
    if (isBinary(node, Div)) {
        recogniseNormalisation(editor, node);
    } else if (isBinary(node, Mul) || isBinary(node, Add)) {
        attachToLayerNorm(editor, node, isBinary(node, Mul) ? 1 : 2);
    }
}

void fuseSoftmaxIntoBestClass(Editor& editor, const Node& node) {
    const auto* best = node.as<op::BestClass>();
    const Node* source = editor.producerIf<op::Softmax>(node.input(0));
    if (best == nullptr || best->softmax || source == nullptr || node.input(1) != kAbsent) {
        return;
    }
    const op::Softmax& softmax = *source->as<op::Softmax>();
    const Shape* shape = editor.sampleShape(node.input(0));
    if (!softmax.logarithm && (softmax.axis == -1 || (shape != nullptr && softmax.axis == std::ssize(*shape) - 1))) {
        std::vector<ValueId> inputs = node.inputs;
        inputs.front() = source->input(0);
        editor.fuse({source, &node}, op::BestClass{true, best->ranked, best->blank}, inputs);
    }
}

void fuseProductIntoBestClass(Editor& editor, const Node& node) {
    const Node* source = editor.producerIf<op::MatMul>(node.input(0));
    if (node.as<op::BestClass>() == nullptr || node.input(1) != kAbsent || source == nullptr) {
        return;
    }
    const op::MatMul& product = *source->as<op::MatMul>();
    const Tensor* weights = editor.weights(source->input(1));
    if (weights != nullptr && weights->rank() == 2 && !product.transposeA && !product.transposeB &&
        product.alpha == 1 && product.epilogue.isEmpty() && source->input(Epilogue::kResidualInput) == kAbsent) {
        editor.fuse({source, &node}, node.op,
                    {source->input(0), source->input(1), source->input(Epilogue::kBiasInput),
                     node.input(op::BestClass::kAllowedInput)});
    }
}

void fuseExpandProject(Editor& editor, const Node& node) {
    /// Wider rows no longer fit a GPU's registers, nor both weights a core's cache, so nothing would be gained.
    constexpr Dim kMostChannels = 192;
    const Node* source = editor.producerIf<op::Conv>(node.input(0));
    if (source == nullptr || !isPointwise(editor, node) || !isPointwise(editor, *source) || node.inputStep > 0 ||
        source->inputStep > 0) {
        return;
    }
    const Epilogue& first = source->as<op::Conv>()->epilogue;
    const Shape& expand = editor.weights(source->input(1))->shape();
    const Dim outer = std::max(expand[1], editor.weights(node.input(1))->shape()[0]);
    if (outer <= kMostChannels && expand[0] > expand[1] && !first.rescales() && first.afterResidual.isIdentity() &&
        source->input(Epilogue::kResidualInput) == kAbsent) {
        editor.fuse({source, &node}, op::ExpandProject{first.activation, node.as<op::Conv>()->epilogue},
                    {source->input(0), source->input(1), node.input(Epilogue::kBiasInput),
                     node.input(Epilogue::kResidualInput), node.input(1), source->input(Epilogue::kBiasInput)});
    }
}

} // namespace glyphscope::passes
