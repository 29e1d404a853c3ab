#include "backends/onednn/vector_loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/onednn/window_loops.cpp"
#include <hwy/foreach_target.h>

#include "backends/onednn/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace glyphscope::onednn::HWY_NAMESPACE {
namespace {

using Mode = WindowRow::Mode;

/// Neighbours computed together: they share each weight, and their sums do not wait for one another.
constexpr Dim kBlockPixels = 6;

template <Mode kMode>
HWY_INLINE Vector include(Vector total, Vector x, Vector weight) {
    if constexpr (kMode == Mode::WeightedSum) {
        return hn::MulAdd(x, weight, total);
    }
    return kMode == Mode::Sum ? total + x : hn::Max(total, x);
}

/// Computes pixels [column, column + kPixels), whose windows all have the same taps inside the image.
template <Mode kMode, Dim kPixels>
HWY_INLINE void slideBlock(const WindowRow& job, Dim column) {
    const Sweep y = job.sweeps.y;
    const Sweep x = job.sweeps.x;
    const Dim channels = job.channels;
    const Dim firstY = y.firstTap(job.row);
    const Dim endY = y.endTap(job.row);
    const Dim firstX = x.firstTap(column);
    const Dim endX = x.endTap(column);
    const Dim pixelStep = x.stride * channels;
    forEachVector(channels, [&](Dim channel, auto access) HWY_ATTR {
        const Vector empty = splat(kMode == Mode::Max ? -std::numeric_limits<float>::infinity() : 0);
        std::array<Vector, kPixels> totals;
        totals.fill(job.bias != nullptr ? access.load(job.bias + channel) : empty);
        for (Dim ky = firstY; ky < endY; ++ky) {
            for (Dim kx = firstX; kx < endX; ++kx) {
                const float* source =
                    job.image + (y.source(job.row, ky) * x.input + x.source(column, kx)) * channels + channel;
                const Vector weight = kMode == Mode::WeightedSum
                                          ? access.load(job.weights + (ky * x.kernel + kx) * channels + channel)
                                          : empty;
#pragma GCC unroll 8
                for (Dim pixel = 0; pixel < kPixels; ++pixel) {
                    totals[pixel] = include<kMode>(totals[pixel], access.load(source + pixel * pixelStep), weight);
                }
            }
        }
#pragma GCC unroll 8
        for (Dim pixel = 0; pixel < kPixels; ++pixel) {
            access.store(totals[pixel], job.target + (column + pixel) * channels + channel);
        }
    });
}

template <Mode kMode>
void slide(const WindowRow& job) {
    const Sweep& x = job.sweeps.x;
    for (Dim column = 0; column < x.output;) {
        const Dim last = column + kBlockPixels - 1;
        if (last < x.output && x.source(column, 0) >= 0 && x.source(last, x.kernel - 1) < x.input) {
            slideBlock<kMode, kBlockPixels>(job, column);
            column += kBlockPixels;
        } else {
            slideBlock<kMode, 1>(job, column++);
        }
    }
}

} // namespace

void slideWindow(const WindowRow& job) {
    switch (job.mode) {
    case Mode::WeightedSum: return slide<Mode::WeightedSum>(job);
    case Mode::Sum: return slide<Mode::Sum>(job);
    case Mode::Max: return slide<Mode::Max>(job);
    }
}

} // namespace glyphscope::onednn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glyphscope::onednn {

HWY_EXPORT(slideWindow);

void slideWindow(const WindowRow& job) {
    HWY_DYNAMIC_DISPATCH(slideWindow)(job);
}

} // namespace glyphscope::onednn
#endif
