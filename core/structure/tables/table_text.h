#pragma once

#include "core/structure/page/rules.h"
#include "core/structure/page/text_line.h"

namespace glyphscope {

struct UprightPage;

/// Cuts lines where a wide gap or a rule may part two cells. A bullet or a currency sign stays with what follows.
std::vector<TextRow> phraseRowsOf(std::span<const TextLine> lines, const Rules& rules);

/// What lies in a table's box.
struct TableText {
    TableText(const UprightPage& page, const Box& table);

    Box box;
    Rules rules;
    std::vector<TextRow> rows; ///< Of phrases.
    float size;                ///< Of the font.
};

} // namespace glyphscope
