#include "backends/onednn/products/column_packing.h"

#include "backends/onednn/products/packed_matrix.h"

#include <algorithm>
#include <bit>

namespace glyphscope::onednn {
namespace {

constexpr int kLargestByte = 127;
/// Adding this leaves the nearest integer in the lowest bits.
constexpr float kRounder = 3 << 22;

/// The most that the weights of one sign add up to in a 16-bit sum of the spelt-out kernel.
float largestShortSum(std::span<const float> values) {
    float largest = 0;
    for (; !values.empty(); values = values.subspan(4 * kUnitsInShortSum)) {
        for (const Dim half : {0, 2}) {
            float sum = 0;
            float size = 0;
            for (Dim unit = 0; unit < kUnitsInShortSum; ++unit) {
                sum += values[4 * unit + half] + values[4 * unit + half + 1];
                size += std::abs(values[4 * unit + half]) + std::abs(values[4 * unit + half + 1]);
            }
            largest = std::max(largest, (size + std::abs(sum)) / 2);
        }
    }
    return largest;
}

template <Dim kPerUnit, typename BitsOf>
void fillUnits(std::span<const float> values, std::uint32_t* target, Dim stride, BitsOf bitsOf) {
    constexpr Dim kBits = 32 / kPerUnit;
    for (Dim unit = 0; unit < std::ssize(values) / kPerUnit; ++unit) {
        std::uint32_t packed = 0;
        for (Dim part = 0; part < kPerUnit; ++part) {
            packed |= (bitsOf(values[unit * kPerUnit + part]) & (~0U >> (32 - kBits))) << (part * kBits);
        }
        target[unit * stride] = packed;
    }
}

} // namespace

float factorForColumn(std::span<const float> values, Units units, bool hasEightBits, bool wasQuantised) {
    float largest = 1e-20F;
    for (const float value : values) {
        largest = std::max(largest, std::abs(value));
    }
    if (units == Units::SplitWords) {
        return kLargestSplitWord / largest;
    }
    if (units == Units::Words) {
        constexpr float kLargestWord = 32767;
        double squares = 1e-40;
        for (const double value : values) {
            squares += value * value;
        }
        return std::min(kLargestWord / largest, static_cast<float>(kColumnNorm / std::sqrt(squares)));
    }
    for (int top = kLargestByte; wasQuantised && top > kLargestByte / 2; --top) {
        const float factor = static_cast<float>(top) / largest;
        const auto isWhole = [factor](float value) {
            return std::abs(value * factor - (value * factor + kRounder - kRounder)) < 1e-3F;
        };
        if (std::ranges::all_of(values, isWhole)) {
            return factor;
        }
    }
    // Rows have up to 127, and rounding adds up to a half to each weight.
    constexpr float kMostInShortSum = 32767.0F / 127 - kUnitsInShortSum;
    const float factor = kLargestByte / largest;
    return hasEightBits ? factor : std::min(factor, kMostInShortSum / std::max(largestShortSum(values), largest));
}

float packColumn(std::span<const float> values, Units units, float factor, std::uint32_t* target, Dim stride) {
    const auto floatBits = [](float value) { return std::bit_cast<std::uint32_t>(flushSubnormal(value)); };
    std::uint32_t sum = 0;
    const auto wholeOf = [&sum, factor](float value) {
        const auto whole =
            std::bit_cast<std::uint32_t>(value * factor + kRounder) - std::bit_cast<std::uint32_t>(kRounder);
        sum += whole;
        return whole;
    };
    switch (units) {
    case Units::Floats: fillUnits<1>(values, target, stride, floatBits); break;
    case Units::Words: fillUnits<2>(values, target, stride, wholeOf); break;
    case Units::BFloats:
        fillUnits<2>(values, target, stride, [&](float value) { return (floatBits(value) + 0x8000) >> 16; });
        break;
    case Units::Bytes: fillUnits<4>(values, target, stride, wholeOf); break;
    case Units::SplitWords:
        fillUnits<4>(values, target + std::ssize(values) / 4 * stride, stride,
                     [&](float value) { return (wholeOf(value) + 128) >> 8; });
        sum = 0;
        fillUnits<4>(values, target, stride, wholeOf);
        break;
    }
    return static_cast<float>(static_cast<std::int32_t>(sum));
}

} // namespace glyphscope::onednn
