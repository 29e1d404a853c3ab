#pragma once

#include "core/layout/page_layout.h"

#include <QString>

namespace glyphscope {

/// A range of one line's text, in UTF-16 units.
struct LinePiece {
    std::size_t line = 0;
    qsizetype from = 0;
    qsizetype to = 0;
    Box box{}; ///< In the upright frame.
};

struct CellContent {
    CellSpan span{};
    QString text{}; ///< Line breaks part the items of a list.
    std::vector<LinePiece> pieces{};
};

struct BlockContent {
    PageBlock block{};
    int index = -1; ///< In the layout. Text that lies in no block has none.
    QString text{};
    std::vector<CellContent> cells{}; ///< Of a table, row by row.
    /// Whether its first line has no indent, and whether its last is full: either may be half of a paragraph.
    bool startsFlush = false;
    bool endsFull = false;
};

/// Puts a page's lines into its blocks, and cuts those that cross a table's cells. A line that lies in no block becomes
/// a paragraph after the nearest one above it, so none is lost.
std::vector<BlockContent> contentOf(const PageLayout& layout, std::span<const Region> lines);

} // namespace glyphscope
