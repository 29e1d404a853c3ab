#include "backends/onednn/kernels.h"
#include "backends/onednn/vector_loops.h"

namespace glyphscope::onednn {
namespace {

/// A step that calls body(buffers, row number, offset, length) for each row of the plain first input.
/// A row spans all axes from `axis` on, and its length may differ from item to item.
template <typename Body>
Step stepOverRows(std::string kernel, const StepRequest& request, std::size_t axis, const Workers& workers, Body body) {
    Segments rows;
    std::vector<Dim> lengths;
    for (const Shape& shape : request.inputs[0].shapes) {
        rows.add(elementCount(shape, 0, axis));
        lengths.push_back(elementCount(shape, axis, shape.size()));
    }
    Step step = Step::dense(std::move(kernel), request, Layout::Plain, {0, 1, 2});
    step.run = [=, offsets = request.inputs[0].offsets()](const Buffers& buffers) {
        rows.share(workers, lengths.back(), [&](std::size_t item, Dim begin, Dim end) {
            for (Dim row = begin; row < end; ++row) {
                body(buffers, rows.start(item) + row, offsets[item] + row * lengths[item], lengths[item]);
            }
        });
    };
    return step;
}

/// Sums each channel of channels-last images. Bands have a fixed size, so the thread count never changes a sum.
Step sumOverPixels(const StepRequest& request, bool average, const Workers& workers) {
    static constexpr Dim kBandPixels = 1024;
    struct Plane {
        Dim firstPixel;
        Dim pixels;
    };
    const Dim channels = request.inputs[0].shapes.front()[1];
    std::vector<Plane> planes;
    Segments bands;
    for (const Shape& shape : request.inputs[0].shapes) {
        for (Dim member = 0; member < shape[0]; ++member) {
            planes.push_back(
                {planes.empty() ? 0 : planes.back().firstPixel + planes.back().pixels, shape[2] * shape[3]});
            bands.add(ceilDiv(planes.back().pixels, kBandPixels));
        }
    }
    Step step = Step::dense("sum over pixels", request, Layout::Plain, {});
    step.reads = {Layout::ChannelsLast};
    step.scratchBytes = bands.total() * channels * sizeof(float);
    step.run = [=](const Buffers& buffers) {
        auto* partial = reinterpret_cast<float*>(buffers.scratch);
        bands.share(workers, std::min(planes.back().pixels, kBandPixels) * channels,
                    [&](std::size_t index, Dim begin, Dim end) {
                        for (Dim band = begin; band < end; ++band) {
                            sumColumns(buffers.in(0) + (planes[index].firstPixel + band * kBandPixels) * channels,
                                       std::min(kBandPixels, planes[index].pixels - band * kBandPixels), channels,
                                       partial + (bands.start(index) + band) * channels);
                        }
                    });
        for (std::size_t index = 0; index < planes.size(); ++index) {
            float* out = buffers.out() + index * channels;
            sumColumns(partial + bands.start(index) * channels, bands.start(index + 1) - bands.start(index), channels,
                       out);
            const float divisor = average ? static_cast<float>(planes[index].pixels) : 1;
            combineRuns(op::Binary::Kind::Div, {out, false}, {&divisor, true}, out, channels);
        }
    };
    return step;
}

} // namespace

Prepared prepare(const op::Reduce& reduce, const StepRequest& request, NodeState& state) {
    const bool average = reduce.kind == op::Reduce::Kind::Mean;
    const std::vector<bool> reduced = reducedAxes(reduce, request.inputs[0].rank());
    if ((!average && reduce.kind != op::Reduce::Kind::Sum) || !std::is_sorted(reduced.begin(), reduced.end())) {
        return Refusal{"it is not a sum or mean over the last axes"};
    }
    const auto axis = static_cast<std::size_t>(std::count(reduced.begin(), reduced.end(), false));
    if (request.inputs[0].layout == Layout::ChannelsLast && axis == 2 && request.inputs[0].agreesOn(1)) {
        return sumOverPixels(request, average, state.workers);
    }
    return stepOverRows("sum of rows", request, axis, state.workers,
                        [average](const Buffers& buffers, Dim row, Dim offset, Dim length) {
                            buffers.out()[row] =
                                sumRow(buffers.in(0) + offset, length) / (average ? static_cast<float>(length) : 1);
                        });
}

Prepared prepare(const op::LayerNorm& norm, const StepRequest& request, NodeState& state) {
    const std::size_t axis = axisIndex(norm.axis, request.inputs[0].rank());
    for (std::size_t input = 1; input < request.inputs.size(); ++input) {
        const Operand& factors = request.inputs[input];
        const auto fitsRow = [&](const Shape& shape) {
            return std::ranges::equal(std::span(shape).subspan(axis), factors.shapes.front());
        };
        if (factors.present() && !(factors.shared && std::ranges::all_of(request.inputs[0].shapes, fitsRow))) {
            return Refusal{"the scale or shift is not a constant with the shape of a row"};
        }
    }
    return stepOverRows("layer norm", request, axis, state.workers,
                        [norm](const Buffers& buffers, Dim /*row*/, Dim offset, Dim length) {
                            normaliseRow(buffers.in(0) + offset, length, norm.epsilon, buffers.in(1), buffers.in(2),
                                         buffers.out() + offset);
                        });
}

Prepared prepare(const op::Softmax& softmax, const StepRequest& request, NodeState& state) {
    const std::size_t rank = request.inputs[0].rank();
    const std::size_t axis = axisIndex(softmax.axis, rank);
    if (softmax.logarithm || (axis + 1 != rank && !softmax.throughLastAxis)) {
        return Refusal{"it is not a plain softmax over the last axis"};
    }
    return stepOverRows("softmax", request, axis, state.workers,
                        [](const Buffers& buffers, Dim /*row*/, Dim offset, Dim length) {
                            softmaxRow(buffers.in(0) + offset, length, buffers.out() + offset);
                        });
}

Prepared prepare(const op::BestClass& best, const StepRequest& request, NodeState& state) {
    return stepOverRows("best class", request, request.inputs[0].rank() - 1, state.workers,
                        [best](const Buffers& buffers, Dim row, Dim offset, Dim length) {
                            const RowWinner winner = bestOfRow(buffers.in(0) + offset, length, best.softmax);
                            buffers.out<Dim>(0)[row] = winner.index;
                            buffers.out(1)[row] = winner.value;
                        });
}

} // namespace glyphscope::onednn
