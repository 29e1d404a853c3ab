#include "core/runtime/tail/host_kernels.h"

namespace glyphscope {
namespace {

Operand soleOperandOf(const Tensor& tensor) {
    return {.type = tensor.type(), .shapes = std::vector<Shape>{tensor.shape()}};
}

std::byte* addressIfRead(const std::optional<Format>& read, const Tensor* input) {
    return read ? input->bytes().data() : nullptr;
}

/// A step with the memory that it needs besides its operands.
class StepWithScratch {
public:
    explicit StepWithScratch(Step step) : step_(std::move(step)) {
        if (step_.scratchBytes > 0) {
            scratch_.reserve(step_.scratchBytes);
        }
        buffers.inputs.resize(step_.reads.size());
        buffers.outputs.resize(step_.writes.size());
        buffers.scratch = scratch_.data();
    }

    Buffers buffers;

    const Step& step() const { return step_; }
    void run() const { step_.run(buffers); }

private:
    Step step_;
    Arena scratch_;
};

/// Runs a step on plain tensors, whatever layouts it wants.
class StepOnTensors {
public:
    StepOnTensors(Step step, const StepRequest& request, Device& device) : main_(std::move(step)) {
        for (std::size_t index = 0; const std::optional<Format>& read : main_.step().reads) {
            if (read && read->layout != Layout::Plain) {
                Step relayout = device.relayout(request.inputs[index], read->layout);
                const std::size_t bytes = relayout.writes[0].bytes;
                before_.try_emplace(index, std::move(relayout), bytes);
            }
            ++index;
        }
        for (std::size_t index = 0; const Step::Write& write : main_.step().writes) {
            if (write.layout != Layout::Plain) {
                Operand written = request.outputs[index];
                written.layout = write.layout;
                after_.try_emplace(index, device.relayout(written, Layout::Plain), write.bytes);
            }
            ++index;
        }
    }

    void run(std::span<const Tensor* const> inputs, std::span<const Tensor> outputs) {
        Buffers& buffers = main_.buffers;
        std::ranges::transform(main_.step().reads, inputs, buffers.inputs.begin(), addressIfRead);
        std::ranges::transform(outputs, buffers.outputs.begin(),
                               [](const Tensor& output) { return output.bytes().data(); });
        for (auto& [index, relayout] : before_) {
            relayout.run(buffers.inputs[index], relayout.memory.data());
            buffers.inputs[index] = relayout.memory.data();
        }
        for (const auto& [index, relayout] : after_) {
            buffers.outputs[index] = relayout.memory.data();
        }
        main_.run();
        for (auto& [index, relayout] : after_) {
            relayout.run(relayout.memory.data(), outputs[index].bytes().data());
        }
    }

private:
    /// With the memory for the tensor in the layout that is not plain.
    struct Relayout {
        Relayout(Step step, std::size_t bytes) : copy(std::move(step)) { memory.reserve(bytes); }

        void run(std::byte* from, std::byte* to) {
            copy.buffers.inputs[0] = from;
            copy.buffers.outputs[0] = to;
            copy.run();
        }

        StepWithScratch copy;
        Arena memory;
    };

    StepWithScratch main_;
    std::map<std::size_t, Relayout> before_; ///< By input.
    std::map<std::size_t, Relayout> after_;  ///< By output.
};

} // namespace

HostKernels::HostKernels(const Backend& backend) {
    const std::size_t first = backend.accelerator() != nullptr ? 1 : 0;
    if (first + 1 < backend.devices.size()) {
        device_ = backend.devices[first].get();
    }
}

HostStep HostKernels::prepare(const Graph& graph, const Node& node, std::span<const Tensor* const> inputs,
                              std::span<const Tensor> outputs) {
    if (device_ == nullptr) {
        return {};
    }
    StepRequest request;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        Operand& operand =
            request.inputs.emplace_back(inputs[index] != nullptr ? soleOperandOf(*inputs[index]) : Operand());
        operand.shared = graph.constant(node.inputs[index]) != nullptr;
        if (operand.shared) {
            operand.known = {graph.constants[node.inputs[index]]};
        } else if (operand.present() && decidesShape(node.op, index)) {
            operand.known = {std::make_shared<const Tensor>(*inputs[index])};
        }
    }
    std::ranges::transform(outputs, std::back_inserter(request.outputs), soleOperandOf);

    const std::scoped_lock lock(mutex_);
    Kernel& kernel = kernels_[&node];
    if (!kernel) {
        kernel = device_->compile(node);
    }
    Prepared prepared = kernel(request);
    Step* step = std::get_if<Step>(&prepared);
    const auto fits = [](const Step::Write& write, const Tensor& output) {
        return write.layout != Layout::Plain || write.bytes <= output.bytes().size();
    };
    if (step == nullptr || !std::ranges::equal(step->writes, outputs, fits)) {
        return {};
    }
    return std::bind_front(&StepOnTensors::run, std::make_shared<StepOnTensors>(std::move(*step), request, *device_));
}

} // namespace glyphscope
