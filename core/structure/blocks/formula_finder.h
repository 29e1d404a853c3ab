#pragma once

#include "core/structure/page/text_line.h"

namespace glyphscope {

/// Formulas that stand on lines of their own. One that plain text can hold, such as "x = 5" at the margin, is none.
std::vector<Box> findFormulas(std::span<const TextLine> lines, float textSize);

} // namespace glyphscope
