#pragma once

class QImage;

#include "core/input/item.h"
#include "core/vision/pipeline/pipeline.h"

namespace glyphscope {

/// A PDF page's own text as lines in reading order, and what `reader` finds in the rest of its picture. None if the
/// page has no text that is painted, or if that is garbage: `reader` looks at a few lines to tell.
std::optional<std::vector<Region>> typedLinesOf(const Item& item, const QImage& image, Pipeline& reader,
                                                const ReadOptions& options);

} // namespace glyphscope
