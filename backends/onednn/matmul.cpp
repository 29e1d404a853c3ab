#include "backends/onednn/kernels.h"
#include "backends/onednn/products/fused_output.h"

namespace glyphscope::onednn {
namespace {

/// A linear layer: the rows of all items make one product with packed weights.
Step prepareLinear(const op::MatMul& matMul, const ProductGeometry& geometry, const StepRequest& request,
                   NodeState& state) {
    const Dim depth = geometry.depth;
    const Dim columns = geometry.columns;
    const Dim rows = request.inputs[0].elements() / depth;
    // Narrow tiles are always f32, and an item's precision must not depend on its pack.
    const bool rowEach = request.precision == Precision::Float32 && rows == static_cast<Dim>(request.items());
    const float* weights = request.known(1, 0)->floats().data();
    const PackedMatrix* matrix =
        &state.matrix(0, depth, columns, rowEach ? kNarrowTileRows : kTileRows, [&](Dim column, float* target) {
            for (Dim k = 0; k < depth; ++k) {
                target[k] = matMul.alpha * weights[matMul.transposeB ? column * depth + k : k * columns + column];
            }
        });

    Step step = stepWithEpilogue(matrix->kernelName(), request, Layout::Plain, {0});
    step.scratchBytes = tiledScratchBytes(state.workers, *matrix);
    step.run = [=, workers = state.workers, elements = Elements(step)](const Buffers& buffers) {
        const FusedOutput output{matMul.epilogue, buffers, columns, elements};
        multiplyTiled(workers, *matrix, rows, buffers.scratch, denseRows(buffers.in(0), depth),
                      [&](const ProductTile& tile) { output.store(tile); });
    };
    return step;
}

/// One item's batch of products, cut into bands of rows.
struct BatchedItem {
    ProductGeometry geometry;
    Dim offsetA;
    Dim offsetB;
    Dim offsetOut;

    Dim bandsPerMatrix() const { return ceilDiv(geometry.rows, kTileRows); }

    void multiplyBand(const op::MatMul& matMul, Dim task, const Buffers& buffers) const {
        const Dim matrix = task / bandsPerMatrix();
        const Dim firstRow = task % bandsPerMatrix() * kTileRows;
        const Dim rows = std::min(kTileRows, geometry.rows - firstRow);
        const Dim depth = geometry.depth;
        const Dim columns = geometry.columns;
        const float* a = buffers.in(0) + offsetA + offsetAt(matrix, geometry.batch, geometry.batchStridesA);
        const float* b = buffers.in(1) + offsetB + offsetAt(matrix, geometry.batch, geometry.batchStridesB);
        const Dim start = offsetOut + (matrix * geometry.rows + firstRow) * columns;
        float* out = buffers.out() + start;
        multiplyUnpacked(matMul.transposeA ? MatrixView{a + firstRow, geometry.rows, true}
                                           : MatrixView{a + firstRow * depth, depth, false},
                         {b, matMul.transposeB ? depth : columns, matMul.transposeB}, matMul.alpha, rows, depth,
                         columns, out);
        const float* residual = buffers.in(Epilogue::kResidualInput);
        applyEpilogue(matMul.epilogue, {out, columns, out, columns, rows, columns, buffers.in(Epilogue::kBiasInput),
                                        residual != nullptr ? residual + start : nullptr});
    }
};

/// Products of two computed operands, as in attention. Each item's stay within the item.
Step prepareBatched(const op::MatMul& matMul, const std::vector<ProductGeometry>& geometries,
                    const StepRequest& request, const Workers& workers) {
    const std::vector<Dim> offsetsA = request.inputs[0].offsets();
    const std::vector<Dim> offsetsB = request.inputs[1].offsets();
    const std::vector<Dim> offsetsOut = request.outputs[0].offsets();
    std::vector<BatchedItem> items;
    Segments bands;
    for (std::size_t item = 0; item < geometries.size(); ++item) {
        items.push_back({geometries[item], offsetsA[item], offsetsB[item], offsetsOut[item]});
        bands.add(elementCount(geometries[item].batch) * items.back().bandsPerMatrix());
    }
    Step step = stepWithEpilogue("sgemm", request, Layout::Plain, {0, 1});
    step.run = [=, cost = geometries.back().depth * geometries.back().columns](const Buffers& buffers) {
        bands.share(workers, cost, [&](std::size_t item, Dim begin, Dim end) {
            for (Dim task = begin; task < end; ++task) {
                items[item].multiplyBand(matMul, task, buffers);
            }
        });
    };
    return step;
}

} // namespace

Prepared prepare(const op::MatMul& matMul, const StepRequest& request, NodeState& state) {
    std::vector<ProductGeometry> geometries;
    std::vector<Shape> products;
    for (std::size_t item = 0; item < request.items(); ++item) {
        geometries.push_back(productGeometry(matMul, request.inputs[0].shapes[item], request.inputs[1].shapes[item]));
        products.push_back(geometries.back().output);
    }
    if (const auto refusal = refuseEpilogue(request, products)) {
        return *refusal;
    }
    const bool linear = request.inputs[1].shared && request.inputs[1].rank() == 2 && !matMul.transposeA;
    return linear ? prepareLinear(matMul, geometries.front(), request, state)
                  : prepareBatched(matMul, geometries, request, state.workers);
}

} // namespace glyphscope::onednn
