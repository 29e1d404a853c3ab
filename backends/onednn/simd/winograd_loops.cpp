#include "backends/onednn/simd/winograd_loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/onednn/simd/winograd_loops.cpp"
#include <hwy/foreach_target.h>

#include "backends/onednn/simd/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace glyphscope::onednn::HWY_NAMESPACE {
namespace {

template <std::size_t kCount>
using Line = std::array<Vector, kCount>;

HWY_INLINE Line<4> spread(const Line<4>& d) {
    return {d[0] - d[2], d[1] + d[2], d[2] - d[1], d[1] - d[3]};
}

HWY_INLINE Line<2> gather(const Line<4>& m) {
    return {m[0] + m[1] + m[2], m[1] - m[2] - m[3]};
}

HWY_INLINE Line<6> spread(const Line<6>& d) {
    const Vector evenFour = hn::NegMulAdd(splat(4), d[2], d[4]);
    const Vector oddFour = hn::NegMulAdd(splat(4), d[1], d[3]);
    const Vector even = d[4] - d[2];
    const Vector odd = d[3] - d[1];
    return {hn::MulAdd(splat(4), d[0] - d[2], even),
            evenFour + oddFour,
            evenFour - oddFour,
            hn::MulAdd(splat(2), odd, even),
            hn::NegMulAdd(splat(2), odd, even),
            hn::NegMulAdd(splat(4), odd, d[5] - d[3])};
}

HWY_INLINE Line<4> gather(const Line<6>& m) {
    const Vector nearSum = m[1] + m[2];
    const Vector nearDifference = m[1] - m[2];
    const Vector farSum = m[3] + m[4];
    const Vector farDifference = m[3] - m[4];
    return {m[0] + nearSum + farSum, hn::MulAdd(splat(2), farDifference, nearDifference),
            hn::MulAdd(splat(4), farSum, nearSum), hn::MulAdd(splat(8), farDifference, nearDifference) + m[5]};
}

/// Applies `change`, from kFrom to kTo values, to the rows and then the columns of a square.
template <Dim kFrom, Dim kTo, typename Load, typename Change, typename Store>
HWY_INLINE void transform(Load load, Change change, Store store) {
    std::array<Line<kTo>, kFrom> rows;
    for (Dim y = 0; y < kFrom; ++y) {
        Line<kFrom> line;
        unrolled<kFrom>([&](Dim x) HWY_ATTR { line[x] = load(y * kFrom + x); });
        const Line<kTo> changed = change(line);
        unrolled<kTo>([&](Dim x) HWY_ATTR { rows[y][x] = changed[x]; });
    }
    for (Dim x = 0; x < kTo; ++x) {
        Line<kFrom> line;
        unrolled<kFrom>([&](Dim y) HWY_ATTR { line[y] = rows[y][x]; });
        const Line<kTo> changed = change(line);
        unrolled<kTo>([&](Dim y) HWY_ATTR { store(changed[y], y * kTo + x); });
    }
}

} // namespace

template <Dim kWindow, typename Element>
HWY_FLATTEN void toPointsFrom(const WinogradBlock block, const ConstValues* pixels) {
    forEachVector(block.channels, [&](Dim i, auto access) HWY_ATTR {
        transform<kWindow, kWindow>([&](Dim cell) HWY_ATTR { return access.load(pixels[cell].as<Element>() + i); },
                                    [](const auto& line) HWY_ATTR { return spread(line); },
                                    [&](Vector value, Dim point)
                                        HWY_ATTR { access.store(value, block.points + point * block.stride + i); });
    });
}

void toWinogradPoints(const WinogradBlock& block, const ConstValues* pixels) {
    if (block.side == 2) {
        pixels->isBFloat ? toPointsFrom<4, BFloat>(block, pixels) : toPointsFrom<4, float>(block, pixels);
    } else {
        pixels->isBFloat ? toPointsFrom<6, BFloat>(block, pixels) : toPointsFrom<6, float>(block, pixels);
    }
}

template <Dim kSide>
HWY_FLATTEN void fromPointsTo(const WinogradBlock block, float* target) {
    forEachVector(block.channels, [&](Dim i, auto access) HWY_ATTR {
        transform<kSide + 2, kSide>(
            [&](Dim point) HWY_ATTR { return access.load(block.points + point * block.stride + i); },
            [](const auto& line) HWY_ATTR { return gather(line); },
            [&](Vector value, Dim cell) HWY_ATTR { access.store(value, target + cell * block.channels + i); });
    });
}

void fromWinogradPoints(const WinogradBlock& block, float* target) {
    block.side == 2 ? fromPointsTo<2>(block, target) : fromPointsTo<4>(block, target);
}

} // namespace glyphscope::onednn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glyphscope::onednn {

HWY_EXPORT(toWinogradPoints);
HWY_EXPORT(fromWinogradPoints);

void toWinogradPoints(const WinogradBlock& block, const ConstValues* pixels) {
    HWY_DYNAMIC_DISPATCH(toWinogradPoints)(block, pixels);
}

void fromWinogradPoints(const WinogradBlock& block, float* target) {
    HWY_DYNAMIC_DISPATCH(fromWinogradPoints)(block, target);
}

} // namespace glyphscope::onednn
#endif
