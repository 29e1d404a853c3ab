// Two pointwise convolutions, a tile of pixels at a time, so that the wide tensor between them stays in the cache.
#include "backends/onednn/kernels.h"
#include "backends/onednn/products/fused_output.h"

namespace glyphscope::onednn {
namespace {

const PackedMatrix* packPointwise(const Tensor& weights, Dim part, Dim tileRows, NodeState& state) {
    const Dim depth = weights.shape()[1];
    return &state.matrix(part, depth, weights.shape()[0], tileRows, [&](Dim column, float* target) {
        std::copy_n(&weights.floats()[column * depth], depth, target);
    });
}

struct ExpandProjectStep {
    Workers workers;
    Epilogue hidden;
    Epilogue epilogue;
    const PackedMatrix* expand;
    const PackedMatrix* project;
    Dim pixels;
    Elements elements{};

    std::size_t bytesPerWorker() const { return expand->scratchBytes() + project->scratchBytes(); }

    void operator()(const Buffers& buffers) const {
        const Dim width = project->columns();
        const FusedOutput output{epilogue, buffers, width, elements};
        const ConstValues input = elements.in(buffers, 0);
        const Dim tileRows = evenTileRows(pixels, expand->tileRows(), workers.available(), expand->rowsAtOnce());
        const Dim cost = tileRows * expand->depth() * expand->columns() / 8;
        workers.run(ceilDiv(pixels, tileRows), cost, [&](Dim begin, Dim end, int worker) {
            std::byte* scratch = buffers.scratch + worker * bytesPerWorker();
            const auto first = expand->multiplier(scratch);
            const auto second = project->multiplier(scratch + expand->scratchBytes());
            for (Dim row = begin * tileRows; row < std::min(end * tileRows, pixels); row += tileRows) {
                const Dim rows = std::min(tileRows, pixels - row);
                Lookahead later;
                output.prefetch(row, rows, later);
                later.add(input + (row + rows) * expand->depth(),
                          std::min(rows, pixels - row - rows) * expand->depth());

                first->load(input + row * expand->depth(), rows);
                for (Dim panel = 0; panel < expand->panels(); ++panel) {
                    storeHidden(tileOf(*expand, *first, panel, row, rows, later), buffers, second->tileBuffer());
                }
                second->load(readOnly(second->tileBuffer().start), rows);
                for (Dim panel = 0; panel < project->panels(); ++panel) {
                    output.store(tileOf(*project, *second, panel, row, rows, later));
                }
            }
        });
    }

    void storeHidden(const ProductTile& tile, const Buffers& buffers, const TileBuffer& target) const {
        const float* bias = buffers.in(op::ExpandProject::kHiddenBiasInput);
        applyEpilogue(hidden, {.source = tile.values,
                               .sourceStride = tile.stride,
                               .target = target.start + tile.firstColumn,
                               .targetStride = target.stride,
                               .rows = tile.rows,
                               .columns = tile.columns,
                               .bias = bias != nullptr ? bias + tile.firstColumn : nullptr,
                               .isRough = tile.isRough});
    }
};

} // namespace

Prepared prepare(const op::ExpandProject& pair, const StepRequest& request, NodeState& state) {
    constexpr std::size_t kHiddenBias = op::ExpandProject::kHiddenBiasInput;
    for (const std::size_t input : {std::size_t{1}, op::ExpandProject::kProjectInput, kHiddenBias}) {
        if (request.has(input) && !request.inputs[input].shared) {
            return Refusal{"the weights are not constant"};
        }
    }
    const ShapeList& shapes = request.outputs[0].shapes;
    if (const auto refusal = refuseEpilogue(request, {shapes.begin(), shapes.end()})) {
        return *refusal;
    }
    const Dim pixels = request.outputs[0].elements() / shapes.front()[1];
    const bool isPooled = std::ranges::all_of(shapes, [](const Shape& shape) { return shape[2] * shape[3] == 1; });
    const Dim tileRows = isPooled ? kNarrowTileRows : kTileRows;
    const PackedMatrix* expand = packPointwise(*request.known(1, 0), 0, tileRows, state);
    const PackedMatrix* project =
        packPointwise(*request.known(op::ExpandProject::kProjectInput, 0), 1, tileRows, state);

    Step step = convolutionStep(project->kernelName() + ", twice", pair.epilogue, request);
    if (request.has(kHiddenBias)) {
        step.reads[kHiddenBias] = Layout::Plain;
    }
    ExpandProjectStep run{state.workers, Epilogue{pair.hidden}, pair.epilogue, expand, project, pixels};
    run.elements = Elements(step);
    step.scratchBytes = state.workers.count() * run.bytesPerWorker();
    step.run = std::move(run);
    return step;
}

} // namespace glyphscope::onednn
