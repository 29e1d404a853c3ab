#pragma once

// The product on AMX, whose eight tiles hold 16 rows of 64 bytes. Strips already lie as its right operands must.

#include "backends/onednn/simd/lookahead.h"
#include "core/graph/shape.h"

#include <array>
#include <cstddef>
#include <cstdint>

namespace glyphscope::onednn {

inline constexpr Dim kTileSide = 16;
inline constexpr Dim kTileRowBytes = 64;

/// Rows against a strip of one or two vectors. The depth is a multiple of kTileSide.
struct TileJob {
    static constexpr Dim kRowsAtOnce = 2 * kTileSide;
    static constexpr Dim kMostRows = 3 * kRowsAtOnce;

    const std::byte* left;
    Dim leftStride; ///< In bytes.
    Dim rows;       ///< Whole tiles of them are read and written.
    Dim depth;      ///< In units.
    const std::uint32_t* weights;
    Dim vectors;
    float* sums; ///< For bytes it gets the bits of integers.
    Dim sumsStride;
    Lookahead* later = nullptr;
    const std::uint32_t* upcoming = nullptr; ///< The weights that are needed next, if they may not be in the cache.
};

/// Fetches what a job names into the second-level cache, a little in each of its steps.
class TileFetcher {
public:
    explicit TileFetcher(const TileJob& job)
        : later_(job.later), upcoming_(job.upcoming),
          lines_(job.upcoming != nullptr ? ceilDiv(2 * kTileSide, ceilDiv(job.rows, TileJob::kRowsAtOnce)) : 0) {}

    void step() {
        constexpr Dim kLaterLines = 4;
        fetch(upcoming_, lines_);
        upcoming_ += lines_ * kTileSide;
        if (const float* start = later_ != nullptr ? later_->take(kLaterLines * kTileSide) : nullptr) {
            fetch(start, kLaterLines);
        }
    }

private:
    static void fetch([[maybe_unused]] const void* start, Dim lines) {
        for (Dim line = 0; line < lines; ++line) {
#ifdef __GNUC__
            __builtin_prefetch(static_cast<const std::byte*>(start) + line * kTileRowBytes, 0, 2);
#endif
        }
    }

    Lookahead* later_;
    const std::uint32_t* upcoming_;
    Dim lines_;
};

/// `Tiles` has the instructions. The sums are in tiles 0 to 3, the rows in 4 and 5, and the weights in 6 and 7.
template <typename Tiles, bool kHasLower, bool kIsPair>
void multiplyTileBlock(const TileJob& job, Dim firstRow, TileFetcher& fetcher) {
    const Dim weightsStride = job.vectors * kTileRowBytes;
    const std::byte* left = job.left + firstRow * job.leftStride;
    Tiles::clearSums();
    for (Dim unit = 0; unit < job.depth; unit += kTileSide) {
        const std::uint32_t* weights = job.weights + unit * job.vectors * kTileSide;
        Tiles::template load<4>(left + unit * 4, job.leftStride);
        Tiles::template load<6>(weights, weightsStride);
        if constexpr (kHasLower) {
            Tiles::template load<5>(left + unit * 4 + kTileSide * job.leftStride, job.leftStride);
        }
        if constexpr (kIsPair) {
            Tiles::template load<7>(weights + kTileSide, weightsStride);
        }
        Tiles::template multiply<0, 4, 6>();
        if constexpr (kHasLower) {
            Tiles::template multiply<1, 5, 6>();
        }
        if constexpr (kIsPair) {
            Tiles::template multiply<2, 4, 7>();
        }
        if constexpr (kHasLower && kIsPair) {
            Tiles::template multiply<3, 5, 7>();
        }
        fetcher.step();
    }
    float* upper = job.sums + firstRow * job.sumsStride;
    Tiles::template store<0>(upper, job.sumsStride * 4);
    if constexpr (kHasLower) {
        Tiles::template store<1>(upper + kTileSide * job.sumsStride, job.sumsStride * 4);
    }
    if constexpr (kIsPair) {
        Tiles::template store<2>(upper + kTileSide, job.sumsStride * 4);
    }
    if constexpr (kHasLower && kIsPair) {
        Tiles::template store<3>(upper + kTileSide * job.sumsStride + kTileSide, job.sumsStride * 4);
    }
}

template <typename Tiles, bool kIsPair>
void multiplyTileBlocks(const TileJob job) { // A copy, so that no store can change it.
    TileFetcher fetcher(job);
    Dim row = 0;
    for (; row + kTileSide < job.rows; row += TileJob::kRowsAtOnce) {
        multiplyTileBlock<Tiles, true, kIsPair>(job, row, fetcher);
    }
    if (row < job.rows) {
        multiplyTileBlock<Tiles, false, kIsPair>(job, row, fetcher);
    }
}

template <typename Tiles>
void multiplyInTiles(const TileJob& job) {
    job.vectors == 2 ? multiplyTileBlocks<Tiles, true>(job) : multiplyTileBlocks<Tiles, false>(job);
}

/// Whether the processor has AMX, the system lets us use it, and a trial product comes out right.
bool multipliesTiles();

/// Only where multipliesTiles(). A thread's tiles are set up when it first uses them, and stay so.
void multiplyByteTiles(const TileJob& job);
void multiplySignedByteTiles(const TileJob& job);
void multiplyBFloatTiles(const TileJob& job);

} // namespace glyphscope::onednn
