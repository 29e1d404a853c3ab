#include "backends/onednn/elements.h"
#include "backends/onednn/kernels.h"
#include "backends/onednn/simd/vector_loops.h"
#include "backends/onednn/strided_loop.h"

namespace glyphscope::onednn {
namespace {

/// Calls copy(place in the source, place in the target) for each element of a block.
template <typename Copy>
void forEachElement(const StridedLoop& loop, Dim runs, Dim length, Copy copy) {
    const StridedLoop::Offsets steps = loop.runStrides();
    const StridedLoop::Offsets strides = loop.blockStrides();
    for (Dim run = 0; run < runs; ++run) {
        for (Dim i = 0; i < length; ++i) {
            copy(run * strides[1] + i * steps[1], run * strides[0] + i * steps[0]);
        }
    }
}

template <typename T>
void copyBlock(const StridedLoop& loop, const T* source, T* target, Dim runs, Dim length) {
    forEachElement(loop, runs, length, [=](Dim from, Dim to) { target[to] = source[from]; });
}

void copyValues(const StridedLoop& loop, ConstValues source, Values target, Dim runs, Dim length) {
    const Dim targetStep = loop.runStrides()[0];
    const Dim sourceStep = loop.runStrides()[1];
    const Dim targetStride = loop.blockStrides()[0];
    const Dim sourceStride = loop.blockStrides()[1];
    if (targetStep == 1 && sourceStep == 1) {
        copyRuns(source, sourceStride, target, targetStride, runs, length);
    } else if (source.isBFloat || target.isBFloat) {
        forEachElement(loop, runs, length, [=](Dim from, Dim to) { target.set(to, source.at(from)); });
    } else if (targetStep == 1 && sourceStride == 1) {
        transposeRuns(source.as<float>(), sourceStep, target.as<float>(), targetStride, runs, length);
    } else {
        copyBlock(loop, source.as<float>(), target.as<float>(), runs, length);
    }
}

/// A list of strided copies from inputs to outputs.
class Copies {
public:
    Copies(const Workers& workers, DataType type) : workers_(workers), type_(type) {}

    void add(const Shape& shape, std::size_t output, const Placement& to, std::size_t input, const Placement& from) {
        copies_.push_back({{shape, to, from}, input, output});
        elements_.add(copies_.back().loop.elements());
    }

    /// Becomes the step's work, in the elements that it reads and writes.
    Step finish(Step step) && {
        formats_ = Elements(step);
        step.run = std::move(*this);
        return step;
    }

    void operator()(const Buffers& buffers) const {
        withElementType(type_, [&]<typename T>(T) { this->run<T>(buffers); });
    }

private:
    template <typename T>
    void run(const Buffers& buffers) const {
        elements_.share(workers_, 1, [&](std::size_t index, Dim begin, Dim end) {
            const Copy& copy = copies_[index];
            copy.loop.visitBlocks(begin, end, [&](const StridedLoop::Offsets& at, Dim runs, Dim length) {
                if constexpr (std::is_same_v<T, float>) {
                    copyValues(copy.loop, formats_.in(buffers, copy.input) + at[1],
                               formats_.out(buffers, copy.output) + at[0], runs, length);
                } else {
                    copyBlock(copy.loop, buffers.in<T>(copy.input) + at[1], buffers.out<T>(copy.output) + at[0], runs,
                              length);
                }
            });
        });
    }

    struct Copy {
        StridedLoop loop;
        std::size_t input;
        std::size_t output;
    };

    Workers workers_;
    DataType type_;
    std::vector<Copy> copies_;
    Segments elements_;
    Elements formats_;
};

/// A step that fills its output from a view of its first input: view(item, placement) adjusts the placement.
/// If it `converts`, the output has the very element that is asked for.
template <typename View>
Step copyView(const StepRequest& request, Layout target, const Workers& workers, View view, bool converts = false) {
    const Operand& input = request.inputs[0];
    const std::vector<Placement> to = placementsOf(request.outputs[0], target);
    std::vector<Placement> from = placementsOf(input, input.layout);
    Copies copies(workers, input.type);
    for (std::size_t item = 0; item < request.items(); ++item) {
        view(item, from[item]);
        copies.add(request.outputs[0].shapes[item], 0, to[item], 0, from[item]);
    }
    Step step = Step::dense("strided copy", request, target, {});
    step.reads[0] = input.layout;
    keepElements(step, request);
    if (converts) {
        step.writes[0] = {target, request.outputs[0].denseBytes(), request.outputs[0].element};
    }
    return std::move(copies).finish(std::move(step));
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

/// Every image network begins with this, and runs of three values are the general copy's worst case.
Step interleaveColours(const Operand& operand, const Workers& workers) {
    Segments pixels;
    for (const Shape& shape : operand.shapes) {
        pixels.add(shape[2] * shape[3]);
    }
    Step step{"interleave", {Layout::Plain}, {{Layout::ChannelsLast, operand.denseBytes()}}};
    step.run = [=](const Buffers& buffers) {
        pixels.share(workers, 3, [&](std::size_t item, Dim begin, Dim end) {
            const Dim plane = pixels.start(item + 1) - pixels.start(item);
            const float* source = buffers.in(0) + 3 * pixels.start(item);
            float* target = buffers.out() + 3 * pixels.start(item);
            for (Dim pixel = begin; pixel < end; ++pixel) {
                target[3 * pixel] = source[pixel];
                target[3 * pixel + 1] = source[plane + pixel];
                target[3 * pixel + 2] = source[2 * plane + pixel];
            }
        });
    };
    return step;
}

} // namespace

Step prepareConversion(const Operand& operand, Format target, const Workers& workers) {
    const auto isPicture = [](const Shape& shape) { return shape[0] == 1 && shape[1] == 3; };
    if (target.layout == Layout::ChannelsLast && operand.layout == Layout::Plain && target.element == Element::Native &&
        operand.type == DataType::Float && !operand.shared && std::ranges::all_of(operand.shapes, isPicture)) {
        return interleaveColours(operand, workers);
    }
    Operand converted = operand;
    converted.element = target.element;
    return copyView(
        {{operand}, {converted}}, target.layout, workers, [](std::size_t /*item*/, Placement& /*from*/) {}, true);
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
    Copies copies(state.workers, request.inputs[0].type);
    forEachPart(request.outputs[0], request.inputs, concat.axis, layout,
                [&](std::size_t part, const Shape& shape, const Placement& own, const Placement& inWhole) {
                    copies.add(shape, 0, inWhole, part, own);
                });
    Step step = Step::dense("strided copy", request, layout, {});
    std::ranges::fill(step.reads, layout);
    keepElements(step, request);
    return std::move(copies).finish(std::move(step));
}

Prepared prepare(const op::Split& split, const StepRequest& request, NodeState& state) {
    const Layout layout = request.inputs[0].layout;
    Copies copies(state.workers, request.inputs[0].type);
    forEachPart(request.inputs[0], request.outputs, split.axis, layout,
                [&](std::size_t part, const Shape& shape, const Placement& own, const Placement& inWhole) {
                    copies.add(shape, part, own, 0, inWhole);
                });
    Step step = Step::dense("strided copy", request, layout, {0});
    keepElements(step, request);
    return std::move(copies).finish(std::move(step));
}

Prepared prepare(const op::Expand& /*expand*/, const StepRequest& request, NodeState& state) {
    return copyView(request, Layout::Plain, state.workers, [&](std::size_t item, Placement& from) {
        from.strides = broadcastStrides(request.inputs[0].shapes[item], from.strides, request.outputs[0].rank());
    });
}

} // namespace glyphscope::onednn
