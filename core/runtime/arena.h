#pragma once

#include "core/runtime/memory_use.h"

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

namespace glyphscope {

/// Uninitialised memory aligned to kBlockAlignment. It holds data only: offsets and sizes live in the plan,
/// where no kernel can overwrite them.
class Arena {
public:
    /// Makes room for `bytes`. Growing discards the contents.
    void reserve(std::size_t bytes);
    /// Gives the rest back to the system.
    void shrinkTo(std::size_t bytes);
    std::byte* data() const { return memory_.get(); }
    std::size_t size() const { return size_; }

private:
    struct Release {
        void operator()(std::byte* memory) const;
    };
    std::unique_ptr<std::byte, Release> memory_;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0; ///< The addresses, which stay when it shrinks.
};

/// Lends an arena to each run in progress, so that networks which run in turn share their memory. It also keeps
/// the count of what else a backend holds on the host.
class ArenaPool {
public:
    /// An arena shrinks to what the last runs have needed: at least so many, and at most twice that.
    static constexpr std::size_t kRememberedRuns = 128;
    /// A larger one is freed after its run.
    static constexpr std::size_t kLargestIdleBytes = std::size_t{256} << 20;

    Arena take(std::size_t bytes);
    /// `bytes` are those that were asked for.
    void giveBack(Arena arena, std::size_t bytes);
    /// The bytes of the arenas that are not lent out.
    std::size_t idleBytes() const;

    void count(MemoryUse::Purpose purpose, std::size_t bytes);
    void discount(MemoryUse::Purpose purpose, std::size_t bytes);
    MemoryUse use() const;
    void restartPeaks();

private:
    /// Returns the most that the last runs have needed.
    std::size_t noteNeed(std::size_t bytes);

    mutable std::mutex mutex_;
    std::vector<Arena> idle_;
    std::size_t runs_ = 0;
    std::size_t recentNeed_ = 0;
    std::size_t earlierNeed_ = 0;
    MemoryUse use_;
};

} // namespace glyphscope
