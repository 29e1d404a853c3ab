#pragma once

#include "core/vision/structure_networks/structure_models.h"

namespace glyphscope {

/// What Table Transformer finds in a table.
struct TablePart {
    enum class Kind { RowBand, ColumnBand, Header, SpanningCell, RowTitle };

    Kind kind = Kind::RowBand;
    Box box{};
    float score = 0;
};

/// The cells are the crossings of rows and columns, row by row. A spanning cell takes those that it covers by more than
/// half, and a row's title the whole row.
std::vector<PredictedCell> cellsOfParts(std::vector<TablePart> parts);

} // namespace glyphscope
