#include "backends/reference/reference_device.h"

#include "backends/reference/kernels.h"

#include <numeric>

namespace glyphscope::reference {
namespace {

/// Each item's tensor within a buffer; none for an input that is left out.
std::vector<Tensor> itemsIn(const Operand& operand, std::byte* buffer) {
    const std::vector<Dim> offsets = operand.offsets();
    std::vector<Tensor> items;
    items.reserve(offsets.size());
    for (const Shape& shape : operand.shapes) {
        items.emplace_back(operand.type, shape, buffer + offsets[items.size()] * sizeOf(operand.type));
    }
    return items;
}

void runItemByItem(const Op& operation, const StepRequest& request, const Buffers& buffers) {
    std::vector<std::vector<Tensor>> inputs(request.inputs.size());
    std::vector<std::vector<Tensor>> outputs(request.outputs.size());
    std::ranges::transform(request.inputs, buffers.inputs, inputs.begin(), itemsIn);
    std::ranges::transform(request.outputs, buffers.outputs, outputs.begin(), itemsIn);
    for (std::size_t item = 0; item < request.items(); ++item) {
        std::vector<const Tensor*> operands(inputs.size());
        std::ranges::transform(inputs, operands.begin(),
                               [item](const auto& input) { return input.empty() ? nullptr : &input[item]; });
        std::vector<Tensor> results;
        std::ranges::transform(outputs, std::back_inserter(results),
                               [item](const auto& output) { return output[item]; });
        evaluate(operation, operands, results);
    }
}

Step plainStep(const Op& operation, const StepRequest& request) {
    std::vector<std::size_t> everyInput(request.inputs.size());
    std::iota(everyInput.begin(), everyInput.end(), 0);
    Step step = Step::dense("plain", request, Layout::Plain, everyInput);
    step.run = [operation, request](const Buffers& buffers) { runItemByItem(operation, request, buffers); };
    return step;
}

class ReferenceDevice final : public Device {
public:
    std::string name() const override { return "reference"; }
    std::string description() const override { return "plain loops on one core, for checking other backends"; }

    Kernel compile(const Node& node) override {
        return [operation = node.op](const StepRequest& request) { return plainStep(operation, request); };
    }

    // A channels-last tensor is a plain one with its axes in another order.
    Step relayout(const Operand& operand, Layout target) override {
        const std::vector<Dim> toChannelsLast{0, 2, 3, 1};
        Operand interleaved = operand;
        interleaved.shapes =
            operand.shapes.withShapes([&](const Shape& shape) { return permuted(shape, toChannelsLast); });
        Step step = target == Layout::Plain ? plainStep(op::Transpose{{0, 3, 1, 2}}, {{interleaved}, {operand}})
                                            : plainStep(op::Transpose{toChannelsLast}, {{operand}, {interleaved}});
        step.reads = {operand.layout};
        step.writes.front().layout = target;
        return step;
    }
};

} // namespace

std::shared_ptr<Device> openDevice() {
    return std::make_shared<ReferenceDevice>();
}

void evaluate(const Op& operation, std::span<const Tensor* const> inputs, std::span<const Tensor> outputs) {
    if (std::ranges::all_of(outputs, [](const Tensor& output) { return output.count() == 0; })) {
        return;
    }
    const Operands io{inputs, outputs};
    std::visit(
        [&]<typename T>(const T& typed) {
            if constexpr (ViewOp<T>) {
                std::ranges::copy(io.in(0).bytes(), io.out().bytes().begin());
            } else if constexpr (std::is_same_v<T, op::Loop> || std::is_same_v<T, op::If>) {
                fail(ErrorKind::Backend, "only the interpreter runs loops and branches");
            } else if constexpr (!std::is_same_v<T, op::ShapeOf>) { // Its shape rule gives its result.
                compute(typed, io);
            }
        },
        operation);
}

} // namespace glyphscope::reference
