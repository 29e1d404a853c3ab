#pragma once

#include "core/structure/page/rules.h"
#include "core/structure/page/text_line.h"

namespace glyphscope {

/// Measures a line that was read against its ink. `line` lies in the pixels of `grey`.
TextLine measureLine(const Region& line, const cv::Mat& grey, const Rules& rules);

/// Where a dot or a dash stands alone before the line, if one does.
std::optional<Point> markBefore(const TextLine& line, const cv::Mat& grey);

} // namespace glyphscope
