#pragma once

#include "core/structure/page/text_line.h"

namespace glyphscope {

enum class TextFlow {
    None,
    Short, ///< In a paragraph that is small enough to be a table's cell.
    Long,
};

/// For each line, whether it is one of a paragraph's: long, made of words, and close to another such line.
std::vector<TextFlow> flowOf(std::span<const TextLine> lines);

} // namespace glyphscope
