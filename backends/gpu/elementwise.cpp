#include "backends/gpu/operators.h"

namespace glyphscope::gpu {
namespace {

using Operation = op::Binary::Kind;

/// The kernels' operations go on where Binary::Kind ends.
constexpr int kAffine = static_cast<int>(Operation::GreaterOrEqual) + 1;
constexpr int kWhere = kAffine + 1;
constexpr int kFirst = kAffine + 2;

/// Every input is read as it lies, so that nothing needs converting.
void addCombination(StepBuilder& step, int operation, bool isArithmetic, const std::vector<Operand>& inputs,
                    Curve after = {}) {
    const Operand& output = step.request.outputs.front();
    const bool channelsLast =
        output.rank() == 4 && std::ranges::count(inputs, Layout::ChannelsLast, &Operand::layout) > 0;
    const Layout layout = channelsLast ? Layout::ChannelsLast : Layout::Plain;
    std::vector<const Operand*> operands;
    std::vector<Buffer> buffers;
    for (const Operand& input : inputs) {
        buffers.push_back(step.read(operands.size(), input.layout));
        operands.push_back(&input);
    }
    buffers.resize(3, buffers.front());
    buffers.push_back(step.write(0, layout));
    if (!isArithmetic) {
        buffers.push_back(inputs.front().type == DataType::Int ? Buffer::faultNote() : Buffer{});
    }
    const Walking how{operation, static_cast<int>(output.type), static_cast<int>(inputs.front().type),
                      static_cast<int>(inputs.back().type), after};
    step.walk(isArithmetic ? "arithmetic" : "anyTypes", broadcastWalks(output, layout, operands), how, buffers);
}

} // namespace

void prepare(const op::Unary& unary, StepBuilder& step) {
    const Operand& input = step.request.inputs.front();
    if (input.type != DataType::Float) {
        if (unary.activation.function != Function::Not && !unary.activation.isIdentity()) {
            decline("its data is not float");
        }
        addCombination(step, kFirst, false, {input}, curveOf(unary.activation));
        return;
    }
    Walking how{};
    how.after = curveOf(unary.activation);
    step.walk("unary", {walkOf({input.elements()}, {{0, {1}}})}, how,
              {step.read(0, input.layout), step.write(0, input.layout)});
}

void prepare(const op::Binary& binary, StepBuilder& step) {
    using enum op::Binary::Kind;
    const bool isFloat = step.request.inputs.front().type == DataType::Float;
    if (binary.kind == Pow && !isFloat) {
        decline("its data is not float");
    }
    const std::array common{Add, Sub, Mul, Div, Min, Max, PRelu};
    addCombination(step, static_cast<int>(binary.kind), isFloat && std::ranges::count(common, binary.kind) > 0,
                   step.request.inputs);
}

void prepare(const op::Where& /*where*/, StepBuilder& step) {
    addCombination(step, kWhere, false, step.request.inputs);
}

void prepare(const op::Cast& /*cast*/, StepBuilder& step) {
    addCombination(step, kFirst, false, step.request.inputs);
}

void prepare(const op::ChannelAffine& /*affine*/, StepBuilder& step) {
    std::vector<Operand> inputs = step.request.inputs;
    for (const std::size_t input : {1, 2}) {
        inputs[input].layout = Layout::Plain;
        for (Shape& shape : inputs[input].shapes) {
            shape = {elementCount(shape)};
            shape.resize(inputs.front().rank() - 1, 1);
        }
    }
    addCombination(step, kAffine, true, inputs);
}

} // namespace glyphscope::gpu
