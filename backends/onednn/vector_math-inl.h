// Helpers for the vector loops. Highway includes this once per instruction set, hence the toggling guard.
#if defined(GLYPHSCOPE_VECTOR_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GLYPHSCOPE_VECTOR_MATH_INL_H
#undef GLYPHSCOPE_VECTOR_MATH_INL_H
#else
#define GLYPHSCOPE_VECTOR_MATH_INL_H
#endif

#include "core/graph/shape.h"

#include <algorithm>
#include <array>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace glyphscope::onednn::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using Vector = hn::Vec<Floats>;
inline constexpr Floats kFloats;
inline constexpr Dim kLanes = hn::MaxLanes(kFloats);

HWY_INLINE Vector splat(float value) {
    return hn::Set(kFloats, value);
}

/// Access to a full vector of memory.
struct Whole {
    static HWY_INLINE Vector load(const float* from) { return hn::LoadU(kFloats, from); }
    static HWY_INLINE void store(Vector value, float* to) { hn::StoreU(value, kFloats, to); }
    static HWY_INLINE Vector keep(Vector value, Vector /*otherwise*/) { return value; }
};

/// Access to the first `count` lanes only; the others load as zero.
struct Part {
    std::size_t count;

#if HWY_MEM_OPS_MIGHT_FAULT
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
    HWY_INLINE Vector keep(Vector value, Vector otherwise) const {
        return hn::IfThenElse(hn::FirstN(kFloats, count), value, otherwise);
    }
};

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
HWY_INLINE Vector boundedExp(Vector x) {
    return hn::Exp(kFloats, clamp(x, -60, 60));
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
