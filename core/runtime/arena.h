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
    std::byte* data() const { return memory_.get(); }
    std::size_t size() const { return size_; }

private:
    struct Release {
        void operator()(std::byte* memory) const;
    };
    std::unique_ptr<std::byte, Release> memory_;
    std::size_t size_ = 0;
};

/// Lends an arena to each run in progress, so that networks which run in turn share their memory. It also keeps
/// the count of what else a backend holds on the host.
class ArenaPool {
public:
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
    mutable std::mutex mutex_;
    std::vector<Arena> idle_;
    MemoryUse use_;
};

} // namespace glyphscope
