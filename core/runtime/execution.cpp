#include "core/runtime/execution.h"

#include "core/base/bfloat.h"
#include "core/base/half.h"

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

Execution::Execution(const Plan& plan, Backend& backend, const RunInput& input)
    : plan_(plan), input_(input), pool_(backend.arenas), accelerator_(backend.accelerator()) {
    if (accelerator_ != nullptr) {
        borrowDeviceMemory();
        stream_ = accelerator_->takeStream();
    }
    arena_ = pool_.take(plan.facts->host.memory.arenaBytes);
}

Execution::~Execution() {
    pool_.giveBack(std::move(arena_), plan_.facts->host.memory.arenaBytes);
}

void Execution::borrowDeviceMemory() {
    if (input_.image != nullptr) {
        const DeviceImage& image = input_.image->image;
        image_ = image.copy ? image.copy : accelerator_->allocate(image.pixels.size(), Accelerator::Lifetime::Page);
    }
    segmentBytes_ = accelerator_->largestBlock();
    const std::size_t total = plan_.facts->device.memory.arenaBytes;
    // A tensor past the largest allocation is asked for whole, so that the error tells its size.
    const std::size_t largest = std::ranges::max(plan_.facts->device.blocks, {}, &Block::bytes).bytes;
    for (std::size_t start = 0; start <= total; start += segmentBytes_) {
        const std::size_t bytes = largest > segmentBytes_ ? largest : std::min(segmentBytes_, total - start);
        segments_.push_back(accelerator_->allocate(bytes, Accelerator::Lifetime::Run));
    }
}

bool Execution::readsInputsInPlace() const {
    return input_.items.size() == 1 && input_.fill == nullptr && input_.image == nullptr;
}

void Execution::load() {
    for (std::size_t input = 0; input < plan_.inputs.size() && !readsInputsInPlace(); ++input) {
        std::byte* next = hostAddress(plan_.inputs[input].location);
        for (const Tensors& item : input_.items) {
            if (input_.fill != nullptr) {
                (*input_.fill)(Tensor(item[input].type(), item[input].shape(), next));
            } else {
                next = std::ranges::copy(item[input].bytes(), next).out;
            }
        }
    }
    if (stream_) {
        buffers_.deviceNotes = deviceAddress(plan_.tablesLocation);
        buffers_.stream = stream_.get();
        buffers_.image = input_.image;
        buffers_.deviceImage = {image_.get()};
        stream_->upload(buffers_.deviceNotes, plan_.tables);
    }
}

std::vector<Interval> Execution::run(const RunContext& context) {
    load();
    const bool marks = stream_ && context.recorder != nullptr;
    const Clock::time_point origin = Clock::now();
    if (marks) {
        stream_->mark();
    }
    std::vector<Interval> times;
    times.reserve(plan_.steps.size());
    bool isDownloading = false;
    for (std::size_t index = 0; index < plan_.steps.size(); ++index) {
        context.checkpoint();
        if (isDownloading && !plan_.facts->steps[index].isQueued) {
            awaitDevice(context);
            isDownloading = false;
        }
        const Clock::time_point start = Clock::now();
        runStep(index);
        times.push_back(Interval::since(start));
        isDownloading = isDownloading || plan_.steps[index].downloads;
        if (context.watcher != nullptr) {
            show(index, *context.watcher);
        }
        if (marks) {
            stream_->mark();
        }
    }
    if (!stream_) {
        return times;
    }
    awaitDevice(context);
    const std::vector<Clock::duration> reached = stream_->takeMarks();
    for (std::size_t index = 0; marks && index < times.size(); ++index) {
        if (plan_.facts->steps[index].isQueued) {
            times[index] = {origin + reached[index], reached[index + 1] - reached[index]};
        }
    }
    return times;
}

void Execution::awaitDevice(const RunContext& context) {
    if (plan_.mayLeaveNotes) {
        stream_->download(std::as_writable_bytes(std::span(&notes_, 1)), buffers_.deviceNotes);
    }
    stream_->wait();
    if (input_.image != nullptr) {
        input_.image->image.copy = image_;
    }
    if (notes_.overflowed != 0 && context.watcher == nullptr) {
        throw HalfOverflow{};
    }
    if (notes_.fault != KernelNotes::None) {
        fail(ErrorKind::BadInput,
             notes_.fault == KernelNotes::BadIndex ? "an index is outside its axis" : "an integer is divided by zero");
    }
}

void Execution::runStep(std::size_t index) {
    const PlannedStep& step = plan_.steps[index];
    const auto resolve = [&](const std::vector<Location>& locations, auto& host, auto& device) {
        host.clear();
        device.clear();
        for (const Location& location : locations) {
            host.push_back(hostAddress(location));
            device.push_back(deviceAddress(location));
        }
    };
    resolve(step.inputs, buffers_.inputs, buffers_.deviceInputs);
    resolve(step.outputs, buffers_.outputs, buffers_.deviceOutputs);
    buffers_.scratch = hostAddress(step.scratch);
    buffers_.deviceScratch = deviceAddress(step.scratch);
    buffers_.deviceTable = {buffers_.deviceNotes.block, buffers_.deviceNotes.offset + step.tableOffset};
    try {
        step.run(buffers_);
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
    std::vector<std::byte> downloaded(location.isOnDevice ? operand.denseBytes() : 0);
    if (location.isOnDevice) {
        stream_->download(downloaded, deviceAddress(location));
        stream_->wait();
    }
    const std::byte* first = location.isOnDevice ? downloaded.data() : hostAddress(location);
    std::vector<Tensor> items;
    for (const Dim offset : operand.offsets()) {
        const Tensor stored(operand.type, operand.shapes[items.size()]);
        const std::byte* start = first + offset * sizeOf(operand.type, operand.element);
        if (operand.element == Element::Half) {
            const std::span halves(reinterpret_cast<const Half*>(start), stored.count());
            std::ranges::transform(halves, stored.floats().begin(), fromHalf);
        } else if (operand.element == Element::BFloat) {
            const std::span narrow(reinterpret_cast<const BFloat*>(start), stored.count());
            std::ranges::transform(narrow, stored.floats().begin(), fromBFloat);
        } else {
            std::copy_n(start, stored.bytes().size(), stored.bytes().data());
        }
        items.push_back(operand.layout == Layout::Plain ? stored : withChannelsFirst(stored));
    }
    return items;
}

std::vector<Tensors> Execution::results() const {
    std::vector<Tensors> items(input_.size());
    for (const auto& [operand, location] : plan_.outputs) {
        const DataType type = operand.element == Element::Byte ? DataType::Byte : operand.type;
        for (std::size_t item = 0; item < items.size(); ++item) {
            std::byte* start = hostAddress(location) + operand.offsets()[item] * sizeOf(type);
            items[item].push_back(Tensor(type, operand.shapes[item], start).clone());
        }
    }
    return items;
}

std::byte* Execution::hostAddress(const Location& location) const {
    if (location.isOnDevice) {
        return nullptr;
    }
    // The inputs have the first blocks, and no step writes to them.
    if (location.block != Location::kNoBlock && location.block < std::ssize(plan_.inputs) && readsInputsInPlace()) {
        return input_.items.front()[location.block].bytes().data();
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
    return {segments_[offset / segmentBytes_].get(), offset % segmentBytes_};
}

} // namespace glyphscope
