#pragma once

#include "core/structure/blocks/paragraph_finder.h"
#include "core/vision/structure_networks/structure_models.h"

namespace glyphscope {

// What a layout model adds to the rules. It never takes text away, and drawn tables stay as they are.

struct UprightPage;

std::vector<LayoutBox> blocksByModel(const UprightPage& page, LayoutModel& model, const ReadOptions& options);

/// Adds the suggested tables that hold a grid of text and are not among those that were `found`.
std::vector<TableGrid> withTablesOfModel(const UprightPage& page, std::vector<TableGrid> found,
                                         const std::vector<LayoutBox>& suggested);
/// Likewise for figures or formulas, unless they hold paragraphs or lie in a box that is `taken`.
std::vector<Box> withPicturesOfModel(const UprightPage& page, std::vector<Box> found, BlockKind kind,
                                     const std::vector<LayoutBox>& suggested, const std::vector<Box>& taken);
/// For the plain paragraphs whose size and place allow it.
void takeKindsOfModel(std::vector<FoundBlock>& blocks, const std::vector<LayoutBox>& suggested,
                      const UprightPage& page);
/// If the model gives one for most blocks. The others keep following the block before them.
void takeOrderOfModel(std::vector<FoundBlock>& blocks, const std::vector<LayoutBox>& suggested);

} // namespace glyphscope
