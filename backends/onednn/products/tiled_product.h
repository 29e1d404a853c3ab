#pragma once

#include "backends/onednn/library.h"
#include "backends/onednn/workers.h"

namespace glyphscope::onednn {

/// Rows per tile: enough to reach the processor's peak, and a multiple of the kernels' register blocks.
inline constexpr Dim kTileRows = 96;
/// For operands with a row or so per item, such as pooled features and recurrent states.
inline constexpr Dim kNarrowTileRows = 4;

/// A finished part of a product, still in the cache.
struct ProductTile {
    Dim firstRow;
    Dim rows;
    Dim firstColumn;
    Dim columns;
    float* values;
    Dim stride;
    bool isRough = false; ///< Its run is in a lower precision.
};

/// Gives rows [firstRow, firstRow + rows) of the left operand, either in place or after writing them to `buffer`.
using RowSource = std::function<ConstValues(Dim firstRow, Dim rows, const TileBuffer& buffer)>;
/// Names the memory that the source or the sink will touch for those rows.
using PrefetchHint = std::function<void(Dim firstRow, Dim rows, Lookahead& later)>;
using TileSink = std::function<void(const ProductTile&)>;

/// Small layers stay f32 whatever the form says: they would gain little, and lose the most.
std::unique_ptr<PackedMatrix> packMatrix(PackedMatrix::Form form, const PackedMatrix::ColumnSource& source,
                                         const Workers& workers);

/// The source for rows that already lie one after another.
RowSource denseRows(ConstValues data, Dim depth);

std::size_t tiledScratchBytes(const Workers& workers, const PackedMatrix& matrix);

/// The height of tiles, up to `most`, that share the rows evenly, and where they are few, among so many threads.
Dim evenTileRows(Dim rows, Dim most, Dim threads = 1, Dim rowsAtOnce = 6);

/// Multiplies the rows that are loaded by one panel.
ProductTile tileOf(const PackedMatrix& matrix, PackedMatrix::Multiplier& multiplier, Dim panel, Dim firstRow, Dim rows,
                   Lookahead& later);

/// Multiplies any number of rows by `matrix`, on all workers.
void multiplyTiled(const Workers& workers, const PackedMatrix& matrix, Dim rows, std::byte* scratch,
                   const RowSource& source, const TileSink& sink, const PrefetchHint& ofSource = {},
                   const PrefetchHint& ofSink = {});

} // namespace glyphscope::onednn
