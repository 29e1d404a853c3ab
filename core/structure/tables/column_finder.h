#pragma once

#include "core/structure/tables/table_text.h"

namespace glyphscope {

/// A table's inner column lines, in order: its drawn ones, and the white space that runs down through its rows.
std::vector<float> findColumnLines(const TableText& table);

/// Cuts the phrases in which a model has run neighbouring cells together. The others that cross a line span it.
void cutAtColumnLines(TableText& table, const std::vector<float>& lines);

} // namespace glyphscope
