#pragma once

#include "core/passes/outline.h"

namespace glyphscope {

struct GridPlace {
    int column = 0;
    int row = 0;
};

/// Places a graph from left to right. A node's row stays empty up to its last reader's column, so edges that run
/// along that row cross no node.
std::vector<GridPlace> layOut(const std::vector<OutlineNode>& nodes);

} // namespace glyphscope
