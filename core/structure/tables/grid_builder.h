#pragma once

#include "core/layout/table_grid.h"
#include "core/structure/tables/table_text.h"

namespace glyphscope {

/// A table's cells, from its rules and the white space between its words.
TableGrid gridByRules(TableText table);

} // namespace glyphscope
