#pragma once

#include "core/layout/table_grid.h"
#include "core/structure/tables/table_text.h"

namespace glyphscope {

// How well a grid agrees with what is on the page.

/// The share of the inner borders between cells along an axis that are drawn, from 0 to 1.
float drawnShareOf(const TableGrid& grid, Axis axis, const TableText& text);

/// The share of the phrases that reach over a line of the grid, whether their cell is merged there or not.
float crossingShareOf(const TableGrid& grid, const TableText& text);

/// Counts the signs of a wrong grid: text that a border cuts, cells with several values, and rows with half a label.
float misfitOf(const TableGrid& grid, const TableText& text);

} // namespace glyphscope
