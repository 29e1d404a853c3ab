#include "backends/onednn/simd/attention_loops.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/onednn/simd/attention_loops.cpp"
#include <hwy/foreach_target.h>

#include "backends/onednn/simd/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace glyphscope::onednn::HWY_NAMESPACE {
namespace {

constexpr Dim kWidestVectors = HWY_TARGET == HWY_AVX3 ? 4 : 2;

/// target [rows] = target * factors + left [rows, depth] * right [depth], where the last two have rows of a strip.
struct StripProduct {
    const float* left;
    Dim rowStride;
    Dim depthStride;
    Dim rows;
    Dim depth;
    const float* right;
    float* target;
    const float* factors; ///< Null for zeros.
};

// Past the last row, it repeats that one and drops the sums. The job is a copy, so that no store can change it.
template <Dim kVectors>
HWY_NOINLINE HWY_FLATTEN void multiplyByStrip(const StripProduct job) {
    constexpr Dim kRows = kVectors == 1 ? 8 : 6;
    constexpr Dim kWidth = kVectors * kLanes;
    for (Dim first = 0; first < job.rows; first += kRows) {
        std::array<const float*, kRows> left{};
        std::array<Vector, kRows * kVectors> sums;
        unrolled<kRows>([&](Dim row)
                            HWY_ATTR { left[row] = job.left + std::min(first + row, job.rows - 1) * job.rowStride; });
        unrolled<kRows * kVectors>([&](Dim index) HWY_ATTR { sums[index] = hn::Zero(kFloats); });
        const float* right = job.right;
#pragma GCC unroll 2
        for (Dim offset = 0; right != job.right + job.depth * kWidth; offset += job.depthStride, right += kWidth) {
            const auto lanes =
                bundleOf<kVectors>([&](Dim i) HWY_ATTR { return hn::Load(kFloats, right + i * kLanes); });
            unrolled<kRows>([&](Dim row) HWY_ATTR {
                const Vector spread = splat(left[row][offset]);
                unrolled<kVectors>([&](Dim i) HWY_ATTR {
                    sums[row * kVectors + i] = hn::MulAdd(spread, lanes[i], sums[row * kVectors + i]);
                });
            });
        }
        unrolled<kRows * kVectors>([&](Dim index) HWY_ATTR {
            if (first + index / kVectors < job.rows) {
                float* target = job.target + first * kWidth + index * kLanes;
                Whole::store(job.factors == nullptr
                                 ? sums[index]
                                 : hn::MulAdd(Whole::load(target), Whole::load(job.factors + index % kVectors * kLanes),
                                              sums[index]),
                             target);
            }
        });
    }
}

template <Dim kVectors>
HWY_INLINE Bundle<kVectors> rowOfStrip(const float* rows, Dim row) {
    return bundleOf<kVectors>([&](Dim i) HWY_ATTR { return Whole::load(rows + (row * kVectors + i) * kLanes); });
}

template <Dim kVectors>
HWY_INLINE void storeRow(const Bundle<kVectors>& values, float* rows, Dim row) {
    unrolled<kVectors>([&](Dim i) HWY_ATTR { Whole::store(values[i], rows + (row * kVectors + i) * kLanes); });
}

template <Dim kVectors>
HWY_FLATTEN void addGridTerms(const QueryStrip& strip, const KeyBlock& block) {
    Dim row = block.first / block.keyColumns;
    Dim column = block.first % block.keyColumns;
    for (Dim key = 0; key < block.count; ++key) {
        const auto scores = rowOfStrip<kVectors>(block.scores, key);
        const auto ofRow = rowOfStrip<kVectors>(strip.rowTerms, row);
        const auto ofColumn = rowOfStrip<kVectors>(strip.columnTerms, column);
        storeRow<kVectors>(bundleOf<kVectors>([&](Dim i) HWY_ATTR { return scores[i] + ofRow[i] + ofColumn[i]; }),
                           block.scores, key);
        if (++column == block.keyColumns) {
            column = 0;
            ++row;
        }
    }
}

/// Turns the scores into e^(score - highest). `factors` get what the sums of earlier blocks must be scaled by.
template <Dim kVectors>
HWY_FLATTEN void raiseScores(const QueryStrip& strip, const KeyBlock& block, float* factors) {
    float* rows = block.scores;
    const Dim count = block.count;
    const auto before = rowOfStrip<kVectors>(strip.highest, 0);
    auto highest = before;
    for (Dim key = 0; key < count; ++key) {
        const auto scores = rowOfStrip<kVectors>(rows, key);
        highest = bundleOf<kVectors>([&](Dim i) HWY_ATTR { return hn::Max(highest[i], scores[i]); });
    }
    const auto raised = [&](const Bundle<kVectors>& scores) HWY_ATTR {
        return boundedExp(bundleOf<kVectors>([&](Dim i) HWY_ATTR { return scores[i] - highest[i]; }));
    };
    const auto scales = raised(before);
    auto totals = rowOfStrip<kVectors>(strip.totals, 0);
    totals = bundleOf<kVectors>([&](Dim i) HWY_ATTR { return totals[i] * scales[i]; });
    for (Dim key = 0; key < count; ++key) {
        const auto shares = raised(rowOfStrip<kVectors>(rows, key));
        storeRow<kVectors>(shares, rows, key);
        totals = bundleOf<kVectors>([&](Dim i) HWY_ATTR { return totals[i] + shares[i]; });
    }
    storeRow<kVectors>(highest, strip.highest, 0);
    storeRow<kVectors>(totals, strip.totals, 0);
    storeRow<kVectors>(scales, factors, 0);
}

template <Dim kVectors>
void attendWith(const QueryStrip& strip, const KeyBlock& block) {
    std::array<float, kVectors * kLanes> factors{};
    factors.fill(1);
    multiplyByStrip<kVectors>({block.keys, block.keyStride, block.keyDepthStride, block.count, block.depth,
                               strip.queries, block.scores, block.hasBias ? factors.data() : nullptr});
    if (block.keyColumns > 0) {
        addGridTerms<kVectors>(strip, block);
    }
    raiseScores<kVectors>(strip, block, factors.data());
    multiplyByStrip<kVectors>({block.values, 1, block.valueStride, block.valueDepth, block.count, block.scores,
                               strip.results, block.first > 0 ? factors.data() : nullptr});
}

} // namespace

Dim widestQueryStrip() {
    return kWidestVectors * kLanes;
}

void attendToBlock(const QueryStrip& strip, const KeyBlock& block) {
    (strip.width == kLanes ? attendWith<1> : attendWith<kWidestVectors>)(strip, block);
}

void finishStrip(const QueryStrip& strip, Dim valueDepth) {
    for (Dim lane = 0; lane < strip.width; lane += kLanes) {
        const Vector factor = splat(1) / Whole::load(strip.totals + lane);
        for (Dim row = 0; row < valueDepth; ++row) {
            float* results = strip.results + row * strip.width + lane;
            Whole::store(Whole::load(results) * factor, results);
        }
    }
}

} // namespace glyphscope::onednn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glyphscope::onednn {

HWY_EXPORT(widestQueryStrip);
HWY_EXPORT(attendToBlock);
HWY_EXPORT(finishStrip);

Dim widestQueryStrip() {
    return HWY_DYNAMIC_DISPATCH(widestQueryStrip)();
}

void attendToBlock(const QueryStrip& strip, const KeyBlock& block) {
    HWY_DYNAMIC_DISPATCH(attendToBlock)(strip, block);
}

void finishStrip(const QueryStrip& strip, Dim valueDepth) {
    HWY_DYNAMIC_DISPATCH(finishStrip)(strip, valueDepth);
}

} // namespace glyphscope::onednn
#endif
