#include "backends/onednn/vector_loops.h"

#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/onednn/activation_loops.cpp"
#include <hwy/foreach_target.h>

#include "backends/onednn/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace glyphscope::onednn::HWY_NAMESPACE {
namespace {

/// erfc(z) for z in [0, 6], within 1e-6: Abramowitz and Stegun, formula 7.1.28. It needs no exponential.
HWY_INLINE Vector erfc(Vector z) {
    Vector p = hn::MulAdd(splat(0.0000430638F), z, splat(0.0002765672F));
    p = hn::MulAdd(p, z, splat(0.0001520143F));
    p = hn::MulAdd(p, z, splat(0.0092705272F));
    p = hn::MulAdd(p, z, splat(0.0422820123F));
    p = hn::MulAdd(p, z, splat(0.0705230784F));
    p = hn::MulAdd(p, z, splat(1));
    p = p * p;
    p = p * p;
    p = p * p;
    return splat(1) / (p * p);
}

HWY_INLINE Vector gelu(Vector x) {
    const Vector z = hn::Min(splat(6), hn::Abs(x) * splat(std::numbers::sqrt2_v<float> / 2));
    return hn::NegMulAdd(z * splat(std::numbers::sqrt2_v<float> / 2), erfc(z), hn::Max(splat(0), x));
}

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

template <typename Activate>
void applyWith(const Epilogue& epilogue, const EpilogueBlock& block, Activate activate) {
    const Vector scale = splat(epilogue.scale);
    const Vector shift = splat(epilogue.shift);
    const float* bias = block.bias;
    for (Dim row = 0; row < block.rows; ++row) {
        const float* source = block.source + row * block.sourceStride;
        const float* residual = block.residual != nullptr ? block.residual + row * block.targetStride : nullptr;
        float* target = block.target + row * block.targetStride;
        forEachVector(block.columns, [=](Dim i, auto access) HWY_ATTR {
            Vector x = access.load(source + i);
            if (bias != nullptr) {
                x = x + access.load(bias + i);
            }
            x = hn::MulAdd(activate(x), scale, shift);
            access.store(residual != nullptr ? x + access.load(residual + i) : x, target + i);
        });
    }
}

} // namespace

void applyUpToResidual(const Epilogue& epilogue, const EpilogueBlock& block) {
    const float alpha = epilogue.activation.alpha;
    const float beta = epilogue.activation.beta;
    const auto with = [&](auto activate) HWY_ATTR { applyWith(epilogue, block, activate); };
    const auto hardSigmoid = [=](Vector x) HWY_ATTR { return clamp(hn::MulAdd(splat(alpha), x, splat(beta)), 0, 1); };
    switch (epilogue.activation.function) {
    case Function::Relu: return with([](Vector x) HWY_ATTR { return hn::Max(splat(0), x); });
    case Function::LeakyRelu:
        return with([=](Vector x) HWY_ATTR { return hn::IfThenElse(x < splat(0), x * splat(alpha), x); });
    case Function::Clip: return with([=](Vector x) HWY_ATTR { return clamp(x, alpha, beta); });
    case Function::Sigmoid: return with([](Vector x) HWY_ATTR { return sigmoid(x); });
    case Function::Tanh: return with([](Vector x) HWY_ATTR { return tanh(x); });
    case Function::HardSigmoid: return with(hardSigmoid);
    case Function::HardSwish: return with([=](Vector x) HWY_ATTR { return x * hardSigmoid(x); });
    case Function::Swish: return with([](Vector x) HWY_ATTR { return x * sigmoid(x); });
    case Function::Gelu: return with([](Vector x) HWY_ATTR { return gelu(x); });
    case Function::GeluTanh: return with([](Vector x) HWY_ATTR { return geluTanh(x); });
    case Function::Mish: return with([](Vector x) HWY_ATTR { return mish(x); });
    case Function::Erf:
        return with([](Vector x) HWY_ATTR { return hn::CopySign(splat(1) - erfc(hn::Min(splat(6), hn::Abs(x))), x); });
    case Function::Sqrt: return with([](Vector x) HWY_ATTR { return hn::Sqrt(x); });
    case Function::Neg: return with([](Vector x) HWY_ATTR { return hn::Neg(x); });
    case Function::Abs: return with([](Vector x) HWY_ATTR { return hn::Abs(x); });
    default: return with([](Vector x) HWY_ATTR { return x; });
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

HWY_EXPORT(applyUpToResidual);
HWY_EXPORT(advanceLstm);

bool isVectorised(Function function) {
    using enum Function;
    return Activation{function}.fitsEpilogue() || function == Erf || function == Sqrt || function == Neg ||
           function == Abs;
}

void applyEpilogue(const Epilogue& epilogue, const EpilogueBlock& block) {
    HWY_DYNAMIC_DISPATCH(applyUpToResidual)(epilogue, block);
    if (!epilogue.afterResidual.isIdentity()) {
        const EpilogueBlock inPlace{block.target,       block.targetStride, block.target,
                                    block.targetStride, block.rows,         block.columns};
        HWY_DYNAMIC_DISPATCH(applyUpToResidual)({epilogue.afterResidual}, inPlace);
    }
}

void advanceLstm(const float* fromInput, const float* fromState, Dim hidden, float* h, float* c) {
    HWY_DYNAMIC_DISPATCH(advanceLstm)(fromInput, fromState, hidden, h, c);
}

} // namespace glyphscope::onednn
#endif
