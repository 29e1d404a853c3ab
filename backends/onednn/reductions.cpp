#include "backends/onednn/elements.h"
#include "backends/onednn/kernels.h"
#include "backends/onednn/simd/vector_loops.h"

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

/// Some neighbouring columns of a matrix, whose rows run over the axes that are worked along.
struct Columns {
    Dim offset;
    Dim reducedOffset; ///< Where they lie in an output that has one row for each matrix.
    Dim rows;
    Dim stride;
    Dim count;
};

/// A step that calls body(buffers, columns) for all of the plain first input, with rows over axes [first, last).
template <typename Body>
Step stepOverColumns(std::string kernel, const StepRequest& request, std::size_t first, std::size_t last,
                     const Workers& workers, Body body) {
    static constexpr Dim kColumnsAtOnce = 256;
    std::vector<Columns> starts;
    Segments tasks;
    Columns next{};
    for (const Shape& shape : request.inputs[0].shapes) {
        const Dim matrices = elementCount(shape, 0, first);
        next.rows = elementCount(shape, first, last);
        next.stride = elementCount(shape, last, shape.size());
        starts.push_back(next);
        tasks.add(matrices * ceilDiv(next.stride, kColumnsAtOnce));
        next.offset += request.inputs[0].shared ? 0 : elementCount(shape);
        next.reducedOffset += matrices * next.stride;
    }
    Step step = Step::dense(std::move(kernel), request, Layout::Plain, {0});
    step.run = [=](const Buffers& buffers) {
        tasks.share(workers, next.rows * std::min(next.stride, kColumnsAtOnce),
                    [&](std::size_t item, Dim begin, Dim end) {
                        const Columns& start = starts[item];
                        const Dim parts = ceilDiv(start.stride, kColumnsAtOnce);
                        for (Dim task = begin; task < end; ++task) {
                            const Dim matrix = task / parts * start.stride;
                            const Dim column = task % parts * kColumnsAtOnce;
                            body(buffers, Columns{start.offset + matrix * start.rows + column,
                                                  start.reducedOffset + matrix + column, start.rows, start.stride,
                                                  std::min(kColumnsAtOnce, start.stride - column)});
                        }
                    });
    };
    return step;
}

void reduceColumns(op::Reduce::Kind kind, const Buffers& buffers, const Columns& columns) {
    using enum op::Binary::Kind;
    const float* source = buffers.in(0) + columns.offset;
    float* target = buffers.out() + columns.reducedOffset;
    std::copy_n(source, columns.count, target);
    for (Dim row = 1; row < columns.rows; ++row) {
        combineRuns(kind == op::Reduce::Kind::Max   ? Max
                    : kind == op::Reduce::Kind::Min ? Min
                                                    : Add,
                    {target, false}, {source + row * columns.stride, false}, target, columns.count);
    }
    if (kind == op::Reduce::Kind::Mean) {
        const auto rows = static_cast<float>(columns.rows);
        combineRuns(Div, {target, false}, {&rows, true}, target, columns.count);
    }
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
    step.run = [=, elements = keepElements(step, request)](const Buffers& buffers) {
        auto* partial = reinterpret_cast<float*>(buffers.scratch);
        bands.share(workers, std::min(planes.back().pixels, kBandPixels) * channels,
                    [&](std::size_t index, Dim begin, Dim end) {
                        for (Dim band = begin; band < end; ++band) {
                            sumColumns(elements.in(buffers, 0) +
                                           (planes[index].firstPixel + band * kBandPixels) * channels,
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
    using enum op::Reduce::Kind;
    const op::Reduce::Kind kind = reduce.kind;
    const std::vector<bool> reduced = reducedAxes(reduce, request.inputs[0].rank());
    const auto begin = std::find(reduced.begin(), reduced.end(), true);
    const auto end = std::find(begin, reduced.end(), false);
    const bool isExtreme = kind == Min || kind == Max;
    if (isExtreme && begin == reduced.begin() && end == reduced.end()) {
        Step step = stepOverRows("extreme", request, 0, state.workers,
                                 [kind](const Buffers& buffers, Dim row, Dim offset, Dim length) {
                                     buffers.out()[row] = extremeOfRow(buffers.in(0) + offset, length, kind == Min);
                                 });
        step.reads.front() = request.inputs[0].layout; // The order does not matter.
        return step;
    }
    if ((kind != Mean && kind != Sum && !isExtreme) || std::find(end, reduced.end(), true) != reduced.end()) {
        return Refusal{"it is not a sum, mean, minimum or maximum over neighbouring axes"};
    }
    const auto axis = static_cast<std::size_t>(begin - reduced.begin());
    if (end != reduced.end()) {
        return stepOverColumns(
            "reduce columns", request, axis, end - reduced.begin(), state.workers,
            [kind](const Buffers& buffers, const Columns& columns) { reduceColumns(kind, buffers, columns); });
    }
    if (request.inputs[0].layout == Layout::ChannelsLast && !isExtreme && axis == 2 && request.inputs[0].agreesOn(1)) {
        return sumOverPixels(request, kind == Mean, state.workers);
    }
    return stepOverRows(
        "reduce rows", request, axis, state.workers, [=](const Buffers& buffers, Dim row, Dim offset, Dim length) {
            const float* values = buffers.in(0) + offset;
            buffers.out()[row] = isExtreme ? extremeOfRow(values, length, kind == Min)
                                           : sumRow(values, length) / (kind == Mean ? static_cast<float>(length) : 1);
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
    if (softmax.logarithm) {
        return Refusal{"it gives logarithms"};
    }
    if (axis + 1 != rank && !softmax.throughLastAxis) {
        return stepOverColumns("softmax of columns", request, axis, axis + 1, state.workers,
                               [](const Buffers& buffers, const Columns& columns) {
                                   softmaxColumns(buffers.in(0) + columns.offset, columns.rows, columns.stride,
                                                  columns.count, buffers.out() + columns.offset);
                               });
    }
    return stepOverRows("softmax", request, axis, state.workers,
                        [](const Buffers& buffers, Dim /*row*/, Dim offset, Dim length) {
                            softmaxRow(buffers.in(0) + offset, length, buffers.out() + offset);
                        });
}

Prepared prepare(const op::ArgExtreme& extreme, const StepRequest& request, NodeState& state) {
    const std::size_t last = request.inputs[0].rank() - 1;
    if (extreme.smallest || extreme.lastOfEqual || axisIndex(extreme.axis, last + 1) != last) {
        return Refusal{"it is not the first maximum along the last axis"};
    }
    return stepOverRows("best class", request, last, state.workers,
                        [](const Buffers& buffers, Dim row, Dim offset, Dim length) {
                            buffers.out<Dim>()[row] = bestOfRow(buffers.in(0) + offset, length, false).index;
                        });
}

Prepared prepare(const op::TopK& top, const StepRequest& request, NodeState& state) {
    const std::size_t last = request.inputs[0].rank() - 1;
    if (top.smallest || axisIndex(top.axis, last + 1) != last || !request.outputs[0].agreesOn(last)) {
        return Refusal{"it is not a fixed number of maxima along the last axis"};
    }
    const Dim count = request.outputs[0].shapes.front().back();
    return stepOverRows(
        "partial sort", request, last, state.workers, [count](const Buffers& buffers, Dim row, Dim offset, Dim length) {
            const float* values = buffers.in(0) + offset;
            std::vector<std::pair<float, Dim>> order(length);
            for (Dim i = 0; i < length; ++i) {
                order[i] = {std::isnan(values[i]) ? std::numeric_limits<float>::infinity() : -values[i], i};
            }
            std::partial_sort(order.begin(), order.begin() + count, order.end());
            for (Dim place = 0; place < count; ++place) {
                buffers.out(0)[row * count + place] = values[order[place].second];
                buffers.out<Dim>(1)[row * count + place] = order[place].second;
            }
        });
}

} // namespace glyphscope::onednn
