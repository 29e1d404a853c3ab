#include "backends/onednn/kernels.h"
#include "backends/onednn/simd/attention_loops.h"
#include "backends/onednn/simd/product_loops.h"
#include "backends/onednn/simd/vector_loops.h"
#include "core/graph/op_geometry.h"

#include <utility>

namespace glyphscope::onednn {
namespace {

/// The queries that share one pass over the keys and values.
constexpr Dim kBandQueries = 256;

struct AttentionItem {
    AttentionGeometry sizes;
    std::array<Dim, 6> offsets;
    Dim outputOffset;

    Dim bands() const { return ceilDiv(sizes.queries, kBandQueries); }
    Dim rowsOfStrip() const { return sizes.depth + sizes.valueDepth + 2 + sizes.keyRows + sizes.keyColumns; }
    /// The strips, a block's scores, and its keys and values.
    Dim scratchFloats() const {
        return kBandQueries * rowsOfStrip() +
               KeyBlock::kMostKeys * (widestQueryStrip() + sizes.depth + sizes.valueDepth);
    }
};

/// One band of one head's queries.
class AttentionBand {
public:
    AttentionBand(const AttentionItem& item, Dim task, const Buffers& buffers)
        : item_(item), sizes_(item.sizes), buffers_(buffers), matrix_(task / item.bands() / sizes_.heads),
          head_(task / item.bands() % sizes_.heads), first_(task % item.bands() * kBandQueries),
          count_(std::min(kBandQueries, sizes_.queries - first_)) {}

    void run(float scale, float* scratch) const {
        forEachStrip(scratch, [&](const QueryStrip& strip, Dim query, Dim count) { load(strip, query, count, scale); });
        const float* bias = buffers_.in(op::Attention::kBiasInput) != nullptr
                                ? matrixOf(op::Attention::kBiasInput) + head_ * sizes_.keys
                                : nullptr;
        for (Dim key = 0; key < sizes_.keys; key += KeyBlock::kMostKeys) {
            const KeyBlock block = blockAt(key, bias != nullptr, scratch + kBandQueries * item_.rowsOfStrip());
            forEachStrip(scratch, [&](const QueryStrip& strip, Dim query, Dim count) {
                if (bias != nullptr) {
                    intoLanes(bias + query * sizes_.biasStride + key, sizes_.biasStride, count, block.scores,
                              block.count, strip.width);
                }
                attendToBlock(strip, block);
            });
        }
        forEachStrip(scratch, [&](const QueryStrip& strip, Dim query, Dim count) {
            finishStrip(strip, sizes_.valueDepth);
            transposeRuns(strip.results, strip.width,
                          buffers_.out() + item_.outputOffset + laneOf(query) * sizes_.valueDepth,
                          sizes_.heads * sizes_.valueDepth, count, sizes_.valueDepth);
        });
    }

private:
    const float* matrixOf(std::size_t input) const {
        return buffers_.in(input) + item_.offsets.at(input) +
               offsetAt(matrix_, sizes_.batch, sizes_.batchStrides.at(input));
    }
    Dim laneOf(Dim query) const { return (matrix_ * sizes_.queries + query) * sizes_.heads + head_; }

    /// Calls visitor(strip, its first query, its queries).
    template <typename Visitor>
    void forEachStrip(float* memory, Visitor visitor) const {
        const Dim widest = widestQueryStrip();
        for (Dim done = 0; done < count_;) {
            const Dim width = 2 * (count_ - done) > widest && done % widest == 0 ? widest : floatLanes();
            const auto take = [&](Dim rows) { return std::exchange(memory, memory + rows * width); };
            visitor(QueryStrip{width, take(sizes_.depth), take(sizes_.valueDepth), take(1), take(1),
                               take(sizes_.keyRows), take(sizes_.keyColumns)},
                    first_ + done, std::min(width, count_ - done));
            done += width;
        }
    }

    /// Gives each of `count` queries a lane of `rows` rows. The other lanes get zeros.
    static void intoLanes(const float* source, Dim stride, Dim count, float* target, Dim rows, Dim width) {
        std::fill_n(target, count < width ? rows * width : 0, 0.0F);
        transposeRuns(source, stride, target, width, rows, count);
    }

    void load(const QueryStrip& strip, Dim query, Dim count, float scale) const {
        const Dim heads = sizes_.heads;
        intoLanes(matrixOf(0) + (query * heads + head_) * sizes_.depth, heads * sizes_.depth, count, strip.queries,
                  sizes_.depth, strip.width);
        combineRuns(op::Binary::Kind::Mul, {strip.queries, false}, {&scale, true}, strip.queries,
                    sizes_.depth * strip.width);
        std::fill_n(strip.highest, strip.width, std::numeric_limits<float>::lowest());
        std::fill_n(strip.totals, strip.width, 0.0F);
        const auto loadTerms = [&](std::size_t input, Dim terms, float* target) {
            intoLanes(buffers_.in(input) + item_.offsets.at(input) + laneOf(query) * terms, heads * terms, count,
                      target, terms, strip.width);
        };
        if (sizes_.keyRows > 0) {
            loadTerms(op::Attention::kRowInput, sizes_.keyRows, strip.rowTerms);
            loadTerms(op::Attention::kColumnInput, sizes_.keyColumns, strip.columnTerms);
        }
    }

    KeyBlock blockAt(Dim key, bool hasBias, float* memory) const {
        const Dim valueStride = sizes_.heads * sizes_.valueDepth;
        KeyBlock block{.first = key,
                       .count = std::min(KeyBlock::kMostKeys, sizes_.keys - key),
                       .keys = matrixOf(1) + head_ * sizes_.depth * sizes_.keyDepthStride + key * sizes_.keyStride,
                       .keyStride = sizes_.keyStride,
                       .keyDepthStride = sizes_.keyDepthStride,
                       .depth = sizes_.depth,
                       .values = matrixOf(2) + key * valueStride + head_ * sizes_.valueDepth,
                       .valueStride = valueStride,
                       .valueDepth = sizes_.valueDepth,
                       .keyColumns = sizes_.keyColumns,
                       .scores = memory,
                       .hasBias = hasBias};
        // Rows that lie far apart compete for a few sets of the cache, so those that are read often are put together.
        if (sizes_.heads > 1 && sizes_.keyDepthStride == 1 && count_ > widestQueryStrip()) {
            float* keys = memory + KeyBlock::kMostKeys * widestQueryStrip();
            float* values = keys + KeyBlock::kMostKeys * sizes_.depth;
            copyRuns(block.keys, block.keyStride, keys, sizes_.depth, block.count, sizes_.depth);
            copyRuns(block.values, valueStride, values, sizes_.valueDepth, block.count, sizes_.valueDepth);
            block.keys = keys;
            block.keyStride = sizes_.depth;
            block.values = values;
            block.valueStride = sizes_.valueDepth;
        }
        return block;
    }

    const AttentionItem& item_;
    const AttentionGeometry& sizes_;
    const Buffers& buffers_;
    Dim matrix_;
    Dim head_;
    Dim first_;
    Dim count_;
};

} // namespace

Prepared prepare(const op::Attention& attention, const StepRequest& request, NodeState& state) {
    std::vector<AttentionItem> items;
    Segments bands;
    std::size_t scratchEach = 0;
    for (std::size_t index = 0; index < request.items(); ++index) {
        AttentionItem& item = items.emplace_back();
        item.sizes = attentionGeometry(attention, request.shapesOf<6>(index));
        for (std::size_t input = 0; input < item.offsets.size(); ++input) {
            item.offsets.at(input) = request.offsetOf(input, index);
        }
        item.outputOffset = request.outputs[0].offsets()[index];
        bands.add(elementCount(item.sizes.batch) * item.sizes.heads * item.bands());
        scratchEach = std::max(scratchEach, inCacheLines(item.scratchFloats() * sizeof(float)));
    }
    const AttentionGeometry& last = items.back().sizes;
    const Dim cost = std::min(last.queries, kBandQueries) * last.keys * (last.depth + last.valueDepth) / 16;
    Step step = Step::dense("query strips", request, Layout::Plain, {0, 1, 2, 3, 4, 5});
    step.scratchBytes = state.workers.count() * scratchEach;
    step.run = [=, workers = state.workers](const Buffers& buffers) {
        workers.run(bands.total(), std::max<Dim>(cost, 1), [&](Dim first, Dim stop, int worker) {
            auto* scratch = reinterpret_cast<float*>(buffers.scratch + worker * scratchEach);
            bands.visit(first, stop, [&](std::size_t item, Dim begin, Dim end) {
                for (Dim task = begin; task < end; ++task) {
                    AttentionBand(items[item], task, buffers).run(attention.scale, scratch);
                }
            });
        });
    };
    return step;
}

} // namespace glyphscope::onednn
