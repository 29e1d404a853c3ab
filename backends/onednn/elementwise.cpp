#include "backends/onednn/elements.h"
#include "backends/onednn/kernels.h"
#include "backends/onednn/simd/vector_loops.h"
#include "backends/onednn/strided_loop.h"

namespace glyphscope::onednn {
namespace {

using Kind = op::Binary::Kind;

/// A broadcasting operation on every item of a pack.
class Combination {
public:
    /// Each operand is stored as `layout` if it has the output's rank, and is plain otherwise.
    Combination(Kind kind, const Operand& a, const Operand& b, const Operand& out, Layout layout) : kind_(kind) {
        const auto broadcastPlacements = [&](const Operand& operand) {
            return broadcastPlacementsOf(operand, operand.rank() == out.rank() ? layout : Layout::Plain, out.rank());
        };
        const std::array placements{placementsOf(out, layout), broadcastPlacements(a), broadcastPlacements(b)};
        for (std::size_t item = 0; item < out.shapes.size(); ++item) {
            elements_.add(
                loops_.emplace_back(out.shapes[item], placements[0][item], placements[1][item], placements[2][item])
                    .elements());
        }
    }

    void run(const Workers& workers, ConstValues a, ConstValues b, Values out) const {
        elements_.share(workers, 1, [&](std::size_t item, Dim begin, Dim end) {
            const StridedLoop::Offsets& strides = loops_[item].runStrides();
            const StridedLoop::Offsets& apart = loops_[item].blockStrides();
            loops_[item].visitBlocks(begin, end, [&](const StridedLoop::Offsets& at, Dim runs, Dim length) {
                if (strides[1] != 0 && strides[2] != 0 && apart == StridedLoop::Offsets{length, length, 0} &&
                    runs >= kLeastRepeats && length <= kRepeatedValues / 2) {
                    return combineWithEach(a + at[1], b + at[2], out + at[0], runs, length);
                }
                for (Dim run = 0; run < runs; ++run) {
                    combineRuns(kind_, {a + at[1] + run * apart[1], strides[1] == 0},
                                {b + at[2] + run * apart[2], strides[2] == 0}, out + at[0] + run * apart[0], length);
                }
            });
        });
    }

private:
    static constexpr Dim kRepeatedValues = 2048;
    static constexpr Dim kLeastRepeats = 32;

    /// Combines many short runs with the same one, as pixels with a factor for each channel, in a few long runs.
    void combineWithEach(ConstValues a, ConstValues b, Values out, Dim runs, Dim length) const {
        alignas(64) std::array<float, kRepeatedValues> repeated;
        const Dim together = kRepeatedValues / length;
        copyRuns(b, 0, repeated.data(), length, together, length);
        for (Dim run = 0; run < runs; run += together) {
            combineRuns(kind_, {a + run * length, false}, {repeated.data(), false}, out + run * length,
                        std::min(together, runs - run) * length);
        }
    }

    Kind kind_;
    std::vector<StridedLoop> loops_;
    Segments elements_;
};

void activate(const Epilogue& epilogue, ConstValues source, Values target, Dim count) {
    if (!source.isBFloat) {
        return applyEpilogue(epilogue, {source.as<float>(), 0, target, 0, 1, count});
    }
    std::array<float, 2048> floats{};
    for (Dim done = 0; done < count; done += std::ssize(floats)) {
        const Dim length = std::min(std::ssize(floats), count - done);
        copyRuns(source + done, 0, floats.data(), 0, 1, length);
        applyEpilogue(epilogue, {floats.data(), 0, target + done, 0, 1, length});
    }
}

/// Whether an operand can be read in runs beside a channels-last one.
bool suitsChannelsLast(const Operand& operand) {
    const auto isVector = [](const Shape& shape) { return std::ranges::count(shape, 1) + 1 >= std::ssize(shape); };
    return operand.rank() == 4 || (operand.rank() < 4 && std::ranges::all_of(operand.shapes, isVector));
}

bool isSquare(const StepRequest& request) {
    const Tensor* power = request.inputs[1].shared ? request.known(1, 0) : nullptr;
    return power != nullptr && power->type() == DataType::Float && power->count() == 1 && power->floats()[0] == 2 &&
           power->rank() <= request.inputs[0].rank() && !request.inputs[0].shared;
}

Step prepareSquare(const StepRequest& request, NodeState& state) {
    Step step = Step::dense("combine", request, request.inputs[0].layout, {0});
    step.run = [&state, count = request.outputs[0].elements()](const Buffers& buffers) {
        state.workers.run(count, 1, [&](Dim begin, Dim end, int /*worker*/) {
            const Run x{buffers.in(0) + begin, false};
            combineRuns(Kind::Mul, x, x, buffers.out() + begin, end - begin);
        });
    };
    return step;
}

} // namespace

Prepared prepare(const op::Unary& unary, const StepRequest& request, NodeState& state) {
    if (request.inputs[0].type == DataType::Bool) {
        return prepareNot(request, state.workers);
    }
    if (!isVectorised(unary.activation.function)) {
        return Refusal{"this function has no vector loop"};
    }
    Step step = Step::dense("map", request, request.inputs[0].layout, {0});
    step.run = [epilogue = Epilogue{unary.activation}, &state, elements = keepElements(step, request),
                count = request.outputs[0].elements()](const Buffers& buffers) {
        state.workers.run(count, 1, [&](Dim begin, Dim end, int /*worker*/) {
            activate(epilogue, elements.in(buffers, 0) + begin, elements.out(buffers) + begin, end - begin);
        });
    };
    return step;
}

Prepared prepare(const op::Binary& binary, const StepRequest& request, NodeState& state) {
    if (op::Binary::givesTruthValues(binary.kind)) {
        return prepareComparison(binary.kind, request, state.workers);
    }
    if (binary.kind == Kind::Pow && isSquare(request)) {
        return prepareSquare(request, state);
    }
    if (!isVectorised(binary.kind)) {
        return Refusal{"this operation has no vector loop"};
    }
    const Operand& a = request.inputs[0];
    const Operand& b = request.inputs[1];
    const bool channelsLast = (a.layout == Layout::ChannelsLast || b.layout == Layout::ChannelsLast) &&
                              suitsChannelsLast(a) && suitsChannelsLast(b);
    const Layout layout = channelsLast ? Layout::ChannelsLast : Layout::Plain;
    Step step = Step::dense("combine", request, layout, {});
    step.reads = {a.rank() == 4 ? layout : Layout::Plain, b.rank() == 4 ? layout : Layout::Plain};
    step.run = [&state, elements = keepElements(step, request),
                combination = Combination(binary.kind, a, b, request.outputs[0], layout)](const Buffers& buffers) {
        combination.run(state.workers, elements.in(buffers, 0), elements.in(buffers, 1), elements.out(buffers));
    };
    return step;
}

Prepared prepare(const op::ChannelAffine& /*affine*/, const StepRequest& request, NodeState& state) {
    const Operand& x = request.inputs[0];
    const auto alongChannels = [&](Kind kind, Operand factors) {
        factors.shapes = factors.shapes.withShapes([&](Shape shape) {
            shape.resize(x.rank() - 1, 1);
            return shape;
        });
        return Combination(kind, x, factors, request.outputs[0], x.layout);
    };
    Step step = Step::dense("combine", request, x.layout, {});
    step.reads = {x.layout, Layout::Plain, Layout::Plain};
    step.run = [&state, scale = alongChannels(Kind::Mul, request.inputs[1]),
                shift = alongChannels(Kind::Add, request.inputs[2])](const Buffers& buffers) {
        scale.run(state.workers, buffers.in(0), buffers.in(1), buffers.out());
        shift.run(state.workers, buffers.out(), buffers.in(2), buffers.out());
    };
    return step;
}

} // namespace glyphscope::onednn
