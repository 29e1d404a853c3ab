#include "backends/onednn/simd/product_loops.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/onednn/simd/narrowing_loops.cpp"
#include <hwy/foreach_target.h>

#include "backends/onednn/simd/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace glyphscope::onednn::HWY_NAMESPACE {
namespace {

constexpr float kLeastRange = 1e-30F;
constexpr float kLeastSquare = 1e-36F;

template <typename Element>
void narrowToBFloats(const Element* source, Dim count, BFloat* target, Dim room) {
    forEachVector(count, [&](Dim i, auto access) HWY_ATTR { Whole::store(access.load(source + i), target + i); });
    std::fill(target + count, target + room, BFloat{}); // What was there could be a NaN.
}

/// Each vector goes to its own row. The values must fit.
template <std::size_t kRows>
HWY_INLINE void storeBytes(const Bundle<kRows>& x, std::byte* target, Dim stride) {
#if HWY_TARGET == HWY_AVX2
    if constexpr (kRows == 4) {
        const auto pair = [&](Dim row) HWY_ATTR {
            return _mm256_packs_epi32(_mm256_cvtps_epi32(x[row].raw), _mm256_cvtps_epi32(x[row + 1].raw));
        };
        const __m256i all = _mm256_permutevar8x32_epi32(_mm256_packus_epi16(pair(0), pair(2)),
                                                        _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
        const auto storeTwo = [&](__m128i rows, std::byte* first) HWY_ATTR {
            _mm_storeu_si64(first, rows);
            _mm_storeh_pi(reinterpret_cast<__m64*>(first + stride), _mm_castsi128_ps(rows));
        };
        storeTwo(_mm256_castsi256_si128(all), target);
        storeTwo(_mm256_extracti128_si256(all, 1), target + 2 * stride);
        return;
    }
#endif
    constexpr hn::Rebind<std::uint8_t, Floats> kNarrow;
    unrolled<kRows>([&](Dim row) HWY_ATTR {
#if HWY_TARGET == HWY_AVX3
        const hn::Vec128<std::uint8_t> bytes{
            _mm512_maskz_cvtepi32_epi8(0xFFFF, _mm512_maskz_cvtps_epi32(0xFFFF, x[row].raw))};
#else
        const auto bytes = hn::DemoteTo(kNarrow, hn::NearestInt(x[row]));
#endif
        hn::StoreU(bytes, kNarrow, reinterpret_cast<std::uint8_t*>(target + row * stride));
    });
}

HWY_INLINE void storeWords(Vector x, std::byte* target) {
    constexpr hn::Rebind<std::int16_t, Floats> kNarrow;
#if HWY_TARGET == HWY_AVX3
    const hn::Vec256<std::int16_t> words{_mm512_maskz_cvtepi32_epi16(0xFFFF, _mm512_maskz_cvtps_epi32(0xFFFF, x.raw))};
#elif HWY_TARGET == HWY_AVX2
    const __m256i whole = _mm256_cvtps_epi32(x.raw);
    const hn::Vec128<std::int16_t> words{
        _mm_packs_epi32(_mm256_castsi256_si128(whole), _mm256_extracti128_si256(whole, 1))};
#else
    const auto words = hn::DemoteTo(kNarrow, hn::NearestInt(x));
#endif
    hn::StoreU(words, kNarrow, reinterpret_cast<std::int16_t*>(target));
}

/// For a row whose squares are too large for a float.
HWY_NOINLINE float stepOfHugeRow(const NarrowingJob& job, Dim row) {
    double squares = 0;
    for (Dim i = 0; i < job.depth; ++i) {
        squares += std::pow(double{job.source.at(row * job.depth + i)} * job.balance[i], 2);
    }
    return static_cast<float>(std::sqrt(squares) / kRowNorm);
}

// In each of these, rows go together, since one alone would mostly wait for its own results.

/// Spreads each row's range over the bytes, such that zero stays exact.
template <std::size_t kRows, typename Element>
HWY_FLATTEN void narrowToBytes(const NarrowingJob job, Dim first) {
    const float steps = (job.hasEightBits ? 255.0F : 127.0F) - 1.1F; // Rounding the zero takes up to one more.
    const Element* source = job.source.as<Element>() + first * job.depth;
    Bundle<kRows> low = bundleOf<kRows>([](Dim /*row*/) HWY_ATTR { return splat(0); });
    Bundle<kRows> high = bundleOf<kRows>([](Dim /*row*/) HWY_ATTR { return splat(kLeastRange); });
    forEachVector(job.depth, [&](Dim i, auto access) HWY_ATTR {
        const Vector balance = access.load(job.balance + i);
        unrolled<kRows>([&](Dim row) HWY_ATTR {
            const Vector x = access.load(source + row * job.depth + i) * balance;
            low[row] = hn::Min(low[row], x);
            high[row] = hn::Max(high[row], x);
        });
    });
    Bundle<kRows> factor;
    Bundle<kRows> zero;
    unrolled<kRows>([&](Dim row) HWY_ATTR {
        const float least = hn::GetLane(hn::MinOfLanes(kFloats, low[row]));
        const float range = hn::GetLane(hn::MaxOfLanes(kFloats, high[row])) - least;
        const float step = job.step > 0 ? job.step : range * (1 / steps);
        factor[row] = splat(1 / step);
        zero[row] = hn::Ceil(hn::MulAdd(splat(-least), factor[row], splat(job.step > 0 ? -0.5F : 0)));
        job.scales[first + row] = {step, hn::GetLane(zero[row])};
    });
    forEachVector(job.depth, [&](Dim i, auto access) HWY_ATTR {
        const Vector balance = access.load(job.balance + i);
        const auto scaled = [&](Dim row) HWY_ATTR {
            return hn::MulAdd(access.load(source + row * job.depth + i) * balance, factor[row], zero[row]);
        };
        storeBytes(bundleOf<kRows>(scaled), job.target + first * job.targetStride + i, job.targetStride);
    });
}

template <std::size_t kRows, typename Element>
HWY_FLATTEN void narrowToWords(const NarrowingJob job, Dim first) {
    const Element* source = job.source.as<Element>() + first * job.depth;
    Bundle<kRows> squares = bundleOf<kRows>([](Dim /*row*/) HWY_ATTR { return splat(kLeastSquare); });
    forEachVector(job.step > 0 ? 0 : job.depth, [&](Dim i, auto access) HWY_ATTR {
        const Vector balance = access.load(job.balance + i);
        unrolled<kRows>([&](Dim row) HWY_ATTR {
            const Vector x = access.load(source + row * job.depth + i) * balance;
            squares[row] = hn::MulAdd(x, x, squares[row]);
        });
    });
    const Bundle<kRows> factor = bundleOf<kRows>([&](Dim row) HWY_ATTR {
        const float norm = hn::GetLane(hn::Sqrt(hn::SumOfLanes(kFloats, squares[row])));
        const float step = job.step > 0       ? job.step
                           : std::isinf(norm) ? stepOfHugeRow(job, first + row)
                                              : norm * (1 / kRowNorm);
        job.scales[first + row] = {step, 0};
        return splat(1 / step);
    });
    forEachVector(job.depth, [&](Dim i, auto access) HWY_ATTR {
        const Vector balance = access.load(job.balance + i);
        unrolled<kRows>([&](Dim row) HWY_ATTR {
            storeWords(access.load(source + row * job.depth + i) * balance * factor[row],
                       job.target + (first + row) * job.targetStride + 2 * i);
        });
    });
}

#if HWY_TARGET == HWY_AVX3
template <std::size_t kRows, typename Element>
HWY_FLATTEN void narrowToSplitWords(const NarrowingJob job, Dim first) {
    constexpr float kRounder = (3 << 22) + 128; // Leaves the high byte in bits 8 to 15, and the low one plus 128 below.
    const Element* source = job.source.as<Element>() + first * job.depth;
    Bundle<kRows> largest = bundleOf<kRows>([](Dim /*row*/) HWY_ATTR { return splat(kLeastRange); });
    forEachVector(job.depth, [&](Dim i, auto access) HWY_ATTR {
        const Vector balance = access.load(job.balance + i);
        unrolled<kRows>([&](Dim row) HWY_ATTR {
            largest[row] = hn::Max(largest[row], hn::Abs(access.load(source + row * job.depth + i) * balance));
        });
    });
    const Bundle<kRows> factor = bundleOf<kRows>([&](Dim row) HWY_ATTR {
        const float step = hn::GetLane(hn::MaxOfLanes(kFloats, largest[row])) * (1 / kLargestSplitWord);
        job.scales[first + row] = {step, 0};
        return splat(1 / step);
    });
    const auto storeLowest = [](IntVector bits, std::byte* target) HWY_ATTR {
        _mm_storeu_si128(reinterpret_cast<__m128i*>(target), _mm512_maskz_cvtepi32_epi8(0xFFFF, bits.raw));
    };
    forEachVector(job.depth, [&](Dim i, auto access) HWY_ATTR {
        const Vector balance = access.load(job.balance + i);
        unrolled<kRows>([&](Dim row) HWY_ATTR {
            const IntVector bits = hn::BitCast(
                kInts, hn::MulAdd(access.load(source + row * job.depth + i) * balance, factor[row], splat(kRounder)));
            std::byte* target = job.target + (first + row) * job.targetStride + i;
            storeLowest(hn::ShiftRight<8>(bits), target);
            storeLowest(hn::Xor(bits, hn::Set(kInts, 128)), target + job.targetStride / 2);
        });
    });
}
#endif

template <std::size_t kRows, typename Element>
void narrowToIntegers(const NarrowingJob& job, Dim first) {
#if HWY_TARGET == HWY_AVX3
    if (job.units == Units::SplitWords) {
        return narrowToSplitWords<kRows, Element>(job, first);
    }
#endif
    (job.units == Units::Bytes ? narrowToBytes<kRows, Element> : narrowToWords<kRows, Element>)(job, first);
}

template <typename Element>
void narrowRowsOf(const NarrowingJob& job) {
    constexpr Dim kTogether = 4;

    for (Dim row = 0; row < job.rows; ++row) {
        if (job.units == Units::BFloats) {
            narrowToBFloats(job.source.as<Element>() + row * job.depth, job.depth,
                            reinterpret_cast<BFloat*>(job.target + row * job.targetStride), job.targetStride / 2);
        } else if (row + kTogether <= job.rows) {
            narrowToIntegers<kTogether, Element>(job, row);
            row += kTogether - 1;
        } else {
            narrowToIntegers<1, Element>(job, row);
        }
    }
}

} // namespace

void narrowRows(const NarrowingJob& job) {
    job.source.isBFloat ? narrowRowsOf<BFloat>(job) : narrowRowsOf<float>(job);
}

} // namespace glyphscope::onednn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glyphscope::onednn {

HWY_EXPORT(narrowRows);

void narrowRows(const NarrowingJob& job) {
    HWY_DYNAMIC_DISPATCH(narrowRows)(job);
}

} // namespace glyphscope::onednn
#endif
