#include "backends/onednn/simd/product_loops.h"

#include "backends/onednn/simd/tile_product.h"

#include <cmath>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/onednn/simd/product_loops.cpp"
#include <hwy/foreach_target.h>

#include "backends/onednn/simd/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace glyphscope::onednn::HWY_NAMESPACE {
namespace {

constexpr bool kHasManyRegisters = HWY_TARGET == HWY_AVX3;

// Each of these adds one step to a vector of sums. Debian's Highway lacks the instructions, hence the assembly.

struct AnySteps {
    using Lane = std::int32_t;
    static constexpr bool kAreIntegers = false;
    /// With more than 1, steps go into a sum of 16 bits, and widen() adds that to the whole.
    static constexpr Dim kInShortSum = 1;
};

struct IntegerSteps : AnySteps {
    static constexpr bool kAreIntegers = true;
    static constexpr bool kAreUnsigned = true;
};

struct SignedSteps : IntegerSteps {
    static constexpr bool kAreUnsigned = false;
};

struct FloatSteps : AnySteps {
    using Lane = float;
    static HWY_INLINE Vector step(Vector sum, Vector left, Vector weights) { return hn::MulAdd(left, weights, sum); }
};

struct BFloatSteps : AnySteps {
    static HWY_INLINE Vector step(Vector sum, IntVector left, IntVector weights) {
        const IntVector high = hn::Set(kInts, -0x10000);
        sum = hn::MulAdd(hn::BitCast(kFloats, hn::And(left, high)), hn::BitCast(kFloats, hn::And(weights, high)), sum);
        return hn::MulAdd(hn::BitCast(kFloats, hn::ShiftLeft<16>(left)),
                          hn::BitCast(kFloats, hn::ShiftLeft<16>(weights)), sum);
    }
};

// Sums of integers are kept in a vector of floats. With a cast after the loop, GCC keeps each of them twice.
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
HWY_INLINE Vector fromIntegerBits(Vector sum) {
    auto raw = sum.raw;
    __asm__("vcvtdq2ps %0, %0" : "+v"(raw));
    return {raw};
}

struct ByteSteps : IntegerSteps {
    static HWY_INLINE Vector step(Vector sum, IntVector left, IntVector weights) {
        auto raw = sum.raw; // A member as an operand would keep all sums in memory.
#if HWY_TARGET == HWY_AVX3
        __asm__("vpdpbusd %2, %1, %0" : "+v"(raw) : "v"(+left.raw), "v"(+weights.raw));
#else
        __asm__("%{vex%} vpdpbusd %2, %1, %0" : "+x"(raw) : "x"(+left.raw), "x"(+weights.raw));
#endif
        return {raw};
    }
};

struct SpeltByteSteps : IntegerSteps {
    static constexpr Dim kInShortSum = kUnitsInShortSum;
    static HWY_INLINE Vector start(IntVector left, IntVector weights) {
        decltype(Vector::raw) pairs;
        __asm__ volatile("vpmaddubsw %2, %1, %0" : "=v"(pairs) : "v"(+left.raw), "v"(+weights.raw));
        return {pairs};
    }
    static HWY_INLINE Vector step(Vector sum, IntVector left, IntVector weights) {
        auto raw = sum.raw;
        decltype(raw) pairs;
        __asm__ volatile("vpmaddubsw %3, %2, %1\n\tvpaddw %1, %0, %0"
                         : "+v"(raw), "=&v"(pairs)
                         : "v"(+left.raw), "v"(+weights.raw));
        return {raw};
    }
    static HWY_INLINE Vector widen(Vector sum, Vector part) {
        struct alignas(64) Ones {
            std::array<std::uint64_t, kLanes / 2> words;
        };
        static constexpr Ones kOnes = [] {
            Ones ones{};
            ones.words.fill(0x0001'0001'0001'0001);
            return ones;
        }();
        auto raw = sum.raw;
        auto pairs = part.raw;
        __asm__ volatile("vpmaddwd %2, %1, %1\n\tvpaddd %1, %0, %0" : "+v"(raw), "+v"(pairs) : "m"(kOnes));
        return {raw};
    }
};

struct WordSteps : SignedSteps {
    static HWY_INLINE Vector step(Vector sum, IntVector left, IntVector weights) {
        auto raw = sum.raw;
#if HWY_TARGET == HWY_AVX3
        __asm__("vpdpwssd %2, %1, %0" : "+v"(raw) : "v"(+left.raw), "v"(+weights.raw));
#else
        __asm__("%{vex%} vpdpwssd %2, %1, %0" : "+x"(raw) : "x"(+left.raw), "x"(+weights.raw));
#endif
        return {raw};
    }
};

struct SpeltWordSteps : SignedSteps {
    static HWY_INLINE Vector step(Vector sum, IntVector left, IntVector weights) {
        auto raw = sum.raw;
        decltype(raw) pairs;
        __asm__ volatile("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0"
                         : "+v"(raw), "=&v"(pairs)
                         : "v"(+left.raw), "v"(+weights.raw));
        return {raw};
    }
};
#else
HWY_INLINE Vector fromIntegerBits(Vector sum) {
    return hn::ConvertTo(kFloats, hn::BitCast(kInts, sum));
}

struct SpeltByteSteps : IntegerSteps {
    template <int kByte>
    static HWY_INLINE IntVector product(IntVector left, IntVector weights) {
        return hn::And(hn::ShiftRight<8 * kByte>(left), hn::Set(kInts, 0xFF)) *
               hn::ShiftRight<24>(hn::ShiftLeft<24 - 8 * kByte>(weights));
    }
    static HWY_INLINE Vector step(Vector sum, IntVector left, IntVector weights) {
        return hn::BitCast(kFloats, hn::BitCast(kInts, sum) + product<0>(left, weights) + product<1>(left, weights) +
                                        product<2>(left, weights) + product<3>(left, weights));
    }
};
using ByteSteps = SpeltByteSteps;

struct SpeltWordSteps : SignedSteps {
    static HWY_INLINE Vector step(Vector sum, IntVector left, IntVector weights) {
        const auto lower = [](IntVector pair) HWY_ATTR { return hn::ShiftRight<16>(hn::ShiftLeft<16>(pair)); };
        return hn::BitCast(kFloats, hn::BitCast(kInts, sum) + lower(left) * lower(weights) +
                                        hn::ShiftRight<16>(left) * hn::ShiftRight<16>(weights));
    }
};
using WordSteps = SpeltWordSteps;
#endif

template <typename Steps>
HWY_INLINE void storeSum(const StripJob& job, Dim row, Dim column, Vector sum) {
    float* target = job.target + row * job.targetStride + column;
    if constexpr (Steps::kAreIntegers) {
        const Quantisation& own = job.rowScales[row];
        sum = fromIntegerBits(sum);
        if constexpr (Steps::kAreUnsigned) {
            sum = hn::NegMulAdd(splat(job.adds ? 0 : own.zero), Whole::load(job.columnSums + column), sum);
        }
        // Spelt out, or the compiler would fuse it for some rows of a block and not for others.
        const Vector scale = splat(own.scale) * Whole::load(job.columnScales + column);
        Whole::store(job.adds ? hn::MulAdd(sum, scale, Whole::load(target)) : sum * scale, target);
    } else {
        Whole::store(job.adds ? sum + Whole::load(target) : sum, target);
    }
}

/// Blocks with short sums are half as high, so they fetch half as often.
template <typename Steps>
constexpr Dim kStepsPerFetch = Steps::kInShortSum > 1 ? 2 : 1;

/// Each block fetches some cache lines as it goes: the first few the upcoming strip, and the others what is needed
/// later.
HWY_INLINE const std::uint32_t* wantedAfter(const StripJob& job, Dim block, Dim stepsPerFetch) {
    const Dim words = kWordsPerLine * job.depth / stepsPerFetch;
    if (block * kWordsPerLine < job.vectors * kLanes * stepsPerFetch && job.upcoming != job.weights) {
        return job.upcoming + block * words;
    }
    const float* later = job.later != nullptr ? job.later->take(words) : nullptr;
    return later != nullptr ? reinterpret_cast<const std::uint32_t*>(later) : job.weights;
}

/// Keeps kRows x kVectors sums in registers. Past the last row, it repeats that one and drops the sums.
template <typename Steps, Dim kRows, Dim kVectors>
HWY_INLINE void multiplyBlock(const StripJob& job, Dim firstRow) {
    using Lane = typename Steps::Lane;
    constexpr hn::ScalableTag<Lane> kTag;
    std::array<const std::byte*, kRows> left{};
    std::array<Vector, kRows * kVectors> sums;
    unrolled<kRows>([&](Dim row)
                        HWY_ATTR { left[row] = job.left + std::min(firstRow + row, job.rows - 1) * job.leftStride; });
    unrolled<kRows * kVectors>([&](Dim index) HWY_ATTR { sums[index] = hn::Zero(kFloats); });

    const auto* next = reinterpret_cast<const Lane*>(job.weights);
    const std::uint32_t* wanted = wantedAfter(job, firstRow / kRows, kStepsPerFetch<Steps>);
    // Calls take(index of a sum, a row's unit, weights) for one step.
    const auto step = [&](Dim offset, auto take) HWY_ATTR {
        std::array<hn::Vec<decltype(kTag)>, kVectors> weights;
        unrolled<kVectors>([&](Dim vector) HWY_ATTR { weights[vector] = hn::Load(kTag, next + vector * kLanes); });
        next += kVectors * kLanes;
        unrolled<kRows>([&](Dim row) HWY_ATTR {
            Lane unit{};
            std::memcpy(&unit, left[row] + offset, sizeof unit);
            const auto spread = hn::Set(kTag, unit);
            unrolled<kVectors>([&](Dim vector) HWY_ATTR { take(row * kVectors + vector, spread, weights[vector]); });
        });
    };
    if constexpr (Steps::kInShortSum > 1) {
        for (Dim offset = 0; offset != job.depth * 4; offset += 4 * Steps::kInShortSum) {
            unrolled<Steps::kInShortSum / kStepsPerFetch<Steps>>([&](Dim /*fetch*/) HWY_ATTR {
                prefetchFar(wanted);
                wanted += kWordsPerLine;
            });
            std::array<Vector, kRows * kVectors> parts;
            step(offset,
                 [&](Dim index, auto unit, auto weights) HWY_ATTR { parts[index] = Steps::start(unit, weights); });
            unrolled<Steps::kInShortSum - 1>([&](Dim later) HWY_ATTR {
                step(offset + 4 + 4 * later, [&](Dim index, auto unit, auto weights)
                                                 HWY_ATTR { parts[index] = Steps::step(parts[index], unit, weights); });
            });
            unrolled<kRows * kVectors>([&](Dim index)
                                           HWY_ATTR { sums[index] = Steps::widen(sums[index], parts[index]); });
        }
    } else {
#pragma GCC unroll 2
        for (Dim offset = 0; offset != job.depth * 4; offset += 4) {
            prefetchFar(wanted);
            wanted += kWordsPerLine;
            step(offset, [&](Dim index, auto unit, auto weights)
                             HWY_ATTR { sums[index] = Steps::step(sums[index], unit, weights); });
        }
    }
    unrolled<kRows>([&](Dim row) HWY_ATTR {
        if (firstRow + row < job.rows) {
            unrolled<kVectors>([&](Dim vector) HWY_ATTR {
                storeSum<Steps>(job, firstRow + row, vector * kLanes, sums[row * kVectors + vector]);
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
    constexpr Dim kSums = (kHasManyRegisters ? 24 : 12) / (Steps::kInShortSum > 1 ? 2 : 1);
    if constexpr (kHasManyRegisters) {
        if (job.vectors == 4) {
            return multiplyRows<Steps, kSums / 4, 4>(job);
        }
    }
    constexpr bool kLacksSpare = !kHasManyRegisters && std::is_same_v<Steps, SpeltWordSteps>;
    switch (job.vectors) {
    case 1: return multiplyRows<Steps, std::min<Dim>(kSums, 8), 1>(job);
    case 2: return multiplyRows<Steps, std::min<Dim>(kSums / 2, 8), 2>(job);
    default: return multiplyRows<Steps, kSums / 3 - (kLacksSpare ? 1 : 0), 3>(job);
    }
}

#if HWY_TARGET == HWY_AVX3
TileJob tileJobOf(const StripJob& job) {
    return {job.left,    job.leftStride, job.rows,         job.depth, job.weights,
            job.vectors, job.target,     job.targetStride, job.later, job.upcoming};
}

HWY_NOINLINE HWY_FLATTEN void multiplySplitWords(const StripJob job) {
    constexpr Dim kStride = 2 * kLanes;
    alignas(64) std::array<float, TileJob::kMostRows * kStride> highSums;
    multiplySignedByteTiles(tileJobOf(job));
    multiplySignedByteTiles({job.left, job.leftStride, job.rows, job.depth / 2,
                             job.weights + job.depth / 2 * job.vectors * kLanes, job.vectors, highSums.data(), kStride,
                             job.later});
    for (Dim column = 0; column < job.vectors * kLanes; column += kLanes) {
        const Vector scales = Whole::load(job.columnScales + column) * splat(256);
        for (Dim row = 0; row < job.rows; ++row) {
            float* target = job.target + row * job.targetStride + column;
            const Vector sum = hn::MulAdd(fromIntegerBits(Whole::load(&highSums[row * kStride + column])), splat(256),
                                          fromIntegerBits(Whole::load(target)));
            Whole::store(sum * (splat(job.rowScales[row].scale) * scales), target);
        }
    }
}

HWY_NOINLINE HWY_FLATTEN void multiplyBytesInTiles(const StripJob job) {
    multiplyByteTiles(tileJobOf(job));
    for (Dim column = 0; column < job.vectors * kLanes; column += kLanes) {
        const Vector sums = Whole::load(job.columnSums + column);
        const Vector scales = Whole::load(job.columnScales + column);
        for (Dim row = 0; row < job.rows; ++row) {
            float* target = job.target + row * job.targetStride + column;
            const Quantisation own = job.rowScales[row];
            Whole::store(hn::NegMulAdd(splat(own.zero), sums, fromIntegerBits(Whole::load(target))) *
                             (splat(own.scale) * scales),
                         target);
        }
    }
}
#endif

template <typename Native, typename Spelt>
void multiplyWithEither(const StripJob& job) {
    (job.instruction == Instruction::SpeltOut ? multiplyWith<Spelt> : multiplyWith<Native>)(job);
}

} // namespace

Dim floatLanes() {
    return kLanes;
}

Dim stripsFor(Dim vectors) {
    return kHasManyRegisters ? ceilDiv(vectors, 4) : std::max<Dim>(vectors / 2, 1);
}

void multiplyStrip(const StripJob& job) {
#if HWY_TARGET == HWY_AVX3
    if (job.instruction == Instruction::Tile) {
        return job.units == Units::BFloats ? multiplyBFloatTiles(tileJobOf(job))
               : job.units == Units::Bytes ? multiplyBytesInTiles(job)
                                           : multiplySplitWords(job);
    }
#endif
    switch (job.units) {
    case Units::Floats: return multiplyWith<FloatSteps>(job);
    case Units::Words: return multiplyWithEither<WordSteps, SpeltWordSteps>(job);
    case Units::BFloats: return multiplyWith<BFloatSteps>(job);
    case Units::Bytes: return multiplyWithEither<ByteSteps, SpeltByteSteps>(job);
    case Units::SplitWords: break; // Only tiles take them.
    }
}

// Past the last vector, it repeats that one and drops the sums.
HWY_FLATTEN void multiplyRow(const RowJob& job) {
    constexpr Dim kVectors = RowJob::kVectors;
    std::array<const float*, kVectors> weights{};
    std::array<Dim, kVectors> strides{};
    unrolled<kVectors>([&](Dim vector) HWY_ATTR {
        const Dim own = std::min(vector, job.vectors - 1);
        weights[vector] = reinterpret_cast<const float*>(job.weights[own]);
        strides[vector] = job.strides[own];
    });
    for (Dim done = 0; done < job.depth; done += job.depthAtOnce) {
        std::array<Vector, kVectors> sums;
        unrolled<kVectors>([&](Dim vector) HWY_ATTR { sums[vector] = hn::Zero(kFloats); });
        for (Dim k = done; k < std::min(done + job.depthAtOnce, job.depth); ++k) {
            const Vector left = splat(job.row[k]);
            unrolled<kVectors>([&](Dim vector) HWY_ATTR {
                sums[vector] = FloatSteps::step(sums[vector], left, hn::Load(kFloats, weights[vector]));
                weights[vector] += strides[vector];
            });
        }
        unrolled<kVectors>([&](Dim vector) HWY_ATTR {
            if (vector < job.vectors) {
                float* target = job.target + vector * kLanes;
                Whole::store(done > 0 ? sums[vector] + Whole::load(target) : sums[vector], target);
            }
        });
    }
}

} // namespace glyphscope::onednn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glyphscope::onednn {

HWY_EXPORT(floatLanes);
HWY_EXPORT(stripsFor);
HWY_EXPORT(multiplyStrip);
HWY_EXPORT(multiplyRow);

Dim floatLanes() {
    return HWY_DYNAMIC_DISPATCH(floatLanes)();
}

Dim stripsFor(Dim vectors) {
    return HWY_DYNAMIC_DISPATCH(stripsFor)(vectors);
}

void multiplyStrip(const StripJob& job) {
    HWY_DYNAMIC_DISPATCH(multiplyStrip)(job);
}

void multiplyRow(const RowJob& job) {
    HWY_DYNAMIC_DISPATCH(multiplyRow)(job);
}

} // namespace glyphscope::onednn
#endif
