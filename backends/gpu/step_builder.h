#pragma once

#include "backends/gpu/kernels/arguments.h"
#include "backends/gpu/queue.h"

namespace glyphscope::gpu {

/// A buffer of a step, whose address is known only when it runs.
struct Buffer {
    enum class Place { Unused, Input, Output, Scratch, Table, Weights, FaultNote };

    Place place = Place::Unused;
    std::size_t index = 0;
    std::size_t offset = 0;
    const DeviceBlock* weights = nullptr;

    bool isUsed() const { return place != Place::Unused; }
    static Buffer of(const DeviceBlockPtr& block) {
        return block ? Buffer{Place::Weights, 0, 0, block.get()} : Buffer{};
    }
    static Buffer faultNote() { return {Place::FaultNote}; }
};

/// Thrown while preparing a step that this backend has to leave to the next.
[[noreturn]] void decline(std::string reason);

/// Collects the launches of one step.
class StepBuilder {
public:
    StepBuilder(Queue& owner, const StepRequest& asked);

    Queue& queue;
    const StepRequest& request;

    /// Unused for an input that is left out.
    Buffer read(std::size_t input, Layout layout);
    Buffer write(std::size_t output, Layout layout);
    Buffer scratch(Dim floats);
    template <typename Entry>
    Buffer table(const std::vector<Entry>& entries) {
        return addTable(std::as_bytes(std::span(entries)));
    }

    /// Enough groups for one thread each.
    std::size_t groupsFor(Dim threads) const { return ceilDiv(threads, queue.groupSize()); }
    template <typename Arguments>
    void launch(const char* kernel, Grid grid, const Arguments& arguments, const std::vector<Buffer>& buffers) {
        addLaunch(kernel, grid, std::as_bytes(std::span(&arguments, 1)), buffers);
    }
    /// With the table of walks as the first buffer, and a thread for each of their steps.
    void walk(const char* kernel, const std::vector<Walk>& walks, const Walking& how, std::vector<Buffer> buffers);
    void gemm(const Gemm& sizes, Buffer a, Buffer b, Buffer c);

    Step finish() &&;

private:
    using Action = std::function<void(const Buffers&)>;

    Buffer addTable(std::span<const std::byte> bytes);
    void addLaunch(const char* kernel, Grid grid, std::span<const std::byte> arguments, std::vector<Buffer> buffers);
    void addAction(const std::string& name, Action action);

    Step step_;
    std::vector<Action> actions_;
};

} // namespace glyphscope::gpu
