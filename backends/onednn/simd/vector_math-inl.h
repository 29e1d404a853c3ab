// Helpers for the vector loops. Highway includes this once per instruction set, hence the toggling guard.
#if defined(GLYPHSCOPE_VECTOR_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GLYPHSCOPE_VECTOR_MATH_INL_H
#undef GLYPHSCOPE_VECTOR_MATH_INL_H
#else
#define GLYPHSCOPE_VECTOR_MATH_INL_H
#endif

#include "backends/onednn/simd/values.h"
#include "core/graph/shape.h"

#include <algorithm>
#include <array>
#include <numbers>
#include <utility>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace glyphscope::onednn::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using Vector = hn::Vec<Floats>;
inline constexpr Floats kFloats;
inline constexpr Dim kLanes = hn::MaxLanes(kFloats);
inline constexpr hn::RebindToSigned<Floats> kInts;
inline constexpr hn::Rebind<std::uint16_t, Floats> kHalfWords;
using IntVector = hn::Vec<hn::RebindToSigned<Floats>>;

template <typename Body, Dim... kIndices>
HWY_INLINE void callForEach(Body body, std::integer_sequence<Dim, kIndices...> /*indices*/) {
    (body(std::integral_constant<Dim, kIndices>()), ...);
}

/// A loop with no counter, so that arrays of vectors stay in registers. Its caller needs HWY_FLATTEN.
template <Dim kCount, typename Body>
HWY_INLINE void unrolled(Body body) {
    callForEach(body, std::make_integer_sequence<Dim, kCount>());
}

/// Several vectors that go through each step together. One alone would wait for its own results most of the time.
template <std::size_t kCount>
using Bundle = std::array<Vector, kCount>;

template <std::size_t kCount, typename Step>
HWY_INLINE Bundle<kCount> bundleOf(Step step) {
    Bundle<kCount> result;
    unrolled<kCount>([&](Dim i) HWY_ATTR { result[i] = step(i); });
    return result;
}

HWY_INLINE Vector splat(float value) {
    return hn::Set(kFloats, value);
}

inline constexpr Dim kWordsPerLine = 16;

/// Into the second-level cache. The address need not be valid.
HWY_INLINE void prefetchFar([[maybe_unused]] const void* address) {
#if HWY_COMPILER_GCC || HWY_COMPILER_CLANG
    __builtin_prefetch(address, 0, 2);
#endif
}

/// Access to a full vector of memory.
struct Whole {
    static HWY_INLINE Vector load(const float* from) { return hn::LoadU(kFloats, from); }
    static HWY_INLINE void store(Vector value, float* to) { hn::StoreU(value, kFloats, to); }
    static HWY_INLINE Vector keep(Vector value, Vector /*otherwise*/) { return value; }

    static HWY_INLINE Vector load(const BFloat* from) {
        const auto halves = hn::LoadU(kHalfWords, reinterpret_cast<const std::uint16_t*>(from));
        return hn::BitCast(kFloats, hn::ShiftLeft<16>(hn::PromoteTo(kInts, halves)));
    }
    static HWY_INLINE void store(Vector value, BFloat* to) {
        constexpr hn::RebindToUnsigned<Floats> kBits;
        const auto rounded = hn::ShiftRight<16>(hn::BitCast(kBits, value) + hn::Set(kBits, 0x8000));
#if HWY_TARGET == HWY_AVX3
        const hn::Vec256<std::uint16_t> halves{_mm512_maskz_cvtepi32_epi16(0xFFFF, rounded.raw)};
#elif HWY_TARGET == HWY_AVX2
        const hn::Vec128<std::uint16_t> halves{
            _mm_packus_epi32(_mm256_castsi256_si128(rounded.raw), _mm256_extracti128_si256(rounded.raw, 1))};
#else
        const auto halves = hn::DemoteTo(kHalfWords, hn::BitCast(kInts, rounded));
#endif
        hn::StoreU(halves, kHalfWords, reinterpret_cast<std::uint16_t*>(to));
    }
};

/// Access to the first `count` lanes only; the others load as zero.
struct Part {
    std::size_t count;

#if HWY_TARGET == HWY_AVX2
    HWY_INLINE __m256i mask() const { return hn::VecFromMask(kInts, hn::FirstN(kInts, count)).raw; }
    HWY_INLINE Vector load(const float* from) const { return {_mm256_maskload_ps(from, mask())}; }
    HWY_INLINE void store(Vector value, float* to) const { _mm256_maskstore_ps(to, mask(), value.raw); }
#elif HWY_MEM_OPS_MIGHT_FAULT
    HWY_INLINE Vector load(const float* from) const {
        std::array<float, kLanes> lanes{};
        std::copy_n(from, count, lanes.data());
        return Whole::load(lanes.data());
    }
    HWY_INLINE void store(Vector value, float* to) const {
        std::array<float, kLanes> lanes{};
        Whole::store(value, lanes.data());
        std::copy_n(lanes.data(), count, to);
    }
#else
    HWY_INLINE Vector load(const float* from) const {
        return hn::MaskedLoad(hn::FirstN(kFloats, count), kFloats, from);
    }
    HWY_INLINE void store(Vector value, float* to) const {
        hn::BlendedStore(value, hn::FirstN(kFloats, count), kFloats, to);
    }
#endif
#if HWY_TARGET == HWY_AVX3
    HWY_INLINE Vector load(const BFloat* from) const {
        const hn::Vec256<std::uint16_t> halves{_mm256_maskz_loadu_epi16(hn::FirstN(kFloats, count).raw, from)};
        return hn::BitCast(kFloats, hn::ShiftLeft<16>(hn::PromoteTo(kInts, halves)));
    }
    HWY_INLINE void store(Vector value, BFloat* to) const {
        const IntVector rounded = hn::ShiftRight<16>(hn::BitCast(kInts, value) + hn::Set(kInts, 0x8000));
        _mm512_mask_cvtepi32_storeu_epi16(to, hn::FirstN(kFloats, count).raw, rounded.raw);
    }
#else
    HWY_NOINLINE Vector load(const BFloat* from) const {
        std::array<BFloat, kLanes> lanes{};
        std::copy_n(from, count, lanes.data());
        return Whole::load(lanes.data());
    }
    HWY_NOINLINE void store(Vector value, BFloat* to) const {
        std::array<BFloat, kLanes> lanes{};
        Whole::store(value, lanes.data());
        std::copy_n(lanes.data(), count, to);
    }
#endif
    HWY_INLINE Vector keep(Vector value, Vector otherwise) const {
        return hn::IfThenElse(hn::FirstN(kFloats, count), value, otherwise);
    }
};

/// For loops that are not worth a copy for each element.
template <typename Access>
HWY_INLINE Vector loadEither(Access access, ConstValues from, Dim index) {
    return from.isBFloat ? access.load(from.as<BFloat>() + index) : access.load(from.as<float>() + index);
}

/// Calls body(index, access) for each vector of [0, count), with a Part for the last if it is short.
template <typename Body>
HWY_INLINE void forEachVector(Dim count, Body body) {
    Dim index = 0;
    for (; index + kLanes <= count; index += kLanes) {
        body(index, Whole{});
    }
    if (index < count) {
        body(index, Part{static_cast<std::size_t>(count - index)});
    }
}

HWY_INLINE Vector clamp(Vector x, float low, float high) {
    return hn::Min(splat(high), hn::Max(splat(low), x));
}

/// Limited to arguments whose results, and their reciprocals, are neither subnormal nor infinite.
template <std::size_t kCount>
HWY_FLATTEN HWY_INLINE Bundle<kCount> boundedExp(const Bundle<kCount>& any) {
    // e^x = 2^n e^r, where |r| <= ln(2) / 2 makes seven terms of the series enough.
    constexpr float kRounder = 3 << 22; // Adding it leaves the nearest integer in the lowest bits.
    const auto x = bundleOf<kCount>([&](Dim i) HWY_ATTR { return clamp(any[i], -60, 60); });
    const auto shifted = bundleOf<kCount>(
        [&](Dim i) HWY_ATTR { return hn::MulAdd(x[i], splat(std::numbers::log2e_v<float>), splat(kRounder)); });
    const auto r = bundleOf<kCount>([&](Dim i) HWY_ATTR {
        const Vector n = shifted[i] - splat(kRounder);
        return hn::MulAdd(n, splat(2.12194440e-4F), hn::NegMulAdd(n, splat(0.693359375F), x[i]));
    });
    const auto square = bundleOf<kCount>([&](Dim i) HWY_ATTR { return r[i] * r[i]; });
    const auto high = bundleOf<kCount>([&](Dim i) HWY_ATTR {
        return hn::MulAdd(square[i], splat(1.0F / 720), hn::MulAdd(r[i], splat(1.0F / 120), splat(1.0F / 24)));
    });
    const auto middle = bundleOf<kCount>(
        [&](Dim i) HWY_ATTR { return hn::MulAdd(square[i], high[i], hn::MulAdd(r[i], splat(1.0F / 6), splat(0.5F))); });
    return bundleOf<kCount>([&](Dim i) HWY_ATTR {
        return hn::MulAdd(square[i], middle[i], r[i] + splat(1)) *
               hn::BitCast(kFloats, hn::ShiftLeft<23>(hn::BitCast(kInts, shifted[i]) + hn::Set(kInts, 127)));
    });
}

HWY_INLINE Vector boundedExp(Vector x) {
    return boundedExp(Bundle<1>{x})[0];
}

HWY_INLINE Vector sigmoid(Vector x) {
    return splat(1) / (splat(1) + boundedExp(hn::Neg(x)));
}

HWY_INLINE Vector tanh(Vector x) {
    return hn::MulSub(splat(2), sigmoid(x + x), splat(1));
}

} // namespace glyphscope::onednn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
