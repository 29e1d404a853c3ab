#include "core/vision/text_detection/blank_parts.h"

#include "core/vision/pipeline/pixels.h"

#include <algorithm>
#include <opencv2/core.hpp>

namespace glyphscope {
namespace {

/// The least and the largest value of each colour.
struct ColourRange {
    cv::Vec4b least = cv::Vec4b::all(255);
    cv::Vec4b most{};

    void add(const cv::Vec4b& low, const cv::Vec4b& high) {
        for (int colour = 0; colour < 3; ++colour) {
            least[colour] = std::min(least[colour], low[colour]);
            most[colour] = std::max(most[colour], high[colour]);
        }
    }
    bool isBlank() const {
        constexpr int kLeastContrast = 8;
        return std::max({most[0] - least[0], most[1] - least[1], most[2] - least[2]}) < kLeastContrast;
    }
};

/// The stretches to keep along one axis. A cell goes if it is of one colour with both its neighbours.
std::vector<cv::Range> stretchesToKeep(const std::vector<ColourRange>& cells) {
    std::vector<cv::Range> kept;
    const auto count = static_cast<int>(cells.size());
    for (int cell = 0; cell < count; ++cell) {
        ColourRange around;
        for (int other = std::max(cell - 1, 0); other < std::min(cell + 2, count); ++other) {
            around.add(cells[other].least, cells[other].most);
        }
        if (around.isBlank()) {
            continue;
        }
        const int start = cell * InkedParts::kCell;
        if (kept.empty() || kept.back().end != start) {
            kept.emplace_back(start, start);
        }
        kept.back().end += InkedParts::kCell;
    }
    return kept.empty() ? std::vector{cv::Range(0, InkedParts::kCell)} : kept;
}

} // namespace

InkedParts::InkedParts(const cv::Mat& image) : whole_(image.size()) {
    std::vector<ColourRange> rows(image.rows / kCell);
    std::vector<ColourRange> columns(image.cols / kCell);
    for (int top = 0; top < image.rows; top += kCell) {
        cv::Mat least = image.row(top).clone();
        cv::Mat most = least.clone();
        for (int y = top + 1; y < top + kCell; ++y) {
            cv::min(least, image.row(y), least);
            cv::max(most, image.row(y), most);
        }
        for (int x = 0; x < image.cols; ++x) {
            rows[top / kCell].add(least.at<cv::Vec4b>(x), most.at<cv::Vec4b>(x));
            columns[x / kCell].add(least.at<cv::Vec4b>(x), most.at<cv::Vec4b>(x));
        }
    }
    // Gaps between columns stay, since they tell where a line ends.
    const std::vector<cv::Range> across = stretchesToKeep(columns);
    std::vector<cv::Mat> pieces;
    for (const cv::Range& down : stretchesToKeep(rows)) {
        parts_.emplace_back(cv::Point(across.front().start, down.start), cv::Point(across.back().end, down.end));
        pieces.push_back(image(parts_.back()));
    }
    if (pieces.size() == 1) {
        pixels_ = pieces.front();
    } else {
        cv::vconcat(pieces, pixels_);
    }
}

cv::Mat InkedParts::restore(const cv::Mat& map) const {
    const cv::Mat scaled = map.size() == pixels_.size() ? map : resized(map, pixels_.size());
    cv::Mat whole = cv::Mat::zeros(whole_, map.type());
    for (int top = 0; const cv::Rect& part : parts_) {
        scaled.rowRange(top, top + part.height).copyTo(whole(part));
        top += part.height;
    }
    return whole;
}

} // namespace glyphscope
