#pragma once

#include "core/vision/pipeline/box.h"

#include <vector>

namespace glyphscope {

struct UprightPage;

/// Photos, charts and drawings outside the boxes that are `taken`, with the labels at their edges.
std::vector<Box> findFigures(const UprightPage& page, const std::vector<Box>& taken);

} // namespace glyphscope
