// 3x3 convolutions with a quarter to a half of the multiplications.

#include "backends/onednn/fused_output.h"
#include "backends/onednn/images.h"
#include "backends/onednn/kernels.h"
#include "backends/onednn/strip_matrix.h"
#include "backends/onednn/winograd_loops.h"

namespace glyphscope::onednn {
namespace {

constexpr Dim kMostPoints = 36;

/// Larger blocks save more arithmetic, but swell the weights fourfold. It never depends on the input, so that an
/// item's result is the same in any pack.
Dim blockSideFor(const Shape& weights) {
    return weights[0] * weights[1] <= Dim{128} * 256 ? 4 : 2;
}

/// What each of three taps along one axis gives to a point.
std::array<float, 3> tapShares(Dim side, Dim point) {
    constexpr std::array<std::array<float, 3>, 4> kSmall{
        {{1, 0, 0}, {0.5F, 0.5F, 0.5F}, {0.5F, -0.5F, 0.5F}, {0, 0, 1}}};
    constexpr std::array<std::array<float, 3>, 6> kLarge{{{1.0F / 4, 0, 0},
                                                          {-1.0F / 6, -1.0F / 6, -1.0F / 6},
                                                          {-1.0F / 6, 1.0F / 6, -1.0F / 6},
                                                          {1.0F / 24, 1.0F / 12, 1.0F / 6},
                                                          {1.0F / 24, -1.0F / 12, 1.0F / 6},
                                                          {0, 0, 1}}};
    return side == 2 ? kSmall.at(point) : kLarge.at(point);
}

const StripMatrix& packPoint(const Tensor& weights, Dim side, Dim point, NodeState& state) {
    std::unique_ptr<PackedMatrix>& packed = state.matrices[{point, 0}];
    if (!packed) {
        const Dim depth = weights.shape()[1];
        const std::array<float, 3> down = tapShares(side, point / (side + 2));
        const std::array<float, 3> across = tapShares(side, point % (side + 2));
        const auto source = [&](Dim column, float* target) {
            const float* taps = &weights.floats()[column * depth * 9];
            const auto row = [&](Dim y) {
                return across[0] * taps[3 * y] + across[1] * taps[3 * y + 1] + across[2] * taps[3 * y + 2];
            };
            for (Dim channel = 0; channel < depth; ++channel, taps += 9) {
                target[channel] = down[0] * row(0) + down[1] * row(1) + down[2] * row(2);
            }
        };
        packed = std::make_unique<StripMatrix>(PackedMatrix::Form{depth, weights.shape()[0], kTileRows}, source,
                                               state.workers);
    }
    return static_cast<const StripMatrix&>(*packed);
}

/// Takes the blocks a batch at a time through three stages: to points, products, and back to pixels.
struct WinogradStep {
    Workers workers;
    Epilogue epilogue;
    Dim side;
    Dim inChannels;
    Dim outChannels;
    std::vector<Image> images;
    std::vector<const StripMatrix*> matrices{};
    Segments blocks{};

    Dim batch() const { return ceilDiv(blocks.total(), ceilDiv(blocks.total(), kTileRows)); }
    Dim sumsWidth() const { return roundUp(outChannels, 16); }
    // The extra cache line keeps a block's points from all competing for one set of the cache.
    Dim inputStride() const { return roundUp(batch() * inChannels, 32) + 16; }
    Dim sumsStride() const { return roundUp(batch() * sumsWidth(), 32) + 16; }
    std::size_t scratchBytes() const { return matrices.size() * (inputStride() + sumsStride()) * sizeof(float); }

    /// Calls visitor(image, top, left, place in the batch) for some blocks of a batch.
    template <typename Visitor>
    void visit(Dim first, Dim begin, Dim end, Visitor visitor) const {
        blocks.visit(first + begin, first + end, [&](std::size_t index, Dim from, Dim to) {
            const Dim across = ceilDiv(images[index].sweeps.x.output, side);
            for (Dim block = from; block < to; ++block) {
                visitor(images[index], block / across * side, block % across * side,
                        blocks.start(index) + block - first);
            }
        });
    }

    void readBlock(const float* input, const float* zeros, const Image& image, Dim top, Dim left, float* points) const {
        const auto& [y, x] = image.sweeps;
        std::array<const float*, kMostPoints> pixels{};
        auto* next = pixels.begin();
        for (Dim row = y.source(top, 0); row < y.source(top, side + 2); ++row) {
            for (Dim column = x.source(left, 0); column < x.source(left, side + 2); ++column) {
                const bool isInside = row >= 0 && row < y.input && column >= 0 && column < x.input;
                *next++ = isInside ? input + (image.firstInputPixel + row * x.input + column) * inChannels : zeros;
            }
        }
        toWinogradPoints({side, points, inputStride(), inChannels}, pixels.data());
    }

    void writeBlock(const FusedOutput& output, float* cells, const Image& image, Dim top, Dim left, float* sums) const {
        const auto& [y, x] = image.sweeps;
        fromWinogradPoints({side, sums, sumsStride(), outChannels}, cells);
        for (Dim row = 0; row < std::min(side, y.output - top); ++row) {
            output.store({image.firstOutputPixel + (top + row) * x.output + left, std::min(side, x.output - left), 0,
                          outChannels, cells + row * side * outChannels, outChannels});
        }
    }

    void operator()(const Buffers& buffers) const {
        const FusedOutput output{epilogue, buffers, outChannels};
        const std::vector<float> zeros(inChannels);
        const Dim points = std::ssize(matrices);
        const Dim panels = matrices.front()->panels();
        auto* inputs = reinterpret_cast<float*>(buffers.scratch);
        float* sums = inputs + points * inputStride();

        for (Dim first = 0; first < blocks.total(); first += batch()) {
            const Dim count = std::min(batch(), blocks.total() - first);
            workers.run(count, points * inChannels, [&](Dim begin, Dim end, int /*worker*/) {
                visit(first, begin, end, [&](const Image& image, Dim top, Dim left, Dim place) {
                    readBlock(buffers.in(0), zeros.data(), image, top, left, inputs + place * inChannels);
                });
            });
            workers.run(points * panels, count * inChannels * 4, [&](Dim begin, Dim end, int /*worker*/) {
                for (Dim task = begin; task < end; ++task) {
                    const Dim point = task / panels;
                    const StripMatrix& matrix = *matrices[point];
                    matrix.multiply({reinterpret_cast<const std::byte*>(inputs + point * inputStride()),
                                     inChannels * Dim{sizeof(float)}, count},
                                    task % panels, sums + point * sumsStride() + task % panels * matrix.panelWidth(),
                                    sumsWidth());
                }
            });
            workers.run(count, points * outChannels, [&](Dim begin, Dim end, int /*worker*/) {
                std::vector<float> cells(side * side * outChannels);
                visit(first, begin, end, [&](const Image& image, Dim top, Dim left, Dim place) {
                    writeBlock(output, cells.data(), image, top, left, sums + place * sumsWidth());
                });
            });
        }
    }
};

} // namespace

bool suitsWinograd(const op::Conv& conv, const Shape& weights) {
    constexpr Dim kLeastChannels = 32; // With fewer, the transforms cost what the products save.
    return conv.groups == 1 && kernelOf(weights) == Pair{3, 3} && conv.window.strides == Pair{1, 1} &&
           conv.window.dilations == Pair{1, 1} && std::min(weights[0], weights[1]) >= kLeastChannels;
}

Step prepareWinograd(const op::Conv& conv, const StepRequest& request, NodeState& state) {
    const Tensor& weights = *request.known(1, 0);
    const Dim side = blockSideFor(weights.shape());
    WinogradStep run{state.workers,      conv.epilogue,      side,
                     weights.shape()[1], weights.shape()[0], imagesOf(request.inputs[0], conv.window, {3, 3})};
    for (Dim point = 0; point < (side + 2) * (side + 2); ++point) {
        run.matrices.push_back(&packPoint(weights, side, point, state));
    }
    for (const Image& image : run.images) {
        run.blocks.add(ceilDiv(image.sweeps.y.output, side) * ceilDiv(image.sweeps.x.output, side));
    }
    Step step = stepWithEpilogue(side == 2 ? "Winograd 2x2" : "Winograd 4x4", request, Layout::ChannelsLast, {0});
    step.scratchBytes = run.scratchBytes();
    step.run = std::move(run);
    return step;
}

} // namespace glyphscope::onednn
