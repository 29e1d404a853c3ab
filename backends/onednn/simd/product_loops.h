#pragma once

// The inner loops of our own matrix product. Along the depth, both operands are sequences of 32-bit units, and one
// step multiplies a unit of a row by a vector of units, one for each column.

#include "backends/onednn/simd/lookahead.h"
#include "core/graph/shape.h"

#include <array>
#include <cstddef>

namespace glyphscope::onednn {

/// What a unit holds. The first four stand in the order of Precision.
enum class Units {
    Floats,
    Words,   ///< Two signed integers.
    BFloats, ///< Two.
    Bytes,   ///< Four: unsigned in rows, signed in weights.
    /// Words for AMX, which has none, as two signed bytes each. A row has all its high bytes and then its low ones, and
    /// a column the other way round. So the whole gives the mixed products, and two halves the high ones. The low ones'
    /// are left out.
    SplitWords,
};

constexpr Dim valuesPer(Units units) {
    return units == Units::Floats ? 1 : units == Units::Bytes ? 4 : 2;
}

/// The most units of a strip that one job takes. So many stay in the first-level cache while the rows pass.
inline constexpr Dim kMostUnitsAtOnce = 256;
/// The most that the squares of a row's words add up to is the square of the first, and for a column of the second. No
/// sum of products is larger than the two multiplied, so it fits 32 bits.
inline constexpr float kRowNorm = 32000;
inline constexpr float kColumnNorm = 64000;
/// Both bytes of such a word fit, whatever its sign.
inline constexpr float kLargestSplitWord = 127 * 256;
/// Without VNNI, rows have seven bits, and the products of so many units are added in 16 bits.
inline constexpr Dim kUnitsInShortSum = 4;

/// How the processor multiplies these units.
enum class Instruction { SpeltOut, Vector, Tile };

/// A row's value is (integer - zero) * scale.
struct Quantisation {
    float scale;
    float zero;
};

/// The product of some rows and a strip of weights, which is a few vectors wide.
struct StripJob {
    Units units;
    Instruction instruction;
    const std::byte* left;
    Dim leftStride; ///< In bytes.
    Dim rows;
    Dim depth;                    ///< In units.
    const std::uint32_t* weights; ///< [depth, vectors, lanes], aligned.
    Dim vectors;
    float* target;
    Dim targetStride;
    bool adds; ///< To the sums of an earlier part of the depth. Tiles take the whole depth at once.
    const Quantisation* rowScales;
    const float* columnScales;
    const float* columnSums;
    Lookahead* later = nullptr;
    const std::uint32_t* upcoming = nullptr; ///< The weights that are needed next.
};

Dim floatLanes();
/// Into how many strips of about equal width the registers want that many vectors cut.
Dim stripsFor(Dim vectors);
void multiplyStrip(const StripJob& job);

/// The product of one row of floats and a few vectors of columns, from any strips. Side by side, their sums do not wait
/// for each other. Each is rounded as in multiplyStrip().
struct RowJob {
    static constexpr Dim kVectors = 8;

    const float* row;
    Dim depth;
    Dim depthAtOnce; ///< The sums of such parts are added up.
    float* target;
    Dim vectors = 0;
    std::array<const std::uint32_t*, kVectors> weights{}; ///< Each vector's, at depth 0.
    std::array<Dim, kVectors> strides{};
};
void multiplyRow(const RowJob& job);

/// Turns rows of floats into other units.
struct NarrowingJob {
    Units units;
    bool hasEightBits;
    ConstValues source;
    Dim rows;
    Dim depth;
    std::byte* target;
    Dim targetStride;     ///< In bytes. Whole vectors are written, so a row needs room for a multiple of 16 values.
    const float* balance; ///< For integers: a factor for each value of a row.
    Quantisation* scales; ///< For integers: where each row's is written.
    float step = 0;       ///< For integers, if the values are among 256 multiples of it already.
};
void narrowRows(const NarrowingJob& job);

} // namespace glyphscope::onednn
