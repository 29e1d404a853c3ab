#pragma once

namespace glyphscope {

/// What a part of a page is to the document.
enum class BlockKind {
    Paragraph,
    Heading,
    ListItem,
    Table,
    Figure,
    Caption,
    Formula,
    Footnote,
    Header,
    Footer,
    PageNumber
};

} // namespace glyphscope
