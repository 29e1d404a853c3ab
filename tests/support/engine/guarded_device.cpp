#include "tests/support/engine/guarded_device.h"

#include "core/base/error.h"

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

    std::span<std::byte> whole() const { return {memory_.data(), memory_.size()}; }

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

std::size_t bytesRead(const Step& step, const std::vector<Operand>& operands, std::size_t index) {
    return operands[index].elements() * sizeOf(operands[index].type, step.reads[index].value_or(Layout::Plain).element);
}

void runGuarded(const Step& step, const std::vector<Operand>& operands, const Buffers& buffers) {
    const GuardedBuffer scratch(step.scratchBytes);
    Buffers own{.inputs = {}, .outputs = {}, .scratch = scratch.contents().data()};
    std::vector<std::vector<std::byte>> inputs(operands.size());
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        if (const std::byte* start = buffers.inputs[index]) {
            inputs[index].assign(start, start + bytesRead(step, operands, index));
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

/// The same in a device's memory.
void runGuarded(const Step& step, const std::vector<Operand>& operands, const Buffers& buffers, Accelerator& device) {
    DeviceStream& stream = *buffers.stream;
    const auto inputBytes = [&] {
        std::vector<std::vector<std::byte>> all(operands.size());
        for (std::size_t index = 0; index < all.size(); ++index) {
            if (buffers.deviceInputs[index].block != nullptr) {
                all[index].resize(bytesRead(step, operands, index));
                stream.download(all[index], buffers.deviceInputs[index]);
            }
        }
        stream.wait();
        return all;
    };
    const auto before = inputBytes();
    Buffers own = buffers;
    std::vector<std::pair<GuardedBuffer, DeviceBlockPtr>> written;
    const auto add = [&](std::size_t bytes) {
        GuardedBuffer copy(bytes);
        DeviceBlockPtr block = device.allocate(copy.whole().size(), Accelerator::Lifetime::Run);
        stream.upload({block.get()}, copy.whole());
        return DeviceAddress{written.emplace_back(std::move(copy), std::move(block)).second.get(), kGuardBytes};
    };
    std::ranges::transform(step.writes, own.deviceOutputs.begin(), add, &Step::Write::bytes);
    own.deviceScratch = add(step.scratchBytes);

    step.run(own);

    for (std::size_t index = 0; index < written.size(); ++index) {
        const auto& [copy, block] = written[index];
        stream.download(copy.whole(), {block.get()});
        stream.wait();
        copy.check();
        if (index < step.writes.size()) {
            stream.upload(buffers.deviceOutputs[index], copy.contents());
        }
    }
    if (inputBytes() != before) {
        fail(ErrorKind::Backend, "it changed an input");
    }
}

Step guarded(Step step, const std::vector<Operand>& inputs, Accelerator* device) {
    step.run = [inner = step, inputs, device](const Buffers& buffers) {
        device != nullptr ? runGuarded(inner, inputs, buffers, *device) : runGuarded(inner, inputs, buffers);
    };
    return step;
}

class GuardedDevice final : public Device {
public:
    explicit GuardedDevice(std::shared_ptr<Device> inner) : inner_(std::move(inner)) {}

    std::string name() const override { return inner_->name(); }
    std::string description() const override { return inner_->description(); }
    Accelerator* accelerator() override { return inner_->accelerator(); }
    bool storesBFloats() const override { return inner_->storesBFloats(); }
    Step relayout(const Operand& operand, Layout target) override {
        return guarded(inner_->relayout(operand, target), {operand}, accelerator());
    }

    Step convert(const Operand& operand, Format target) override {
        return guarded(inner_->convert(operand, target), {operand}, accelerator());
    }

    Kernel compile(const Node& node) override {
        return [this, kernel = inner_->compile(node)](const StepRequest& request) {
            Prepared prepared = kernel(request);
            if (Step* step = std::get_if<Step>(&prepared)) {
                *step = guarded(*step, request.inputs, accelerator());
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
    auto guarded = std::make_shared<Backend>(devices, backend.evaluate);
    guarded->precision = backend.precision;
    return guarded;
}

} // namespace glyphscope::test
