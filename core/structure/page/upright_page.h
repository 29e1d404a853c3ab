#pragma once

#include "core/layout/page_layout.h"
#include "core/structure/page/rules.h"
#include "core/structure/page/running_lines.h"
#include "core/structure/page/text_line.h"
#include "core/vision/pipeline/pipeline.h"

#include <opencv2/core/mat.hpp>

namespace glyphscope {

/// A page's pixels, lines and rules in its upright frame. A huge page is scaled down.
struct UprightPage {
    UprightPage(const ImageView& image, std::span<const Region> read, const UprightFrame& frame);

    /// A part of the page, in the image's colours and at this scale.
    cv::Mat colours(const Box& part) const;
    /// The share of the letters in a box that belong to paragraphs.
    float runningShareIn(const Box& box, TextFlow least = TextFlow::Short) const;

    float scale = 1; ///< From the frame to these pixels.
    Box bounds;
    Box sheet; ///< As large as the image. A skewed page's bounds are larger.
    cv::Mat grey;
    Rules rules;
    std::vector<TextLine> lines;
    std::vector<Box> readBoxes;  ///< The lines' boxes as the model gave them.
    std::vector<TextFlow> flows; ///< Of each line.
    float textSize = 0;          ///< That most letters have.

private:
    cv::Mat warped(const cv::Mat& source, const cv::Rect& part) const;

    ImageView image_;
    UprightFrame frame_;
};

/// Cut to the image, and perhaps empty.
cv::Rect pixelsOf(const Box& box, cv::Size image);

} // namespace glyphscope
