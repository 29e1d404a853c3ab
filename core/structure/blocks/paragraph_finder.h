#pragma once

#include "core/layout/page_layout.h"
#include "core/structure/page/rules.h"
#include "core/structure/page/text_line.h"

namespace glyphscope {

/// A block with the lines that it was made from. A table or a picture has none.
struct FoundBlock : PageBlock {
    std::vector<TextLine> lines{};

    QString text() const { return joinedText(lines); }
};

/// In no order, and all of the kind Paragraph.
std::vector<FoundBlock> findParagraphs(std::span<const TextLine> lines, const Rules& rules);

} // namespace glyphscope
