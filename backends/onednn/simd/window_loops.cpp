#include "backends/onednn/simd/vector_loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/onednn/simd/window_loops.cpp"
#include <hwy/foreach_target.h>

#include "backends/onednn/simd/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace glyphscope::onednn::HWY_NAMESPACE {
namespace {

using Mode = WindowRow::Mode;

/// Neighbours computed together: they share each weight, and their sums do not wait for one another.
constexpr Dim kBlockPixels = 8;

template <Mode kMode>
HWY_INLINE Vector include(Vector total, Vector x, Vector weight) {
    if constexpr (kMode == Mode::WeightedSum) {
        return hn::MulAdd(x, weight, total);
    }
    return kMode == Mode::Sum ? total + x : hn::Max(total, x);
}

/// Adds a row of kTaps neighbouring taps to neighbouring pixels. Each input is loaded once.
template <Dim kTaps, typename Element, typename Access>
HWY_INLINE void addRowOfTaps(Bundle<kBlockPixels>& totals, const Element* source, const float* taps, Dim channels,
                             Access access) {
    const auto weights = bundleOf<kTaps>([&](Dim tap) HWY_ATTR { return access.load(taps + tap * channels); });
    unrolled<kBlockPixels + kTaps - 1>([&](Dim place) HWY_ATTR {
        const Vector x = access.load(source);
        source += channels;
        unrolled<kTaps>([&](Dim tap) HWY_ATTR {
            if (const Dim pixel = place - tap; pixel >= 0 && pixel < kBlockPixels) {
                totals[pixel] = hn::MulAdd(x, weights[tap], totals[pixel]);
            }
        });
    });
}

/// Computes pixels [column, column + kBlockPixels), whose windows all have the same taps inside the image. Unless kTaps
/// is 0, it is their width, and neither windows nor taps skip a pixel.
template <Mode kMode, Dim kTaps, typename Element>
HWY_NOINLINE HWY_FLATTEN void slideBlock(const WindowRow job, Dim column) {
    const Sweep y = job.sweeps.y;
    const Sweep x = job.sweeps.x;
    const Dim channels = job.channels;
    const Dim firstY = y.firstTap(job.row);
    const Dim firstX = x.firstTap(column);
    const Dim tapsDown = y.endTap(job.row) - firstY;
    const Dim tapsAcross = x.endTap(column) - firstX;
    const Dim corner = (y.source(job.row, firstY) * x.input + x.source(column, firstX)) * channels;
    const Dim pixelStep = x.stride * channels;
    const Dim tapStep = x.dilation * channels;
    const Dim rowStep = y.dilation * x.input * channels;
    const Element* image = job.image.as<Element>();
    // The processor cannot foresee these strides, so the row that is new to the cache is fetched two blocks ahead.
    const Element* wantedInput = image + corner + (tapsDown - 1) * rowStep + 2 * kBlockPixels * pixelStep;
    const Values wantedTarget = job.target + (column + 2 * kBlockPixels) * channels;

    forEachVector(channels, [&](Dim channel, auto access) HWY_ATTR {
        for (Dim i = channel * kBlockPixels; i < (channel + kLanes) * kBlockPixels;
             i += kWordsPerLine * 4 / sizeof(Element)) {
            prefetchFar(wantedInput + i);
            prefetchFar(wantedTarget.bytes + i * wantedTarget.bytesEach());
        }
        const Vector empty = splat(kMode == Mode::Max ? -std::numeric_limits<float>::infinity() : 0);
        const Vector start = job.bias != nullptr ? access.load(job.bias + channel) : empty;
        Bundle<kBlockPixels> totals;
        unrolled<kBlockPixels>([&](Dim pixel) HWY_ATTR { totals[pixel] = start; });
        for (Dim ky = 0; ky < tapsDown; ++ky) {
            const Dim source = corner + ky * rowStep + channel;
            const Dim tap = ((firstY + ky) * x.kernel + firstX) * channels + channel;
            if constexpr (kTaps > 0) {
                addRowOfTaps<kTaps>(totals, image + source, job.weights + tap, channels, access);
            } else {
                for (Dim kx = 0; kx < tapsAcross; ++kx) {
                    const Element* first = image + source + kx * tapStep;
                    const Vector weight =
                        kMode == Mode::WeightedSum ? access.load(job.weights + tap + kx * channels) : empty;
                    unrolled<kBlockPixels>([&](Dim pixel) HWY_ATTR {
                        totals[pixel] = include<kMode>(totals[pixel], access.load(first + pixel * pixelStep), weight);
                    });
                }
            }
        }
        job.target.visit([&](auto* target) HWY_ATTR {
            unrolled<kBlockPixels>([&](Dim pixel) HWY_ATTR {
                access.store(totals[pixel], target + (column + pixel) * channels + channel);
            });
        });
    });
}

/// One pixel, as near an edge. Several vectors of channels share the counting of taps.
template <Mode kMode, typename Element>
HWY_NOINLINE HWY_FLATTEN void slidePixel(const WindowRow job, Dim column) {
    constexpr Dim kVectors = 4;
    const Sweep y = job.sweeps.y;
    const Sweep x = job.sweeps.x;
    const Dim channels = job.channels;
    const Dim firstY = y.firstTap(job.row);
    const Dim endY = y.endTap(job.row);
    const Dim firstX = x.firstTap(column);
    const Dim endX = x.endTap(column);
    const Vector empty = splat(kMode == Mode::Max ? -std::numeric_limits<float>::infinity() : 0);
    const auto compute = [&](auto vectors, Dim channel, auto access) HWY_ATTR {
        auto totals = bundleOf<vectors>(
            [&](Dim i) HWY_ATTR { return job.bias != nullptr ? access.load(job.bias + channel + i * kLanes) : empty; });
        for (Dim ky = firstY; ky < endY; ++ky) {
            for (Dim kx = firstX; kx < endX; ++kx) {
                const Element* source = job.image.as<Element>() +
                                        (y.source(job.row, ky) * x.input + x.source(column, kx)) * channels + channel;
                const Dim tap = (ky * x.kernel + kx) * channels + channel;
                totals = bundleOf<vectors>([&](Dim i) HWY_ATTR {
                    const Vector weight =
                        kMode == Mode::WeightedSum ? access.load(job.weights + tap + i * kLanes) : empty;
                    return include<kMode>(totals[i], access.load(source + i * kLanes), weight);
                });
            }
        }
        job.target.visit([&](auto* target) HWY_ATTR {
            unrolled<vectors>(
                [&](Dim i) HWY_ATTR { access.store(totals[i], target + column * channels + channel + i * kLanes); });
        });
    };
    Dim done = 0;
    for (; done + kVectors * kLanes <= channels; done += kVectors * kLanes) {
        compute(std::integral_constant<Dim, kVectors>(), done, Whole{});
    }
    forEachVector(channels - done,
                  [&](Dim i, auto access) HWY_ATTR { compute(std::integral_constant<Dim, 1>(), done + i, access); });
}

template <Mode kMode, typename Element>
auto* loopForBlocks(const Sweep& x) {
    if constexpr (kMode == Mode::WeightedSum) {
        switch (x.stride == 1 && x.dilation == 1 ? x.kernel : 0) {
        case 3: return &slideBlock<kMode, 3, Element>;
        case 5: return &slideBlock<kMode, 5, Element>;
        case 7: return &slideBlock<kMode, 7, Element>;
        default: break;
        }
    }
    return &slideBlock<kMode, 0, Element>;
}

template <Mode kMode, typename Element>
void slideOver(const WindowRow& job) {
    const Sweep& x = job.sweeps.x;
    const auto slideWholeBlock = loopForBlocks<kMode, Element>(x);
    // The windows of columns [first, end) lie inside the image.
    const Dim first = ceilDiv(std::max<Dim>(x.padBefore, 0), x.stride);
    const Dim end = std::min(ceilDiv(std::max<Dim>(x.input - x.source(0, x.kernel - 1), 0), x.stride), x.output);
    for (Dim column = 0; column < x.output; ++column) {
        if (column >= first && column < end && end - first >= kBlockPixels) {
            column = std::min(column, end - kBlockPixels); // The last block may repeat some pixels.
            slideWholeBlock(job, column);
            column += kBlockPixels - 1;
        } else {
            slidePixel<kMode, Element>(job, column);
        }
    }
}

template <Mode kMode>
void slide(const WindowRow& job) {
    job.image.isBFloat ? slideOver<kMode, BFloat>(job) : slideOver<kMode, float>(job);
}

template <typename From, typename To>
void copyTypedRuns(const From* source, Dim sourceStride, To* target, Dim targetStride, Dim runs, Dim length) {
    for (; runs > 0; --runs, source += sourceStride, target += targetStride) {
        if (length < kLanes) {
            const Part part{static_cast<std::size_t>(length)};
            part.store(part.load(source), target);
            continue;
        }
        for (Dim i = 0; i < length - kLanes; i += kLanes) {
            Whole::store(Whole::load(source + i), target + i);
        }
        Whole::store(Whole::load(source + length - kLanes), target + length - kLanes);
    }
}

/// Runs are often a vector or two long, which a call for each would outweigh.
void copyBFloatRuns(const BFloat* source, Dim sourceStride, BFloat* target, Dim targetStride, Dim runs, Dim length) {
    const auto copyWith = [=](auto tag) HWY_ATTR {
        constexpr Dim kEach = hn::MaxLanes(tag);
        for (Dim run = 0; run < runs; ++run) {
            const auto* from = reinterpret_cast<const std::uint16_t*>(source + run * sourceStride);
            auto* to = reinterpret_cast<std::uint16_t*>(target + run * targetStride);
            for (Dim i = 0; i < length - kEach; i += kEach) {
                hn::StoreU(hn::LoadU(tag, from + i), tag, to + i);
            }
            hn::StoreU(hn::LoadU(tag, from + length - kEach), tag, to + length - kEach);
        }
    };
    if (length >= 2 * kLanes) {
        copyWith(hn::ScalableTag<std::uint16_t>());
    } else if (length >= kLanes) {
        copyWith(kHalfWords);
    } else {
        for (Dim run = 0; run < runs; ++run) {
            std::copy_n(source + run * sourceStride, length, target + run * targetStride);
        }
    }
}

} // namespace

void copyRuns(ConstValues source, Dim sourceStride, Values target, Dim targetStride, Dim runs, Dim length) {
    if (source.isBFloat && target.isBFloat) {
        copyBFloatRuns(source.as<BFloat>(), sourceStride, target.as<BFloat>(), targetStride, runs, length);
    } else if (source.isBFloat) {
        copyTypedRuns(source.as<BFloat>(), sourceStride, target.as<float>(), targetStride, runs, length);
    } else {
        target.visit([&](auto* to)
                         HWY_ATTR { copyTypedRuns(source.as<float>(), sourceStride, to, targetStride, runs, length); });
    }
}

void transposeRuns(const float* source, Dim sourceStride, float* target, Dim targetStride, Dim runs, Dim length) {
    Dim run = 0;
#if HWY_TARGET != HWY_SCALAR
    constexpr hn::FixedTag<float, 4> kFour;
    for (; length >= 4 && run + 4 <= runs; run += 4) {
        for (Dim next = 0; next < length; next += 4) {
            const Dim i = std::min(next, length - 4);
            const auto row = [&](Dim k) HWY_ATTR { return hn::LoadU(kFour, source + (i + k) * sourceStride + run); };
            const auto storePair = [&](Dim k, auto even, auto odd) HWY_ATTR {
                hn::StoreU(hn::InterleaveLower(kFour, even, odd), kFour, target + (run + k) * targetStride + i);
                hn::StoreU(hn::InterleaveUpper(kFour, even, odd), kFour, target + (run + k + 1) * targetStride + i);
            };
            const std::array rows{row(0), row(1), row(2), row(3)};
            storePair(0, hn::InterleaveLower(kFour, rows[0], rows[2]), hn::InterleaveLower(kFour, rows[1], rows[3]));
            storePair(2, hn::InterleaveUpper(kFour, rows[0], rows[2]), hn::InterleaveUpper(kFour, rows[1], rows[3]));
        }
    }
#endif
    for (; run < runs; ++run) {
        for (Dim i = 0; i < length; ++i) {
            target[run * targetStride + i] = source[i * sourceStride + run];
        }
    }
}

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
HWY_EXPORT(copyRuns);
HWY_EXPORT(transposeRuns);

void copyRuns(ConstValues source, Dim sourceStride, Values target, Dim targetStride, Dim runs, Dim length) {
    HWY_DYNAMIC_DISPATCH(copyRuns)(source, sourceStride, target, targetStride, runs, length);
}

void transposeRuns(const float* source, Dim sourceStride, float* target, Dim targetStride, Dim runs, Dim length) {
    HWY_DYNAMIC_DISPATCH(transposeRuns)(source, sourceStride, target, targetStride, runs, length);
}

void slideWindow(const WindowRow& job) {
    HWY_DYNAMIC_DISPATCH(slideWindow)(job);
}

} // namespace glyphscope::onednn
#endif
