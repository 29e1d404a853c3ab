#pragma once

#include "core/layout/table_grid.h"
#include "core/structure/tables/table_text.h"

namespace glyphscope {

/// Merges the cells of a grid that has all its lines: where text crosses a line, where a drawn line is left out, and
/// where a title stands over several columns.
void mergeSpanningCells(const TableText& table, TableGrid& grid);

} // namespace glyphscope
