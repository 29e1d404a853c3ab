#include "core/import/onnx/quantised.h"

#include <cmath>
#include <unordered_map>

namespace glyphscope::onnx_import {
namespace {

using Arithmetic = op::Binary::Kind;

/// The places of a quantised tensor's scale and zero among a node's inputs.
struct Encoding {
    std::size_t scale;
    std::size_t zero;
    Dim axis = 1; ///< Where there are several.
};

constexpr std::size_t kNoInput = 1000;

Encoding encodingAt(std::size_t scale, Dim axis = 1) {
    return {scale, scale + 1, axis};
}

void copyAsFloats(const Tensor& numbers, std::span<float> target) {
    if (numbers.type() == DataType::Float) {
        std::ranges::copy(numbers.floats(), target.begin());
    } else {
        std::ranges::transform(numbers.ints(), target.begin(), [](Dim each) { return static_cast<float>(each); });
    }
}

/// The values of a constant input, or `usual` if it is absent. None if it is computed.
std::optional<std::vector<float>> numbersAt(const SourceNode& node, std::size_t input, float usual) {
    const Tensor* given = node.constantInput(input);
    if (given == nullptr) {
        return node.input(input) == kAbsent ? std::optional(std::vector{usual}) : std::nullopt;
    }
    require(given->count() > 0, "a scale or a zero point is empty");
    std::vector<float> numbers(given->count());
    copyAsFloats(*given, numbers);
    return numbers;
}

/// None unless it is one constant number.
std::optional<float> numberAt(const SourceNode& node, std::size_t input, float usual) {
    const std::optional<std::vector<float>> numbers = numbersAt(node, input, usual);
    return numbers && numbers->size() == 1 ? std::optional(numbers->front()) : std::nullopt;
}

/// A scale or a zero, in a shape that broadcasts along the axis of `x`.
ValueId spreadOver(SourceNode& node, ValueId x, std::size_t input, float usual, Dim axis) {
    const std::optional<std::vector<float>> numbers = numbersAt(node, input, usual);
    if (!numbers) {
        return node.reshape(node.input(input), {}); // It fails for several.
    }
    const Tensor* whole = node.graph().constant(x);
    if (numbers->size() > 1 && whole == nullptr) {
        refuse("a scale for each channel of a computed tensor");
    }
    Shape shape(numbers->size() > 1 ? whole->rank() - axisIndex(axis, whole->rank()) : 0, 1);
    if (!shape.empty()) {
        shape.front() = std::ssize(*numbers);
    }
    return node.constant(Tensor::of(shape, *numbers));
}

/// At once, since the layers that read weights look at them.
ValueId dequantisedConstant(SourceNode& node, const Tensor& stored, const std::vector<float>& scales,
                            const std::vector<float>& zeros, Dim axis) {
    const std::size_t channels = std::max(scales.size(), zeros.size());
    const std::size_t along = channels > 1 ? axisIndex(axis, stored.rank()) : 0;
    require(channels == 1 || (stored.shape()[along] == static_cast<Dim>(channels) && channels % scales.size() == 0 &&
                              channels % zeros.size() == 0),
            "its scales do not fit its weights");
    const Dim slice = channels > 1 ? elementCount(stored.shape(), along + 1, stored.rank()) : stored.count();
    const Tensor real(DataType::Float, stored.shape());
    const std::span<float> values = real.floats();
    copyAsFloats(stored, values);
    float largest = 0;
    for (Dim start = 0; start < std::ssize(values); start += slice) {
        const float zero = zeros[start / slice % zeros.size()];
        const float scale = scales[start / slice % scales.size()];
        for (float& value : values.subspan(start, slice)) {
            largest = std::max(largest, std::abs(value - zero));
            value = (value - zero) * scale;
        }
    }
    const ValueId result = node.constant(real);
    if (largest <= 127) {
        node.quantisations->byteWeights.insert(result);
    }
    return result;
}

/// Null unless the input was quantised dynamically, and comes with its own zero.
const Quantisations::DynamicOrigin* dynamicOriginOf(const SourceNode& node, std::size_t input,
                                                    const Encoding& encoding) {
    const auto& origins = node.quantisations->dynamicOrigins;
    const auto found = origins.find(node.input(input));
    return found != origins.end() && found->second.zero == node.input(encoding.zero) ? &found->second : nullptr;
}

ValueId dequantised(SourceNode& node, std::size_t input, const Encoding& encoding) {
    const ValueId bytes = node.input(input);
    require(bytes != kAbsent, "its input is missing");
    const auto scales = numbersAt(node, encoding.scale, 1);
    const auto zeros = numbersAt(node, encoding.zero, 0);
    if (const Tensor* stored = node.constantInput(input); stored != nullptr && scales && zeros) {
        return dequantisedConstant(node, Tensor(*stored), *scales, *zeros, encoding.axis);
    }
    Quantisations& known = *node.quantisations;
    const std::optional<float> scale = numberAt(node, encoding.scale, 1);
    const auto origin = known.origins.find(bytes);
    if (origin != known.origins.end() && scale == origin->second.scale &&
        numberAt(node, encoding.zero, 0) == origin->second.zero) {
        return origin->second.real;
    }
    if (const auto* dynamic = dynamicOriginOf(node, input, encoding); dynamic != nullptr && scale == 1.0F) {
        return dynamic->steps;
    }
    // Weights that the model quantises itself have their shape only under their first name.
    const ValueId shaped = origin != known.origins.end() ? origin->second.real : bytes;
    ValueId real = node.emit(Arithmetic::Sub, node.emit(op::Cast{DataType::Float}, {bytes}),
                             spreadOver(node, shaped, encoding.zero, 0, encoding.axis));
    if (scale != 1.0F) {
        real = node.emit(Arithmetic::Mul, real, spreadOver(node, shaped, encoding.scale, 1, encoding.axis));
    }
    if (const float step = scale.value_or(0); step > 0 && node.inputBytes(input) != ByteKind::None) {
        known.steps[real] = step;
    }
    return real;
}

/// Makes it the node's result.
void quantise(SourceNode& node, ValueId x, const Encoding& encoding) {
    if (node.input(encoding.zero) != kAbsent && node.inputBytes(encoding.zero) == ByteKind::None) {
        refuse("elements of type other than 8-bit integers");
    }
    const bool isSigned = node.inputBytes(encoding.zero) == ByteKind::Signed;
    const float lowest = isSigned ? -128 : 0;
    const std::optional<float> scale = numberAt(node, encoding.scale, 1);
    const std::optional<float> zero = numberAt(node, encoding.zero, 0);
    Quantisations::Origin origin{x, std::numeric_limits<float>::quiet_NaN(), 0};
    if (scale && zero) {
        require(*scale > 0, "a scale is not above 0");
        origin = {node.emit(Activation{Function::Quantise, *scale, lowest - *zero}, x), *scale, *zero};
        node.quantisations->steps[origin.real] = *scale;
    }
    ValueId steps = node.emit(Arithmetic::Div, origin.real, spreadOver(node, x, encoding.scale, 1, encoding.axis));
    steps = scale && zero ? steps : node.emit(Function::Round, steps);
    steps = node.emit(Arithmetic::Add, steps, spreadOver(node, x, encoding.zero, 0, encoding.axis));
    node.quantisations->origins[node.emit(Activation{Function::Quantise, 1, lowest}, steps)] = origin;
    node.resultBytes = {isSigned ? ByteKind::Signed : ByteKind::Unsigned};
    node.graph().isQuantised = node.graph().isQuantised || node.graph().constant(x) == nullptr;
}

Encoding encodingOfLinear(SourceNode& node) {
    node.requireDefault("block_size");
    node.ignore("saturate"); // For 8-bit floats only.
    return encodingAt(1, node.integer("axis", 1));
}

void quantiseDynamically(SourceNode& node) {
    const ValueId x = node.input(0);
    const auto extreme = [&](op::Reduce::Kind kind, Arithmetic withZero) {
        return node.emit(withZero, node.emit(op::Reduce{.kind = kind, .keepDims = false}, {x}), node.scalar(0));
    };
    const ValueId least = extreme(op::Reduce::Kind::Min, Arithmetic::Min);
    const ValueId range = node.emit(Arithmetic::Sub, extreme(op::Reduce::Kind::Max, Arithmetic::Max), least);
    const ValueId scale = node.emit(Arithmetic::Max, node.emit(Arithmetic::Div, range, node.scalar(255)),
                                    node.scalar(std::numeric_limits<float>::min()));
    const Activation toByte{Function::Quantise, 1, 0};
    const ValueId zero = node.emit(toByte, node.emit(Arithmetic::Div, node.emit(Function::Neg, least), scale));
    const ValueId steps = node.emit(Function::Round, node.emit(Arithmetic::Div, x, scale));
    const ValueId real = node.emit(Arithmetic::Mul, steps, scale);
    const ValueId bytes = node.emit(toByte, node.emit(Arithmetic::Add, steps, zero));
    node.quantisations->dynamicOrigins[bytes] = {steps, real, scale, zero};
    node.quantisations->steps[steps] = 1;
    node.results = {bytes, scale, zero};
    node.resultBytes = {ByteKind::Unsigned, ByteKind::None, ByteKind::Unsigned};
    node.graph().isQuantised = true;
}

/// The plain operator on other inputs.
ValueId applyPlain(SourceNode& node, const char* type, std::vector<ValueId> operands) {
    std::swap(node.inputs, operands);
    translationOf(type)(node);
    node.inputs = std::move(operands);
    return node.results.front();
}

/// Its scale is that of the input times that of the weights.
ValueId dequantisedBias(SourceNode& node, std::size_t input) {
    if (node.input(input) == kAbsent) {
        return kAbsent;
    }
    const ValueId scale = node.emit(Arithmetic::Mul, node.input(1), node.input(4));
    return node.emit(Arithmetic::Mul, node.emit(op::Cast{DataType::Float}, {node.input(input)}), scale);
}

void linearConv(SourceNode& node) {
    const std::vector operands{dequantised(node, 0, encodingAt(1)), dequantised(node, 3, encodingAt(4, 0)),
                               dequantisedBias(node, 8)};
    quantise(node, applyPlain(node, "Conv", operands), encodingAt(6));
}

void linearGemm(SourceNode& node) {
    const bool transposes = node.flag("transB");
    const float alpha = node.number("alpha", 1);
    node.attributes.insert({{"transB", Dim{transposes ? 1 : 0}}, {"alpha", alpha}, {"beta", alpha}});
    const std::vector operands{dequantised(node, 0, encodingAt(1)),
                               dequantised(node, 3, encodingAt(4, transposes ? 0 : 1)), dequantisedBias(node, 6)};
    const ValueId product = applyPlain(node, "Gemm", operands);
    if (node.input(7) != kAbsent) {
        quantise(node, product, encodingAt(7));
    }
}

/// Its sums are integers, which we hold as floats.
void integerProduct(SourceNode& node, const char* type, Dim axis) {
    applyPlain(node, type, {dequantised(node, 0, {kNoInput, 2}), dequantised(node, 1, {kNoInput, 3, axis})});
}

void integerConv(SourceNode& node) {
    const Quantisations::DynamicOrigin* origin = dynamicOriginOf(node, 0, {kNoInput, 2});
    if (origin == nullptr) {
        return integerProduct(node, "Conv", 0);
    }
    const ValueId real = applyPlain(node, "Conv", {origin->real, dequantised(node, 1, {kNoInput, 3, 0})});
    const ValueId sums = node.emit(Function::Round, node.emit(Arithmetic::Div, real, origin->scale));
    node.quantisations->sums[sums] = {real, origin->scale};
}

bool isMul(const Node& node) {
    const auto* binary = node.as<op::Binary>();
    return binary != nullptr && binary->kind == Arithmetic::Mul;
}

void linearPair(SourceNode& node, const char* type) {
    const std::vector operands{dequantised(node, 0, encodingAt(1)), dequantised(node, 3, encodingAt(4, -1))};
    quantise(node, applyPlain(node, type, operands), encodingAt(6));
}

void linearSingle(SourceNode& node, const char* type) {
    node.requireDefault("channels_last");
    quantise(node, applyPlain(node, type, {dequantised(node, 0, encodingAt(1))}), encodingAt(3));
}

void linearSoftmax(SourceNode& node) {
    const bool flattens = node.integer("opset", 13) < 13;
    const ValueId x = dequantised(node, 0, encodingAt(1));
    quantise(node, node.emit(op::Softmax{node.integer("axis", -1), flattens}, {x}), encodingAt(3));
}

void linearConcat(SourceNode& node) {
    std::vector<ValueId> parts;
    for (std::size_t input = 2; input < node.inputs.size(); input += 3) {
        parts.push_back(dequantised(node, input, encodingAt(input + 1)));
    }
    quantise(node, applyPlain(node, "Concat", parts), encodingAt(0));
}

} // namespace

void Quantisations::markProducts(Graph& graph, std::size_t first) const {
    for (Node& node : std::span(graph.nodes).subspan(first)) {
        const auto step = steps.find(node.input(0));
        if ((node.as<op::Conv>() != nullptr || node.as<op::MatMul>() != nullptr) && step != steps.end() &&
            byteWeights.contains(node.input(1))) {
            node.inputStep = step->second;
        }
    }
}

void Quantisations::cancelScales(Graph& graph, std::size_t first) {
    for (Node& node : std::span(graph.nodes).subspan(first)) {
        const auto found = sums.find(node.input(0));
        if (found == sums.end()) {
            continue;
        }
        const auto* cast = node.as<op::Cast>();
        if (cast != nullptr && cast->to == DataType::Float) {
            sums[node.outputs.front()] = found->second;
        }
        const Node* factor = isMul(node) ? graph.producerOf(node.input(1)) : nullptr;
        if (factor != nullptr && isMul(*factor) && factor->input(0) == found->second.scale) {
            node.inputs = {found->second.real, factor->input(1)};
        }
    }
}

Translation quantisedTranslationOf(const std::string& type) {
    static const std::unordered_map<std::string_view, Translation> kTranslations{
        {"ConvInteger", integerConv},
        {"DequantizeLinear", [](SourceNode& n) { n.results = {dequantised(n, 0, encodingOfLinear(n))}; }},
        {"DynamicQuantizeLinear", quantiseDynamically},
        {"MatMulInteger", [](SourceNode& n) { integerProduct(n, "MatMul", -1); }},
        {"QLinearConv", linearConv},
        {"QLinearMatMul", [](SourceNode& n) { linearPair(n, "MatMul"); }},
        {"QuantizeLinear", [](SourceNode& n) { quantise(n, n.input(0), encodingOfLinear(n)); }},
        {"com.microsoft.QGemm", linearGemm},
        {"com.microsoft.QLinearAdd", [](SourceNode& n) { linearPair(n, "Add"); }},
        {"com.microsoft.QLinearAveragePool", [](SourceNode& n) { linearSingle(n, "AveragePool"); }},
        {"com.microsoft.QLinearConcat", linearConcat},
        {"com.microsoft.QLinearGlobalAveragePool", [](SourceNode& n) { linearSingle(n, "GlobalAveragePool"); }},
        {"com.microsoft.QLinearLeakyRelu", [](SourceNode& n) { linearSingle(n, "LeakyRelu"); }},
        {"com.microsoft.QLinearMul", [](SourceNode& n) { linearPair(n, "Mul"); }},
        {"com.microsoft.QLinearSigmoid", [](SourceNode& n) { linearSingle(n, "Sigmoid"); }},
        {"com.microsoft.QLinearSoftmax", linearSoftmax},
    };
    const auto found = kTranslations.find(type);
    return found != kTranslations.end() ? found->second : nullptr;
}

bool keepsElements(const std::string& type) {
    static const std::set<std::string_view> kTypes{"Concat",  "Expand",  "Flatten", "Gather",    "Identity",
                                                   "MaxPool", "Pad",     "Reshape", "Slice",     "SpaceToDepth",
                                                   "Split",   "Squeeze", "Tile",    "Transpose", "Unsqueeze"};
    return kTypes.contains(type);
}

} // namespace glyphscope::onnx_import
