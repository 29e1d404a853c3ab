#include "tests/support/guarded_device.h"

#include "core/graph/error.h"

namespace glyphscope::test {
namespace {

constexpr std::size_t kGuardBytes = 256;
constexpr std::byte kFiller{0xFF};

class GuardedBuffer {
public:
    explicit GuardedBuffer(std::size_t bytes) : bytes_(bytes) {
        memory_.reserve(bytes + 2 * kGuardBytes);
        std::fill_n(memory_.data(), memory_.size(), kFiller);
    }

    std::span<std::byte> contents() const { return {memory_.data() + kGuardBytes, bytes_}; }

    void check() const {
        for (const std::byte* guard : {memory_.data(), memory_.data() + kGuardBytes + bytes_}) {
            if (std::count(guard, guard + kGuardBytes, kFiller) != kGuardBytes) {
                fail(ErrorKind::Backend, "it wrote outside a buffer");
            }
        }
    }

private:
    Arena memory_;
    std::size_t bytes_;
};

void runGuarded(const Step& step, const std::vector<Operand>& operands, const Buffers& buffers) {
    const GuardedBuffer scratch(step.scratchBytes);
    Buffers own{.inputs = {}, .outputs = {}, .scratch = scratch.contents().data()};
    std::vector<std::vector<std::byte>> inputs(operands.size());
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        if (const std::byte* start = buffers.inputs[index]) {
            inputs[index].assign(start, start + operands[index].denseBytes());
        }
        own.inputs.push_back(inputs[index].data());
    }
    std::vector<GuardedBuffer> outputs;
    for (const Step::Write& write : step.writes) {
        own.outputs.push_back(outputs.emplace_back(write.bytes).contents().data());
    }

    step.run(own);

    scratch.check();
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        if (!std::equal(inputs[index].begin(), inputs[index].end(), buffers.inputs[index])) {
            fail(ErrorKind::Backend, "it changed an input");
        }
    }
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        outputs[index].check();
        std::ranges::copy(outputs[index].contents(), buffers.outputs[index]);
    }
}

Step guarded(Step step, const std::vector<Operand>& inputs) {
    step.run = [inner = step, inputs](const Buffers& buffers) { runGuarded(inner, inputs, buffers); };
    return step;
}

class GuardedDevice final : public Device {
public:
    explicit GuardedDevice(std::shared_ptr<Device> inner) : inner_(std::move(inner)) {}

    std::string name() const override { return inner_->name(); }
    std::string description() const override { return inner_->description(); }
    Step relayout(const Operand& operand, Layout target) override {
        return guarded(inner_->relayout(operand, target), {operand});
    }

    Kernel compile(const Node& node) override {
        return [kernel = inner_->compile(node)](const StepRequest& request) {
            Prepared prepared = kernel(request);
            if (Step* step = std::get_if<Step>(&prepared)) {
                *step = guarded(*step, request.inputs);
            }
            return prepared;
        };
    }

private:
    std::shared_ptr<Device> inner_;
};

} // namespace

std::shared_ptr<Backend> withGuardBytes(const Backend& backend) {
    std::vector<std::shared_ptr<Device>> devices = backend.devices;
    for (std::shared_ptr<Device>& device : devices) {
        device = std::make_shared<GuardedDevice>(device);
    }
    return std::make_shared<Backend>(devices, backend.evaluate);
}

} // namespace glyphscope::test
