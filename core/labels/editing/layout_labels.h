#pragma once

#include "core/labels/annotation.h"
#include "core/results/page_result.h"

namespace glyphscope {

// A page's blocks among a person's labels. Their text is that of the lines, so a corrected cell is a corrected line.

/// Whether a person has changed the blocks.
bool hasLayout(const ImageLabels& labels);
/// None unless they have. Throws if the blocks are damaged.
std::optional<PageLayout> layoutIn(const ImageLabels& labels);
/// With none, the blocks are found anew.
void setLayout(ImageLabels& labels, const std::optional<PageLayout>& layout);

/// `labels` with the lines changed so that a cell holds `text`. `predicted` is as for withLabels().
ImageLabels withCellText(ImageLabels labels, const PageResult& predicted, const PageLayout& layout, int block,
                         const CellSpan& cell, const QString& text);

} // namespace glyphscope
