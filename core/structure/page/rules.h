#pragma once

#include "core/vision/pipeline/box.h"

#include <span>
#include <vector>

namespace cv {
class Mat;
}

namespace glyphscope {

/// A drawn line, or the edge of a shaded area.
struct Rule {
    float place = 0; ///< Across its direction.
    float from = 0;
    float to = 0;
    bool isStroke = true; ///< False for an edge.

    float length() const { return to - from; }
    float sharedWith(float start, float end) const { return std::max(std::min(to, end) - std::max(from, start), 0.0F); }
};

/// Each by its place.
struct Rules {
    std::vector<Rule> horizontal;
    std::vector<Rule> vertical;

    /// Those that reach into the box, cut to it.
    Rules within(const Box& box) const;
};

/// Those of a list, which is sorted by place, that lie between two places.
std::span<const Rule> rulesBetween(const std::vector<Rule>& rules, float first, float last);
/// How much of a stretch the rules within `tolerance` of `place` cover, from 0 to 1.
float drawnShare(const std::vector<Rule>& rules, float place, float tolerance, float from, float to);

/// Dark or light, on any ground. What lies wholly in one of the boxes of text is a part of a letter or an underline.
Rules findRules(const cv::Mat& grey, const std::vector<Box>& text, float lineHeight);

} // namespace glyphscope
