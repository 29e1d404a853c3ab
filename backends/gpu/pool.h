#pragma once

#include "backends/gpu/runtime.h"

#include <map>

namespace glyphscope::gpu {

/// One device's memory. Allocating from a driver stalls the device, so blocks that come back are kept for reuse.
/// Any thread may use it.
class Pool {
public:
    /// `cap` is 0 for none. `name` is for errors.
    Pool(Runtime& runtime, std::string name, std::size_t cap);
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;
    ~Pool();

    DeviceBlockPtr allocate(std::size_t bytes, Accelerator::Lifetime lifetime);
    std::size_t largestBlock() const { return largestBlock_; }
    MemoryUse use() const;
    void restartPeaks();
    /// Throws unless these bytes lie in a block of this pool.
    void check(DeviceAddress address, std::size_t bytes = 0) const;

private:
    void* allocateAnew(std::size_t bytes);
    void giveBack(const DeviceBlock& block, Accelerator::Lifetime lifetime, std::size_t asked);
    void releaseIdle();
    [[noreturn]] void refuse(std::size_t bytes);

    Runtime& runtime_;
    std::string name_;
    std::size_t cap_;
    std::size_t largestBlock_;
    mutable std::mutex mutex_;
    std::multimap<std::size_t, void*> idle_;
    MemoryUse use_;
};

} // namespace glyphscope::gpu
