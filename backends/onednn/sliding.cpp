// Depthwise convolution and pooling. oneDNN would need a primitive for every line width.

#include "backends/onednn/images.h"
#include "backends/onednn/kernels.h"
#include "backends/onednn/products/fused_output.h"

namespace glyphscope::onednn {
namespace {

/// The output rows of all images of a pack.
class OutputRows {
public:
    struct Taps {
        WindowRow::Mode mode;
        const float* weights = nullptr;
        const float* bias = nullptr;
    };
    /// Takes a row of floats to its place in the output, where it may lie already.
    using Finish = std::function<void(const WindowRow& job, Dim firstPixel)>;

    OutputRows(const Operand& input, const Window& window, const Pair& kernel)
        : images_(imagesOf(input, window, kernel)), channels_(input.shapes.front()[1]) {
        for (const Image& image : images_) {
            rows_.add(image.sweeps.y.output);
        }
    }

    /// Computes every row, on all workers. `finish` may be empty.
    void slide(const Workers& workers, const Taps& taps, ConstValues input, Values output, const Finish& finish) const {
        rows_.share(workers, images_.back().sweeps.x.input * channels_, [&](std::size_t index, Dim begin, Dim end) {
            const Image& image = images_[index];
            const Dim width = image.sweeps.x.output;
            std::vector<float> floats(finish && output.isBFloat ? width * channels_ : 0);
            for (Dim row = begin; row < end; ++row) {
                const Dim firstPixel = image.firstOutputPixel + row * width;
                const WindowRow job{.mode = taps.mode,
                                    .sweeps = image.sweeps,
                                    .channels = channels_,
                                    .row = row,
                                    .image = input + image.firstInputPixel * channels_,
                                    .target = floats.empty() ? output + firstPixel * channels_ : floats.data(),
                                    .weights = taps.weights,
                                    .bias = taps.bias};
                slideWindow(job);
                if (finish) {
                    finish(job, firstPixel);
                }
            }
        });
    }

private:
    std::vector<Image> images_;
    Segments rows_;
    Dim channels_;
};

void divideByTaps(const WindowRow& job, op::Pool::Kind kind, Values target) {
    const Dim rowTaps = averagedTaps(job.sweeps.y, job.row, kind);
    for (Dim column = 0; column < job.sweeps.x.output; ++column) {
        const auto taps = static_cast<float>(rowTaps * averagedTaps(job.sweeps.x, column, kind));
        const Dim start = column * job.channels;
        combineRuns(op::Binary::Kind::Div, {readOnly(job.target) + start, false}, {&taps, true}, target + start,
                    job.channels);
    }
}

} // namespace

Step prepareDepthwise(const op::Conv& conv, const StepRequest& request, NodeState& state) {
    const Tensor& weights = *request.known(1, 0);
    const Dim channels = conv.groups;
    const Dim taps = weights.count() / channels;
    for (Dim i = std::ssize(state.table); i < weights.count(); ++i) {
        state.table.push_back(flushSubnormal(weights.floats()[i % channels * taps + i / channels]));
    }

    Step step = convolutionStep("depthwise", conv.epilogue, request);
    const bool hasEpilogue = !conv.epilogue.isEmpty() || request.has(Epilogue::kResidualInput);
    const bool isRough = state.isRough();
    step.run = [=, &state, elements = Elements(step),
                rows = OutputRows(request.inputs[0], conv.window, kernelOf(weights.shape()))](const Buffers& buffers) {
        const FusedOutput output{conv.epilogue, buffers, channels, elements, true};
        const auto store = [&](const WindowRow& job, Dim firstPixel) {
            output.store({firstPixel, job.sweeps.x.output, 0, channels, job.target.as<float>(), channels, isRough});
        };
        rows.slide(state.workers, {WindowRow::Mode::WeightedSum, state.table.data(), buffers.in(Epilogue::kBiasInput)},
                   elements.in(buffers, 0), elements.out(buffers), hasEpilogue ? store : OutputRows::Finish());
    };
    return step;
}

Prepared prepare(const op::Pool& pool, const StepRequest& request, NodeState& state) {
    if (!request.inputs[0].agreesOn(1)) {
        return Refusal{"the items differ in their channels"};
    }
    Step step = Step::dense("pool", request, Layout::ChannelsLast, {0});
    step.run = [pool, &state, elements = keepElements(step, request),
                rows = OutputRows(request.inputs[0], pool.window, pool.kernel)](const Buffers& buffers) {
        const Values output = elements.out(buffers);
        const auto divide = [&](const WindowRow& job, Dim firstPixel) {
            divideByTaps(job, pool.kind, output + firstPixel * job.channels);
        };
        const bool averages = pool.kind != op::Pool::Kind::Max;
        rows.slide(state.workers, {averages ? WindowRow::Mode::Sum : WindowRow::Mode::Max}, elements.in(buffers, 0),
                   output, averages ? divide : OutputRows::Finish());
    };
    return step;
}

} // namespace glyphscope::onednn
