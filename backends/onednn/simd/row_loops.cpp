#include "backends/onednn/simd/vector_loops.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/onednn/simd/row_loops.cpp"
#include <hwy/foreach_target.h>

#include "backends/onednn/simd/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace glyphscope::onednn::HWY_NAMESPACE {
namespace {

template <typename Operation>
HWY_FLATTEN void combineWith(Run a, Run b, Values target, Dim count, Operation operation) {
    const auto over = [=](auto left, auto right, auto* out) HWY_ATTR {
        forEachVector(count, [=](Dim i, auto access)
                                 HWY_ATTR { access.store(operation(left(i, access), right(i, access)), out + i); });
    };
    const auto all = [](const auto* values)
                         HWY_ATTR { return [values](Dim i, auto access) HWY_ATTR { return access.load(values + i); }; };
    const auto any = [](Run run) HWY_ATTR {
        return [run, first = splat(run.data.at(0))](Dim i, auto access)
                   HWY_ATTR { return run.repeats ? first : loadEither(access, run.data, i); };
    };
    // The usual cases have loops with no choices in them.
    if (a.repeats || b.repeats || a.data.isBFloat != target.isBFloat) {
        target.visit([&](auto* out) HWY_ATTR { over(any(a), any(b), out); });
    } else if (target.isBFloat) {
        b.data.visit([&](const auto* right)
                         HWY_ATTR { over(all(a.data.as<BFloat>()), all(right), target.as<BFloat>()); });
    } else {
        b.data.visit([&](const auto* right)
                         HWY_ATTR { over(all(a.data.as<float>()), all(right), target.as<float>()); });
    }
}

/// The sum of term(index, access) over [0, count).
template <typename Term>
HWY_INLINE float sumOf(Dim count, Term term) {
    Vector total = splat(0);
    forEachVector(count, [&](Dim i, auto access) HWY_ATTR { total = total + access.keep(term(i, access), splat(0)); });
    return hn::GetLane(hn::SumOfLanes(kFloats, total));
}

/// For values that fit. Highway's conversion spends three more instructions on those that do not.
HWY_INLINE IntVector wholePartOf(Vector x) {
#if HWY_TARGET == HWY_AVX3
    return {_mm512_maskz_cvttps_epi32(0xFFFF, x.raw)};
#elif HWY_TARGET == HWY_AVX2
    return {_mm256_cvttps_epi32(x.raw)};
#else
    return hn::ConvertTo(kInts, x);
#endif
}

float largestOf(const float* source, Dim count) {
    Vector largest = splat(*source);
    forEachVector(count, [&](Dim i, auto access)
                             HWY_ATTR { largest = hn::Max(largest, access.keep(access.load(source + i), largest)); });
    return hn::GetLane(hn::MaxOfLanes(kFloats, largest));
}

} // namespace

void combineRuns(op::Binary::Kind kind, Run a, Run b, Values target, Dim count) {
    using Kind = op::Binary::Kind;
    const auto with = [&](auto operation) HWY_ATTR { combineWith(a, b, target, count, operation); };
    switch (kind) {
    case Kind::Sub: return with([](Vector x, Vector y) HWY_ATTR { return x - y; });
    case Kind::Mul: return with([](Vector x, Vector y) HWY_ATTR { return x * y; });
    case Kind::Div: return with([](Vector x, Vector y) HWY_ATTR { return x / y; });
    case Kind::Min: return with([](Vector x, Vector y) HWY_ATTR { return hn::Min(x, y); });
    case Kind::Max: return with([](Vector x, Vector y) HWY_ATTR { return hn::Max(x, y); });
    case Kind::PRelu: return with([](Vector x, Vector y) HWY_ATTR { return hn::IfThenElse(x > splat(0), x, x * y); });
    default: return with([](Vector x, Vector y) HWY_ATTR { return x + y; });
    }
}

void sumColumns(ConstValues source, Dim rows, Dim columns, float* target) {
    constexpr Dim kRowsAtOnce = 16; // Few enough to stay in the first-level cache while each column is walked.
    std::fill_n(target, columns, 0.0F);
    for (Dim first = 0; first < rows; first += kRowsAtOnce) {
        const Dim end = std::min(first + kRowsAtOnce, rows);
        forEachVector(columns, [=](Dim i, auto access) HWY_ATTR {
            Vector total = splat(0);
            for (Dim row = first; row < end; ++row) {
                total = total + loadEither(access, source, row * columns + i);
            }
            access.store(total + access.load(target + i), target + i);
        });
    }
}

float sumRow(const float* source, Dim count) {
    return sumOf(count, [=](Dim i, auto access) HWY_ATTR { return access.load(source + i); });
}

void normaliseRow(const float* source, Dim count, float epsilon, const float* scale, const float* shift,
                  float* target) {
    const Vector mean = splat(sumRow(source, count) / static_cast<float>(count));
    const float squares = sumOf(count, [=](Dim i, auto access) HWY_ATTR {
        const Vector centred = access.load(source + i) - mean;
        return centred * centred;
    });
    const Vector factor = splat(1 / std::sqrt(squares / static_cast<float>(count) + epsilon));
    forEachVector(count, [=](Dim i, auto access) HWY_ATTR {
        const Vector normal = (access.load(source + i) - mean) * factor;
        access.store(hn::MulAdd(normal, scale != nullptr ? access.load(scale + i) : splat(1),
                                shift != nullptr ? access.load(shift + i) : splat(0)),
                     target + i);
    });
}

void softmaxRow(const float* source, Dim count, float* target) {
    const Vector largest = splat(largestOf(source, count));
    const float total = sumOf(count, [=](Dim i, auto access) HWY_ATTR {
        const Vector power = boundedExp(access.load(source + i) - largest);
        access.store(power, target + i);
        return power;
    });
    const Vector factor = splat(1 / total);
    forEachVector(count,
                  [=](Dim i, auto access) HWY_ATTR { access.store(access.load(target + i) * factor, target + i); });
}

float extremeOfRow(const float* source, Dim count, bool smallest) {
    if (!smallest) {
        return largestOf(source, count);
    }
    Vector least = splat(*source);
    forEachVector(count, [&](Dim i, auto access)
                             HWY_ATTR { least = hn::Min(least, access.keep(access.load(source + i), least)); });
    return hn::GetLane(hn::MinOfLanes(kFloats, least));
}

void softmaxColumns(const float* source, Dim rows, Dim stride, Dim columns, float* target) {
    forEachVector(columns, [=](Dim i, auto access) HWY_ATTR {
        const Dim end = i + rows * stride;
        Vector largest = access.load(source + i);
        for (Dim at = i; at < end; at += stride) {
            largest = hn::Max(largest, access.load(source + at));
        }
        Vector total = splat(0);
        for (Dim at = i; at < end; at += stride) {
            const Vector power = boundedExp(access.load(source + at) - largest);
            access.store(power, target + at);
            total = total + power;
        }
        for (Dim at = i; at < end; at += stride) {
            access.store(access.load(target + at) / total, target + at);
        }
    });
}

void blendPixels(const float* image, const GridTaps& taps, Dim channels, float* target) {
    forEachVector(channels, [&](Dim i, auto access) HWY_ATTR {
        Vector sum = splat(0);
        for (std::size_t corner = 0; corner < taps.cells.size(); ++corner) {
            sum = hn::MulAdd(splat(taps.weights[corner]), access.load(image + taps.cells[corner] * channels + i), sum);
        }
        access.store(sum, target + i);
    });
}

RowWinner bestOfRow(const float* source, Dim count, bool softmax) {
    const float largest = largestOf(source, count);
    Dim index = 0;
    while (index + kLanes < count && hn::AllFalse(kFloats, Whole::load(source + index) == splat(largest))) {
        index += kLanes;
    }
    while (index + 1 < count && source[index] != largest) {
        ++index;
    }
    if (!softmax) {
        return {index, largest};
    }
    return {index, 1 / sumOf(count, [=](Dim i, auto access)
                                        HWY_ATTR { return boundedExp(access.load(source + i) - splat(largest)); })};
}

bool addRoughlyToSoftmax(SoftmaxSum& sum, const float* scores, const float* bias, Dim count, float limit) {
    // The bits of a float are nearly linear in its logarithm. The offset makes the error's mean zero.
    constexpr float kSlope = (1 << 23) * std::numbers::log2e_v<float>;
    constexpr float kOne = (1 << 23) * (127 - 0.0575F);
    constexpr float kLeastLead = 7;
    const Vector offset = splat(kOne - kSlope * sum.highest);
    const Vector least = splat(sum.highest - 60);
    Vector largest = least;
    const float total = sumOf(count, [&](Dim i, auto access) HWY_ATTR {
        const Vector x = hn::Max(least, access.keep(access.load(scores + i) + access.load(bias + i), least));
        largest = hn::Max(largest, x);
        return hn::BitCast(kFloats, wholePartOf(hn::MulAdd(x, splat(kSlope), offset)));
    });
    if (!hn::AllTrue(kFloats, largest < splat(std::min(limit, sum.highest - kLeastLead)))) {
        return false;
    }
    sum.total += total;
    return true;
}

float addToSoftmax(SoftmaxSum& sum, float* scores, const float* bias, Dim count) {
    // Classes further behind would, all together, not change the sum by a rounding step.
    constexpr float kNegligible = 27;
    if (bias != nullptr) {
        HWY_NAMESPACE::combineRuns(op::Binary::Kind::Add, {scores, false}, {bias, false}, scores, count);
    }
    const float largest = largestOf(scores, count);
    if (largest < sum.highest - kNegligible) {
        return largest;
    }
    if (largest > sum.highest) {
        sum = {largest, sum.total * std::exp(sum.highest - largest)};
    }
    sum.total += sumOf(count, [scores, highest = splat(sum.highest)](Dim i, auto access)
                                  HWY_ATTR { return boundedExp(access.load(scores + i) - highest); });
    return largest;
}

} // namespace glyphscope::onednn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glyphscope::onednn {

HWY_EXPORT(combineRuns);
HWY_EXPORT(sumColumns);
HWY_EXPORT(sumRow);
HWY_EXPORT(extremeOfRow);
HWY_EXPORT(normaliseRow);
HWY_EXPORT(softmaxRow);
HWY_EXPORT(softmaxColumns);
HWY_EXPORT(blendPixels);
HWY_EXPORT(bestOfRow);
HWY_EXPORT(addRoughlyToSoftmax);
HWY_EXPORT(addToSoftmax);

bool isVectorised(op::Binary::Kind kind) {
    using enum op::Binary::Kind;
    return kind == Add || kind == Sub || kind == Mul || kind == Div || kind == Min || kind == Max || kind == PRelu;
}

void combineRuns(op::Binary::Kind kind, Run a, Run b, Values target, Dim count) {
    HWY_DYNAMIC_DISPATCH(combineRuns)(kind, a, b, target, count);
}

void sumColumns(ConstValues source, Dim rows, Dim columns, float* target) {
    HWY_DYNAMIC_DISPATCH(sumColumns)(source, rows, columns, target);
}

float sumRow(const float* source, Dim count) {
    return HWY_DYNAMIC_DISPATCH(sumRow)(source, count);
}

float extremeOfRow(const float* source, Dim count, bool smallest) {
    return HWY_DYNAMIC_DISPATCH(extremeOfRow)(source, count, smallest);
}

void normaliseRow(const float* source, Dim count, float epsilon, const float* scale, const float* shift,
                  float* target) {
    HWY_DYNAMIC_DISPATCH(normaliseRow)(source, count, epsilon, scale, shift, target);
}

void softmaxRow(const float* source, Dim count, float* target) {
    HWY_DYNAMIC_DISPATCH(softmaxRow)(source, count, target);
}

void softmaxColumns(const float* source, Dim rows, Dim stride, Dim columns, float* target) {
    HWY_DYNAMIC_DISPATCH(softmaxColumns)(source, rows, stride, columns, target);
}

void blendPixels(const float* image, const GridTaps& taps, Dim channels, float* target) {
    HWY_DYNAMIC_DISPATCH(blendPixels)(image, taps, channels, target);
}

RowWinner bestOfRow(const float* source, Dim count, bool softmax) {
    return HWY_DYNAMIC_DISPATCH(bestOfRow)(source, count, softmax);
}

float addToSoftmax(SoftmaxSum& sum, float* scores, const float* bias, Dim count) {
    return HWY_DYNAMIC_DISPATCH(addToSoftmax)(sum, scores, bias, count);
}

bool addRoughlyToSoftmax(SoftmaxSum& sum, const float* scores, const float* bias, Dim count, float limit) {
    return HWY_DYNAMIC_DISPATCH(addRoughlyToSoftmax)(sum, scores, bias, count, limit);
}

} // namespace glyphscope::onednn
#endif
