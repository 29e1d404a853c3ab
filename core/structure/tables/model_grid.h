#pragma once

#include "core/layout/table_grid.h"
#include "core/vision/structure_networks/structure_models.h"

namespace glyphscope {

struct UprightPage;

/// The model's cells for the same box, if they fit the text better than those of the rules and respect what is drawn.
/// The model does not run for a grid that is drawn throughout, or that shows no sign of being wrong.
TableGrid gridWithModel(const UprightPage& page, const TableGrid& byRules, TableModel& model,
                        const ReadOptions& options);

} // namespace glyphscope
