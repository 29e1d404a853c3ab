// Truth values: comparisons, and choosing by them. Exported transformers do both to all their scores.
#include "backends/onednn/kernels.h"
#include "backends/onednn/simd/vector_loops.h"
#include "backends/onednn/strided_loop.h"

namespace glyphscope::onednn {
namespace {

/// For each item, a loop over the plain output and two inputs that broadcast to it.
class BroadcastLoops {
public:
    BroadcastLoops(const Operand& output, const Operand& first, const Operand& second) {
        const std::array placements{placementsOf(output, Layout::Plain),
                                    broadcastPlacementsOf(first, Layout::Plain, output.rank()),
                                    broadcastPlacementsOf(second, Layout::Plain, output.rank())};
        for (std::size_t item = 0; item < output.shapes.size(); ++item) {
            elements_.add(
                loops_.emplace_back(output.shapes[item], placements[0][item], placements[1][item], placements[2][item])
                    .elements());
        }
    }

    /// Calls body(offsets, whether each input repeats one element, length) for each run, on all workers.
    template <typename Body>
    void share(const Workers& workers, Body body) const {
        elements_.share(workers, 1, [&](std::size_t item, Dim begin, Dim end) {
            const StridedLoop::Offsets& strides = loops_[item].runStrides();
            loops_[item].visit(begin, end, [&](const StridedLoop::Offsets& at, Dim length) {
                body(at, std::array{strides[1] == 0, strides[2] == 0}, length);
            });
        });
    }

private:
    std::vector<StridedLoop> loops_;
    Segments elements_;
};

} // namespace

Step prepareComparison(op::Binary::Kind kind, const StepRequest& request, const Workers& workers) {
    Step step = Step::dense("compare", request, Layout::Plain, {0, 1});
    step.run =
        [=, loops = BroadcastLoops(request.outputs[0], request.inputs[0], request.inputs[1])](const Buffers& buffers) {
            loops.share(workers, [&](const StridedLoop::Offsets& at, std::array<bool, 2> repeats, Dim length) {
                compareRuns(kind, {buffers.in(0) + at[1], repeats[0]}, {buffers.in(1) + at[2], repeats[1]},
                            buffers.out<Bool>() + at[0], length);
            });
        };
    return step;
}

Step prepareNot(const StepRequest& request, const Workers& workers) {
    Step step = Step::dense("negate", request, Layout::Plain, {0});
    step.run = [workers, count = request.outputs[0].elements()](const Buffers& buffers) {
        workers.run(count, 1, [&](Dim begin, Dim end, int /*worker*/) {
            negateRun(buffers.in<Bool>(0) + begin, buffers.out<Bool>() + begin, end - begin);
        });
    };
    return step;
}

Prepared prepare(const op::Where& /*where*/, const StepRequest& request, NodeState& state) {
    const Operand& output = request.outputs[0];
    if (output.type != DataType::Float || request.inputs[0].type != DataType::Bool) {
        return Refusal{"its data is not float"};
    }
    // A loop has two inputs, so each side is written where it is chosen.
    const std::array loops{BroadcastLoops(output, request.inputs[0], request.inputs[1]),
                           BroadcastLoops(output, request.inputs[0], request.inputs[2])};
    Step step = Step::dense("select", request, Layout::Plain, {0, 1, 2});
    step.run = [loops, &state](const Buffers& buffers) {
        for (const std::size_t side : {0, 1}) {
            loops.at(side).share(
                state.workers, [&](const StridedLoop::Offsets& at, std::array<bool, 2> repeats, Dim length) {
                    copyWhere({buffers.in<Bool>(0) + at[1], repeats[0], side == 0},
                              {buffers.in(1 + side) + at[2], repeats[1]}, buffers.out() + at[0], length);
                });
        }
    };
    return step;
}

} // namespace glyphscope::onednn
