#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace glyphscope {

/// An image without its blank margins, and with its tall blank bands shortened. A detector's time goes by the area.
class InkedParts {
public:
    /// What is left out is a multiple of this, and so much blank paper stays beside all else.
    static constexpr int kCell = 32;

    /// The image is BGRA, and its sides are multiples of kCell.
    explicit InkedParts(const cv::Mat& image);

    /// The parts, one below the other. It may share the image's pixels.
    const cv::Mat& pixels() const { return pixels_; }
    /// Puts a map of pixels(), of any size, back at the image's size, with zeros for what was left out.
    cv::Mat restore(const cv::Mat& map) const;

private:
    cv::Size whole_;
    std::vector<cv::Rect> parts_;
    cv::Mat pixels_;
};

} // namespace glyphscope
