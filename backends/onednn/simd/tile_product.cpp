#include "backends/onednn/simd/tile_product.h"

#include "backends/onednn/library.h"
#include "backends/onednn/simd/product_loops.h"

#include <bit>
#include <vector>

#if defined(__x86_64__) && defined(__linux__)
#include <sys/syscall.h>
#include <unistd.h>

namespace glyphscope::onednn {
namespace {

// GCC's intrinsics do not tell the compiler that they touch memory, hence the assembly.
template <Units kUnits>
struct AmxTiles {
    static void clearSums() {
        __asm__ volatile("tilezero %%tmm0\n\ttilezero %%tmm1\n\ttilezero %%tmm2\n\ttilezero %%tmm3" ::);
    }
    template <int kTile>
    static void load(const void* start, Dim stride) {
        __asm__ volatile("tileloadd (%0,%1,1), %%tmm%c2" ::"r"(start), "r"(stride), "i"(kTile) : "memory");
    }
    template <int kTile>
    static void store(void* start, Dim stride) {
        __asm__ volatile("tilestored %%tmm%c2, (%0,%1,1)" ::"r"(start), "r"(stride), "i"(kTile) : "memory");
    }
    template <int kSums, int kLeft, int kRight>
    static void multiply() {
        if constexpr (kUnits == Units::SplitWords) {
            __asm__ volatile("tdpbssd %%tmm%c2, %%tmm%c1, %%tmm%c0" ::"i"(kSums), "i"(kLeft), "i"(kRight));
        } else if constexpr (kUnits == Units::Bytes) {
            __asm__ volatile("tdpbusd %%tmm%c2, %%tmm%c1, %%tmm%c0" ::"i"(kSums), "i"(kLeft), "i"(kRight));
        } else {
            __asm__ volatile("tdpbf16ps %%tmm%c2, %%tmm%c1, %%tmm%c0" ::"i"(kSums), "i"(kLeft), "i"(kRight));
        }
    }
};

/// Palette 1, and then each tile's bytes in a row and its rows.
struct alignas(64) TileShapes {
    std::array<std::uint8_t, 16> palette{1};
    std::array<std::uint16_t, 16> bytes{64, 64, 64, 64, 64, 64, 64, 64};
    std::array<std::uint8_t, 16> rows{16, 16, 16, 16, 16, 16, 16, 16};
};

/// Linux saves the tiles only for a process that has asked.
bool mayUseTiles() {
    constexpr int kRequestPermission = 0x1023;
    constexpr int kTileData = 18;
    return syscall(SYS_arch_prctl, kRequestPermission, kTileData) == 0;
}

/// Once for each thread: it takes as long as a small product, and nothing else in the program uses the tiles.
void setUpTiles() {
    static constexpr TileShapes kShapes;
    thread_local bool isSetUp = false;
    if (!isSetUp) {
        __asm__ volatile("ldtilecfg %0" ::"m"(kShapes));
        isSetUp = true;
    }
}

bool givesRightSums() {
    constexpr Dim kRows = 3 * kTileSide;
    constexpr Dim kDepth = 2 * kTileSide;
    constexpr Dim kColumns = 2 * kTileSide;
    std::vector<std::uint32_t> units((kRows + kColumns) * kDepth);
    for (std::uint32_t index = 0; index < units.size(); ++index) {
        units[index] = index * 2654435761U;
    }
    const std::uint32_t* weights = &units[kRows * kDepth];
    std::vector<float> sums(kRows * kColumns);
    multiplyByteTiles({reinterpret_cast<const std::byte*>(units.data()), kDepth * 4, kRows, kDepth, weights, 2,
                       sums.data(), kColumns});
    for (Dim cell = 0; cell < kRows * kColumns; ++cell) {
        const Dim row = cell / kColumns;
        const Dim column = cell % kColumns;
        std::int32_t sum = 0;
        for (Dim k = 0; k < 4 * kDepth; ++k) {
            sum += static_cast<std::uint8_t>(units[row * kDepth + k / 4] >> k % 4 * 8) *
                   static_cast<std::int8_t>(weights[k / 4 * kColumns + column] >> k % 4 * 8);
        }
        if (std::bit_cast<std::int32_t>(sums[cell]) != sum) {
            return false;
        }
    }
    return true;
}

} // namespace

bool multipliesTiles() {
    static const bool kWorks = hasTiles() && mayUseTiles() && givesRightSums();
    return kWorks;
}

void multiplyByteTiles(const TileJob& job) {
    setUpTiles();
    multiplyInTiles<AmxTiles<Units::Bytes>>(job);
}

void multiplySignedByteTiles(const TileJob& job) {
    setUpTiles();
    multiplyInTiles<AmxTiles<Units::SplitWords>>(job);
}

void multiplyBFloatTiles(const TileJob& job) {
    setUpTiles();
    multiplyInTiles<AmxTiles<Units::BFloats>>(job);
}

} // namespace glyphscope::onednn
#else
namespace glyphscope::onednn {

bool multipliesTiles() {
    return false;
}

} // namespace glyphscope::onednn
#endif
