#pragma once

#include "core/vision/networks/network.h"
#include "core/vision/pipeline/page_image.h"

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
    bool dilates = false;
    bool scoresOutline = false; ///< Otherwise the rectangle around it.
    bool roundsSizeDown = false;
    bool followsCurves = false; ///< A line that bends gets its CurvedBand as its outline.
};

/// The size at which the network sees an image: multiples of 32.
cv::Size detectionSize(cv::Size image, const DbSettings& settings);

/// The rotated boxes in a map of text probabilities (floats, or bytes up to 255), scaled to an image of size `image`.
std::vector<Region> boxesInMap(const cv::Mat& map, cv::Size image, const DbSettings& settings);

/// Finds text with a Differentiable Binarization network.
class DbDetector {
public:
    /// Adds its settings to `traits`.
    DbDetector(Network network, const std::shared_ptr<Backend>& backend, ModelTraits& traits);

    /// Boxes and their scores, with no text.
    std::vector<Region> detect(PageImage& page, const ReadOptions& options, bool followsCurves = false);
    std::vector<Region> detect(const cv::Mat& image, const ReadOptions& options);

    Session& session() { return *session_; }

private:
    Shape declaredInput() const;
    bool takesAnySize() const;
    cv::Mat mapOnHost(const cv::Mat& image, const RunContext& context);
    /// Of floats; or of bytes, from a device that has the page.
    cv::Mat mapOf(PageImage& page, const cv::Rect& part, cv::Size size, const ReadOptions& options);
    /// In tiles, if the scale makes the image larger than the longest side allows.
    std::vector<Region> detectAt(double scale, PageImage& page, DbSettings settings, const ReadOptions& options);

    Normalisation colours_;
    bool roundsSizeDown_;
    int ownLongSide_;
    std::unique_ptr<Session> session_;
};

void warnOfBoxesPastCap(std::size_t cap, const ReadOptions& options);

} // namespace glyphscope
