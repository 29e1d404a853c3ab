#include "backends/onednn/kernels.h"
#include "backends/onednn/strided_loop.h"

namespace glyphscope::onednn {
namespace {

/// A list of strided copies from inputs to outputs.
class Copies {
public:
    explicit Copies(const Workers& workers) : workers_(workers) {}

    void add(const Shape& shape, std::size_t output, const Placement& to, std::size_t input, const Placement& from) {
        copies_.push_back({{shape, to, from}, input, output});
        elements_.add(copies_.back().loop.elements());
    }

    void operator()(const Buffers& buffers) const {
        elements_.share(workers_, 1, [&](std::size_t index, Dim begin, Dim end) {
            const Copy& copy = copies_[index];
            const Dim targetStride = copy.loop.runStrides()[0];
            const Dim sourceStride = copy.loop.runStrides()[1];
            float* output = buffers.out(copy.output);
            const float* input = buffers.in(copy.input);
            copy.loop.visit(begin, end, [=](const StridedLoop::Offsets& at, Dim length) {
                if (targetStride == 1 && sourceStride == 1) {
                    std::copy_n(input + at[1], length, output + at[0]);
                    return;
                }
                for (Dim i = 0; i < length; ++i) {
                    output[at[0] + i * targetStride] = input[at[1] + i * sourceStride];
                }
            });
        });
    }

private:
    struct Copy {
        StridedLoop loop;
        std::size_t input;
        std::size_t output;
    };

    Workers workers_;
    std::vector<Copy> copies_;
    Segments elements_;
};

/// A step that fills its output from a view of its first input: view(item, placement) adjusts the placement.
template <typename View>
Step copyView(const StepRequest& request, Layout target, const Workers& workers, View view) {
    const Operand& input = request.inputs[0];
    const std::vector<Placement> to = placementsOf(request.outputs[0], target);
    std::vector<Placement> from = placementsOf(input, input.layout);
    Copies copies(workers);
    for (std::size_t item = 0; item < request.items(); ++item) {
        view(item, from[item]);
        copies.add(request.outputs[0].shapes[item], 0, to[item], 0, from[item]);
    }
    Step step = Step::dense("strided copy", request, target, {});
    step.reads[0] = input.layout;
    step.run = std::move(copies);
    return step;
}

/// Calls visitor(part, shape, its placement, its placement within `whole`) for each item of each part.
template <typename Visitor>
void forEachPart(const Operand& whole, const std::vector<Operand>& parts, Dim axis, Layout layout, Visitor visitor) {
    const std::size_t index = axisIndex(axis, whole.rank());
    std::vector<Placement> inWhole = placementsOf(whole, layout);
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const std::vector<Placement> own = placementsOf(parts[part], layout);
        for (std::size_t item = 0; item < own.size(); ++item) {
            visitor(part, parts[part].shapes[item], own[item], inWhole[item]);
            inWhole[item].offset += parts[part].shapes[item][index] * inWhole[item].strides[index];
        }
    }
}

/// The nearest-neighbour resize of one item, as offsets into the input.
struct NearestItem {
    Dim channels;
    Dim outputOffset;
    std::vector<Dim> rowOffsets{}; ///< For every row of every image.
    std::vector<Dim> columnOffsets{};
};

} // namespace

Step prepareRelayout(const Operand& operand, Layout target, const Workers& workers) {
    return copyView({{operand}, {operand}}, target, workers, [](std::size_t /*item*/, Placement& /*from*/) {});
}

Prepared prepare(const op::Transpose& transpose, const StepRequest& request, NodeState& state) {
    const std::vector<Dim> order = transposeOrder(transpose, request.inputs[0].rank());
    return copyView(request, Layout::Plain, state.workers,
                    [&](std::size_t /*item*/, Placement& from) { from.strides = permuted(from.strides, order); });
}

Prepared prepare(const op::Slice& /*slice*/, const StepRequest& request, NodeState& state) {
    return copyView(request, request.inputs[0].layout, state.workers, [&](std::size_t item, Placement& from) {
        const SliceGeometry slice =
            sliceGeometry(request.inputs[0].shapes[item], *request.known(1, item), *request.known(2, item),
                          request.known(3, item), request.known(4, item));
        for (std::size_t axis = 0; axis < from.strides.size(); ++axis) {
            from.offset += slice.starts[axis] * from.strides[axis];
            from.strides[axis] *= slice.steps[axis];
        }
    });
}

Prepared prepare(const op::Concat& concat, const StepRequest& request, NodeState& state) {
    const Layout layout = std::ranges::count(request.inputs, Layout::ChannelsLast, &Operand::layout) > 0
                              ? Layout::ChannelsLast
                              : Layout::Plain;
    Copies copies(state.workers);
    forEachPart(request.outputs[0], request.inputs, concat.axis, layout,
                [&](std::size_t part, const Shape& shape, const Placement& own, const Placement& inWhole) {
                    copies.add(shape, 0, inWhole, part, own);
                });
    Step step = Step::dense("strided copy", request, layout, {});
    std::ranges::fill(step.reads, layout);
    step.run = std::move(copies);
    return step;
}

Prepared prepare(const op::Split& split, const StepRequest& request, NodeState& state) {
    const Layout layout = request.inputs[0].layout;
    Copies copies(state.workers);
    forEachPart(request.inputs[0], request.outputs, split.axis, layout,
                [&](std::size_t part, const Shape& shape, const Placement& own, const Placement& inWhole) {
                    copies.add(shape, part, own, 0, inWhole);
                });
    Step step = Step::dense("strided copy", request, layout, {0});
    step.run = std::move(copies);
    return step;
}

Prepared prepare(const op::Resize& resize, const StepRequest& request, NodeState& state) {
    if (resize.mode != op::Resize::Mode::Nearest || request.inputs[0].rank() != 4) {
        return Refusal{"it is not a nearest-neighbour resize of images"};
    }
    const std::vector<Placement> from = placementsOf(request.inputs[0], Layout::ChannelsLast);
    const std::vector<Dim> outputOffsets = request.outputs[0].offsets();
    std::vector<NearestItem> items;
    Segments rows;
    for (std::size_t index = 0; index < request.items(); ++index) {
        const std::vector<ResizedAxis> axes =
            resizedAxes(resize, request.inputs[0].shapes[index], request.known(1, index), request.known(2, index));
        if (axes[0].scale != 1 || axes[1].scale != 1) {
            return Refusal{"it resizes the batch or the channels"};
        }
        const Shape& strides = from[index].strides;
        NearestItem& item = items.emplace_back(NearestItem{axes[1].input, outputOffsets[index]});
        for (Dim row = 0; row < axes[0].input * axes[2].output; ++row) {
            item.rowOffsets.push_back(from[index].offset + row / axes[2].output * strides[0] +
                                      nearestSource(resize, axes[2], row % axes[2].output) * strides[2]);
        }
        for (Dim column = 0; column < axes[3].output; ++column) {
            item.columnOffsets.push_back(nearestSource(resize, axes[3], column) * strides[3]);
        }
        rows.add(std::ssize(item.rowOffsets));
    }
    Step step = Step::dense("nearest", request, Layout::ChannelsLast, {0});
    step.run = [=, &state, cost = request.outputs[0].elements() / rows.total()](const Buffers& buffers) {
        rows.share(state.workers, cost, [&](std::size_t index, Dim begin, Dim end) {
            const NearestItem& item = items[index];
            float* next = buffers.out() + item.outputOffset + begin * std::ssize(item.columnOffsets) * item.channels;
            for (Dim row = begin; row < end; ++row) {
                for (const Dim column : item.columnOffsets) {
                    next = std::copy_n(buffers.in(0) + item.rowOffsets[row] + column, item.channels, next);
                }
            }
        });
    };
    return step;
}

} // namespace glyphscope::onednn
