#include "core/runtime/execution.h"

namespace glyphscope {

namespace {

Tensor withChannelsFirst(const Tensor& stored) {
    const Shape& shape = stored.shape();
    const Dim pixels = shape[2] * shape[3];
    Tensor plain(stored.type(), shape);
    withElementType(stored.type(), [&]<typename T>(T) {
        const T* next = stored.values<T>().data();
        for (Dim pixel = 0; pixel < shape[0] * pixels; ++pixel) {
            T* first = plain.values<T>().data() + pixel / pixels * shape[1] * pixels + pixel % pixels;
            for (Dim channel = 0; channel < shape[1]; ++channel) {
                first[channel * pixels] = *next++;
            }
        }
    });
    return plain;
}

} // namespace

Execution::Execution(const Plan& plan, Backend& backend)
    : plan_(plan), pool_(backend.arenas), accelerator_(backend.accelerator()) {
    if (accelerator_ != nullptr) {
        claim_ = accelerator_->claim();
        const std::size_t segment = accelerator_->largestBlock();
        const std::size_t total = plan.facts->device.memory.arenaBytes;
        // A tensor past the largest allocation is asked for whole, so that the error tells its size.
        const std::size_t largest = std::ranges::max(plan.facts->device.blocks, {}, &Block::bytes).bytes;
        for (std::size_t start = 0; start <= total; start += segment) {
            segments_.push_back(accelerator_->allocate(largest > segment ? largest : std::min(segment, total - start),
                                                       Accelerator::Lifetime::Run));
        }
    }
    arena_ = pool_.take(plan.facts->host.memory.arenaBytes);
}

Execution::~Execution() {
    pool_.giveBack(std::move(arena_), plan_.facts->host.memory.arenaBytes);
}

void Execution::load(const std::vector<Tensors>& items) const {
    for (std::size_t input = 0; input < plan_.inputs.size(); ++input) {
        std::byte* next = hostAddress(plan_.inputs[input].location);
        for (const Tensors& item : items) {
            next = std::ranges::copy(item[input].bytes(), next).out;
        }
    }
    if (accelerator_ != nullptr) {
        try {
            accelerator_->finish(); // A run that was cancelled or failed has left its work and marks behind.
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::BadInput) {
                throw;
            }
        }
        accelerator_->upload(deviceAddress(plan_.tablesLocation), plan_.tables);
    }
}

std::vector<Interval> Execution::run(const std::vector<Tensors>& items, const RunContext& context) {
    load(items);
    const bool marks = accelerator_ != nullptr && context.recorder != nullptr;
    const Clock::time_point origin = Clock::now();
    if (marks) {
        accelerator_->mark();
    }
    std::vector<Interval> times;
    times.reserve(plan_.steps.size());
    Buffers buffers;
    for (std::size_t index = 0; index < plan_.steps.size(); ++index) {
        context.checkpoint();
        const Clock::time_point start = Clock::now();
        runStep(index, buffers);
        times.push_back(Interval::since(start));
        if (context.watcher != nullptr) {
            show(index, *context.watcher);
        }
        if (marks) {
            accelerator_->mark();
        }
    }
    const std::vector<Clock::duration> reached =
        accelerator_ != nullptr ? accelerator_->finish() : std::vector<Clock::duration>();
    for (std::size_t index = 0; marks && index < times.size(); ++index) {
        if (plan_.facts->steps[index].isQueued) {
            times[index] = {origin + reached[index], reached[index + 1] - reached[index]};
        }
    }
    return times;
}

void Execution::runStep(std::size_t index, Buffers& buffers) const {
    const PlannedStep& step = plan_.steps[index];
    const auto resolve = [&](const std::vector<Location>& locations, auto& host, auto& device) {
        host.clear();
        device.clear();
        for (const Location& location : locations) {
            host.push_back(hostAddress(location));
            device.push_back(deviceAddress(location));
        }
    };
    resolve(step.inputs, buffers.inputs, buffers.deviceInputs);
    resolve(step.outputs, buffers.outputs, buffers.deviceOutputs);
    buffers.scratch = hostAddress(step.scratch);
    buffers.deviceScratch = deviceAddress(step.scratch);
    buffers.deviceTable = deviceAddress(plan_.tablesLocation);
    buffers.deviceTable.offset += step.tableOffset;
    try {
        step.run(buffers);
    } catch (const Error& error) {
        const StepFacts& facts = plan_.facts->steps[index];
        throw error.within(join(step.node != nullptr ? step.node->describe() : facts.type, " on ", facts.backend));
    }
}

void Execution::show(std::size_t index, const Watcher& watcher) const {
    const PlannedStep& step = plan_.steps[index];
    for (std::size_t output = 0; output < step.written.size(); ++output) {
        if (const ValueId value = step.node->outputs[output]; watcher.wants(value)) {
            watcher.see(plan_.facts->steps[index], value, copyOut(step.written[output], step.outputs[output]));
        }
    }
}

std::vector<Tensor> Execution::copyOut(const Operand& operand, const Location& location) const {
    std::vector<Tensor> items;
    for (const Dim offset : operand.offsets()) {
        const Tensor stored(operand.type, operand.shapes[items.size()]);
        const std::size_t start = offset * sizeOf(operand.type);
        if (location.isOnDevice) {
            const DeviceAddress first = deviceAddress(location);
            accelerator_->download(stored.bytes(), {first.block, first.offset + start});
        } else {
            std::copy_n(hostAddress(location) + start, stored.bytes().size(), stored.bytes().data());
        }
        items.push_back(operand.layout == Layout::Plain ? stored : withChannelsFirst(stored));
    }
    return items;
}

std::vector<Tensors> Execution::results(std::size_t itemCount) const {
    std::vector<Tensors> items(itemCount);
    for (const auto& [operand, location] : plan_.outputs) {
        const std::vector<Dim> offsets = operand.offsets();
        for (std::size_t item = 0; item < itemCount; ++item) {
            std::byte* start = hostAddress(location) + offsets[item] * sizeOf(operand.type);
            items[item].push_back(Tensor(operand.type, operand.shapes[item], start).clone());
        }
    }
    return items;
}

std::byte* Execution::hostAddress(const Location& location) const {
    if (location.isOnDevice) {
        return nullptr;
    }
    if (location.block != Location::kNoBlock) {
        return arena_.data() + plan_.facts->host.memory.offsets[location.block];
    }
    return location.constant != nullptr ? location.constant->bytes().data() : nullptr;
}

DeviceAddress Execution::deviceAddress(const Location& location) const {
    if (!location.isOnDevice || location.block == Location::kNoBlock) {
        return {location.resident};
    }
    const std::size_t offset = plan_.facts->device.memory.offsets[location.block];
    const std::size_t segment = accelerator_->largestBlock();
    return {segments_[offset / segment].get(), offset % segment};
}

} // namespace glyphscope
