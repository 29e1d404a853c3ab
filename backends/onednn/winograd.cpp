// 3x3 convolutions with less than half of the multiplications.

#include "backends/onednn/images.h"
#include "backends/onednn/kernels.h"
#include "backends/onednn/products/fused_output.h"
#include "backends/onednn/products/strip_matrix.h"
#include "backends/onednn/simd/tile_product.h"
#include "backends/onednn/simd/winograd_loops.h"

namespace glyphscope::onednn {
namespace {

constexpr Dim kMostPoints = 36;
/// Up to so many weights for each point, those of all points and a short batch fit a core's cache.
constexpr Dim kMostCachedWeights = Dim{128} * 128;

/// What each of three taps along one axis gives to a point, for blocks of that side.
std::array<float, 3> tapSharesOf(Dim side, Dim point) {
    using Shares = std::array<float, 3>;
    constexpr std::array kOfTwo{Shares{1, 0, 0}, Shares{0.5F, 0.5F, 0.5F}, Shares{0.5F, -0.5F, 0.5F}, Shares{0, 0, 1}};
    constexpr float kSixth = 1.0F / 6;
    constexpr std::array kOfFour{Shares{0.25F, 0, 0},
                                 Shares{-kSixth, -kSixth, -kSixth},
                                 Shares{-kSixth, kSixth, -kSixth},
                                 Shares{kSixth / 4, kSixth / 2, kSixth},
                                 Shares{kSixth / 4, -kSixth / 2, kSixth},
                                 Shares{0, 0, 1}};
    return side == 2 ? kOfTwo.at(point) : kOfFour.at(point);
}

/// Large blocks in f32 are faster than small ones in int16, and no less exact, but have four times the weights.
Dim sideFor(const Shape& weights, Precision precision) {
    return precision != Precision::Float32 && weights[0] * weights[1] <= kMostCachedWeights ? 4 : 2;
}

const StripMatrix& packPoint(const Tensor& weights, Dim side, Dim point, NodeState& state) {
    std::unique_ptr<PackedMatrix>& packed = state.matrices[{point, 0}];
    if (!packed) {
        const Dim depth = weights.shape()[1];
        const std::array<float, 3> down = tapSharesOf(side, point / (side + 2));
        const std::array<float, 3> across = tapSharesOf(side, point % (side + 2));
        const auto source = [&](Dim column, float* target) {
            const float* taps = &weights.floats()[column * depth * 9];
            const auto row = [&](Dim y) {
                return across[0] * taps[3 * y] + across[1] * taps[3 * y + 1] + across[2] * taps[3 * y + 2];
            };
            for (Dim channel = 0; channel < depth; ++channel, taps += 9) {
                target[channel] = down[0] * row(0) + down[1] * row(1) + down[2] * row(2);
            }
        };
        packed = std::make_unique<StripMatrix>(
            PackedMatrix::Form{depth, weights.shape()[0], kTileRows,
                               side == 4 ? Precision::Float32 : std::min(state.allowed, Precision::Int16)},
            source, state.workers);
    }
    state.used = packed->precision();
    return static_cast<const StripMatrix&>(*packed);
}

/// Takes the blocks a batch at a time through three stages: to points, products, and back to pixels.
struct WinogradStep {
    Workers workers;
    Epilogue epilogue;
    Dim inChannels;
    Dim outChannels;
    std::vector<Image> images;
    bool isRough;
    Dim side;
    std::vector<const StripMatrix*> matrices{};
    Segments blocks{};
    Elements elements{};

    Dim window() const { return side + 2; }
    Dim points() const { return window() * window(); }
    /// Whether each worker takes whole batches.
    bool isPerWorker() const { return inChannels * outChannels <= kMostCachedWeights; }
    Dim rowsAtOnce() const { return matrices.front()->rowsAtOnce(); }
    Dim batch() const {
        constexpr Dim kMostValues = 1 << 16;
        const Dim cached = std::clamp<Dim>(kMostValues / points() / (inChannels + outChannels) / 6 * 6, 24, kTileRows);
        return isPerWorker() ? evenTileRows(blocks.total(), cached, workers.count())
                             : evenTileRows(blocks.total(), kTileRows, 1, rowsAtOnce());
    }
    Dim sumsWidth() const { return roundUp(outChannels, 16); }
    // The extra cache line keeps a block's points from all competing for one set of the cache.
    Dim inputStride() const { return roundUp(batch() * inChannels, 32) + 16; }
    Dim sumsStride() const { return roundUp(roundUp(batch(), rowsAtOnce()) * sumsWidth(), 32) + 16; }
    std::size_t batchBytes() const { return points() * (inputStride() + sumsStride()) * sizeof(float); }
    std::size_t bytesPerWorker() const {
        return matrices.front()->precision() == Precision::Float32 ? 0 : matrices.front()->scratchBytes();
    }
    std::size_t scratchBytes() const {
        return (isPerWorker() ? workers.count() : 1) * batchBytes() + workers.count() * bytesPerWorker();
    }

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

    void readBlock(ConstValues input, ConstValues zeros, const Image& image, Dim top, Dim left,
                   const WinogradBlock& block) const {
        const auto& [y, x] = image.sweeps;
        std::array<ConstValues, kMostPoints> pixels{};
        auto* next = pixels.begin();
        for (Dim row = y.source(top, 0); row < y.source(top, 0) + window(); ++row) {
            for (Dim column = x.source(left, 0); column < x.source(left, 0) + window(); ++column) {
                const bool isInside = row >= 0 && row < y.input && column >= 0 && column < x.input;
                *next++ = isInside ? input + (image.firstInputPixel + row * x.input + column) * inChannels : zeros;
            }
        }
        toWinogradPoints(block, pixels.data());
    }

    void writeBlock(const FusedOutput& output, float* cells, const Image& image, Dim top, Dim left,
                    const WinogradBlock& sums) const {
        const auto& [y, x] = image.sweeps;
        fromWinogradPoints(sums, cells);
        for (Dim row = 0; row < std::min(side, y.output - top); ++row) {
            output.store({image.firstOutputPixel + (top + row) * x.output + left, std::min(side, x.output - left), 0,
                          outChannels, cells + row * side * outChannels, outChannels, isRough});
        }
    }

    /// `scratch` has room for one batch, and then for each of the `team`.
    void runBatches(const Buffers& buffers, Dim firstBatch, Dim endBatch, const Workers& team,
                    std::byte* scratch) const {
        const FusedOutput output{epilogue, buffers, outChannels, elements};
        const ConstValues input = elements.in(buffers, 0);
        const std::vector<std::byte> zeros(inChannels * sizeof(float));
        const Dim panels = matrices.front()->panels();
        const Dim each = batch();
        const Dim pointsApart = inputStride();
        const Dim sumsApart = sumsStride();
        auto* inputs = reinterpret_cast<float*>(scratch);
        float* sums = inputs + points() * pointsApart;
        for (Dim first = firstBatch * each; first < std::min(endBatch * each, blocks.total()); first += each) {
            const Dim count = std::min(each, blocks.total() - first);
            team.run(count, points() * inChannels, [&](Dim begin, Dim end, int /*worker*/) {
                visit(first, begin, end, [&](const Image& image, Dim top, Dim left, Dim place) {
                    readBlock(input, {zeros.data(), input.isBFloat}, image, top, left,
                              {side, inputs + place * inChannels, pointsApart, inChannels});
                });
            });
            team.run(points() * panels, count * inChannels * 4, [&](Dim begin, Dim end, int worker) {
                StripMatrix::Rows rows{};
                for (Dim task = begin; task < end; ++task) {
                    const Dim point = task / panels;
                    const StripMatrix& matrix = *matrices[point];
                    if (task == begin || task % panels == 0) {
                        rows = matrix.rowsOf(inputs + point * pointsApart, count,
                                             reinterpret_cast<std::byte*>(sums + points() * sumsApart) +
                                                 worker * bytesPerWorker());
                    }
                    matrix.multiply(rows, task % panels, sums + point * sumsApart + task % panels * matrix.panelWidth(),
                                    sumsWidth());
                }
            });
            team.run(count, points() * outChannels, [&](Dim begin, Dim end, int /*worker*/) {
                std::vector<float> cells(side * side * outChannels);
                visit(first, begin, end, [&](const Image& image, Dim top, Dim left, Dim place) {
                    writeBlock(output, cells.data(), image, top, left,
                               {side, sums + place * sumsWidth(), sumsApart, outChannels});
                });
            });
        }
    }

    void operator()(const Buffers& buffers) const {
        const Dim batches = ceilDiv(blocks.total(), batch());
        if (!isPerWorker()) {
            return runBatches(buffers, 0, batches, workers, buffers.scratch);
        }
        workers.run(batches, batch() * inChannels * outChannels, [&](Dim begin, Dim end, int worker) {
            runBatches(buffers, begin, end, Workers(1), buffers.scratch + worker * (batchBytes() + bytesPerWorker()));
        });
    }
};

} // namespace

bool suitsWinograd(const op::Conv& conv, const Shape& weights, Precision precision) {
    if (precision > Precision::Int16 && multipliesTiles()) {
        return false; // Otherwise int8 gains less than this does.
    }
    // With fewer, the transforms cost what the products save.
    const Dim leastChannels = sideFor(weights, precision) == 4 ? 16 : 32;
    return conv.groups == 1 && kernelOf(weights) == Pair{3, 3} && conv.window.strides == Pair{1, 1} &&
           conv.window.dilations == Pair{1, 1} && std::min(weights[0], weights[1]) >= leastChannels;
}

Step prepareWinograd(const op::Conv& conv, const StepRequest& request, NodeState& state) {
    const Tensor& weights = *request.known(1, 0);
    WinogradStep run{state.workers,
                     conv.epilogue,
                     weights.shape()[1],
                     weights.shape()[0],
                     imagesOf(request.inputs[0], conv.window, {3, 3}),
                     state.isRough(),
                     sideFor(weights.shape(), request.precision)};
    for (Dim point = 0; point < run.points(); ++point) {
        run.matrices.push_back(&packPoint(weights, run.side, point, state));
    }
    for (const Image& image : run.images) {
        run.blocks.add(ceilDiv(image.sweeps.y.output, run.side) * ceilDiv(image.sweeps.x.output, run.side));
    }
    Step step = convolutionStep("Winograd", conv.epilogue, request);
    run.elements = Elements(step);
    step.scratchBytes = run.scratchBytes();
    step.run = std::move(run);
    return step;
}

} // namespace glyphscope::onednn
