#pragma once

#include "core/runtime/accelerator.h"
#include "core/runtime/device_info.h"

#include <optional>

namespace glyphscope::gpu {

/// In groups. Each item of a pack has its own row of them.
struct Grid {
    std::size_t groups = 0;
    std::size_t items = 1;
};

/// c = a x b, all dense and row-major.
struct Gemm {
    int rows = 0;
    int depth = 0;
    int columns = 0;
    DeviceAddress a{};
    DeviceAddress b{};
    DeviceAddress c{};
};

/// The little that differs between OpenCL and CUDA: one device with one queue, which works in order.
/// Calls throw Error for what the driver reports. Only the first three may come from several threads at once.
class Runtime {
public:
    /// Of pinned host memory.
    static constexpr std::size_t kStagingBytes = 16 << 20;

    Runtime() = default;
    Runtime(const Runtime&) = delete;
    Runtime& operator=(const Runtime&) = delete;
    virtual ~Runtime() = default;

    /// Null if the device has no room.
    virtual void* allocate(std::size_t bytes) = 0;
    virtual void release(void* handle) noexcept = 0;
    /// None if the driver does not tell.
    virtual std::optional<std::size_t> freeBytes() = 0;

    virtual const DeviceInfo& info() const = 0;
    /// The most threads in a group that the device and every kernel allow.
    virtual int largestGroup() const = 0;

    /// Transfers only go from and to this memory, and return before they are done.
    virtual std::byte* staging() = 0;
    virtual void upload(DeviceAddress target, std::span<const std::byte> bytes) = 0;
    virtual void download(std::span<std::byte> bytes, DeviceAddress source) = 0;
    virtual void launch(const std::string& kernel, Grid grid, int groupSize, std::span<const std::byte> arguments,
                        std::span<const DeviceAddress> buffers) = 0;

    virtual const char* gemmLibrary() const = 0;
    /// Whether the library can multiply f32 matrices in f16.
    virtual bool gemmHasHalf() const { return false; }
    virtual std::size_t gemmScratchBytes(const Gemm& /*product*/) { return 0; }
    virtual void gemm(const Gemm& product, bool inHalf, const DeviceBlock* scratch) = 0;

    virtual void mark() = 0;
    virtual void wait() = 0;
    /// After wait(): the marks' times from the first one on. It forgets them.
    virtual std::vector<Clock::duration> takeMarks() = 0;
};

} // namespace glyphscope::gpu
