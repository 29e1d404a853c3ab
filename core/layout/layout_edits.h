#pragma once

#include "core/layout/page_layout.h"

namespace glyphscope {

// Changes to a page's blocks. Each returns the block's new index.

/// Gives a block another box. The blocks that then lie within it become a part of it.
int resizeBlock(PageLayout& layout, int index, const Box& box);
/// A paragraph in the place of the blocks within it, or else where its place on the page suggests.
int addBlock(PageLayout& layout, const Box& box);
/// By `steps` in reading order, as far as that goes.
int moveBlock(PageLayout& layout, int index, int steps);

/// The block that something at `box` is to follow, or -1.
int nearestBlockAbove(const PageLayout& layout, const Box& box);

} // namespace glyphscope
