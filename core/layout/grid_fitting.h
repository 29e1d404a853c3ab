#pragma once

#include "core/layout/table_grid.h"

#include <optional>
#include <span>

namespace glyphscope {

struct KnownCell {
    CellSpan span{};
    std::optional<Box> text{}; ///< Around its contents; none if it is empty.
};

/// The grid in `table` whose lines run between the cells' contents. Those of empty rows and columns are spread evenly.
/// Throws if the cells make more rows or columns than a grid can have.
TableGrid gridAround(const Box& table, std::span<const KnownCell> cells);

} // namespace glyphscope
