#pragma once

#include "core/structure/blocks/paragraph_finder.h"

namespace glyphscope {

struct UprightPage;

/// Tells headings, list items, captions, footnotes and what stands in the margins from plain paragraphs.
void assignKinds(std::vector<FoundBlock>& blocks, const UprightPage& page);

/// By their indents. The blocks must be in reading order.
void assignListLevels(std::vector<FoundBlock>& blocks);

} // namespace glyphscope
