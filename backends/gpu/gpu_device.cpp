#include "backends/gpu/gpu_device.h"

#include "backends/gpu/operators.h"
#include "core/graph/error.h"

namespace glyphscope::gpu {
namespace {

void checkSizes(const Op& operation, const StepRequest& request) {
    /// What CUDA allows along a grid's second axis.
    constexpr std::size_t kMostItems = 65535;
    const auto hasEmptyItem = [](const Operand& operand) {
        return std::ranges::any_of(operand.shapes, [](const Shape& shape) { return elementCount(shape) == 0; });
    };
    const bool mayJoinNothing = std::holds_alternative<op::Concat>(operation);
    if ((hasEmptyItem(request.inputs.front()) && !mayJoinNothing) ||
        std::ranges::any_of(request.outputs, hasEmptyItem)) {
        decline("a tensor is empty");
    }
    if (request.items() > kMostItems) {
        decline("the pack has too many items");
    }
}

Prepared prepareAny(const Op& operation, const StepRequest& request, Queue& queue, Weights& weights) {
    try {
        checkSizes(operation, request);
        StepBuilder step(queue, request);
        std::visit(
            [&](const auto& typed) {
                if constexpr (requires { prepare(typed, step, weights); }) {
                    prepare(typed, step, weights);
                } else if constexpr (requires { prepare(typed, step); }) {
                    prepare(typed, step);
                } else {
                    decline("this backend has no kernel for it");
                }
            },
            operation);
        Step finished = std::move(step).finish();
        finished.usesHalf = queue.usesHalf() && weights.matrix && !finished.kernel.starts_with("depthwise");
        return finished;
    } catch (const Refusal& refusal) {
        return refusal;
    }
}

class GpuDevice final : public Device {
public:
    GpuDevice(std::string name, std::unique_ptr<Runtime> runtime, const DeviceOptions& options)
        : name_(std::move(name)), queue_(std::move(runtime), name_, options) {}

    std::string name() const override { return name_; }
    std::string hardware() const override { return join(name_, ' ', queue_.runtime().info().title); }
    std::string precision() const override { return queue_.usesHalf() ? "f16" : "f32"; }
    Accelerator* accelerator() override { return &queue_; }

    std::string description() const override {
        const Runtime& runtime = queue_.runtime();
        return join(runtime.info().title, ", groups of ", queue_.groupSize(), ", large products by ",
                    queue_.usesLibrary() ? runtime.gemmLibrary() : "our own kernel");
    }

    Kernel compile(const Node& node) override {
        return [this, operation = node.op, weights = std::make_shared<Weights>()](const StepRequest& request) {
            return prepareAny(operation, request, queue_, *weights);
        };
    }

    Step relayout(const Operand& operand, Layout target) override {
        StepRequest request{{operand}, {operand}};
        request.inputs.front().layout = target == Layout::Plain ? Layout::ChannelsLast : Layout::Plain;
        StepBuilder step(queue_, request);
        prepareRelayout(step, target);
        return std::move(step).finish();
    }

private:
    std::string name_;
    Queue queue_;
};

} // namespace

std::shared_ptr<Device> makeDevice(const std::string& family, std::unique_ptr<Runtime> runtime,
                                   const DeviceOptions& options) {
    return std::make_shared<GpuDevice>(options.index == 0 ? family : join(family, ':', options.index),
                                       std::move(runtime), options);
}

} // namespace glyphscope::gpu
