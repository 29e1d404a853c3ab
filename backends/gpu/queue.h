#pragma once

#include "backends/gpu/pool.h"
#include "core/runtime/device.h"

namespace glyphscope::gpu {

/// All that reaches a runtime goes through here, which checks it and keeps threads apart.
class Queue final : public Accelerator {
public:
    Queue(std::unique_ptr<Runtime> runtime, const std::string& name, const DeviceOptions& options);

    DeviceBlockPtr allocate(std::size_t bytes, Lifetime lifetime) override { return pool_.allocate(bytes, lifetime); }
    std::size_t largestBlock() const override { return pool_.largestBlock(); }
    MemoryUse memoryUse() const override { return pool_.use(); }
    void restartPeaks() override { pool_.restartPeaks(); }
    std::unique_lock<std::recursive_mutex> claim() override { return std::unique_lock(mutex_); }
    void upload(DeviceAddress target, std::span<const std::byte> bytes) override;
    void download(std::span<std::byte> bytes, DeviceAddress source) override;
    void mark() override;
    std::vector<Clock::duration> finish() override;

    const Runtime& runtime() const { return *runtime_; }
    int groupSize() const { return groupSize_; }
    bool usesHalf() const { return usesHalf_; }
    bool usesLibrary() const { return usesLibrary_; }

    void launch(const std::string& kernel, Grid grid, std::span<const std::byte> arguments,
                std::span<const DeviceAddress> buffers);
    void gemm(const Gemm& product);
    /// Where a kernel that is launched next may note a bad index or a division by zero, for finish() to throw.
    DeviceAddress faultNote();

private:
    /// Room in the staging memory for as much of `bytes` as fits.
    std::span<std::byte> stage(std::size_t bytes);
    void wait();

    std::unique_ptr<Runtime> runtime_;
    Pool pool_;
    int groupSize_;
    bool usesHalf_;
    bool usesLibrary_;
    std::recursive_mutex mutex_;
    std::size_t staged_ = 0;
    DeviceBlockPtr fault_;
    bool mayHaveFault_ = false;
};

} // namespace glyphscope::gpu
