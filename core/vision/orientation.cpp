#include "core/vision/orientation.h"

namespace glyphscope {

std::vector<bool> OrientationClassifier::findUpsideDown(const cv::Mat& image, const std::vector<Quad>& boxes,
                                                        const ReadOptions& options) {
    constexpr int kMostLinesAtOnce = 8;
    const std::size_t packSize = std::clamp(options.batchSize, 1, kMostLinesAtOnce);
    const cv::Size full = settings_.size;
    std::vector<bool> upsideDown;
    for (std::size_t first = 0; first < boxes.size(); first += packSize) {
        std::vector<Tensors> pack;
        for (const Quad& box : std::span(boxes).subspan(first, std::min(packSize, boxes.size() - first))) {
            const cv::Size size = settings_.stretches ? full : lineSize(box, full.height, 1, full.width);
            pack.push_back({toTensor(cropLine(image, box, size), settings_.normalisation, full.width)});
        }
        for (const Tensors& result : session_->runPacked(pack, options.run)) {
            upsideDown.push_back(result.front().floats()[1] > result.front().floats()[0]);
        }
    }
    return upsideDown;
}

} // namespace glyphscope
