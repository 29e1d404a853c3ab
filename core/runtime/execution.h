#pragma once

#include "core/runtime/backend.h"
#include "core/runtime/device_image.h"
#include "core/runtime/plan.h"
#include "core/runtime/run_context.h"

namespace glyphscope {

/// The inputs or the outputs of a network, for one item.
using Tensors = std::vector<Tensor>;

/// What one run is given: tensors for each item, or else an image.
struct RunInput {
    std::span<const Tensors> items{};
    const ImageInput* image = nullptr;
    /// If it is set, the one item's one tensor has only its shape, and this writes it where the run wants it.
    const std::function<void(const Tensor&)>* fill = nullptr;

    std::size_t size() const { return image != nullptr ? image->crops.size() : items.size(); }
};

/// One run of a plan, with arenas and a stream that it borrows for its lifetime. The arguments must outlive it.
class Execution {
public:
    Execution(const Plan& plan, Backend& backend, const RunInput& input);
    Execution(const Execution&) = delete;
    Execution& operator=(const Execution&) = delete;
    ~Execution();

    /// Gives each step's time. Those of queued steps are the device's own, if the context has a recorder.
    /// Throws HalfOverflow, unless it is watched.
    std::vector<Interval> run(const RunContext& context);
    std::vector<Tensors> results() const;

private:
    void borrowDeviceMemory();
    bool readsInputsInPlace() const;
    void load();
    void runStep(std::size_t index);
    /// Waits for the stream, and throws what its kernels have noted.
    void awaitDevice(const RunContext& context);
    void show(std::size_t index, const Watcher& watcher) const;
    std::vector<Tensor> copyOut(const Operand& operand, const Location& location) const;
    std::byte* hostAddress(const Location& location) const;
    DeviceAddress deviceAddress(const Location& location) const;

    const Plan& plan_;
    const RunInput& input_;
    ArenaPool& pool_;
    Accelerator* accelerator_;
    std::size_t segmentBytes_ = 0;
    std::vector<DeviceBlockPtr> segments_;
    DeviceBlockPtr image_;
    Arena arena_;
    KernelNotes notes_;
    Buffers buffers_;
    StreamPtr stream_; ///< Last, so that it goes before the memory that it uses.
};

} // namespace glyphscope
