#include "backends/onednn/tiled_product.h"

namespace glyphscope::onednn {

RowSource denseRows(const float* data, Dim depth) {
    return [data, depth](Dim firstRow, Dim /*rows*/, float* /*buffer*/) { return data + firstRow * depth; };
}

std::size_t tiledScratchBytes(const Workers& workers, const PackedMatrix& matrix) {
    return workers.count() * matrix.scratchBytes();
}

void multiplyTiled(const Workers& workers, const PackedMatrix& matrix, Dim rows, std::byte* scratch,
                   const RowSource& source, const TileSink& sink) {
    const Dim tileRows = matrix.tileRows();
    const Dim depth = matrix.depth();
    const Dim width = matrix.panelWidth();
    const Dim panels = matrix.panels();
    const std::size_t scratchEach = matrix.scratchBytes();
    workers.run(ceilDiv(rows, tileRows) * panels, tileRows * depth * width / 16, [&](Dim begin, Dim end, int worker) {
        PackedMatrix::Multiplier multiplier(matrix, scratch + worker * scratchEach);
        float* buffer = multiplier.tileBuffer();
        const float* tile = nullptr;
        for (Dim task = begin; task < end; ++task) {
            const Dim panel = task % panels;
            const Dim firstRow = task / panels * tileRows;
            const Dim count = std::min(tileRows, rows - firstRow);
            if (task == begin || panel == 0) {
                tile = source(firstRow, count, buffer);
                if (count < tileRows) { // The primitive always reads a whole tile.
                    if (tile != buffer) {
                        std::copy_n(tile, count * depth, buffer);
                    }
                    std::fill(buffer + count * depth, buffer + tileRows * depth, 0.0F);
                    tile = buffer;
                }
            }
            sink({firstRow, count, panel * width, std::min(width, matrix.columns() - panel * width),
                  multiplier.multiply(tile, panel), width});
        }
    });
}

} // namespace glyphscope::onednn
