#include "core/passes/rules.h"

#include <numeric>

namespace glyphscope::passes {
namespace {

using enum op::Binary::Kind;
constexpr std::size_t kBias = Epilogue::kBiasInput;
constexpr std::size_t kResidual = Epilogue::kResidualInput;

/// A convolution or matrix product, as it would be after taking over the node that reads it.
/// Each absorb...() returns whether that node fits at this point of the epilogue.
class Producer {
public:
    static std::optional<Producer> of(Editor& editor, ValueId value) {
        const Node* node = editor.producer(value);
        if (node == nullptr) {
            return std::nullopt;
        }
        Producer producer(editor, *node);
        return epilogueOf(producer.op_) != nullptr ? std::optional(std::move(producer)) : std::nullopt;
    }

    bool commit(const Node& reader) { return editor_.fuse({&node_, &reader}, op_, inputs_); }

    bool absorbActivation(const Activation& activation) {
        if (!activation.fitsEpilogue() || !epilogue().afterResidual.isIdentity()) {
            return false;
        }
        (isLinear() ? epilogue().activation : epilogue().afterResidual) = activation;
        return true;
    }

    bool absorbScalars(float scale, float shift) {
        if (const Dim count = channels();
            count > 0 && absorbPerChannel(std::vector(count, scale), std::vector(count, shift))) {
            return true;
        }
        if (auto* matMul = std::get_if<op::MatMul>(&op_);
            matMul != nullptr && isLinear() && inputs_[kBias] == kAbsent && shift == 0) {
            matMul->alpha *= scale;
            return true;
        }
        if (hasTail()) {
            return false;
        }
        epilogue().scale *= scale;
        epilogue().shift = epilogue().shift * scale + shift;
        return true;
    }

    /// A Mul or Add whose constant holds one value per output channel.
    bool absorbConstant(op::Binary::Kind kind, const Tensor& constant) {
        const std::size_t axesAfterChannels = isMatMul() ? 0 : 2;
        const Shape* sample = editor_.sampleShape(node_.outputs.front());
        const std::size_t rank = !isMatMul() ? 4 : sample != nullptr ? sample->size() : 1;
        const Dim count = channels();
        if (constant.count() != count || constant.rank() <= axesAfterChannels || constant.rank() > rank ||
            constant.shape()[constant.rank() - 1 - axesAfterChannels] != count) {
            return false;
        }
        return kind == Mul ? absorbPerChannel(constant.floats(), std::vector(count, 0.0F))
                           : absorbPerChannel(std::vector(count, 1.0F), constant.floats());
    }

    bool absorbChannelAffine(const Tensor* scale, const Tensor* shift) {
        const Shape* sample = editor_.sampleShape(node_.outputs.front());
        const bool channelsAreAxisOne = !isMatMul() || (sample != nullptr && sample->size() == 2);
        return channelsAreAxisOne && scale != nullptr && shift != nullptr &&
               absorbPerChannel(scale->floats(), shift->floats());
    }

    /// Only if the shapes look equal: a broadcast residual would be right too, but backends do not run it quickly.
    bool absorbResidual(ValueId residual) {
        const Shape* own = editor_.sampleShape(node_.outputs.front());
        const Shape* other = editor_.sampleShape(residual);
        if (hasTail() || std::holds_alternative<op::ConvTranspose>(op_) || own == nullptr || other == nullptr ||
            *own != *other) {
            return false;
        }
        inputs_[kResidual] = residual;
        return true;
    }

private:
    Producer(Editor& editor, const Node& node) : editor_(editor), node_(node), op_(node.op), inputs_(node.inputs) {
        inputs_.resize(kResidual + 1, kAbsent);
    }

    Epilogue& epilogue() { return *epilogueOf(op_); }
    bool isMatMul() const { return std::holds_alternative<op::MatMul>(op_); }
    bool hasTail() { return inputs_[kResidual] != kAbsent || !epilogue().afterResidual.isIdentity(); }
    bool isLinear() { return epilogue().isEmpty() && !hasTail(); }

    /// The axis of the weights that runs over output channels.
    std::size_t channelAxis() const {
        const auto* matMul = std::get_if<op::MatMul>(&op_);
        return std::holds_alternative<op::Conv>(op_) || (matMul != nullptr && matMul->transposeB) ? 0 : 1;
    }

    /// 0 unless the weights are a constant with one slice per channel.
    Dim channels() const {
        const Tensor* weights = editor_.weights(inputs_[1]);
        const auto* transposed = std::get_if<op::ConvTranspose>(&op_);
        if (weights == nullptr || weights->rank() != (isMatMul() ? 2U : 4U) ||
            (transposed != nullptr && transposed->groups != 1)) {
            return 0;
        }
        return weights->shape()[channelAxis()];
    }

    bool absorbPerChannel(std::span<const float> scale, std::span<const float> shift) {
        const Dim count = channels();
        const Tensor* oldBias = editor_.weights(inputs_[kBias]);
        const bool biasIsUsable = inputs_[kBias] == kAbsent || (oldBias != nullptr && oldBias->count() == count);
        if (!isLinear() || !biasIsUsable || count == 0 || std::ssize(scale) != count || std::ssize(shift) != count) {
            return false;
        }

        const Tensor bias(DataType::Float, {count});
        for (Dim i = 0; i < count; ++i) {
            bias.floats()[i] = (oldBias != nullptr ? oldBias->floats()[i] * scale[i] : 0) + shift[i];
        }
        inputs_[kBias] = editor_.addConstant(bias);
        if (std::ranges::count(scale, 1.0F) != count) {
            const Tensor weights = editor_.weights(inputs_[1])->clone(); // Other nodes may read the original.
            const Dim slice = elementCount(weights.shape(), channelAxis() + 1, weights.rank());
            const std::span<float> values = weights.floats();
            for (Dim start = 0; start < std::ssize(values); start += slice) {
                const float factor = scale[start / slice % count];
                for (float& value : values.subspan(start, slice)) {
                    value *= factor;
                }
            }
            inputs_[1] = editor_.addConstant(weights);
        }
        return true;
    }

    Editor& editor_;
    const Node& node_;
    Op op_;
    std::vector<ValueId> inputs_;
};

bool absorb(Editor& editor, Producer& producer, const Node& reader, std::size_t side) {
    if (const auto* unary = reader.as<op::Unary>()) {
        return producer.absorbActivation(unary->activation);
    }
    if (reader.as<op::ChannelAffine>() != nullptr) {
        return side == 0 &&
               producer.absorbChannelAffine(editor.weights(reader.input(1)), editor.weights(reader.input(2)));
    }
    if (const std::optional<ScalarAffine> affine = asScalarAffine(editor, reader)) {
        return producer.absorbScalars(affine->scale, affine->shift);
    }
    if (!isBinary(reader, Add) && !isBinary(reader, Mul)) {
        return false;
    }
    const ValueId other = reader.input(1 - side);
    if (const Tensor* constant = editor.weights(other)) {
        return producer.absorbConstant(reader.as<op::Binary>()->kind, *constant);
    }
    return isBinary(reader, Add) && producer.absorbResidual(other);
}

bool swapsLastTwoAxes(const op::Transpose& transpose) {
    const std::size_t rank = transpose.order.size();
    if (rank < 2) {
        return false;
    }
    std::vector<Dim> swapped(rank);
    std::iota(swapped.begin(), swapped.end(), 0);
    std::swap(swapped[rank - 2], swapped[rank - 1]);
    return transpose.order == swapped;
}

bool foldOperand(Editor& editor, const Node& node, std::size_t side) {
    const Node* source = editor.producer(node.input(side));
    if (source == nullptr || node.inputStep > 0) {
        return false;
    }
    op::MatMul matMul = *node.as<op::MatMul>();
    std::vector<ValueId> inputs = node.inputs;
    if (const auto* transpose = source->as<op::Transpose>(); transpose != nullptr && swapsLastTwoAxes(*transpose)) {
        // A linear layer reads its rows where they lie, so for it a transposed input is better copied.
        if (side == 0 && editor.weights(node.input(1)) != nullptr) {
            return false;
        }
        bool& flag = side == 0 ? matMul.transposeA : matMul.transposeB;
        flag = !flag;
        inputs[side] = source->input(0);
    } else if (const std::optional<ScalarAffine> affine = asScalarAffine(editor, *source);
               affine && affine->shift == 0) {
        matMul.alpha *= affine->scale;
        inputs[side] = affine->x;
    } else {
        return false;
    }
    return editor.fuse({&node, source}, matMul, inputs);
}

} // namespace

void foldIntoMatMulOperands(Editor& editor, const Node& node) {
    while (node.as<op::MatMul>() != nullptr && (foldOperand(editor, node, 0) || foldOperand(editor, node, 1))) {
    }
}

void fuseIntoProducer(Editor& editor, const Node& node) {
    for (std::size_t side = 0; side < std::min<std::size_t>(node.inputs.size(), 2); ++side) {
        std::optional<Producer> producer = Producer::of(editor, node.input(side));
        if (producer && absorb(editor, *producer, node, side) && producer->commit(node)) {
            return;
        }
    }
}

} // namespace glyphscope::passes
