#include "core/vision/pixels.h"

#include "core/vision/geometry.h"

#include <opencv2/imgproc.hpp>

namespace glyphscope {

cv::Mat matOf(const ImageView& image) {
    return {image.height, image.width, CV_8UC4, const_cast<std::uint8_t*>(image.pixels), image.bytesPerRow};
}

cv::Mat resized(const cv::Mat& image, cv::Size size) {
    const bool skipsPixels = image.cols > 2 * size.width || image.rows > 2 * size.height;
    cv::Mat result;
    cv::resize(image, result, size, 0, 0, skipsPixels ? cv::INTER_AREA : cv::INTER_LINEAR);
    return result;
}

Tensor toTensor(const cv::Mat& image, const Normalisation& normalisation, int width) {
    Tensor tensor(DataType::Float, {1, 3, image.rows, width});
    float* target = tensor.floats().data();
    for (int channel = 0; channel < 3; ++channel) {
        const float scale = 1 / (255 * normalisation.deviation.at(channel));
        const float shift = -normalisation.mean.at(channel) / normalisation.deviation.at(channel);
        const int byte = normalisation.redFirst ? 2 - channel : channel;
        for (int y = 0; y < image.rows; ++y, target += width) {
            const auto* row = image.ptr<cv::Vec4b>(y);
            for (int x = 0; x < image.cols; ++x) {
                target[x] = static_cast<float>(row[x][byte]) * scale + shift;
            }
        }
    }
    return tensor;
}

cv::Mat cropLine(const cv::Mat& image, const Quad& box, cv::Size size) {
    constexpr int kFilterReach = 3;
    constexpr float kLongestWarpSide = 30000; // OpenCV refuses 32,767 and more.
    std::vector<cv::Point2f> corners;
    for (const Point& corner : box) {
        corners.emplace_back(corner.x, corner.y);
    }
    const cv::Rect around = grown(cv::boundingRect(corners), kFilterReach) & cv::Rect({}, image.size());
    cv::Mat source = image(around);

    const float shrink = std::min({1.0F, 2 * static_cast<float>(size.height) / std::max(heightOf(box), 1.0F),
                                   kLongestWarpSide / static_cast<float>(around.width + around.height)});
    const auto shrunk = [shrink](float length) { return std::max(static_cast<int>(length * shrink), 1); };
    if (shrink < 1) {
        source = resized(source, {shrunk(static_cast<float>(around.width)), shrunk(static_cast<float>(around.height))});
    }
    const cv::Size2f scaled = source.size();
    for (cv::Point2f& corner : corners) {
        corner -= cv::Point2f(around.tl());
        corner = {corner.x * scaled.width / static_cast<float>(around.width),
                  corner.y * scaled.height / static_cast<float>(around.height)};
    }

    const cv::Size straight(shrunk(widthOf(box)), shrunk(heightOf(box)));
    const cv::Size2f extent(straight);
    const std::vector<cv::Point2f> target{{0, 0}, {extent.width, 0}, {extent.width, extent.height}, {0, extent.height}};
    cv::Mat line;
    cv::warpPerspective(source, line, cv::getPerspectiveTransform(target, corners), straight,
                        cv::INTER_CUBIC | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
    return resized(line, size);
}

cv::Size lineSize(const Quad& box, int height, int leastWidth, int mostWidth) {
    const auto width =
        static_cast<int>(std::ceil(static_cast<float>(height) * widthOf(box) / std::max(heightOf(box), 1.0F)));
    return {std::clamp(width, std::min(leastWidth, mostWidth), mostWidth), height};
}

} // namespace glyphscope
