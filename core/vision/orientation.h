#pragma once

#include "core/runtime/session.h"
#include "core/vision/pixels.h"

namespace glyphscope {

/// The defaults are those of PaddleOCR's version 2 model.
struct OrientationSettings {
    cv::Size size{192, 48};
    bool stretches = false; ///< Otherwise the line keeps its aspect and is padded.
    Normalisation normalisation{};
};

/// A network that tells upright lines (class 0) from upside-down ones (class 1).
class OrientationClassifier {
public:
    OrientationClassifier(std::unique_ptr<Session> session, const OrientationSettings& settings)
        : session_(std::move(session)), settings_(settings) {}

    std::vector<float> upsideDownScores(const cv::Mat& image, const std::vector<Quad>& boxes,
                                        const ReadOptions& options);

private:
    std::unique_ptr<Session> session_;
    OrientationSettings settings_;
};

} // namespace glyphscope
