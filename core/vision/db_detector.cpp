#include "core/vision/db_detector.h"

#include "core/import/paddle/importer.h"
#include "core/vision/feed.h"
#include "core/vision/geometry.h"

#include <opencv2/imgproc.hpp>

namespace glyphscope {
namespace {

/// PP-OCR v1.1 to v4 come with no inference.yml. These are the values of their config.txt.
constexpr DbSettings kEarlyGenerations{.leastShortSide = 0,
                                       .mostLongSide = 960,
                                       .pixelThreshold = 0.3F,
                                       .boxThreshold = 0.5F,
                                       .unclipRatio = 1.6F,
                                       .mostBoxes = 1000,
                                       .scoresOutline = true};

std::vector<cv::Point> cornersOf(const cv::RotatedRect& rectangle) {
    std::array<cv::Point2f, 4> exact;
    rectangle.points(exact.data());
    return {exact.begin(), exact.end()};
}

float meanInside(const cv::Mat& map, std::vector<cv::Point> corners, bool isConvex) {
    const cv::Rect bounds = cv::boundingRect(corners) & cv::Rect({}, map.size());
    for (cv::Point& corner : corners) {
        corner -= bounds.tl();
    }
    cv::Mat inside = cv::Mat::zeros(bounds.size(), CV_8U);
    isConvex ? cv::fillConvexPoly(inside, corners, 1)
             : cv::fillPoly(inside, std::vector<std::vector<cv::Point>>{corners}, 1);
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
    const auto fit = [&](int side) {
        const double cells = std::floor(side * scale) / kMultiple;
        return std::max(settings.roundsSizeDown ? cvFloor(cells) : cvRound(cells), 1) * kMultiple;
    };
    return {fit(image.width), fit(image.height)};
}

std::vector<Region> boxesInMap(const cv::Mat& map, cv::Size image, const DbSettings& settings) {
    constexpr float kThinnestCore = 3;
    std::vector<std::vector<cv::Point>> contours;
    cv::Mat mask = map > settings.pixelThreshold;
    if (settings.dilates) {
        cv::dilate(mask, mask, cv::Mat::ones(2, 2, CV_8U));
    }
    cv::findContours(mask, contours, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);

    std::vector<Region> boxes;
    for (const std::vector<cv::Point>& contour : contours) {
        cv::RotatedRect rectangle = cv::minAreaRect(contour);
        cv::Size2f& size = rectangle.size;
        if (std::min(size.width, size.height) < kThinnestCore) {
            continue;
        }
        const float score =
            meanInside(map, settings.scoresOutline ? contour : cornersOf(rectangle), !settings.scoresOutline);
        if (score < settings.boxThreshold) {
            continue;
        }
        // The network marks a shrunken core of each line; this undoes the shrinking.
        const float margin = size.area() * settings.unclipRatio / (2 * (size.width + size.height));
        size += cv::Size2f(2 * margin, 2 * margin);
        const Quad box = clampedTo(toImage(rectangle, map.size(), image), image.width, image.height);
        if (std::min(widthOf(box), heightOf(box)) > kThinnestCore) {
            boxes.push_back({box, {}, score});
        }
        if (boxes.size() == settings.mostBoxes) {
            break;
        }
    }
    return boxes;
}

DbDetector::DbDetector(Network network, const std::shared_ptr<Backend>& backend, ModelTraits& traits)
    : colours_(network.config.detectionColours), roundsSizeDown_(network.metadata(paddle::kGeneration) == "1") {
    const std::string generation = network.metadata(paddle::kGeneration);
    const DbSettings usual =
        network.config.file.empty() && (generation == "1" || generation == "2") ? kEarlyGenerations : DbSettings();
    Settings& settings = traits.settings;
    settings.set("max-side", usual.mostLongSide);
    settings.set("min-side", usual.leastShortSide);
    settings.set("pixel-threshold", usual.pixelThreshold);
    settings.choose("dilation", usual.dilates);
    settings.choose("box-score", usual.scoresOutline);
    settings.set("box-threshold", usual.boxThreshold);
    settings.set("unclip-ratio", usual.unclipRatio);
    settings.set("max-boxes", static_cast<int>(usual.mostBoxes));
    settings = settings.changedBy(network.config.detection);
    session_ = network.intoSession(backend);
}

std::vector<Region> DbDetector::detect(const cv::Mat& image, const ReadOptions& options) {
    const Settings& chosen = options.settings;
    const DbSettings settings{.leastShortSide = chosen.whole("min-side"),
                              .mostLongSide = chosen.whole("max-side"),
                              .pixelThreshold = chosen.number("pixel-threshold"),
                              .boxThreshold = chosen.number("box-threshold"),
                              .unclipRatio = chosen.number("unclip-ratio"),
                              .mostBoxes = static_cast<std::size_t>(chosen.whole("max-boxes")),
                              .dilates = chosen.choice<bool>("dilation"),
                              .scoresOutline = chosen.choice<bool>("box-score"),
                              .roundsSizeDown = roundsSizeDown_};
    cv::Size size = detectionSize(image.size(), settings);
    const Shape declared = session_->graph().inputs.front().declaredShape.value_or(Shape(4, kDynamic));
    if (declared[2] != kDynamic) {
        size.height = static_cast<int>(declared[2]);
    }
    if (declared[3] != kDynamic) {
        size.width = static_cast<int>(declared[3]);
    }
    const Tensor input = toTensor(resized(image, size), colours_, size.width);
    const Tensor map =
        Feed{session_.get(), {{input}}, {wholeImage(image.cols, image.rows)}}.run(options).front().front();
    return boxesInMap(
        cv::Mat(static_cast<int>(map.shape()[2]), static_cast<int>(map.shape()[3]), CV_32F, map.floats().data()),
        image.size(), settings);
}

} // namespace glyphscope
