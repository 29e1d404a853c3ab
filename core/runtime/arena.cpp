#include "core/runtime/arena.h"

#include "core/base/error.h"
#include "core/passes/memory_planner.h"

#include <algorithm>
#include <new>
#include <utility>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace glyphscope {
namespace {

[[maybe_unused]] constexpr std::size_t kHugePage = 2 << 20;

/// Every step streams through megabytes, which in small pages misses the address cache all the time.
void preferHugePages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__

    if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
        madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
    }
#endif
}

/// Tells the system that their contents are no longer needed. False if there is no way to.
bool returnPages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    return std::align(page, page, start, bytes) == nullptr || madvise(start, bytes / page * page, MADV_DONTNEED) == 0;
#else
    return false;
#endif
}

} // namespace

void Arena::Release::operator()(std::byte* memory) const {
    ::operator delete(memory, std::align_val_t{kBlockAlignment});
}

void Arena::reserve(std::size_t bytes) {
    if (bytes <= capacity_) {
        size_ = std::max(size_, bytes);
        return;
    }
    // First, so that the old and the new memory never count together. The allocator would keep its pages.
    returnPages(data(), size_);
    memory_.reset();
    size_ = capacity_ = 0;
    memory_.reset(static_cast<std::byte*>(::operator new(bytes, std::align_val_t{kBlockAlignment}, std::nothrow)));
    if (!memory_) {
        fail(ErrorKind::Limit, "out of memory: the network needs ", bytes >> 20, " MiB for this input");
    }
    size_ = capacity_ = bytes;
    preferHugePages(data(), size_);
}

void Arena::shrinkTo(std::size_t bytes) {
    if (returnPages(data() + bytes, size_ - bytes)) {
        size_ = bytes;
    } else {
        *this = {};
        reserve(bytes);
    }
}

std::size_t ArenaPool::noteNeed(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (++runs_ % kRememberedRuns == 0) {
        earlierNeed_ = std::exchange(recentNeed_, 0);
    }
    recentNeed_ = std::max(recentNeed_, bytes);
    return std::max(recentNeed_, earlierNeed_);
}

Arena ArenaPool::take(std::size_t bytes) {
    Arena arena;
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
        const auto largest = std::ranges::max_element(idle_, {}, &Arena::size);
        arena = std::move(*largest);
        idle_.erase(largest);
    }
    arena.reserve(bytes);
    if (const std::size_t needed = noteNeed(bytes); arena.size() > needed + needed / 2) {
        arena.shrinkTo(needed);
    }
    count(MemoryUse::Purpose::Run, bytes);
    return arena;
}

void ArenaPool::giveBack(Arena arena, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    use_.remove(MemoryUse::Purpose::Run, bytes);
    if (arena.size() <= kLargestIdleBytes) {
        idle_.push_back(std::move(arena));
    }
}

std::size_t ArenaPool::idleBytes() const {
    const std::scoped_lock lock(mutex_);
    std::size_t bytes = 0;
    for (const Arena& arena : idle_) {
        bytes += arena.size();
    }
    return bytes;
}

void ArenaPool::count(MemoryUse::Purpose purpose, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    use_.add(purpose, bytes);
}

void ArenaPool::discount(MemoryUse::Purpose purpose, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    use_.remove(purpose, bytes);
}

MemoryUse ArenaPool::use() const {
    const std::size_t idle = idleBytes();
    const std::scoped_lock lock(mutex_);
    MemoryUse use = use_;
    use.reserved = use.current + idle;
    return use;
}

void ArenaPool::restartPeaks() {
    const std::scoped_lock lock(mutex_);
    use_.restartPeaks();
}

} // namespace glyphscope
