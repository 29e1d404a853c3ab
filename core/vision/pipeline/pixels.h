#pragma once

#include "core/graph/tensor.h"
#include "core/vision/pipeline/pipeline.h"

#include <opencv2/core/mat.hpp>

namespace glyphscope {

/// How bytes become a network's input: (byte / 255 - mean) / deviation, per channel in the network's order.
struct Normalisation {
    std::array<float, 3> mean{0.5F, 0.5F, 0.5F};
    std::array<float, 3> deviation{0.5F, 0.5F, 0.5F};
    bool redFirst = false;

    /// The same as byte * scale + shift.
    float scaleOf(int channel) const { return 1 / (255 * deviation.at(channel)); }
    float shiftOf(int channel) const { return -mean.at(channel) / deviation.at(channel); }

    static Normalisation imageNet(bool redFirst) {
        return {{0.485F, 0.456F, 0.406F}, {0.229F, 0.224F, 0.225F}, redFirst};
    }
};

inline cv::Rect grown(const cv::Rect& box, int margin) {
    return box - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin);
}

/// Shares the pixels, which must not be written to.
cv::Mat matOf(const ImageView& image);

/// Bilinear, as the networks were trained; averaging where that would skip pixels.
cv::Mat resized(const cv::Mat& image, cv::Size size);

/// [1, 3, height, width], with zeros to the right of the image.
Tensor toTensor(const cv::Mat& image, const Normalisation& normalisation, int width);
/// Writes some of the image's rows into such a tensor.
void fillRows(const Tensor& tensor, const cv::Mat& image, const Normalisation& normalisation, cv::Range rows);

/// Whether it has too little contrast to hold anything.
bool isBlank(const cv::Mat& image);
/// Whether more than a few specks stand out clearly from the rest of it, unlike a scan of empty paper.
bool hasMarks(const cv::Mat& image);

/// How a box is turned upright, before it is scaled.
struct Straightening {
    cv::Rect source; ///< The pixels that are read.
    float shrink;    ///< Below 1 for a box that is far higher than needed.
    cv::Size size;
};

/// For a line that will be scaled to `height`. Throws if the box lies outside the image.
Straightening straighteningOf(const Quad& box, cv::Size image, int height);

/// The contents of `box`, turned upright and scaled to `size`.
cv::Mat cropLine(const cv::Mat& image, const Quad& box, cv::Size size);

/// The size of `box` at a given height, with its width kept within bounds.
cv::Size lineSize(const Quad& box, int height, int leastWidth, int mostWidth);

/// By one to three quarter turns.
cv::Mat turnedAnticlockwise(const cv::Mat& image, int quarterTurns);
/// From such an image, which is of size `size`, back to the original.
Quad turnedBack(Quad box, int quarterTurns, cv::Size2f size);

} // namespace glyphscope
