// Convolutions as matrix products: a row for each pixel, a column for each output channel.

#include "backends/onednn/images.h"
#include "backends/onednn/kernels.h"
#include "backends/onednn/products/fused_output.h"
#include "backends/onednn/simd/vector_loops.h"

#include <cstring>

namespace glyphscope::onednn {
namespace {

/// Copies the windows of output pixels into rows [height, width, channels of one group].
class PatchGatherer {
public:
    PatchGatherer(std::vector<Image> images, Dim channels, Dim groupChannels, bool transposed)
        : images_(std::move(images)), channels_(channels), groupChannels_(groupChannels), transposed_(transposed) {
        for (const Image& image : images_) {
            pixels_.add(image.outputPixels());
        }
    }

    Dim rows() const { return pixels_.total(); }

    /// Whether the input's pixels are the rows already.
    bool isPointwise() const {
        const auto plain = [](const Sweep& sweep) {
            return sweep.kernel == 1 && sweep.stride == 1 && sweep.output == sweep.input;
        };
        return !transposed_ && channels_ == groupChannels_ && plain(images_.front().sweeps.y) &&
               plain(images_.front().sweeps.x);
    }

    RowSource source(ConstValues input, Dim group) const {
        if (isPointwise()) {
            return denseRows(input, channels_);
        }
        return [this, input, group](Dim firstRow, Dim count, const TileBuffer& buffer) {
            TileBuffer next = buffer;
            pixels_.visit(firstRow, firstRow + count, [&](std::size_t index, Dim begin, Dim end) {
                const Image& image = images_[index];
                const ConstValues pixels = input + image.firstInputPixel * channels_ + group * groupChannels_;
                const Dim width = image.sweeps.x.output;
                for (Dim pixel = begin; pixel < end;) {
                    const Dim stretch = std::min(wholePatchesFrom(image.sweeps.x, pixel % width), end - pixel);
                    stretch > 0 ? copyStretch(image.sweeps, pixels, pixel / width, pixel % width, stretch, next)
                                : copyPatch(image.sweeps, pixels, pixel / width, pixel % width, next.start);
                    next.start = next.start + std::max<Dim>(stretch, 1) * next.stride;
                    pixel += std::max<Dim>(stretch, 1);
                }
            });
            return readOnly(buffer.start);
        };
    }

    /// Of the windows' rows, only the last ones are new to the cache.
    PrefetchHint prefetchHint(ConstValues input) const {
        if (transposed_ || channels_ != groupChannels_) {
            return {};
        }
        return [this, input](Dim firstRow, Dim count, Lookahead& later) {
            if (isPointwise()) {
                return later.add(input + firstRow * channels_, count * channels_);
            }
            pixels_.visit(firstRow, firstRow + count, [&](std::size_t index, Dim begin, Dim end) {
                const Image& image = images_[index];
                const auto& [y, x] = image.sweeps;
                for (Dim tap = std::max<Dim>(y.kernel - y.stride, 0); tap < y.kernel; ++tap) {
                    const Dim first =
                        std::clamp<Dim>(y.source(begin / x.output, tap) * x.input + begin % x.output * x.stride, 0,
                                        image.inputPixels());
                    later.add(input + (image.firstInputPixel + first) * channels_,
                              std::min((end - begin) * x.stride, image.inputPixels() - first) * channels_);
                }
            });
        };
    }

private:
    /// In a transposed convolution, most taps of an output pixel fall between the input's pixels.
    Dim sourceOf(const Sweep& sweep, Dim position, Dim tap) const {
        if (!transposed_) {
            return sweep.source(position, tap);
        }
        const Dim distance = position - sweep.source(0, tap);
        return distance % sweep.stride == 0 ? distance / sweep.stride : -1;
    }

    /// How many windows from `column` on have each of their rows in one piece of the input.
    Dim wholePatchesFrom(const Sweep& x, Dim column) const {
        const Dim room = x.input - x.source(column, x.kernel);
        const bool isWhole =
            !transposed_ && x.dilation == 1 && channels_ == groupChannels_ && x.source(column, 0) >= 0 && room >= 0;
        return isWhole ? std::min(room / x.stride + 1, x.output - column) : 0;
    }

    static void clear(Values target, Dim count) { std::memset(target.bytes, 0, count * target.bytesEach()); }

    void copyStretch(const Sweeps& sweeps, ConstValues pixels, Dim row, Dim column, Dim count,
                     const TileBuffer& next) const {
        const auto& [y, x] = sweeps;
        const Dim length = x.kernel * channels_;
        if (y.firstTap(row) > 0 || y.endTap(row) < y.kernel) {
            clear(next.start, count * next.stride);
        }
        for (Dim ky = y.firstTap(row); ky < y.endTap(row); ++ky) {
            copyRuns(pixels + (y.source(row, ky) * x.input + x.source(column, 0)) * channels_, x.stride * channels_,
                     next.start + ky * length, next.stride, count, length);
        }
    }

    void copyPatch(const Sweeps& sweeps, ConstValues pixels, Dim row, Dim column, Values next) const {
        const auto& [y, x] = sweeps;
        const Dim count = groupChannels_;
        for (Dim ky = 0; ky < y.kernel; ++ky) {
            const Dim sourceY = sourceOf(y, row, ky);
            for (Dim kx = 0; kx < x.kernel; ++kx) {
                const Dim sourceX = sourceOf(x, column, kx);
                const bool inside = sourceY >= 0 && sourceY < y.input && sourceX >= 0 && sourceX < x.input;
                if (inside) {
                    copyRuns(pixels + (sourceY * x.input + sourceX) * channels_, 0, next, 0, 1, count);
                } else {
                    clear(next, count);
                }
                next = next + count;
            }
        }
    }

    std::vector<Image> images_;
    Segments pixels_;
    Dim channels_;
    Dim groupChannels_;
    bool transposed_;
};

const PackedMatrix& packGroup(const Tensor& weights, Dim group, Dim groups, bool transposed, Dim tileRows,
                              NodeState& state) {
    const Dim outer = weights.shape()[0] / groups;
    const Dim inner = weights.shape()[1];
    const Dim taps = weights.shape()[2] * weights.shape()[3];
    const Dim channels = transposed ? outer : inner;
    const Dim channelStride = transposed ? inner * taps : taps;
    return state.matrix(group, taps * channels, transposed ? inner : outer, tileRows, [&](Dim column, float* target) {
        const float* filter = &weights.floats()[(group * outer * inner + column * (transposed ? 1 : inner)) * taps];
        for (Dim tap = 0; tap < taps; ++tap) {
            for (Dim channel = 0; channel < channels; ++channel) {
                *target++ = filter[channel * channelStride + tap];
            }
        }
    });
}

Step prepareDense(std::vector<Image> images, Dim groupCount, bool transposed, const Epilogue& epilogue,
                  const StepRequest& request, NodeState& state) {
    const Dim inChannels = request.inputs[0].shapes.front()[1];
    const Dim outChannels = request.outputs[0].shapes.front()[1];
    const bool pooled = std::ranges::all_of(images, [](const Image& image) { return image.outputPixels() == 1; });
    std::vector<const PackedMatrix*> groups(groupCount);
    for (Dim group = 0; group < groupCount; ++group) {
        groups[group] = &packGroup(*request.known(1, 0), group, groupCount, transposed,
                                   pooled ? kNarrowTileRows : kTileRows, state);
    }

    const PatchGatherer patches(std::move(images), inChannels, inChannels / groupCount, transposed);
    Step step =
        convolutionStep((patches.isPointwise() ? "" : "patches + ") + groups[0]->kernelName(), epilogue, request);
    step.scratchBytes = tiledScratchBytes(state.workers, *groups[0]);
    step.run = [=, workers = state.workers, elements = Elements(step)](const Buffers& buffers) {
        const FusedOutput output{epilogue, buffers, outChannels, elements};
        const ConstValues input = elements.in(buffers, 0);
        for (Dim group = 0; group < groupCount; ++group) {
            multiplyTiled(
                workers, *groups[group], patches.rows(), buffers.scratch, patches.source(input, group),
                [&](ProductTile tile) {
                    tile.firstColumn += group * groups[group]->columns();
                    output.store(tile);
                },
                patches.prefetchHint(input), groupCount == 1 ? output.prefetchHint() : PrefetchHint());
        }
    };
    return step;
}

/// Puts a tile whose columns are [kernel height, kernel width, channel] into the blocks of its input pixels.
void scatterBlocks(const ProductTile& tile, const std::vector<Image>& images, const Segments& pixels, Dim channels,
                   Values output) {
    const float* values = tile.values;
    pixels.visit(tile.firstRow, tile.firstRow + tile.rows, [&](std::size_t index, Dim begin, Dim end) {
        const auto& [y, x] = images[index].sweeps;
        const Dim blockRow = x.kernel * channels;
        for (Dim pixel = begin; pixel < end;) {
            const Dim run = std::min(x.input - pixel % x.input, end - pixel);
            const Dim corner =
                images[index].firstOutputPixel + pixel / x.input * y.kernel * x.output + pixel % x.input * x.kernel;
            for (Dim done = 0; done < tile.columns;) {
                const Dim column = tile.firstColumn + done;
                const Dim count = std::min(blockRow - column % blockRow, tile.columns - done);
                copyRuns(values + done, tile.stride,
                         output + (corner + column / blockRow * x.output) * channels + column % blockRow, blockRow, run,
                         count);
                done += count;
            }
            pixel += run;
            values += run * tile.stride;
        }
    });
}

} // namespace

Prepared prepare(const op::Conv& conv, const StepRequest& request, NodeState& state) {
    if (!request.inputs[1].shared) {
        return Refusal{"the weights are not constant"};
    }
    const Shape& weights = request.inputs[1].shapes.front();
    std::vector<Shape> products;
    for (const Shape& input : request.inputs[0].shapes) {
        const Sweeps sweeps = sweepsOf(conv.window, kernelOf(weights), input);
        products.push_back({input[0], weights[0], sweeps.y.output, sweeps.x.output});
    }
    if (const auto refusal = refuseEpilogue(request, products)) {
        return *refusal;
    }
    if (suitsWinograd(conv, weights, request.precision)) {
        return prepareWinograd(conv, request, state);
    }
    const bool depthwise = weights[0] == conv.groups && weights[1] == 1;
    return depthwise ? prepareDepthwise(conv, request, state)
                     : prepareDense(imagesOf(request.inputs[0], conv.window, kernelOf(weights)), conv.groups, false,
                                    conv.epilogue, request, state);
}

Prepared prepare(const op::ConvTranspose& conv, const StepRequest& request, NodeState& state) {
    if (!request.inputs[1].shared || request.has(Epilogue::kResidualInput)) {
        return Refusal{"it has a residual, or its weights are not constant"};
    }
    if (const auto refusal = refuseEpilogue(request, {})) {
        return *refusal;
    }
    const Tensor& weights = *request.known(1, 0);
    const Pair kernel = kernelOf(weights.shape());
    const Window& window = conv.window;
    if (conv.groups != 1 || window.strides != kernel || window.dilations != Pair{1, 1} || window.padBefore != Pair{} ||
        window.padAfter != Pair{} || conv.outputPadding != Pair{}) {
        return prepareDense(imagesOf(request.inputs[0], conv, kernel), conv.groups, true, conv.epilogue, request,
                            state);
    }

    // Each input pixel fills a block of its own, so no product is wasted on zeros.

    const Dim depth = weights.shape()[0];
    const Dim channels = weights.shape()[1];
    const Dim taps = kernel[0] * kernel[1];
    const PackedMatrix* matrix = &state.matrix(0, depth, taps * channels, kTileRows, [&](Dim column, float* target) {
        for (Dim k = 0; k < depth; ++k) {
            target[k] = weights.floats()[(k * channels + column % channels) * taps + column / channels];
        }
    });
    const Tensor* bias = request.known(Epilogue::kBiasInput, 0);
    for (Dim column = std::ssize(state.table); column < taps * channels; ++column) {
        state.table.push_back(bias != nullptr ? bias->floats()[column % channels] : 0);
    }
    const std::vector<Image> images = imagesOf(request.inputs[0], conv, kernel);
    Segments pixels;
    for (const Image& image : images) {
        pixels.add(image.inputPixels());
    }

    Step step = Step::dense(matrix->kernelName() + " + scatter", request, Layout::ChannelsLast, {0});
    readAsStored(step, request, 0);
    writeAsSuits(step, request);
    step.scratchBytes = tiledScratchBytes(state.workers, *matrix);
    step.run = [=, &state, elements = Elements(step)](const Buffers& buffers) {
        multiplyTiled(state.workers, *matrix, pixels.total(), buffers.scratch,
                      denseRows(elements.in(buffers, 0), depth), [&](const ProductTile& tile) {
                          applyEpilogue(conv.epilogue, {tile.values, tile.stride, tile.values, tile.stride, tile.rows,
                                                        tile.columns, &state.table[tile.firstColumn]});
                          scatterBlocks(tile, images, pixels, channels, elements.out(buffers));
                      });
    };
    return step;
}

} // namespace glyphscope::onednn
