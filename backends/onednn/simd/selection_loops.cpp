#include "backends/onednn/simd/vector_loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/onednn/simd/selection_loops.cpp"
#include <hwy/foreach_target.h>

#include "backends/onednn/simd/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace glyphscope::onednn::HWY_NAMESPACE {
namespace {

/// A truth value for each lane of a Vector.
constexpr hn::Rebind<Bool, Floats> kTruths;

template <typename Access>
HWY_INLINE Vector loadRun(Run run, Dim index, Access access) {
    return run.repeats ? splat(*run.data.as<float>()) : access.load(run.data.as<float>() + index);
}

template <typename Compare>
HWY_FLATTEN void compareWith(Run a, Run b, Bool* target, Dim count, Compare compare) {
    forEachVector(count, [=](Dim i, auto access) HWY_ATTR {
        const auto holds = hn::RebindMask(kInts, compare(loadRun(a, i, access), loadRun(b, i, access)));
        std::array<Bool, kLanes> truths{};
        hn::StoreU(hn::DemoteTo(kTruths, hn::IfThenElseZero(holds, hn::Set(kInts, 1))), kTruths, truths.data());
        std::copy_n(truths.data(), std::is_same_v<decltype(access), Whole> ? kLanes : count - i, target + i);
    });
}

} // namespace

void compareRuns(op::Binary::Kind kind, Run a, Run b, Bool* target, Dim count) {
    using Kind = op::Binary::Kind;
    if (kind == Kind::Greater || kind == Kind::GreaterOrEqual) {
        std::swap(a, b);
    }
    const auto with = [&](auto compare) HWY_ATTR { compareWith(a, b, target, count, compare); };
    switch (kind) {
    case Kind::Less:
    case Kind::Greater: return with([](Vector x, Vector y) HWY_ATTR { return x < y; });
    case Kind::LessOrEqual:
    case Kind::GreaterOrEqual: return with([](Vector x, Vector y) HWY_ATTR { return x <= y; });
    default: return with([](Vector x, Vector y) HWY_ATTR { return x == y; });
    }
}

void negateRun(const Bool* source, Bool* target, Dim count) {
    constexpr hn::ScalableTag<Bool> kBytes;
    constexpr Dim kEach = hn::MaxLanes(kBytes);
    Dim i = 0;
    for (; i + kEach <= count; i += kEach) {
        hn::StoreU(hn::SaturatedSub(hn::Set(kBytes, 1), hn::LoadU(kBytes, source + i)), kBytes, target + i);
    }
    for (; i < count; ++i) {
        target[i] = source[i] == 0 ? 1 : 0;
    }
}

HWY_FLATTEN void copyWhere(Condition condition, Run source, float* target, Dim count) {
    forEachVector(count, [=](Dim i, auto access) HWY_ATTR {
        std::array<Bool, kLanes> truths{};
        if (condition.repeats) {
            truths.fill(*condition.truths);
        } else {
            std::copy_n(condition.truths + i, std::is_same_v<decltype(access), Whole> ? kLanes : count - i,
                        truths.data());
        }
        const auto isFalse =
            hn::RebindMask(kFloats, hn::PromoteTo(kInts, hn::LoadU(kTruths, truths.data())) == hn::Zero(kInts));
        const Vector given = loadRun(source, i, access);
        const Vector kept = access.load(target + i);
        access.store(condition.wanted ? hn::IfThenElse(isFalse, kept, given) : hn::IfThenElse(isFalse, given, kept),
                     target + i);
    });
}

} // namespace glyphscope::onednn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glyphscope::onednn {

HWY_EXPORT(compareRuns);
HWY_EXPORT(negateRun);
HWY_EXPORT(copyWhere);

void compareRuns(op::Binary::Kind kind, Run a, Run b, Bool* target, Dim count) {
    HWY_DYNAMIC_DISPATCH(compareRuns)(kind, a, b, target, count);
}

void negateRun(const Bool* source, Bool* target, Dim count) {
    HWY_DYNAMIC_DISPATCH(negateRun)(source, target, count);
}

void copyWhere(Condition condition, Run source, float* target, Dim count) {
    HWY_DYNAMIC_DISPATCH(copyWhere)(condition, source, target, count);
}

} // namespace glyphscope::onednn
#endif
