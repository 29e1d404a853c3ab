#include "core/runtime/execution.h"

namespace glyphscope {

Execution::Execution(const Plan& plan, Backend& backend)
    : plan_(plan), pool_(backend.arenas), accelerator_(backend.accelerator()) {
    if (accelerator_ != nullptr) {
        claim_ = accelerator_->claim();
        const std::size_t segment = accelerator_->largestBlock();
        const std::size_t total = plan.device.memory.arenaBytes;
        // A tensor past the largest allocation is asked for whole, so that the error tells its size.
        const std::size_t largest = std::ranges::max(plan.device.blocks, {}, &Block::bytes).bytes;
        for (std::size_t start = 0; start <= total; start += segment) {
            segments_.push_back(accelerator_->allocate(largest > segment ? largest : std::min(segment, total - start),
                                                       Accelerator::Lifetime::Run));
        }
    }
    arena_ = pool_.take(plan.host.memory.arenaBytes);
}

Execution::~Execution() {
    pool_.giveBack(std::move(arena_));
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
    const bool marks = accelerator_ != nullptr && context.reports != nullptr;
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
        if (marks) {
            accelerator_->mark();
        }
    }
    const std::vector<Clock::duration> reached =
        accelerator_ != nullptr ? accelerator_->finish() : std::vector<Clock::duration>();
    for (std::size_t index = 0; marks && index < times.size(); ++index) {
        if (plan_.steps[index].isQueued) {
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
        const StepFacts& facts = (*plan_.facts)[index];
        throw error.within(join(step.node != nullptr ? step.node->describe() : facts.type, " on ", facts.backend));
    }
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
        return arena_.data() + plan_.host.memory.offsets[location.block];
    }
    return location.constant != nullptr ? location.constant->bytes().data() : nullptr;
}

DeviceAddress Execution::deviceAddress(const Location& location) const {
    if (!location.isOnDevice || location.block == Location::kNoBlock) {
        return {location.resident};
    }
    const std::size_t offset = plan_.device.memory.offsets[location.block];
    const std::size_t segment = accelerator_->largestBlock();
    return {segments_[offset / segment].get(), offset % segment};
}

} // namespace glyphscope
