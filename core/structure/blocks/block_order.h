#pragma once

#include "core/structure/blocks/paragraph_finder.h"

namespace glyphscope {

/// The page's header, its columns one after the other, its footnotes and its footer. Labels and values that stand in
/// pairs stay in their rows.
void sortBlocks(std::vector<FoundBlock>& blocks, float textSize);

} // namespace glyphscope
