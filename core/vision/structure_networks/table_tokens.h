#pragma once

#include "core/vision/structure_networks/structure_models.h"

namespace glyphscope {

/// One step of SLANet's decoder, which spells a table's HTML.
struct TableToken {
    enum Id {
        Start = 0,
        HeadOpens = 1,
        HeadCloses = 2,
        BodyOpens = 3,
        BodyCloses = 4,
        RowOpens = 5,
        RowCloses = 6,
        SpanningCellOpens = 7, ///< Its spans follow.
        SpansEnd = 8,
        CellCloses = 9,
        TwoColumns = 10, ///< And so on, up to 20 columns.
        TwoRows = 29,    ///< Likewise.
        Cell = 48,
        End = 49,
    };

    int id = Start;
    Box box{}; ///< If it opens a cell.
};

/// Places the cells as a browser would, but a span ends where it would meet another cell or leave the table. Tokens
/// that lack an End make a table that is cut short, without its unfinished row.
PredictedTable tableOfTokens(std::span<const TableToken> tokens);

} // namespace glyphscope
