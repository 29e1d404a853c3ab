#pragma once

#include <algorithm>
#include <cstddef>

namespace glyphscope {

/// An allocator's own count, in the bytes that were asked of it.
struct MemoryUse {
    enum class Purpose {
        Run,   ///< Tensors and scratch.
        Model, ///< Weights.
        Cache, ///< What could be made again, such as weights packed for a kernel.
    };

    std::size_t current = 0;
    std::size_t peak = 0;
    std::size_t reserved = 0; ///< All that it holds, with what it keeps for reuse.
    std::size_t weights = 0;
    std::size_t caches = 0;
    std::size_t runPeak = 0;

    void add(Purpose purpose, std::size_t bytes) {
        current += bytes;
        weights += purpose == Purpose::Model ? bytes : 0;
        caches += purpose == Purpose::Cache ? bytes : 0;
        peak = std::max(peak, current);
        runPeak = std::max(runPeak, current - weights - caches);
    }
    void remove(Purpose purpose, std::size_t bytes) {
        current -= bytes;
        weights -= purpose == Purpose::Model ? bytes : 0;
        caches -= purpose == Purpose::Cache ? bytes : 0;
    }
    void restartPeaks() {
        peak = current;
        runPeak = current - weights - caches;
    }
};

} // namespace glyphscope
