#pragma once

#include "core/layout/table_grid.h"

namespace glyphscope {

struct UprightPage;

/// The tables that are drawn with lines across and down, or with lines across alone.
std::vector<TableGrid> findRuledTables(const UprightPage& page);

/// The tables that only their aligned white space shows, outside the boxes that are `taken`.
std::vector<TableGrid> findAlignedTables(const UprightPage& page, const std::vector<Box>& taken);

/// Whether a grid has two rows and two columns at least, and text in enough of its cells.
bool isPlausibleTable(const UprightPage& page, const TableGrid& grid);

} // namespace glyphscope
