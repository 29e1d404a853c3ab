#include "backends/onednn/product_loops.h"

#include <cmath>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/onednn/product_loops.cpp"
#include <hwy/foreach_target.h>

#include "backends/onednn/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace glyphscope::onednn::HWY_NAMESPACE {
namespace {

constexpr bool kHasManyRegisters = HWY_TARGET == HWY_AVX3;

// Each of these adds one step to a vector of sums. Debian's Highway lacks the instructions, hence the assembly.

struct FloatSteps {
    using Lane = float;
    using Sum = Vector;
    static HWY_INLINE Sum step(Sum sum, Vector left, Vector weights) { return hn::MulAdd(left, weights, sum); }
};

struct SpeltBFloatSteps {
    using Lane = std::int32_t;
    using Sum = Vector;
    static HWY_INLINE Sum step(Sum sum, IntVector left, IntVector weights) {
        const IntVector high = hn::Set(kInts, -0x10000);
        sum = hn::MulAdd(hn::BitCast(kFloats, hn::And(left, high)), hn::BitCast(kFloats, hn::And(weights, high)), sum);
        return hn::MulAdd(hn::BitCast(kFloats, hn::ShiftLeft<16>(left)),
                          hn::BitCast(kFloats, hn::ShiftLeft<16>(weights)), sum);
    }
};

#if HWY_TARGET == HWY_AVX3
struct BFloatSteps {
    using Lane = std::int32_t;
    using Sum = Vector;
    static HWY_INLINE Sum step(Sum sum, IntVector left, IntVector weights) {
        __asm__("vdpbf16ps %2, %1, %0" : "+v"(sum.raw) : "v"(left.raw), "v"(weights.raw));
        return sum;
    }
};
#else
using BFloatSteps = SpeltBFloatSteps;
#endif

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
struct WordSteps {
    using Lane = std::int32_t;
    using Sum = IntVector;
    static HWY_INLINE Sum step(Sum sum, IntVector left, IntVector weights) {
        Sum pairs = sum;
        __asm__("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0"
                : "+v"(sum.raw), "=&v"(pairs.raw)
                : "v"(left.raw), "vm"(weights.raw));
        return sum;
    }
};

struct ByteSteps {
    using Lane = std::int32_t;
    using Sum = IntVector;
    static HWY_INLINE Sum step(Sum sum, IntVector left, IntVector weights) {
#if HWY_TARGET == HWY_AVX3
        __asm__("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(left.raw), "v"(weights.raw));
#else
        __asm__("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sum.raw) : "x"(left.raw), "x"(weights.raw));
#endif
        return sum;
    }
};
#else
struct ByteSteps {
    using Lane = std::int32_t;
    using Sum = IntVector;
    template <int kByte>
    static HWY_INLINE Sum product(IntVector left, IntVector weights) {
        return hn::And(hn::ShiftRight<8 * kByte>(left), hn::Set(kInts, 0xFF)) *
               hn::ShiftRight<24>(hn::ShiftLeft<24 - 8 * kByte>(weights));
    }
    static HWY_INLINE Sum step(Sum sum, IntVector left, IntVector weights) {
        return sum + product<0>(left, weights) + product<1>(left, weights) + product<2>(left, weights) +
               product<3>(left, weights);
    }
};
using WordSteps = ByteSteps; // Never asked for.
#endif

HWY_INLINE void storeSum(const StripJob& job, Dim row, Dim column, Vector sum) {
    float* target = job.target + row * job.targetStride + column;
    Whole::store(job.adds ? sum + Whole::load(target) : sum, target);
}

HWY_INLINE void storeSum(const StripJob& job, Dim row, Dim column, IntVector sum) {
    const Quantisation& own = job.rowScales[row];
    Vector value = hn::ConvertTo(kFloats, sum);
    if (!job.adds) {
        value = hn::NegMulAdd(splat(own.zero), Whole::load(job.columnSums + column), value);
    }
    storeSum(job, row, column, value * (splat(own.scale) * Whole::load(job.columnScales + column)));
}

/// Keeps kRows x kVectors sums in registers. Past the last row, it repeats that one and drops the sums.
template <typename Steps, Dim kRows, Dim kVectors>
HWY_INLINE void multiplyBlock(const StripJob& job, Dim firstRow) {
    using Lane = typename Steps::Lane;
    using Sum = typename Steps::Sum;
    constexpr hn::ScalableTag<Lane> kTag;
    std::array<const std::byte*, kRows> left{};
    std::array<Sum, kRows * kVectors> sums;
    unrolled<kRows>([&](Dim row)
                        HWY_ATTR { left[row] = job.left + std::min(firstRow + row, job.rows - 1) * job.leftStride; });
    unrolled<kRows * kVectors>([&](Dim index) HWY_ATTR { sums[index] = hn::Zero(hn::DFromV<Sum>()); });

    const auto* next = reinterpret_cast<const Lane*>(job.weights);
#pragma GCC unroll 2
    for (Dim offset = 0; offset != job.depth * 4; offset += 4, next += kVectors * kLanes) {
        std::array<hn::Vec<decltype(kTag)>, kVectors> weights;
        unrolled<kVectors>([&](Dim vector) HWY_ATTR { weights[vector] = hn::Load(kTag, next + vector * kLanes); });
        unrolled<kRows>([&](Dim row) HWY_ATTR {
            Lane unit{};
            std::memcpy(&unit, left[row] + offset, sizeof unit);
            const auto spread = hn::Set(kTag, unit);
            unrolled<kVectors>([&](Dim vector) HWY_ATTR {
                sums[row * kVectors + vector] = Steps::step(sums[row * kVectors + vector], spread, weights[vector]);
            });
        });
    }
    unrolled<kRows>([&](Dim row) HWY_ATTR {
        if (firstRow + row < job.rows) {
            unrolled<kVectors>([&](Dim vector) HWY_ATTR {
                storeSum(job, firstRow + row, vector * kLanes, sums[row * kVectors + vector]);
            });
        }
    });
}

// The job is a copy, so that no store can change it.
template <typename Steps, Dim kRows, Dim kVectors>
HWY_NOINLINE HWY_FLATTEN void multiplyRows(const StripJob job) {
    for (Dim row = 0; row < job.rows; row += kRows) {
        multiplyBlock<Steps, kRows, kVectors>(job, row);
    }
}

template <typename Steps>
void multiplyWith(const StripJob& job) {
    if constexpr (kHasManyRegisters) {
        if (job.vectors == 4) {
            return multiplyRows<Steps, 6, 4>(job);
        }
    }
    switch (job.vectors) {
    case 1: return multiplyRows<Steps, 8, 1>(job);
    case 2: return multiplyRows < Steps, kHasManyRegisters ? 8 : 6, 2 > (job);
    default: return multiplyRows < Steps, kHasManyRegisters ? 8 : 4, 3 > (job);
    }
}

void narrowToBFloats(const float* source, Dim count, std::uint16_t* target) {
    constexpr hn::Rebind<std::uint16_t, Floats> kHalves;
    constexpr hn::RebindToUnsigned<Floats> kBits;
    forEachVector(count, [&](Dim i, auto access) HWY_ATTR {
        const auto rounded = hn::ShiftRight<16>(hn::BitCast(kBits, access.load(source + i)) + hn::Set(kBits, 0x8000));
        hn::StoreU(hn::DemoteTo(kHalves, hn::BitCast(kInts, rounded)), kHalves, target + i);
    });
}

/// Spreads the row's range over 0 to 255, such that zero stays exact.
template <typename Narrow>
Quantisation quantise(const float* source, Dim count, Narrow* target) {
    constexpr hn::Rebind<Narrow, Floats> kNarrow;
    constexpr float kLeastRange = 1e-30F;
    constexpr float kSteps = 253.9F; // Rounding the zero takes up to one more, and the value another half.
    Vector low = splat(0);
    Vector high = splat(kLeastRange);
    forEachVector(count, [&](Dim i, auto access) HWY_ATTR {
        const Vector x = access.load(source + i);
        low = hn::Min(low, x);
        high = hn::Max(high, x);
    });
    low = hn::MinOfLanes(kFloats, low);
    const Vector range = hn::MaxOfLanes(kFloats, high) - low;
    const Vector factor = splat(kSteps) / range;
    const Vector zero = hn::Ceil(hn::Neg(low) * factor);
    forEachVector(count, [&](Dim i, auto access) HWY_ATTR {
        hn::StoreU(hn::DemoteTo(kNarrow, hn::NearestInt(hn::MulAdd(access.load(source + i), factor, zero))), kNarrow,
                   target + i);
    });
    return {hn::GetLane(range) / kSteps, hn::GetLane(zero)};
}

} // namespace

Dim floatLanes() {
    return kLanes;
}

Dim stripsFor(Dim vectors) {
    return kHasManyRegisters ? ceilDiv(vectors, 4) : std::max<Dim>(vectors / 2, 1);
}

void multiplyStrip(const StripJob& job) {
    switch (job.units) {
    case Units::Floats: return multiplyWith<FloatSteps>(job);
    case Units::BFloats: return (job.isNative ? multiplyWith<BFloatSteps> : multiplyWith<SpeltBFloatSteps>)(job);
    case Units::Words: return multiplyWith<WordSteps>(job);
    case Units::Bytes: return multiplyWith<ByteSteps>(job);
    }
}

Quantisation narrowRow(Units units, const float* source, Dim count, std::byte* target) {
    if (units == Units::BFloats) {
        narrowToBFloats(source, count, reinterpret_cast<std::uint16_t*>(target));
        return {1, 0};
    }
    return units == Units::Words ? quantise(source, count, reinterpret_cast<std::int16_t*>(target))
                                 : quantise(source, count, reinterpret_cast<std::uint8_t*>(target));
}

} // namespace glyphscope::onednn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glyphscope::onednn {

HWY_EXPORT(floatLanes);
HWY_EXPORT(stripsFor);
HWY_EXPORT(multiplyStrip);
HWY_EXPORT(narrowRow);

Dim floatLanes() {
    return HWY_DYNAMIC_DISPATCH(floatLanes)();
}

Dim stripsFor(Dim vectors) {
    return HWY_DYNAMIC_DISPATCH(stripsFor)(vectors);
}

void multiplyStrip(const StripJob& job) {
    HWY_DYNAMIC_DISPATCH(multiplyStrip)(job);
}

Quantisation narrowRow(Units units, const float* source, Dim count, std::byte* target) {
    return HWY_DYNAMIC_DISPATCH(narrowRow)(units, source, count, target);
}

} // namespace glyphscope::onednn
#endif
