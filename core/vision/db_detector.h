#pragma once

#include "core/runtime/session.h"
#include "core/vision/pixels.h"

namespace glyphscope {

/// The defaults are PP-OCRv6's.
struct DbSettings {
    int leastShortSide = 736;
    int mostLongSide = 2000;
    /// Beyond this, the letters of a small crop grow larger than the network knows, and lines fall apart.
    double mostEnlargement = 3;
    float pixelThreshold = 0.2F;
    float boxThreshold = 0.45F;
    float unclipRatio = 1.4F;
    std::size_t mostBoxes = 3000;
    Normalisation normalisation = Normalisation::imageNet(false);
};

/// The size at which the network sees an image: multiples of 32.
cv::Size detectionSize(cv::Size image, const DbSettings& settings);

/// The rotated boxes in a map of text probabilities, scaled to an image of size `image`.
std::vector<Quad> boxesInMap(const cv::Mat& map, cv::Size image, const DbSettings& settings);

/// Finds text with a Differentiable Binarization network.
class DbDetector {
public:
    DbDetector(std::unique_ptr<Session> session, const DbSettings& settings)
        : session_(std::move(session)), settings_(settings) {}

    std::vector<Quad> detect(const cv::Mat& image, const RunContext& context);

private:
    std::unique_ptr<Session> session_;
    DbSettings settings_;
};

} // namespace glyphscope
