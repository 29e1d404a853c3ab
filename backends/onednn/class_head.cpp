#include "backends/onednn/kernels.h"
#include "backends/onednn/simd/vector_loops.h"

#include <cmath>

namespace glyphscope::onednn {
namespace {

/// The best classes of one row, whose scores come in order, a part at a time.
class Ranking {
public:
    Ranking(const op::BestClass& best, const Bool* allowed) : best_(best), allowed_(allowed) {
        leaders_.fill({-1, -INFINITY});
    }

    /// Takes classes [first, first + count), and spoils their scores. `bias` is theirs, or null.
    void add(float* scores, const float* bias, Dim first, Dim count, bool isRough = false) {
        const bool hasBlank = best_.blank >= first && best_.blank < first + count;
        if (isRough && bias != nullptr && !hasBlank &&
            addRoughlyToSoftmax(sum_, scores, bias, count, leaders_.at(lastPlace()).value)) {
            return;
        }
        const float largest = addToSoftmax(sum_, scores, bias, count);
        if (hasBlank) {
            blankScore_ = scores[best_.blank - first];
        }
        if (!isAmongBest(largest)) {
            return;
        }
        for (Dim index = 0; allowed_ != nullptr && index < count; ++index) {
            scores[index] = allowed_[first + index] != 0 ? scores[index] : -INFINITY;
        }
        for (RowWinner next = bestOfRow(scores, count, false); isAmongBest(next.value);
             next = bestOfRow(scores, count, false)) {
            scores[next.index] = -INFINITY;
            insert({first + next.index, next.value});
        }
    }

    void store(const Buffers& buffers, Dim row) const {
        for (Dim place = 0; place < best_.places(); ++place) {
            const auto [index, score] = place <= lastPlace() ? leaders_.at(place) : RowWinner{best_.blank, blankScore_};
            const float value = best_.softmax ? std::exp(score - sum_.highest) / sum_.total : score;
            buffers.out<Dim>(0)[row * best_.places() + place] = index;
            buffers.out(1)[row * best_.places() + place] = index < 0 ? 0 : value;
        }
    }

private:
    Dim lastPlace() const { return std::max<Dim>(best_.ranked, 1) - 1; }
    bool isAmongBest(float score) const { return score > leaders_.at(lastPlace()).value; }

    void insert(RowWinner entrant) {
        Dim place = lastPlace();
        for (; place > 0 && entrant.value > leaders_.at(place - 1).value; --place) {
            leaders_.at(place) = leaders_.at(place - 1);
        }
        leaders_.at(place) = entrant;
    }

    op::BestClass best_;
    const Bool* allowed_;
    std::array<RowWinner, op::BestClass::kMostRanked> leaders_{};
    SoftmaxSum sum_;
    float blankScore_ = 0;
};

Step rankProducts(const op::BestClass& best, const StepRequest& request, NodeState& state) {
    const Tensor& weights = *request.known(1, 0);
    const Dim depth = weights.shape()[0];
    const Dim classes = weights.shape()[1];
    const PackedMatrix* matrix =
        &state.matrix(0, depth, classes, kTileRows, [&, values = weights.floats()](Dim column, float* target) {
            for (Dim k = 0; k < depth; ++k) {
                target[k] = values[k * classes + column];
            }
        });
    Step step = Step::dense(matrix->kernelName() + " + best class", request, Layout::Plain,
                            {0, Epilogue::kBiasInput, op::BestClass::kAllowedInput});
    step.scratchBytes = tiledScratchBytes(state.workers, *matrix);
    step.run = [=, rows = request.inputs[0].elements() / depth, workers = state.workers](const Buffers& buffers) {
        const float* bias = buffers.in(Epilogue::kBiasInput);
        // A row's panels must come in order, so each worker takes whole tiles.
        workers.run(ceilDiv(rows, kTileRows), depth * classes, [&](Dim begin, Dim end, int worker) {
            const Dim firstRow = begin * kTileRows;
            std::vector rankings(std::min(end * kTileRows, rows) - firstRow,
                                 Ranking(best, buffers.in<Bool>(op::BestClass::kAllowedInput)));
            multiplyTiled(Workers(1), *matrix, std::ssize(rankings), buffers.scratch + worker * matrix->scratchBytes(),
                          denseRows(buffers.in(0) + firstRow * depth, depth), [&](const ProductTile& tile) {
                              for (Dim row = 0; row < tile.rows; ++row) {
                                  rankings[tile.firstRow + row].add(tile.values + row * tile.stride,
                                                                    bias != nullptr ? bias + tile.firstColumn : nullptr,
                                                                    tile.firstColumn, tile.columns, tile.isRough);
                              }
                          });
            for (Dim row = firstRow; const Ranking& ranking : rankings) {
                ranking.store(buffers, row++);
            }
        });
    };
    return step;
}

Step rankScores(const op::BestClass& best, const StepRequest& request, const Workers& workers) {
    Segments rows;
    std::vector<Dim> lengths;
    for (const Shape& shape : request.inputs[0].shapes) {
        rows.add(elementCount(shape) / shape.back());
        lengths.push_back(shape.back());
    }
    Step step = Step::dense("best class", request, Layout::Plain, {0, op::BestClass::kAllowedInput});
    step.run = [=, offsets = request.inputs[0].offsets()](const Buffers& buffers) {
        rows.share(workers, lengths.back(), [&](std::size_t item, Dim begin, Dim end) {
            std::vector<float> scores(lengths[item]);
            for (Dim row = begin; row < end; ++row) {
                std::copy_n(buffers.in(0) + offsets[item] + row * lengths[item], lengths[item], scores.begin());
                Ranking ranking(best, buffers.in<Bool>(op::BestClass::kAllowedInput));
                ranking.add(scores.data(), nullptr, 0, lengths[item]);
                ranking.store(buffers, rows.start(item) + row);
            }
        });
    };
    return step;
}

} // namespace

Prepared prepare(const op::BestClass& best, const StepRequest& request, NodeState& state) {
    for (const std::size_t input : {std::size_t{1}, Epilogue::kBiasInput, op::BestClass::kAllowedInput}) {
        if (request.has(input) && !request.inputs[input].shared) {
            return Refusal{"its weights or allowed classes are not constant"};
        }
    }
    return request.has(1) ? rankProducts(best, request, state) : rankScores(best, request, state.workers);
}

} // namespace glyphscope::onednn
