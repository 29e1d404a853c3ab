#include "backends/gpu/operators.h"
#include "backends/gpu/product.h"
#include "core/graph/op_geometry.h"

namespace glyphscope::gpu {
namespace {

constexpr Layout kChannelsLast = Layout::ChannelsLast;

/// A window's way over every item.
struct Slide {
    Sliding arguments{};
    std::vector<Image> images{};
    std::vector<Shape> shapes{}; ///< Of the results.
    Dim pixels = 0;              ///< Of all results,
    Dim mostPixels = 0;          ///< and of the largest.
    bool isPadded = false;       ///< Or its results are not a whole number of windows.
};

Slide slideOf(const Operand& input, Dim filters, const std::function<Sweeps(const Shape&)>& sweep) {
    if (!input.agreesOn(1) || (input.shared && input.shapes.size() > 1)) {
        decline("the items differ in their channels, or share their input");
    }
    Slide slide;
    for (const Dim start : input.offsets()) {
        const Shape& shape = input.shapes[slide.images.size()];
        const auto [y, x] = sweep(shape);
        slide.arguments = {narrow(shape[1]),
                           narrow(filters),
                           1,
                           narrow(y.kernel),
                           narrow(x.kernel),
                           narrow(y.stride),
                           narrow(x.stride),
                           narrow(y.dilation),
                           narrow(x.dilation),
                           0,
                           {}};
        slide.images.push_back({narrow(start), narrow(slide.pixels * filters), narrow(shape[0]), narrow(y.input),
                                narrow(x.input), narrow(y.output), narrow(x.output), narrow(y.padBefore),
                                narrow(x.padBefore), narrow(y.padAfter), narrow(x.padAfter)});
        slide.shapes.push_back({shape[0], filters, y.output, x.output});
        slide.pixels += shape[0] * y.output * x.output;
        slide.mostPixels = std::max(slide.mostPixels, shape[0] * y.output * x.output);
        slide.isPadded = slide.isPadded || y.padBefore + y.padAfter + x.padBefore + x.padAfter > 0;
    }
    return slide;
}

/// A thread for each of `valuesPerPixel` results.
Grid gridOf(const StepBuilder& step, const Slide& slide, Dim valuesPerPixel) {
    return {step.groupsFor(slide.mostPixels * valuesPerPixel), slide.images.size()};
}

void addTiled(StepBuilder& step, Slide slide, Dim groups, const Weights& weights, Destination& to) {
    const Dim filters = slide.arguments.filters / groups;
    const auto [rows, columns] = to.fitTile(step.queue, filters);
    slide.arguments.groups = narrow(groups);
    slide.arguments.tiling = to.tiling;
    const auto tiles = static_cast<std::size_t>(ceilDiv(slide.mostPixels, rows) * groups * ceilDiv(filters, columns));
    step.launch("convolve", {tiles, slide.images.size()}, slide.arguments,
                {step.table(slide.images), step.read(0, kChannelsLast), Buffer::of(weights.matrix), to.bias,
                 to.residual, to.output});
}

/// From [pixel, tap, filter] to the enlarged image.
void addSpread(StepBuilder& step, const Slide& slide, Buffer from, Buffer to) {
    const Dim filters = slide.arguments.filters;
    const Dim down = slide.arguments.strideY;
    const Dim across = slide.arguments.strideX;
    std::vector<Walk> walks;
    for (const Image& image : slide.images) {
        const Shape sizes{Dim{image.batch} * image.inputHeight, down, image.inputWidth, across * filters};
        const Dim cell = down * across * filters;
        walks.push_back(walkOf(sizes, {{image.output, stridesOf(sizes)},
                                       {image.output, {image.inputWidth * cell, across * filters, cell, 1}}}));
    }
    addMove(step, walks, DataType::Float, from, to);
}

} // namespace

void prepare(const op::Conv& conv, StepBuilder& step, Weights& weights) {
    /// Patches that would take more are not worth writing out.
    constexpr Dim kMostPatchFloats = 16 << 20;
    const Tensor& filter = constantInput(step.request, 1);
    const Dim filters = filter.shape()[0];
    const Dim channels = filter.shape()[1];
    const Dim taps = filter.shape()[2] * filter.shape()[3];
    const Dim depth = taps * channels;
    const Dim columns = filters / conv.groups;
    Slide slide = slideOf(step.request.inputs[0], filters,
                          [&](const Shape& shape) { return sweepsOf(conv.window, kernelOf(filter.shape()), shape); });
    const bool isDepthwise = channels == 1 && columns == 1;
    const bool isHalf =
        !isDepthwise && (conv.groups == 1 ? packsHalf(step.queue, depth, columns) : step.queue.usesHalf());
    if (!weights.matrix) {
        weights.matrix = isDepthwise ? packWeights(step.queue, filter, {taps, filters}, {1, taps}, false)
                                     : packWeights(step.queue, filter, {conv.groups, taps, channels, columns},
                                                   {columns * depth, 1, taps, depth}, isHalf);
    }
    addWithEpilogue(step, conv.epilogue, slide.shapes, kChannelsLast, false, [&](Destination& to) {
        const Buffer x = step.read(0, kChannelsLast);
        const Buffer matrix = Buffer::of(weights.matrix);
        to.tiling.halfWeights = isHalf ? 1 : 0;
        slide.arguments.tiling = to.tiling;
        if (isDepthwise) {
            step.launch("depthwise", gridOf(step, slide, filters), slide.arguments,
                        {step.table(slide.images), x, matrix, to.bias, to.residual, to.output});
        } else if (conv.groups == 1 && taps == 1 && conv.window.strides == Pair{1, 1} && !slide.isPadded) {
            addLinear(step, slide.pixels, depth, columns, x, matrix, to);
        } else if (conv.groups == 1 && suitsLibrary(step.queue, depth, columns) &&
                   slide.pixels * depth <= kMostPatchFloats) {
            const Buffer patches = step.scratch(slide.pixels * depth);
            step.launch("gatherPatches", gridOf(step, slide, depth), slide.arguments,
                        {step.table(slide.images), x, patches});
            addLinear(step, slide.pixels, depth, columns, patches, matrix, to);
        } else {
            addTiled(step, slide, conv.groups, weights, to);
        }
    });
}

void prepare(const op::ConvTranspose& conv, StepBuilder& step, Weights& weights) {
    const Tensor& filter = constantInput(step.request, 1);
    const Pair kernel = kernelOf(filter.shape());
    const Dim channels = filter.shape()[0] / conv.groups;
    const Dim columns = filter.shape()[1];
    const Dim taps = kernel[0] * kernel[1];
    Slide slide = slideOf(step.request.inputs[0], columns * conv.groups,
                          [&](const Shape& shape) { return sweepsOf(conv, kernel, shape); });
    slide.arguments.kind = 1;
    // Where the windows tile the output, each pixel's product is its whole window.
    const bool tiles = conv.groups == 1 && kernel == conv.window.strides && conv.window.dilations == Pair{1, 1} &&
                       conv.outputPadding == Pair{0, 0} && !slide.isPadded;
    if (!weights.matrix) {
        weights.matrix = tiles
                             ? packWeights(step.queue, filter, {channels, taps, columns}, {columns * taps, 1, taps},
                                           packsHalf(step.queue, channels, taps * columns))
                             : packWeights(step.queue, filter, {conv.groups, taps, channels, columns},
                                           {channels * columns * taps, 1, columns * taps, taps}, step.queue.usesHalf());
    }
    addWithEpilogue(step, conv.epilogue, slide.shapes, kChannelsLast, tiles, [&](Destination& to) {
        if (!tiles) {
            to.tiling.halfWeights = step.queue.usesHalf() ? 1 : 0;
            addTiled(step, slide, conv.groups, weights, to);
            return;
        }
        Destination windows = to;
        windows.output = step.scratch(slide.pixels * columns);
        addLinear(step, slide.pixels / taps, channels, taps * columns, step.read(0, kChannelsLast),
                  Buffer::of(weights.matrix), windows);
        addSpread(step, slide, windows.output, to.output);
    });
}

void prepare(const op::Pool& pool, StepBuilder& step) {
    const Operand& input = step.request.inputs[0];
    const Dim channels = input.shapes.front()[1];
    Slide slide =
        slideOf(input, channels, [&](const Shape& shape) { return sweepsOf(pool.window, pool.kernel, shape); });
    slide.arguments.kind = static_cast<int>(pool.kind);
    step.launch("pool", gridOf(step, slide, channels), slide.arguments,
                {step.table(slide.images), step.read(0, kChannelsLast), step.write(0, kChannelsLast)});
}

} // namespace glyphscope::gpu
