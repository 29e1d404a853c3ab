#include "backends/gpu/step_builder.h"

#include "core/runtime/memory_planner.h"

namespace glyphscope::gpu {
namespace {

DeviceAddress addressOf(const Buffer& buffer, const Buffers& buffers, Queue& queue) {
    const auto past = [&](DeviceAddress start) { return DeviceAddress{start.block, start.offset + buffer.offset}; };
    switch (buffer.place) {
    case Buffer::Place::Input: return buffers.deviceInputs[buffer.index];
    case Buffer::Place::Output: return buffers.deviceOutputs[buffer.index];
    case Buffer::Place::Scratch: return past(buffers.deviceScratch);
    case Buffer::Place::Weights: return {buffer.weights};
    case Buffer::Place::FaultNote: return queue.faultNote();
    default: return past(buffers.deviceTable); // Also for an unused one: some drivers cannot take a null buffer.
    }
}

} // namespace

void decline(std::string reason) {
    throw Refusal{std::move(reason)};
}

StepBuilder::StepBuilder(Queue& owner, const StepRequest& asked)
    : queue(owner), request(asked), step_(Step::dense({}, asked, Layout::Plain, {})) {}

Buffer StepBuilder::read(std::size_t input, Layout layout) {
    if (!request.has(input)) {
        return {};
    }
    step_.reads[input] = layout;
    return {Buffer::Place::Input, input};
}

Buffer StepBuilder::write(std::size_t output, Layout layout) {
    step_.writes[output].layout = layout;
    return {Buffer::Place::Output, output};
}

Buffer StepBuilder::scratch(Dim floats) {
    const Buffer buffer{Buffer::Place::Scratch, 0, step_.scratchBytes};
    step_.scratchBytes += roundUp(floats * Dim{sizeof(float)}, kBlockAlignment);
    return buffer;
}

Buffer StepBuilder::addTable(std::span<const std::byte> bytes) {
    const Buffer buffer{Buffer::Place::Table, 0, step_.table.size()};
    step_.table.insert(step_.table.end(), bytes.begin(), bytes.end());
    return buffer;
}

void StepBuilder::addLaunch(const char* kernel, Grid grid, std::span<const std::byte> arguments,
                            std::vector<Buffer> buffers) {
    addAction(kernel, [&target = queue, name = std::string(kernel), grid,
                       bytes = std::vector(arguments.begin(), arguments.end()),
                       used = std::move(buffers)](const Buffers& given) {
        std::vector<DeviceAddress> addresses(used.size());
        std::ranges::transform(used, addresses.begin(),
                               [&](const Buffer& each) { return addressOf(each, given, target); });
        target.launch(name, grid, bytes, addresses);
    });
}

void StepBuilder::walk(const char* kernel, const std::vector<Walk>& walks, const Walking& how,
                       std::vector<Buffer> buffers) {
    buffers.insert(buffers.begin(), table(walks));
    launch(kernel, {groupsFor(std::ranges::max(walks, {}, &Walk::count).count), walks.size()}, how, buffers);
}

void StepBuilder::gemm(const Gemm& sizes, Buffer a, Buffer b, Buffer c) {
    addAction(queue.runtime().gemmLibrary(), [&target = queue, sizes, a, b, c](const Buffers& given) {
        target.gemm({sizes.rows, sizes.depth, sizes.columns, addressOf(a, given, target), addressOf(b, given, target),
                     addressOf(c, given, target)});
    });
}

void StepBuilder::addAction(const std::string& name, Action action) {
    if (!step_.kernel.ends_with(name)) {
        step_.kernel += (step_.kernel.empty() ? "" : " + ") + name;
    }
    actions_.push_back(std::move(action));
}

Step StepBuilder::finish() && {
    step_.run = [actions = std::move(actions_)](const Buffers& buffers) {
        for (const Action& action : actions) {
            action(buffers);
        }
    };
    return std::move(step_);
}

} // namespace glyphscope::gpu
