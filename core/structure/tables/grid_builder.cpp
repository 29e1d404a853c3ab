#include "core/structure/tables/grid_builder.h"

#include "core/structure/tables/column_finder.h"
#include "core/structure/tables/row_finder.h"
#include "core/structure/tables/span_finder.h"

namespace glyphscope {

TableGrid gridByRules(TableText table) {
    TableGrid grid(table.box);
    const std::vector<float> columnLines = findColumnLines(table);
    for (const float line : columnLines) {
        grid.addLine(Axis::Columns, line);
    }
    cutAtColumnLines(table, columnLines);
    addRowLines(table, grid);
    mergeSpanningCells(table, grid);
    return grid;
}

} // namespace glyphscope
