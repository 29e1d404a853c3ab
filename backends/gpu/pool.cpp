#include "backends/gpu/pool.h"

#include "core/graph/error.h"

#include <algorithm>
#include <iomanip>

namespace glyphscope::gpu {
namespace {

constexpr std::size_t kGranule = 512;
/// Kernels count elements in an int.
constexpr std::uint64_t kMostAddressed = (std::uint64_t{1} << 31) - (1 << 20);

std::string mebibytes(std::uint64_t bytes) {
    return join(std::fixed, std::setprecision(1), static_cast<double>(bytes) / (1 << 20), " MiB");
}

} // namespace

Pool::Pool(Runtime& runtime, std::string name, std::size_t cap)
    : runtime_(runtime), name_(std::move(name)), cap_(cap),
      largestBlock_(std::min(runtime.info().largestAllocation, kMostAddressed) / kGranule * kGranule) {}

Pool::~Pool() {
    releaseIdle();
}

DeviceBlockPtr Pool::allocate(std::size_t bytes, Accelerator::Lifetime lifetime) {
    const std::scoped_lock lock(mutex_);
    DeviceBlock block{nullptr, std::max((bytes + kGranule - 1) / kGranule * kGranule, kGranule), this};
    // A run soon gives its block back, but weights would hold on to all that they do not use.
    const auto fit = idle_.lower_bound(block.bytes);
    if (fit != idle_.end() && (lifetime == Accelerator::Lifetime::Run || fit->first <= block.bytes + block.bytes / 8)) {
        std::tie(block.bytes, block.handle) = *fit;
        idle_.erase(fit);
    } else {
        if (lifetime == Accelerator::Lifetime::Run) {
            releaseIdle(); // They are all too small, and this one will serve in their place.
        }
        block.handle = allocateAnew(block.bytes);
    }
    use_.add(lifetime, bytes);
    return {new DeviceBlock(block), [this, lifetime, bytes](const DeviceBlock* returned) {
                giveBack(*returned, lifetime, bytes);
                delete returned;
            }};
}

void* Pool::allocateAnew(std::size_t bytes) {
    const auto attempt = [&] {
        return bytes > largestBlock_ || (cap_ > 0 && use_.reserved + bytes > cap_) ? nullptr : runtime_.allocate(bytes);
    };
    void* handle = attempt();
    if (handle == nullptr) {
        releaseIdle();
        handle = attempt();
    }
    if (handle == nullptr) {
        refuse(bytes);
    }
    use_.reserved += bytes;
    return handle;
}

void Pool::giveBack(const DeviceBlock& block, Accelerator::Lifetime lifetime, std::size_t asked) {
    const std::scoped_lock lock(mutex_);
    use_.remove(lifetime, asked);
    idle_.emplace(block.bytes, block.handle);
}

void Pool::releaseIdle() {
    for (const auto& [bytes, handle] : idle_) {
        runtime_.release(handle);
        use_.reserved -= bytes;
    }
    idle_.clear();
}

void Pool::refuse(std::size_t bytes) {
    const std::uint64_t total = runtime_.info().memoryBytes;
    const std::optional<std::size_t> known = runtime_.freeBytes();
    std::string state = phrase(known ? "" : "at most ",
                               mebibytes(known.value_or(total - std::min<std::uint64_t>(use_.reserved, total))),
                               " free of ", mebibytes(total));
    const char* remedy = translatable("Close any other program that holds the GPU");
    if (bytes > largestBlock_) {
        state += phrase(", and its largest allocation is ", mebibytes(largestBlock_));
        remedy = translatable("Choose a smaller model");
    } else if (cap_ > 0 && use_.reserved + bytes > cap_) {
        state = phrase(mebibytes(cap_ - use_.reserved), " free of the ", mebibytes(cap_), " cap (the device has ",
                       state, ')');
        remedy = translatable("Raise the cap (--device-memory)");
    }
    fail(ErrorKind::DeviceMemory, name_, " (", runtime_.info().title, ") is out of memory: ", mebibytes(bytes), " (",
         bytes, " bytes) requested, ", state, ". ", remedy,
         ", use a smaller image or --batch-size, or choose another backend.");
}

MemoryUse Pool::use() const {
    const std::scoped_lock lock(mutex_);
    return use_;
}

void Pool::restartPeaks() {
    const std::scoped_lock lock(mutex_);
    use_.restartPeaks();
}

void Pool::check(DeviceAddress address, std::size_t bytes) const {
    if (address.block == nullptr || address.block->owner != this) {
        fail(ErrorKind::Backend, name_, " was given a block that belongs to another device");
    }
    if (address.offset + bytes > address.block->bytes) {
        fail(ErrorKind::Backend, name_, " was given an address past the end of its block");
    }
}

} // namespace glyphscope::gpu
