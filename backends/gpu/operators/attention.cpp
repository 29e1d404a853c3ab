#include "backends/gpu/operators/operators.h"
#include "backends/gpu/walks.h"
#include "core/graph/op_geometry.h"

namespace glyphscope::gpu {

void prepare(const op::Attention& attention, StepBuilder& step) {
    using op::Attention;
    constexpr Dim kKeysAtOnce = Dim{1} << kAttentionShift;
    const StepRequest& request = step.request;
    const Dim bandRows = Dim{step.context.groupSize()} * 16 / kKeysAtOnce;
    std::vector<Attending> items;
    Dim groups = 0;
    for (std::size_t item = 0; item < request.items(); ++item) {
        const AttentionGeometry sizes = attentionGeometry(attention, request.shapesOf<6>(item));
        Shape strides = stridesOf(sizes.output);
        strides.resize(sizes.batch.size());
        const Path output{request.outputs[0].offsets()[item], strides};
        const auto through = [&](std::size_t input) {
            return Path{request.offsetOf(input, item), sizes.batchStrides.at(input)};
        };
        items.push_back({.batch = walkOf(sizes.batch, std::array{output, through(0), through(1), through(2)}),
                         .biases = walkOf(sizes.batch, std::array{output, through(Attention::kBiasInput)}),
                         .queries = narrow(sizes.queries),
                         .keys = narrow(sizes.keys),
                         .depth = narrow(sizes.depth),
                         .valueDepth = narrow(sizes.valueDepth),
                         .keyStride = narrow(sizes.keyStride),
                         .keyDepthStride = narrow(sizes.keyDepthStride),
                         .biasStride = narrow(sizes.biasStride),
                         .keyRows = narrow(sizes.keyRows),
                         .keyColumns = narrow(sizes.keyColumns),
                         .rowTerms = narrow(request.offsetOf(Attention::kRowInput, item)),
                         .columnTerms = narrow(request.offsetOf(Attention::kColumnInput, item))});
        groups = std::max(groups, elementCount(sizes.batch) * sizes.heads * ceilDiv(sizes.queries, bandRows) *
                                      ceilDiv(sizes.valueDepth, 2 * kKeysAtOnce));
    }
    AttentionArgs how{};
    how.heads = narrow(attention.heads);
    how.hasBias = request.has(Attention::kBiasInput) ? 1 : 0;
    how.tiling.acrossShift = kAttentionShift - 2;
    how.tiling.alpha = attention.scale;
    const auto in = [&](std::size_t input) { return step.readAny(input, Layout::Plain); };
    step.launch("attend", {static_cast<std::size_t>(groups), items.size()}, how,
                {step.table(items), in(0), in(1), in(2), in(Attention::kBiasInput), in(Attention::kRowInput),
                 in(Attention::kColumnInput), step.writeAny(0, Layout::Plain)});
}

} // namespace glyphscope::gpu
