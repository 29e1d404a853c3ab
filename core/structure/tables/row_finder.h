#pragma once

#include "core/layout/table_grid.h"
#include "core/structure/tables/table_text.h"

namespace glyphscope {

/// The first and last column that a phrase reaches well into.
std::pair<int, int> columnsUnder(const Box& phrase, const TableGrid& grid, float textSize);

/// Adds the row lines to a grid that has its columns, and tells it how many rows are its header. A cell's text may take
/// several lines.
void addRowLines(const TableText& table, TableGrid& grid);

} // namespace glyphscope
