#include "backends/onednn/simd/vector_loops.h"

#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/onednn/simd/activation_loops.cpp"
#include <hwy/foreach_target.h>

#include "backends/onednn/simd/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace glyphscope::onednn::HWY_NAMESPACE {
namespace {

/// The highest power's coefficient comes first.
template <std::size_t kCount, std::size_t kTerms>
HWY_INLINE Bundle<kCount> polynomial(const Bundle<kCount>& x, const std::array<float, kTerms>& coefficients) {
    Bundle<kCount> sum = bundleOf<kCount>([&](Dim /*i*/) HWY_ATTR { return splat(coefficients[0]); });
    unrolled<kTerms - 1>([&](Dim term) HWY_ATTR {
        sum = bundleOf<kCount>([&](Dim i) HWY_ATTR { return hn::MulAdd(sum[i], x[i], splat(coefficients[term + 1])); });
    });
    return sum;
}

/// 1 / erfc(z) for z in [0, 6]; erfc is within 1e-6. Abramowitz and Stegun, formula 7.1.28, needs no exponential.
template <std::size_t kCount>
HWY_INLINE Bundle<kCount> inverseOfErfc(const Bundle<kCount>& z) {
    Bundle<kCount> p = polynomial(
        z, std::array{0.0000430638F, 0.0002765672F, 0.0001520143F, 0.0092705272F, 0.0422820123F, 0.0705230784F, 1.0F});
    unrolled<4>([&](Dim /*squaring*/) HWY_ATTR { p = bundleOf<kCount>([&](Dim i) HWY_ATTR { return p[i] * p[i]; }); });
    return p;
}

HWY_INLINE Vector erf(Vector x) {
    return hn::CopySign(splat(1) - splat(1) / inverseOfErfc<1>({hn::Min(splat(6), hn::Abs(x))})[0], x);
}

struct Gelu {
    template <std::size_t kCount>
    HWY_INLINE Bundle<kCount> operator()(const Bundle<kCount>& x) const {
        const Vector half = splat(std::numbers::sqrt2_v<float> / 2);
        const auto z = bundleOf<kCount>([&](Dim i) HWY_ATTR { return hn::Min(splat(6), hn::Abs(x[i]) * half); });
        const Bundle<kCount> inverse = inverseOfErfc(z);
        return bundleOf<kCount>(
            [&](Dim i) HWY_ATTR { return hn::NegMulAdd(half, z[i] / inverse[i], hn::Max(splat(0), x[i])); });
    }
};

/// x (1/2 + x P(x^2)), with P fitted for the least largest error, and to reach 0 and x at its limits.
struct RoughGelu {
    template <std::size_t kCount>
    HWY_INLINE Bundle<kCount> operator()(const Bundle<kCount>& x) const {
        constexpr float kLimit = 4.0F;
        const auto near = bundleOf<kCount>([&](Dim i) HWY_ATTR { return clamp(x[i], -kLimit, kLimit); });
        const Bundle<kCount> p =
            polynomial(bundleOf<kCount>([&](Dim i) HWY_ATTR { return near[i] * near[i]; }),
                       std::array{2.258821841e-08F, -1.588827670e-06F, 4.776389770e-05F, -8.121875826e-04F,
                                  8.763691519e-03F, -6.455441335e-02F, 3.978702671e-01F});
        return bundleOf<kCount>([&](Dim i) HWY_ATTR { return x[i] * hn::MulAdd(near[i], p[i], splat(0.5F)); });
    }
};

struct Swish {
    template <std::size_t kCount>
    HWY_INLINE Bundle<kCount> operator()(const Bundle<kCount>& x) const {
        const auto e = boundedExp(bundleOf<kCount>([&](Dim i) HWY_ATTR { return hn::Neg(x[i]); }));
        return bundleOf<kCount>([&](Dim i) HWY_ATTR { return x[i] / (splat(1) + e[i]); });
    }
};

/// x / (1 + 2^t), with t as a whole number and a fraction, whose power is a cubic fitted for the least largest error.
struct RoughSwish {
    template <std::size_t kCount>
    HWY_INLINE Bundle<kCount> operator()(const Bundle<kCount>& x) const {
        constexpr float kRounder = 3 << 22;
        const auto t = bundleOf<kCount>(
            [&](Dim i) HWY_ATTR { return clamp(x[i] * splat(-std::numbers::log2e_v<float>), -80, 80); });
        const auto whole = bundleOf<kCount>([&](Dim i) HWY_ATTR { return t[i] + splat(kRounder); });
        const Bundle<kCount> power =
            polynomial(bundleOf<kCount>([&](Dim i) HWY_ATTR { return t[i] - (whole[i] - splat(kRounder)); }),
                       std::array{0.05517177F, 0.24261158F, 0.69326101F, 0.99992805F});
        return bundleOf<kCount>([&](Dim i) HWY_ATTR {
            const IntVector bits = hn::BitCast(kInts, power[i]) + hn::ShiftLeft<23>(hn::BitCast(kInts, whole[i]));
            return x[i] / (splat(1) + hn::BitCast(kFloats, bits));
        });
    }
};

struct Tanh {
    template <std::size_t kCount>
    HWY_INLINE Bundle<kCount> operator()(const Bundle<kCount>& x) const {
        const auto e = boundedExp(bundleOf<kCount>([&](Dim i) HWY_ATTR { return hn::Neg(x[i] + x[i]); }));
        return bundleOf<kCount>([&](Dim i)
                                    HWY_ATTR { return hn::MulSub(splat(2), splat(1) / (splat(1) + e[i]), splat(1)); });
    }
};

HWY_INLINE Vector geluTanh(Vector x) {
    constexpr float kTwiceRootOfTwoOverPi = 1.5957691216F;
    return x * sigmoid(splat(kTwiceRootOfTwoOverPi) * hn::MulAdd(splat(0.044715F) * x, x * x, x));
}

/// tanh(softplus(x)) is n / (n + 2), with n = e^x (e^x + 2).
HWY_INLINE Vector mish(Vector x) {
    const Vector e = boundedExp(hn::Min(splat(20), x));
    const Vector n = e * (e + splat(2));
    return x * (n / (n + splat(2)));
}

/// A bundle is taken from four rows, or from one where its width suits that.
template <typename Load, typename Activate, typename Store>
HWY_INLINE void applyInBundles(Dim rows, Dim columns, Load load, Activate activate, Store store) {
    Dim row = 0;
    for (; columns % (4 * kLanes) != 0 && row + 4 <= rows; row += 4) {
        forEachVector(columns, [&](Dim column, auto access) HWY_ATTR {
            const Bundle<4> x = activate(bundleOf<4>([&](Dim i) HWY_ATTR { return load(row + i, column, access); }));
            unrolled<4>([&](Dim i) HWY_ATTR { store(x[i], row + i, column, access); });
        });
    }
    for (; row < rows; ++row) {
        Dim done = 0;
        for (; done + 4 * kLanes <= columns; done += 4 * kLanes) {
            const Bundle<4> x =
                activate(bundleOf<4>([&](Dim i) HWY_ATTR { return load(row, done + i * kLanes, Whole{}); }));
            unrolled<4>([&](Dim i) HWY_ATTR { store(x[i], row, done + i * kLanes, Whole{}); });
        }
        forEachVector(columns - done, [&](Dim i, auto access) HWY_ATTR {
            store(activate(Bundle<1>{load(row, done + i, access)})[0], row, done + i, access);
        });
    }
}

/// `activate` takes a vector, or else a bundle.
template <typename Element, typename Activate>
HWY_NOINLINE HWY_FLATTEN void applyWith(const Epilogue& epilogue, const EpilogueBlock block, Activate activate) {
    Element* const target = block.target.as<Element>();
    const Element* const residual = block.residual.as<Element>();
    constexpr bool kBundles = std::is_same_v<Activate, Gelu> || std::is_same_v<Activate, RoughGelu> ||
                              std::is_same_v<Activate, Swish> || std::is_same_v<Activate, RoughSwish> ||
                              std::is_same_v<Activate, Tanh>;
    const Vector scale = splat(epilogue.scale);
    const Vector shift = splat(epilogue.shift);
    const Vector least =
        splat(epilogue.afterResidual.function == Function::Relu ? 0 : -std::numeric_limits<float>::infinity());
    const auto load = [&](Dim row, Dim column, auto access) HWY_ATTR {
        const Vector x = access.load(block.source + row * block.sourceStride + column);
        return block.bias != nullptr ? x + access.load(block.bias + column) : x;
    };
    const auto store = [&](Vector x, Dim row, Dim column, auto access) HWY_ATTR {
        const Dim place = row * block.targetStride + column;
        x = hn::MulAdd(x, scale, shift);
        access.store(residual != nullptr ? hn::Max(least, x + access.load(residual + place)) : x, target + place);
    };
    if constexpr (kBundles) {
        applyInBundles(block.rows, block.columns, load, activate, store);
    } else {
        for (Dim row = 0; row < block.rows; ++row) {
            forEachVector(block.columns, [&](Dim column, auto access) HWY_ATTR {
                store(activate(load(row, column, access)), row, column, access);
            });
        }
    }
}

HWY_NOINLINE void applyInOnePass(const Epilogue& epilogue, const EpilogueBlock& block) {
    const float alpha = epilogue.activation.alpha;
    const float beta = epilogue.activation.beta;
    const auto with = [&](auto activate) HWY_ATTR {
        block.target.isBFloat ? applyWith<BFloat>(epilogue, block, activate)
                              : applyWith<float>(epilogue, block, activate);
    };
    const auto hardSigmoid = [=](Vector x) HWY_ATTR { return clamp(hn::MulAdd(splat(alpha), x, splat(beta)), 0, 1); };
    switch (epilogue.activation.function) {
    case Function::Relu: return with([](Vector x) HWY_ATTR { return hn::Max(splat(0), x); });
    case Function::LeakyRelu:
        return with([=](Vector x) HWY_ATTR { return hn::IfThenElse(x < splat(0), x * splat(alpha), x); });
    case Function::Clip: return with([=](Vector x) HWY_ATTR { return clamp(x, alpha, beta); });
    case Function::Sigmoid: return with([](Vector x) HWY_ATTR { return sigmoid(x); });
    case Function::Tanh: return with(Tanh());
    case Function::HardSigmoid: return with(hardSigmoid);
    case Function::HardSwish: return with([=](Vector x) HWY_ATTR { return x * hardSigmoid(x); });
    case Function::Swish: return block.isRough ? with(RoughSwish()) : with(Swish());
    case Function::Gelu: return block.isRough ? with(RoughGelu()) : with(Gelu());
    case Function::GeluTanh: return with([](Vector x) HWY_ATTR { return geluTanh(x); });
    case Function::Quantise:
        return with([=, steps = 1 / alpha](Vector x)
                        HWY_ATTR { return hn::Round(clamp(x * splat(steps), beta, beta + 255)) * splat(alpha); });
    case Function::Round: return with([](Vector x) HWY_ATTR { return hn::Round(x); });
    case Function::Mish: return with([](Vector x) HWY_ATTR { return mish(x); });
    case Function::Erf: return with([](Vector x) HWY_ATTR { return erf(x); });
    case Function::Sqrt: return with([](Vector x) HWY_ATTR { return hn::Sqrt(x); });
    case Function::Neg: return with([](Vector x) HWY_ATTR { return hn::Neg(x); });
    case Function::Abs: return with([](Vector x) HWY_ATTR { return hn::Abs(x); });
    default: return with([](Vector x) HWY_ATTR { return x; });
    }
}

/// The most values that are looked up at once.
constexpr Dim kLookups = 1024;

/// On many processors, single loads are faster than a vector's gather.
HWY_NOINLINE HWY_FLATTEN void lookUpSome(const Activation& lookup, const EpilogueBlock block) {
    const float* table = lookup.table->data();
    const float lowest = lookup.beta;
    const Vector steps = splat(1 / lookup.alpha);
    std::array<std::int32_t, kLookups + kLanes> places;
    for (Dim row = 0; row < block.rows; ++row) {
        const float* source = block.source + row * block.sourceStride;
        forEachVector(block.columns, [&](Dim i, auto access) HWY_ATTR {
            const Vector x = access.load(source + i) + (block.bias != nullptr ? access.load(block.bias + i) : splat(0));
            // The sum has the place in its lowest bits. Even a NaN stays within the table.
            const Vector place = clamp(x * steps, lowest, lowest + 255) + splat(3 << 22) - splat(lowest);
            hn::StoreU(hn::And(hn::BitCast(kInts, place), hn::Set(kInts, 255)), kInts,
                       &places[row * block.columns + i]);
        });
    }
    for (Dim row = 0; row < block.rows; ++row) {
        float* target = block.target.as<float>() + row * block.targetStride;
        const std::int32_t* own = &places[row * block.columns];
#pragma GCC unroll 8
        for (Dim i = 0; i < block.columns; ++i) {
            target[i] = table[own[i]];
        }
    }
}

/// As applyInOnePass(), for a Lookup.
void lookUp(const Epilogue& epilogue, const EpilogueBlock& block) {
    const Epilogue rest{{}, epilogue.scale, epilogue.shift, {epilogue.afterResidual.function}};
    const bool hasRest = block.residual || epilogue.rescales() || block.target.isBFloat;
    std::array<float, kLookups> found;
    const Dim columnsAtOnce = std::clamp<Dim>(block.columns, 1, kLookups);
    for (Dim row = 0; row < block.rows; row += kLookups / columnsAtOnce) {
        const Dim rows = std::min(kLookups / columnsAtOnce, block.rows - row);
        for (Dim column = 0; column < block.columns; column += columnsAtOnce) {
            const Dim columns = std::min(columnsAtOnce, block.columns - column);
            const Dim start = row * block.targetStride + column;
            lookUpSome(epilogue.activation, {.source = block.source + row * block.sourceStride + column,
                                             .sourceStride = block.sourceStride,
                                             .target = hasRest ? found.data() : block.target + start,
                                             .targetStride = hasRest ? columns : block.targetStride,
                                             .rows = rows,
                                             .columns = columns,
                                             .bias = block.bias != nullptr ? block.bias + column : nullptr});
            if (hasRest) {
                applyInOnePass(rest, {.source = found.data(),
                                      .sourceStride = columns,
                                      .target = block.target + start,
                                      .targetStride = block.targetStride,
                                      .rows = rows,
                                      .columns = columns,
                                      .residual = block.residual + start});
            }
        }
    }
}

void applyFirstPass(const Epilogue& epilogue, const EpilogueBlock& block) {
    epilogue.activation.function == Function::Lookup ? lookUp(epilogue, block) : applyInOnePass(epilogue, block);
}

} // namespace

void applyEpilogue(const Epilogue& epilogue, const EpilogueBlock& block) {
    applyFirstPass(epilogue, block);
    if (!takesOnePass(epilogue, static_cast<bool>(block.residual))) {
        applyFirstPass({epilogue.afterResidual}, {block.target.as<float>(), block.targetStride, block.target,
                                                  block.targetStride, block.rows, block.columns});
    }
}

void advanceLstm(const float* fromInput, const float* fromState, Dim hidden, float* h, float* c) {
    forEachVector(hidden, [=](Dim i, auto access) HWY_ATTR {
        const auto gate = [&](Dim index) HWY_ATTR {
            return access.load(fromInput + index * hidden + i) + access.load(fromState + index * hidden + i);
        };
        const Vector cell = hn::MulAdd(sigmoid(gate(2)), access.load(c + i), sigmoid(gate(0)) * tanh(gate(3)));
        access.store(cell, c + i);
        access.store(sigmoid(gate(1)) * tanh(cell), h + i);
    });
}

} // namespace glyphscope::onednn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glyphscope::onednn {

HWY_EXPORT(applyEpilogue);
HWY_EXPORT(advanceLstm);

bool isVectorised(Function function) {
    using enum Function;
    return Activation{function}.fitsEpilogue() || function == Erf || function == Sqrt || function == Neg ||
           function == Abs || function == Round;
}

bool takesOnePass(const Epilogue& epilogue, bool hasResidual) {
    return epilogue.afterResidual.isIdentity() || (hasResidual && epilogue.afterResidual.function == Function::Relu);
}

void applyEpilogue(const Epilogue& epilogue, const EpilogueBlock& block) {
    HWY_DYNAMIC_DISPATCH(applyEpilogue)(epilogue, block);
}

void advanceLstm(const float* fromInput, const float* fromState, Dim hidden, float* h, float* c) {
    HWY_DYNAMIC_DISPATCH(advanceLstm)(fromInput, fromState, hidden, h, c);
}

} // namespace glyphscope::onednn
#endif
