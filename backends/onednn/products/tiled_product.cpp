#include "backends/onednn/products/tiled_product.h"
#include "backends/onednn/products/strip_matrix.h"
#include "backends/onednn/simd/tile_product.h"

#include <numeric>

namespace glyphscope::onednn {

namespace {

static_assert(kTileRows == TileJob::kMostRows);

/// With AMX the products are so fast that making bytes pays only in large layers, and bf16 even in small ones.
PackedMatrix::Form formForTiles(PackedMatrix::Form form) {
    constexpr Dim kLeastByteWeights = 1 << 18;

    constexpr Dim kLeastDepth = 16;
    constexpr Dim kLeastColumns = 8;

    if (form.depth < kLeastDepth || form.columns < kLeastColumns) {
        form.precision = Precision::Float32;
    } else if (form.inputStep == 0 && form.depth * form.columns < kLeastByteWeights) {
        form.precision = Precision::BFloat16;
    }
    return form;
}

} // namespace

std::unique_ptr<PackedMatrix> packMatrix(PackedMatrix::Form form, const PackedMatrix::ColumnSource& source,
                                         const Workers& workers) {
    if (form.precision >= Precision::BFloat16 && form.tileRows == kTileRows && multipliesTiles()) {
        return std::make_unique<StripMatrix>(formForTiles(form), source, workers);
    }
    constexpr Dim kLeastNarrowedDepth = 48;
    constexpr Dim kLeastByteDepth = 64;
    constexpr Dim kLeastNarrowedColumns = 24;
    // A quantised network's bytes are kept whole.
    if (form.precision == Precision::Int8 && (form.inputStep > 0 ? !keepsEightBits() : form.depth < kLeastByteDepth)) {
        form.precision = Precision::Int16;
    }
    if (form.precision == Precision::BFloat16 && !multipliesBFloats()) {
        form.precision = Precision::Int16;
    }
    if (form.depth < kLeastNarrowedDepth || form.columns < kLeastNarrowedColumns || form.tileRows < kTileRows) {
        form.precision = Precision::Float32;
    }
    // From AVX2 on, our kernel is as fast as oneDNN's or faster, and needs no compiling.
    if (form.precision == Precision::Float32 && vectorWidth() == VectorWidth::Narrow) {
        return packForLibrary(form, source);
    }
    return std::make_unique<StripMatrix>(form, source, workers);
}

RowSource denseRows(ConstValues data, Dim depth) {
    return [data, depth](Dim firstRow, Dim /*rows*/, const TileBuffer& /*buffer*/) { return data + firstRow * depth; };
}

std::size_t tiledScratchBytes(const Workers& workers, const PackedMatrix& matrix) {
    return workers.count() * matrix.scratchBytes();
}

Dim evenTileRows(Dim rows, Dim most, Dim threads, Dim rowsAtOnce) {
    constexpr Dim kManyTiles = 16;
    const Dim tiles = roundUp(ceilDiv(rows, most), threads);
    return tiles > kManyTiles * threads ? most : std::min(roundUp(ceilDiv(rows, tiles), rowsAtOnce), most);
}

ProductTile tileOf(const PackedMatrix& matrix, PackedMatrix::Multiplier& multiplier, Dim panel, Dim firstRow, Dim rows,
                   Lookahead& later) {
    const Dim width = matrix.panelWidth();
    return {.firstRow = firstRow,
            .rows = rows,
            .firstColumn = panel * width,
            .columns = std::min(width, matrix.columns() - panel * width),
            .values = multiplier.multiply(panel, &later),
            .stride = width,
            .isRough = matrix.isRough()};
}

void multiplyTiled(const Workers& workers, const PackedMatrix& matrix, Dim rows, std::byte* scratch,
                   const RowSource& source, const TileSink& sink, const PrefetchHint& ofSource,
                   const PrefetchHint& ofSink) {
    const Dim panels = matrix.panels();
    const Dim threads = workers.available();
    const Dim tileRows =
        evenTileRows(rows, matrix.tileRows(), threads / std::gcd(threads, panels), matrix.rowsAtOnce());
    const std::size_t scratchEach = matrix.scratchBytes();
    // A worker's next tasks mostly go on with the tile that it has loaded.
    struct alignas(64) Loaded {
        std::unique_ptr<PackedMatrix::Multiplier> multiplier;
        Dim firstRow = -1;
        Lookahead later;
    };
    std::vector<Loaded> all(workers.count());
    workers.run(ceilDiv(rows, tileRows) * panels, tileRows * matrix.depth() * matrix.panelWidth() / 16,
                [&](Dim begin, Dim end, int worker) {
                    Loaded& own = all[worker];
                    if (!own.multiplier) {
                        own.multiplier = matrix.multiplier(scratch + worker * scratchEach);
                    }
                    for (Dim task = begin; task < end; ++task) {
                        const Dim firstRow = task / panels * tileRows;
                        const Dim count = std::min(tileRows, rows - firstRow);
                        if (firstRow != own.firstRow) {
                            own.multiplier->load(source(firstRow, count, own.multiplier->tileBuffer()), count);
                            own.firstRow = firstRow;
                            own.later = {};
                            if (ofSink) {
                                ofSink(firstRow, count, own.later);
                            }
                            if (const Dim next = firstRow + count; ofSource && next < rows) {
                                ofSource(next, std::min(tileRows, rows - next), own.later);
                            }
                        }
                        sink(tileOf(matrix, *own.multiplier, task % panels, firstRow, count, own.later));
                    }
                });
}

} // namespace glyphscope::onednn
