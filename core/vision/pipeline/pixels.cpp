#include "core/vision/pipeline/pixels.h"

#include "core/vision/pipeline/geometry.h"

#include <opencv2/imgproc.hpp>

namespace glyphscope {
namespace {

std::vector<cv::Point2f> cornersOf(const Quad& box) {
    return {{box[0].x, box[0].y}, {box[1].x, box[1].y}, {box[2].x, box[2].y}, {box[3].x, box[3].y}};
}

cv::Size shrunk(cv::Size2f size, float shrink) {
    return {std::max(static_cast<int>(size.width * shrink), 1), std::max(static_cast<int>(size.height * shrink), 1)};
}

} // namespace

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
    fillRows(tensor, image, normalisation, {0, image.rows});
    return tensor;
}

void fillRows(const Tensor& tensor, const cv::Mat& image, const Normalisation& normalisation, cv::Range rows) {
    const Dim width = tensor.shape()[3];
    cv::Mat plane;
    for (int channel = 0; channel < 3; ++channel) {
        cv::extractChannel(image.rowRange(rows), plane, normalisation.redFirst ? 2 - channel : channel);
        cv::Mat target(plane.size(), CV_32F, &tensor.floats()[(channel * image.rows + rows.start) * width],
                       width * sizeof(float));
        plane.convertTo(target, CV_32F, normalisation.scaleOf(channel), normalisation.shiftOf(channel));
    }
}

bool isBlank(const cv::Mat& image) {
    constexpr double kLeastContrast = 8;
    cv::Mat grey;
    cv::cvtColor(image, grey, cv::COLOR_BGRA2GRAY);
    double darkest = 0;
    double lightest = 0;
    cv::minMaxLoc(grey, &darkest, &lightest);
    return lightest - darkest < kLeastContrast;
}

Straightening straighteningOf(const Quad& box, cv::Size image, int height) {
    constexpr int kFilterReach = 3;
    constexpr float kLongestWarpSide = 30000; // OpenCV refuses 32,767 and more.
    const cv::Rect source = grown(cv::boundingRect(cornersOf(box)), kFilterReach) & cv::Rect({}, image);
    if (source.empty()) {
        fail(ErrorKind::BadInput, "the region lies outside the image, which has ", image.width, " x ", image.height,
             " pixels");
    }
    const float shrink = std::min({1.0F, 2 * static_cast<float>(height) / std::max(heightOf(box), 1.0F),
                                   kLongestWarpSide / static_cast<float>(source.width + source.height)});
    return {source, shrink, shrunk({widthOf(box), heightOf(box)}, shrink)};
}

cv::Mat cropLine(const cv::Mat& image, const Quad& box, cv::Size size) {
    const auto [around, shrink, straight] = straighteningOf(box, image.size(), size.height);
    const cv::Mat source = shrink < 1 ? resized(image(around), shrunk(around.size(), shrink)) : image(around);
    std::vector<cv::Point2f> corners = cornersOf(box);
    const cv::Size2f scaled = source.size();
    for (cv::Point2f& corner : corners) {
        corner -= cv::Point2f(around.tl());
        corner = {corner.x * scaled.width / static_cast<float>(around.width),
                  corner.y * scaled.height / static_cast<float>(around.height)};
    }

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

bool hasMarks(const cv::Mat& image) {
    constexpr double kLeastContrast = 60;
    constexpr double kLeastPixels = 30;
    constexpr double kLeastShare = 1e-4;
    cv::Mat grey;
    cv::cvtColor(image, grey, cv::COLOR_BGRA2GRAY);
    cv::absdiff(grey, cv::mean(grey), grey);
    return cv::countNonZero(grey > kLeastContrast) >
           std::max(kLeastPixels, kLeastShare * static_cast<double>(grey.total()));
}

Quad turnedBack(Quad box, int quarterTurns, cv::Size2f size) {
    for (; quarterTurns > 0; --quarterTurns, std::swap(size.width, size.height)) {
        for (Point& corner : box) {
            corner = {size.height - corner.y, corner.x};
        }
    }
    return box;
}

cv::Mat turnedAnticlockwise(const cv::Mat& image, int quarterTurns) {
    cv::Mat turned;
    cv::rotate(image, turned, 3 - quarterTurns);
    return turned;
}

} // namespace glyphscope
