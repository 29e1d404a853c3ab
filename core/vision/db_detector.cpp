#include "core/vision/db_detector.h"

#include "core/vision/geometry.h"

#include <opencv2/imgproc.hpp>

namespace glyphscope {
namespace {

float meanInside(const cv::Mat& map, const cv::RotatedRect& rectangle) {
    std::array<cv::Point2f, 4> exact;
    rectangle.points(exact.data());
    std::vector<cv::Point> corners(exact.begin(), exact.end());
    const cv::Rect bounds = cv::boundingRect(corners) & cv::Rect({}, map.size());
    for (cv::Point& corner : corners) {
        corner -= bounds.tl();
    }
    cv::Mat inside = cv::Mat::zeros(bounds.size(), CV_8U);
    cv::fillConvexPoly(inside, corners, 1);
    return static_cast<float>(cv::mean(map(bounds), inside)[0]);
}

Quad toImage(const cv::RotatedRect& rectangle, cv::Size2f map, cv::Size2f image) {
    std::array<cv::Point2f, 4> corners;
    rectangle.points(corners.data());
    Quad quad;
    std::ranges::transform(corners, quad.begin(), [&](cv::Point2f corner) {
        return Point{std::round(corner.x * image.width / map.width), std::round(corner.y * image.height / map.height)};
    });
    return uprightOrder(quad);
}

} // namespace

cv::Size detectionSize(cv::Size image, const DbSettings& settings) {
    constexpr int kMultiple = 32;
    const auto [shorter, longer] = std::minmax(image.width, image.height);
    const double enlarged =
        std::clamp(static_cast<double>(settings.leastShortSide) / shorter, 1.0, settings.mostEnlargement);
    const double scale = std::min(enlarged, static_cast<double>(settings.mostLongSide) / longer);
    const auto fit = [scale](int side) {
        return std::max(cvRound(std::floor(side * scale) / kMultiple), 1) * kMultiple;
    };
    return {fit(image.width), fit(image.height)};
}

std::vector<Quad> boxesInMap(const cv::Mat& map, cv::Size image, const DbSettings& settings) {
    constexpr float kThinnestCore = 3;
    std::vector<std::vector<cv::Point>> contours;
    cv::findContours(map > settings.pixelThreshold, contours, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);

    std::vector<Quad> boxes;
    for (const std::vector<cv::Point>& contour : contours) {
        cv::RotatedRect rectangle = cv::minAreaRect(contour);
        cv::Size2f& size = rectangle.size;
        if (std::min(size.width, size.height) < kThinnestCore || meanInside(map, rectangle) < settings.boxThreshold) {
            continue;
        }
        // The network marks a shrunken core of each line; this undoes the shrinking.
        const float margin = size.area() * settings.unclipRatio / (2 * (size.width + size.height));
        size += cv::Size2f(2 * margin, 2 * margin);
        const Quad box = clampedTo(toImage(rectangle, map.size(), image), image.width, image.height);
        if (std::min(widthOf(box), heightOf(box)) > kThinnestCore) {
            boxes.push_back(box);
        }
        if (boxes.size() == settings.mostBoxes) {
            break;
        }
    }
    return boxes;
}

std::vector<Quad> DbDetector::detect(const cv::Mat& image, const RunContext& context) {
    cv::Size size = detectionSize(image.size(), settings_);
    const Shape declared = session_->graph().inputs.front().declaredShape.value_or(Shape(4, kDynamic));
    if (declared[2] != kDynamic) {
        size.height = static_cast<int>(declared[2]);
    }
    if (declared[3] != kDynamic) {
        size.width = static_cast<int>(declared[3]);
    }
    const Tensor input = toTensor(resized(image, size), settings_.normalisation, size.width);
    const Tensor map = session_->run({input}, context).front();
    return boxesInMap(
        cv::Mat(static_cast<int>(map.shape()[2]), static_cast<int>(map.shape()[3]), CV_32F, map.floats().data()),
        image.size(), settings_);
}

} // namespace glyphscope
