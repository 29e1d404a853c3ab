#include "backends/gpu/queue.h"

#include "backends/gpu/kernels/arguments.h"
#include "core/graph/error.h"

#include <bit>
#include <utility>

namespace glyphscope::gpu {

Queue::Queue(std::unique_ptr<Runtime> runtime, const std::string& name, const DeviceOptions& options)
    : runtime_(std::move(runtime)), pool_(*runtime_, name, static_cast<std::size_t>(options.memoryMiB) << 20),
      groupSize_(static_cast<int>(std::bit_floor<unsigned>(std::min<int>(runtime_->largestGroup(), kLargestGroup)))),
      usesHalf_(options.halfPrecision),
      usesLibrary_(options.usesGemmLibrary && (!usesHalf_ || runtime_->gemmHasHalf())) {
    translator = options.hostTranslator;
    if (groupSize_ < kTileDepth) {
        fail(ErrorKind::Backend, "its groups hold ", groupSize_, " threads, and our kernels need ", +kTileDepth);
    }
}

void Queue::wait() {
    runtime_->wait();
    staged_ = 0;
}

std::span<std::byte> Queue::stage(std::size_t bytes) {
    constexpr std::size_t kAlignment = 256;
    bytes = std::min(bytes, Runtime::kStagingBytes / 4); // So that one part travels while the next is copied.
    if (staged_ + bytes > Runtime::kStagingBytes) {
        wait();
    }
    return {runtime_->staging() + std::exchange(staged_, staged_ + (bytes + kAlignment - 1) / kAlignment * kAlignment),
            bytes};
}

void Queue::upload(DeviceAddress target, std::span<const std::byte> bytes) {
    const auto lock = claim();
    pool_.check(target, bytes.size());
    while (!bytes.empty()) {
        const std::span<std::byte> part = stage(bytes.size());
        std::ranges::copy(bytes.first(part.size()), part.begin());
        runtime_->upload(target, part);
        target.offset += part.size();
        bytes = bytes.subspan(part.size());
    }
}

void Queue::download(std::span<std::byte> bytes, DeviceAddress source) {
    const auto lock = claim();
    pool_.check(source, bytes.size());
    while (!bytes.empty()) {
        const std::span<std::byte> part = stage(bytes.size());
        runtime_->download(part, source);
        wait();
        std::ranges::copy(part, bytes.begin());
        source.offset += part.size();
        bytes = bytes.subspan(part.size());
    }
}

void Queue::mark() {
    const auto lock = claim();
    runtime_->mark();
}

std::vector<Clock::duration> Queue::finish() {
    const auto lock = claim();
    wait();
    std::vector<Clock::duration> times = runtime_->takeMarks();
    if (int note = 0; std::exchange(mayHaveFault_, false)) {
        download(std::as_writable_bytes(std::span(&note, 1)), {fault_.get()});
        if (note != 0) {
            fault_.reset();
            fail(ErrorKind::BadInput, note == 1 ? "an index is outside its axis" : "an integer is divided by zero");
        }
    }
    return times;
}

void Queue::launch(const std::string& kernel, Grid grid, std::span<const std::byte> arguments,
                   std::span<const DeviceAddress> buffers) {
    const auto lock = claim();
    for (const DeviceAddress& buffer : buffers) {
        pool_.check(buffer);
    }
    if (grid.groups > 0) {
        runtime_->launch(kernel, grid, groupSize_, arguments, buffers);
    }
}

void Queue::gemm(const Gemm& product) {
    const auto lock = claim();
    for (const DeviceAddress& matrix : {product.a, product.b, product.c}) {
        pool_.check(matrix);
    }
    const std::size_t bytes = runtime_->gemmScratchBytes(product);
    const DeviceBlockPtr scratch = bytes > 0 ? allocate(bytes, Lifetime::Run) : nullptr;
    runtime_->gemm(product, usesHalf_, scratch.get());
}

DeviceAddress Queue::faultNote() {
    const auto lock = claim();
    if (!fault_) {
        fault_ = store(std::array<std::byte, sizeof(int)>{});
    }
    mayHaveFault_ = true;
    return {fault_.get()};
}

} // namespace glyphscope::gpu
