#include "core/vision/orientation.h"

#include "core/vision/line_packs.h"

namespace glyphscope {

std::vector<float> OrientationClassifier::upsideDownScores(const cv::Mat& image, const std::vector<Quad>& boxes,
                                                           const ReadOptions& options) {
    const cv::Size full = settings_.size;
    const auto prepare = [&](std::size_t index) {
        const cv::Size size = settings_.stretches ? full : lineSize(boxes[index], full.height, 1, full.width);
        return toTensor(cropLine(image, boxes[index], size), settings_.normalisation, full.width);
    };
    std::vector<float> probabilities(boxes.size());
    runLines(*session_, std::vector(boxes.size(), full.width), options, prepare,
             [&](std::size_t index, const Tensors& result) { probabilities[index] = result.front().floats()[1]; });
    return probabilities;
}

} // namespace glyphscope
