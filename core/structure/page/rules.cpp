#include "core/structure/page/rules.h"

#include <opencv2/imgproc.hpp>

namespace glyphscope {

namespace {

constexpr int kLeastEdgeContrast = 18;

/// Where the image gets darker downwards, or with `sign` -1 lighter, all along a stretch.
std::vector<Rule> edgesAlongRows(const cv::Mat& grey, int sign, int leastLength) {
    const cv::Mat above = grey.rowRange(0, grey.rows - 2);
    const cv::Mat below = grey.rowRange(2, grey.rows);
    cv::Mat mask;
    cv::subtract(sign > 0 ? above : below, sign > 0 ? below : above, mask);
    cv::threshold(mask, mask, kLeastEdgeContrast, 255, cv::THRESH_BINARY);
    // A scanned line wavers, and has small breaks.
    cv::dilate(mask, mask, cv::Mat::ones(2, 1, CV_8U), {0, 0});
    std::vector<Rule> edges;
    for (int y = 0; y < mask.rows; ++y) {
        const std::uint8_t* const row = mask.ptr(y);
        const std::uint8_t* const end = row + mask.cols;
        for (const std::uint8_t* start = std::find(row, end, 255); start != end;) {
            const std::uint8_t* stop = std::find(start, end, 0);
            if (stop - start >= leastLength) {
                edges.push_back({static_cast<float>(y) + 2, static_cast<float>(start - row),
                                 static_cast<float>(stop - row), sign > 0});
            }
            start = std::find(stop, end, 255);
        }
    }
    return edges;
}

/// Runs of pixels that are being joined into one rule.
struct RuleParts {
    Rule rule;
    float lastPlace;
    double placeSum = 0;
    std::array<float, 2> lengthBySign{};
};

/// Joins the runs that touch, and the two edges of a stroke. In the runs, `isStroke` holds the edge's sign.
std::vector<Rule> joinedRuns(std::vector<Rule> runs, float mostThickness, float mostBreak) {
    std::ranges::stable_sort(runs, {}, &Rule::place);
    std::vector<RuleParts> all;
    std::vector<std::size_t> open;
    for (const Rule& run : runs) {
        std::erase_if(open, [&](std::size_t index) { return all[index].lastPlace < run.place - mostThickness; });
        RuleParts joined{run, run.place, double{run.place} * run.length()};
        joined.lengthBySign.at(run.isStroke ? 1 : 0) = run.length();
        std::erase_if(open, [&](std::size_t index) {
            RuleParts& other = all[index];
            if (other.rule.from > run.to + mostBreak || other.rule.to < run.from - mostBreak) {
                return false;
            }
            joined.rule.from = std::min(joined.rule.from, other.rule.from);
            joined.rule.to = std::max(joined.rule.to, other.rule.to);
            joined.placeSum += other.placeSum;
            joined.lengthBySign = {joined.lengthBySign[0] + other.lengthBySign[0],
                                   joined.lengthBySign[1] + other.lengthBySign[1]};
            other.lengthBySign = {};
            return true;
        });
        open.push_back(all.size());
        all.push_back(joined);
    }
    std::vector<Rule> rules;
    for (RuleParts& parts : all) {
        if (const auto [less, more] = std::ranges::minmax(parts.lengthBySign); more > 0) {
            parts.rule.place = static_cast<float>(parts.placeSum / (less + more));
            parts.rule.isStroke = less > 0.25F * more;
            rules.push_back(parts.rule);
        }
    }
    std::ranges::sort(rules, {}, &Rule::place);
    return rules;
}

std::vector<Rule> rulesAlongRows(const cv::Mat& grey, const std::vector<Box>& text, float leastLength,
                                 float lineHeight) {
    std::vector<Rule> runs = edgesAlongRows(grey, 1, cvRound(leastLength));
    std::ranges::copy(edgesAlongRows(grey, -1, cvRound(leastLength)), std::back_inserter(runs));
    std::ranges::stable_sort(runs, {}, &Rule::place);
    for (const Box& box : text) {
        for (auto run = std::ranges::lower_bound(runs, box.top, {}, &Rule::place);
             run != runs.end() && run->place <= box.bottom; ++run) {
            if (run->from >= box.left - 2 && run->to <= box.right + 2) {
                run->to = run->from;
            }
        }
    }
    std::erase_if(runs, [](const Rule& run) { return run.length() <= 0; });
    return joinedRuns(std::move(runs), std::max(0.22F * lineHeight, 2.0F), std::max(0.2F * lineHeight, 3.0F));
}

std::vector<Rule> cutRules(const std::vector<Rule>& rules, float first, float last, float from, float to) {
    std::vector<Rule> kept;
    for (const Rule& rule : rulesBetween(rules, first, last)) {
        if (rule.sharedWith(from, to) > 0) {
            kept.push_back({rule.place, std::max(rule.from, from), std::min(rule.to, to), rule.isStroke});
        }
    }
    return kept;
}

} // namespace

Rules Rules::within(const Box& box) const {
    return {cutRules(horizontal, box.top, box.bottom, box.left, box.right),
            cutRules(vertical, box.left, box.right, box.top, box.bottom)};
}

std::span<const Rule> rulesBetween(const std::vector<Rule>& rules, float first, float last) {
    const auto start = std::ranges::lower_bound(rules, first, {}, &Rule::place);
    return {start, std::ranges::upper_bound(start, rules.end(), last, {}, &Rule::place)};
}

float drawnShare(const std::vector<Rule>& rules, float place, float tolerance, float from, float to) {
    float drawn = 0;
    for (const Rule& rule : rulesBetween(rules, place - tolerance, place + tolerance)) {
        drawn += rule.sharedWith(from, to);
    }
    return std::min(drawn / std::max(to - from, 1.0F), 1.0F);
}

Rules findRules(const cv::Mat& grey, const std::vector<Box>& text, float lineHeight) {
    if (grey.rows < 4 || grey.cols < 4) {
        return {};
    }
    std::vector<Box> transposedText(text.size());
    std::ranges::transform(text, transposedText.begin(), [](const Box& box) {
        return Box{box.top, box.left, box.bottom, box.right};
    });
    return {rulesAlongRows(grey, text, std::max(1.6F * lineHeight, 12.0F), lineHeight),
            rulesAlongRows(grey.t(), transposedText, std::max(0.95F * lineHeight, 9.0F), lineHeight)};
}

} // namespace glyphscope
