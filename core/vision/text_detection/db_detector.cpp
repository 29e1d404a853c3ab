#include "core/vision/text_detection/db_detector.h"

#include "core/import/paddle/importer.h"
#include "core/vision/pipeline/geometry.h"
#include "core/vision/pipeline/network_input.h"
#include "core/vision/text_detection/blank_parts.h"
#include "core/vision/text_detection/curved_lines.h"
#include "core/vision/text_detection/tiles.h"

#include <cstring>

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

/// Those of cv::findContours, in its order, from the bottom up. It is slow over blank pixels, which most of a map is,
/// so it only gets the bands of rows that have others.
std::vector<std::vector<cv::Point>> contoursIn(const cv::Mat& mask) {
    const auto isSet = [&](int row) { return std::memchr(mask.ptr(row), 255, mask.cols) != nullptr; };
    std::vector<std::vector<cv::Point>> all;
    for (int end = mask.rows; end > 0; --end) {
        int top = end;
        while (top > 0 && isSet(top - 1)) {
            --top;
        }
        if (top < end) {
            const cv::Rect band = cv::boundingRect(mask.rowRange(top, end)) + cv::Point(0, top);
            std::vector<std::vector<cv::Point>> found;
            cv::findContours(mask(band), found, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE, band.tl());
            std::ranges::move(found, std::back_inserter(all));
            end = top;
        }
    }
    return all;
}

/// It shares the tensor's memory.
cv::Mat matOfMap(const Tensor& map) {
    return {static_cast<int>(map.shape()[2]), static_cast<int>(map.shape()[3]),
            map.type() == DataType::Byte ? CV_8U : CV_32F, map.bytes().data()};
}

float certaintyIn(const cv::Mat& map) {
    return map.depth() == CV_8U ? 255 : 1;
}

float meanInside(const cv::Mat& map, std::vector<cv::Point> corners, bool isConvex) {
    const cv::Rect bounds = cv::boundingRect(corners) & cv::Rect({}, map.size());
    for (cv::Point& corner : corners) {
        corner -= bounds.tl();
    }
    cv::Mat inside = cv::Mat::zeros(bounds.size(), CV_8U);
    isConvex ? cv::fillConvexPoly(inside, corners, 1)
             : cv::fillPoly(inside, std::vector<std::vector<cv::Point>>{corners}, 1);
    return static_cast<float>(cv::mean(map(bounds), inside)[0]) / certaintyIn(map);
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

/// Whether print that is too small for this scale may have been missed.
bool needsCloserLook(const std::vector<Region>& found, double scale) {
    constexpr double kSmallestSafeBox = 13;
    if (scale > 0.75 || scale < 0.4) {
        return scale < 0.4;
    }
    const auto small = std::ranges::count_if(
        found, [&](const Region& line) { return thicknessOf(line.box) * scale < kSmallestSafeBox; });
    return 5 * small >= std::ssize(found);
}

/// The closer look decides, except over letters so large that it sees only pieces of them.
std::vector<Region> mergeLooks(const std::vector<Region>& far, std::vector<Region> near, double nearScale) {
    constexpr double kLargestSafeBox = 96;
    for (const Region& large : far) {
        if (thicknessOf(large.box) * nearScale <= kLargestSafeBox) {
            continue;
        }
        std::vector<cv::Point2f> outline;
        std::ranges::transform(large.box, std::back_inserter(outline),
                               [](Point corner) { return cv::Point2f(corner.x, corner.y); });
        const auto isWithin = [&](const Region& line) {
            return cv::pointPolygonTest(outline, {centreOf(line.box).x, centreOf(line.box).y}, false) > 0;
        };
        float smallPrint = 0;
        for (const Region& line : near) {
            const bool counts = 3 * thicknessOf(line.box) < thicknessOf(large.box) && isWithin(line);
            smallPrint += counts ? widthOf(line.box) * heightOf(line.box) : 0;
        }
        if (smallPrint < 0.3F * widthOf(large.box) * heightOf(large.box)) { // Otherwise it was a blurred paragraph.
            std::erase_if(near, isWithin);
            near.push_back(large);
        }
    }
    return near;
}

std::vector<Region> boxesUpToCap(const cv::Mat& map, cv::Size image, DbSettings settings, const ReadOptions& options) {
    const std::size_t cap = settings.mostBoxes++;
    std::vector<Region> boxes = boxesInMap(map, image, settings);
    if (boxes.size() > cap) {
        boxes.pop_back();
        warnOfBoxesPastCap(cap, options);
    }
    return boxes;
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
    cv::Mat mask = map > settings.pixelThreshold * certaintyIn(map);
    if (settings.dilates) {
        cv::dilate(mask, mask, cv::Mat::ones(2, 2, CV_8U));
    }

    std::vector<Region> boxes;
    for (const std::vector<cv::Point>& contour : contoursIn(mask)) {
        cv::RotatedRect rectangle = cv::minAreaRect(contour);
        cv::Size2f& size = rectangle.size;
        if (std::min(size.width, size.height) < kThinnestCore) {
            continue;
        }
        const std::optional<CurvedBand> band =
            settings.followsCurves ? bandAround(contour, rectangle, settings.unclipRatio) : std::nullopt;
        const bool scoresOutline = settings.scoresOutline || band;
        const float score = meanInside(map, scoresOutline ? contour : cornersOf(rectangle), !scoresOutline);
        if (score < settings.boxThreshold) {
            continue;
        }
        // The network marks a shrunken core of each line; this undoes the shrinking.
        const float margin = size.area() * settings.unclipRatio / (2 * (size.width + size.height));
        size += cv::Size2f(2 * margin, 2 * margin);
        const Quad box = clampedTo(toImage(rectangle, map.size(), image), image.width, image.height);
        if (std::min(widthOf(box), heightOf(box)) > kThinnestCore) {
            boxes.push_back({box, {}, score});
            if (band) {
                const cv::Size2f from = map.size();
                const cv::Size2f to = image;
                PolygonOutline outline = band->asOutline();
                outline.mapPoints([&](Point point) {
                    return Point{point.x * to.width / from.width, point.y * to.height / from.height};
                });
                boxes.back().outline = outline;
            }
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
    ownLongSide_ = settings.whole("max-side");
    session_ = network.intoSession(backend);
}

std::vector<Region> DbDetector::detect(const cv::Mat& image, const ReadOptions& options) {
    PageImage page(image, &session_->device());
    return detect(page, options);
}

std::vector<Region> DbDetector::detect(PageImage& page, const ReadOptions& options, bool followsCurves) {
    const cv::Mat& image = page.pixels();
    const Settings& chosen = options.settings;
    const DbSettings settings{.leastShortSide = chosen.whole("min-side"),
                              .mostLongSide = chosen.whole("max-side"),
                              .pixelThreshold = chosen.number("pixel-threshold"),
                              .boxThreshold = chosen.number("box-threshold"),
                              .unclipRatio = chosen.number("unclip-ratio"),
                              .mostBoxes = static_cast<std::size_t>(chosen.whole("max-boxes")),
                              .dilates = chosen.choice<bool>("dilation"),
                              .scoresOutline = chosen.choice<bool>("box-score"),
                              .roundsSizeDown = roundsSizeDown_,
                              .followsCurves = followsCurves};
    cv::Size size = detectionSize(image.size(), settings);
    const Shape declared = declaredInput();
    if (declared[2] != kDynamic) {
        size.height = static_cast<int>(declared[2]);
    }
    if (declared[3] != kDynamic) {
        size.width = static_cast<int>(declared[3]);
    }
    const auto [shorter, longer] = std::minmax({image.cols, image.rows});
    // A longest side that the user has chosen is a hard limit.
    if (longer <= settings.mostLongSide || settings.mostLongSide != ownLongSide_ || !takesAnySize()) {
        return boxesUpToCap(mapOf(page, {{}, image.size()}, size, options), image.size(), settings, options);
    }
    // A long image is seen at the scale of a page that is as wide.
    constexpr double kLongestPage = 1.6;
    double scale = std::min(1.0, settings.mostLongSide / std::min<double>(longer, kLongestPage * shorter));
    std::vector<Region> found = detectAt(scale, page, settings, options);
    while (needsCloserLook(found, scale)) {
        scale = scale > 0.3 ? 1 : 2.5 * scale;
        found = mergeLooks(found, detectAt(scale, page, settings, options), scale);
    }
    return found;
}

Shape DbDetector::declaredInput() const {
    return session_->graph().inputs.front().declaredShape.value_or(Shape(4, kDynamic));
}

bool DbDetector::takesAnySize() const {
    const Shape declared = declaredInput();
    return declared[2] == kDynamic && declared[3] == kDynamic;
}

cv::Mat DbDetector::mapOnHost(const cv::Mat& image, const RunContext& context) {
    const auto run = [&](const cv::Mat& pixels) {
        constexpr int kRowsAtOnce = 32;
        const auto fill = [&](const Tensor& input) {
            session_->device().fanOut(ceilDiv(pixels.rows, kRowsAtOnce), [&](std::size_t band) {
                const int top = static_cast<int>(band) * kRowsAtOnce;
                fillRows(input, pixels, colours_, {top, std::min(top + kRowsAtOnce, pixels.rows)});
            });
        };
        return session_->runFilling({1, 3, pixels.rows, pixels.cols}, fill, context).front();
    };
    // A network's pooling sees the blank parts too, so they are left out only where its map is approximate anyway.
    if (!takesAnySize() || session_->precision() == Precision::Float32 || context.isExact) {
        return matOfMap(run(image)).clone();
    }
    const InkedParts inked(image);
    return inked.restore(matOfMap(run(inked.pixels())));
}

cv::Mat DbDetector::mapOf(PageImage& page, const cv::Rect& part, cv::Size size, const ReadOptions& options) {
    options.run.enter(Stage::Prepare);
    if (!page.isOnDevice() && !options.onNetworkInput) {
        return mapOnHost(resized(page.pixels()(part), size), options.run);
    }
    const Quad place =
        movedBy(wholeImage(part.width, part.height), {static_cast<float>(part.x), static_cast<float>(part.y)});
    NetworkInput networkInput{session_.get(), {}, {place}};
    if (options.onNetworkInput) {
        networkInput.items.push_back({toTensor(resized(page.pixels()(part), size), colours_, size.width)});
    }
    const std::vector<Tensors> maps = page.isOnDevice()
                                          ? networkInput.run(page.inputOf(part, size, colours_), Element::Byte, options)
                                          : networkInput.run(options);
    return matOfMap(maps.front().front()).clone();
}

std::vector<Region> DbDetector::detectAt(double scale, PageImage& page, DbSettings settings,
                                         const ReadOptions& options) {
    const cv::Mat& image = page.pixels();
    constexpr int kTileSide = 1280;
    constexpr int kTileMargin = 64;
    const int longer = std::max(image.cols, image.rows);
    if (longer * scale < settings.mostLongSide + 1) {
        return boxesUpToCap(mapOf(page, {{}, image.size()}, detectionSize(image.size(), settings), options),
                            image.size(), settings, options);
    }
    settings.leastShortSide = 0;
    settings.mostLongSide = cvRound(longer * scale);
    const cv::Size size = detectionSize(image.size(), settings);
    const std::vector<Stretch> rows = stretchesOver(size.height, kTileSide, kTileMargin, 32);
    const std::vector<Stretch> columns = stretchesOver(size.width, kTileSide, kTileMargin, 32);
    const auto inImage = [&](int x, int y) {
        return cv::Point(cvRound(static_cast<double>(x) * image.cols / size.width),
                         cvRound(static_cast<double>(y) * image.rows / size.height));
    };

    // The tiles' maps are joined before boxes are traced, so a line across a seam is found once, and whole.
    const cv::Mat whole = cv::Mat::zeros(size, CV_8U);
    float done = 0;
    for (const Stretch& y : rows) {
        for (const Stretch& x : columns) {
            options.run.checkpoint();
            const cv::Rect part(inImage(x.start, y.start), inImage(x.start + x.length, y.start + y.length));
            const cv::Rect own(cv::Point(x.ownStart, y.ownStart), cv::Point(x.ownEnd, y.ownEnd));
            if (const cv::Size tile(x.length, y.length); !isBlank(image(part))) {
                const cv::Mat map = resized(mapOf(page, part, tile, options), tile);
                map(own - cv::Point(x.start, y.start)).convertTo(whole(own), CV_8U, 255 / certaintyIn(map));
            }
            options.report(++done / static_cast<float>(rows.size() * columns.size()));
        }
    }
    settings.mostBoxes *= rows.size() * columns.size();
    return boxesUpToCap(whole, image.size(), settings, options);
}

void warnOfBoxesPastCap(std::size_t cap, const ReadOptions& options) {
    if (options.warn) {
        options.warn(phrase("it has more than ", cap, " text boxes, and the others were left out; raise max-boxes"));
    }
}

} // namespace glyphscope
