#include "backends/onednn/kernels.h"
#include "backends/onednn/simd/vector_loops.h"

namespace glyphscope::onednn {
namespace {

constexpr std::size_t kBias = 3;
constexpr std::size_t kFirstH = 4;
constexpr std::size_t kFirstC = 5;

/// One member of one item's batch. Offsets count elements, and are those of the first direction.
struct Sequence {
    Dim steps;
    Dim batch;
    Dim firstRow;
    Dim outputOffset;
    Dim stateOffset;
    std::array<Dim, 2> initialOffsets; ///< Of h and c. They differ from stateOffset for constants.
};

struct Direction {
    const PackedMatrix* fromInput;
    const PackedMatrix* fromState;
    const float* bias;
    bool backwards;
};

/// The input's share of the gates is one product over all steps. Only the state's share is sequential:
/// a few sequences advance together, each for as long as it lasts.
struct LstmStep {
    Workers workers;
    Dim hidden;
    Dim rows;
    std::vector<Direction> directions{};
    std::vector<Sequence> sequences{};

    std::size_t gateBytes() const { return roundUp(rows * 4 * hidden * Dim{sizeof(float)}, 64); }

    void operator()(const Buffers& buffers) const {
        auto* gates = reinterpret_cast<float*>(buffers.scratch);
        std::byte* scratch = buffers.scratch + gateBytes();
        for (Dim index = 0; index < std::ssize(directions); ++index) {
            const Direction& direction = directions[index];
            const PackedMatrix& matrix = *direction.fromInput;
            multiplyTiled(
                workers, matrix, rows, scratch, denseRows(buffers.in(0), matrix.depth()), [&](const ProductTile& tile) {
                    applyEpilogue({}, {tile.values, tile.stride, gates + tile.firstRow * 4 * hidden + tile.firstColumn,
                                       4 * hidden, tile.rows, tile.columns, direction.bias + tile.firstColumn});
                });
            workers.run(ceilDiv(std::ssize(sequences), kNarrowTileRows), sequences.front().steps * hidden * hidden,
                        [&](Dim begin, Dim end, int worker) {
                            const auto multiplier =
                                direction.fromState->multiplier(scratch + worker * direction.fromState->scratchBytes());
                            for (Dim first = begin * kNarrowTileRows; first < end * kNarrowTileRows;
                                 first += kNarrowTileRows) {
                                advance(std::span(sequences).subspan(
                                            first, std::min(kNarrowTileRows, std::ssize(sequences) - first)),
                                        index, gates, *multiplier, buffers);
                            }
                        });
        }
    }

    void advance(std::span<const Sequence> group, Dim index, const float* gates, PackedMatrix::Multiplier& multiplier,
                 const Buffers& buffers) const {
        const PackedMatrix& matrix = *directions[index].fromState;
        auto* h = multiplier.tileBuffer().start.as<float>();
        std::fill_n(h, kNarrowTileRows * hidden, 0.0F);
        std::vector<float> c(kNarrowTileRows * hidden);
        std::vector<float> fromState(kNarrowTileRows * 4 * hidden);
        const auto shift = [&](const Sequence& sequence, Dim blocks) { return blocks * sequence.batch * hidden; };
        for (Dim row = 0; row < std::ssize(group); ++row) {
            const Sequence& sequence = group[row];
            if (const float* first = buffers.in(kFirstH)) {
                std::copy_n(first + sequence.initialOffsets[0] + shift(sequence, index), hidden, h + row * hidden);
            }
            if (const float* first = buffers.in(kFirstC)) {
                std::copy_n(first + sequence.initialOffsets[1] + shift(sequence, index), hidden, &c[row * hidden]);
            }
        }

        for (Dim step = 0, longest = std::ranges::max(group, {}, &Sequence::steps).steps; step < longest; ++step) {
            multiplier.load(h, kNarrowTileRows);
            for (Dim panel = 0; panel < matrix.panels(); ++panel) {
                const Dim column = panel * matrix.panelWidth();
                applyEpilogue({}, {multiplier.multiply(panel, nullptr), matrix.panelWidth(), &fromState[column],
                                   4 * hidden, std::ssize(group), std::min(matrix.panelWidth(), 4 * hidden - column)});
            }
            for (Dim row = 0; row < std::ssize(group); ++row) {
                const Sequence& sequence = group[row];
                if (step >= sequence.steps) {
                    continue;
                }
                const Dim time = directions[index].backwards ? sequence.steps - 1 - step : step;
                advanceLstm(gates + (sequence.firstRow + time * sequence.batch) * 4 * hidden,
                            &fromState[row * 4 * hidden], hidden, h + row * hidden, &c[row * hidden]);
                std::copy_n(h + row * hidden, hidden,
                            buffers.out(0) + sequence.outputOffset +
                                shift(sequence, time * std::ssize(directions) + index));
            }
        }

        for (Dim row = 0; row < std::ssize(group); ++row) {
            const Dim offset = group[row].stateOffset + shift(group[row], index);
            std::copy_n(h + row * hidden, hidden, buffers.out(1) + offset);
            std::copy_n(&c[row * hidden], hidden, buffers.out(2) + offset);
        }
    }
};

std::vector<Sequence> sequencesOf(const StepRequest& request, Dim hidden) {
    const auto offsetsOf = [&](std::size_t input) {
        return request.has(input) ? request.inputs[input].offsets() : std::vector<Dim>(request.items());
    };
    const std::array initial{offsetsOf(kFirstH), offsetsOf(kFirstC)};
    const std::vector<Dim> inputs = offsetsOf(0);
    const std::vector<Dim> outputs = request.outputs[0].offsets();
    const std::vector<Dim> states = request.outputs[1].offsets();
    std::vector<Sequence> sequences;
    for (std::size_t item = 0; item < request.items(); ++item) {
        const Shape& shape = request.inputs[0].shapes[item];
        for (Dim member = 0; member < shape[1]; ++member) {
            const Dim within = member * hidden;
            sequences.push_back({shape[0],
                                 shape[1],
                                 inputs[item] / shape[2] + member,
                                 outputs[item] + within,
                                 states[item] + within,
                                 {initial[0][item] + within, initial[1][item] + within}});
        }
    }
    return sequences;
}

} // namespace

Prepared prepare(const op::Lstm& lstm, const StepRequest& request, NodeState& state) {
    if (!request.inputs[1].shared || !request.inputs[2].shared ||
        (request.has(kBias) && !request.inputs[kBias].shared)) {
        return Refusal{"the weights are not constant"};
    }
    const Dim hidden = request.inputs[2].shapes.front()[2];
    const Dim gates = 4 * hidden;
    const Tensor* bias = request.known(kBias, 0);
    for (Dim i = std::ssize(state.table); i < lstm.directionCount() * gates; ++i) {
        const Dim first = i / gates * 2 * gates + i % gates;
        state.table.push_back(bias != nullptr ? bias->floats()[first] + bias->floats()[first + gates] : 0);
    }

    LstmStep run{state.workers, hidden, request.inputs[0].elements() / request.inputs[0].shapes.front()[2]};
    run.sequences = sequencesOf(request, hidden);
    for (Dim index = 0; index < lstm.directionCount(); ++index) {
        const auto pack = [&](const Tensor& weights, Dim tileRows) {
            const Dim depth = weights.shape()[2];
            return &state.matrix(index, depth, gates, tileRows, [&](Dim column, float* target) {
                std::copy_n(&weights.floats()[(index * gates + column) * depth], depth, target);
            });
        };
        run.directions.push_back({pack(*request.known(1, 0), kTileRows), pack(*request.known(2, 0), kNarrowTileRows),
                                  &state.table[index * gates], lstm.runsBackwards(index)});
    }

    const Direction& first = run.directions.front();
    Step step = Step::dense(first.fromState->kernelName() + " + gates", request, Layout::Plain, {0, kFirstH, kFirstC});
    step.scratchBytes = run.gateBytes() + std::max(tiledScratchBytes(state.workers, *first.fromInput),
                                                   tiledScratchBytes(state.workers, *first.fromState));
    step.run = std::move(run);
    return step;
}

} // namespace glyphscope::onednn
