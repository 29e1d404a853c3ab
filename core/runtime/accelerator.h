#pragma once

#include "core/runtime/clock.h"
#include "core/runtime/memory_use.h"

#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace glyphscope {

/// An allocation in a device's own memory.
struct DeviceBlock {
    void* handle = nullptr;
    std::size_t bytes = 0;
    const void* owner = nullptr;
};

/// Gives the block back when it goes, which must be before its device does.
using DeviceBlockPtr = std::shared_ptr<const DeviceBlock>;

struct DeviceAddress {
    const DeviceBlock* block = nullptr;
    std::size_t offset = 0;
};

/// What a device has if it computes in its own memory, from a queue. Any thread may use it.
class Accelerator {
public:
    using Lifetime = MemoryUse::Purpose;

    Accelerator() = default;
    Accelerator(const Accelerator&) = delete;
    Accelerator& operator=(const Accelerator&) = delete;
    virtual ~Accelerator() = default;

    /// Throws an Error of kind DeviceMemory, which tells what to do, if there is no room even without caches.
    virtual DeviceBlockPtr allocate(std::size_t bytes, Lifetime lifetime) = 0;
    virtual std::size_t largestBlock() const = 0;
    virtual MemoryUse memoryUse() const = 0;
    virtual void restartPeaks() = 0;

    /// Keeps other threads' work out of the queue.
    [[nodiscard]] virtual std::unique_lock<std::recursive_mutex> claim() = 0;
    /// `bytes` are free again on return.
    virtual void upload(DeviceAddress target, std::span<const std::byte> bytes) = 0;
    /// Waits for the queue.
    virtual void download(std::span<std::byte> bytes, DeviceAddress source) = 0;
    /// Has the device note when it gets here.
    virtual void mark() = 0;
    /// Waits for the queue, throws what went wrong in it, and gives the marks' times from the first one on.
    virtual std::vector<Clock::duration> finish() = 0;

    DeviceBlockPtr store(std::span<const std::byte> bytes) {
        DeviceBlockPtr block = allocate(bytes.size(), Lifetime::Model);
        upload({block.get()}, bytes);
        return block;
    }
};

} // namespace glyphscope
