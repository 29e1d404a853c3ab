#include "core/structure/page/upright_page.h"

#include "core/structure/page/line_measure.h"
#include "core/vision/pipeline/geometry.h"
#include "core/vision/pipeline/page_frame.h"
#include "core/vision/pipeline/pixels.h"

#include <opencv2/imgproc.hpp>

namespace glyphscope {

UprightPage::UprightPage(const ImageView& image, std::span<const Region> read, const UprightFrame& frame)
    : image_(image), frame_(frame) {
    constexpr float kMostPixels = 16e6F;
    constexpr float kLongestSide = 16000;
    const Box whole = frame.bounds();
    scale =
        std::min({1.0F, std::sqrt(kMostPixels / whole.area()), kLongestSide / std::max(whole.width(), whole.height())});
    bounds = {0, 0, std::max(std::round(whole.right * scale), 1.0F), std::max(std::round(whole.bottom * scale), 1.0F)};
    const bool isSideways = std::lround(frame.degrees() / 90) % 2 != 0;
    const Point half = Point{static_cast<float>(isSideways ? image.height : image.width),
                             static_cast<float>(isSideways ? image.width : image.height)} *
                       (scale / 2);
    sheet = Box{-half.x, -half.y, half.x, half.y}.movedBy(bounds.centre());
    cv::cvtColor(matOf(image), grey, cv::COLOR_BGRA2GRAY);
    grey = warped(grey, {0, 0, cvRound(bounds.right), cvRound(bounds.bottom)});

    std::vector<Region> placed(read.begin(), read.end());
    std::vector<float> heights;
    for (Region& line : placed) {
        changeBoxes(line, [&](const Quad& box) {
            Quad quad = frame.fromImage(box);
            std::ranges::transform(quad, quad.begin(), [this](Point point) { return point * scale; });
            return quad;
        });
        readBoxes.push_back(Box::around(line.box));
        heights.push_back(thicknessOf(line.box));
    }
    const float lineHeight = heights.empty() ? std::min(bounds.right, bounds.bottom) / 50 : medianOf(heights);
    rules = findRules(grey, readBoxes, lineHeight);
    for (const Region& line : placed) {
        TextLine& measured = lines.emplace_back(measureLine(line, grey, rules));
        const std::optional<Point> mark = measured.words.empty() ? std::nullopt : markBefore(measured, grey);
        measured.hasBullet = mark && std::ranges::none_of(readBoxes, [&](const Box& box) {
                                 return box.contains(*mark) && !box.contains(measured.box.centre());
                             });
    }
    flows = flowOf(lines);
    textSize = std::max(lines.empty() ? 0.7F * lineHeight : usualOf(lines), 2.0F);
}

cv::Mat UprightPage::warped(const cv::Mat& source, const cv::Rect& part) const {
    cv::Mat scaled = source;
    if (scale < 1) {
        const cv::Size size(std::max(cvRound(static_cast<float>(source.cols) * scale), 1),
                            std::max(cvRound(static_cast<float>(source.rows) * scale), 1));
        cv::resize(source, scaled, size, 0, 0, cv::INTER_AREA);
    }
    if (frame_.degrees() == 0 && (part & cv::Rect({}, scaled.size())) == part) {
        return scaled(part);
    }
    // OpenCV puts a pixel's centre at whole coordinates.
    const Point half{0.5F, 0.5F};
    const Point corner = Point{static_cast<float>(part.x), static_cast<float>(part.y)} + half;
    const Point origin = frame_.toImage(corner * (1 / scale)) * scale - half;
    const Point across = frame_.toImage(Point{1024, 0}) - frame_.toImage(Point{});
    const cv::Matx23f toSource(across.x / 1024, -across.y / 1024, origin.x, across.y / 1024, across.x / 1024, origin.y);
    cv::Mat upright;
    cv::warpAffine(scaled, upright, toSource, part.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                   cv::BORDER_REPLICATE);
    return upright;
}

cv::Mat UprightPage::colours(const Box& part) const {
    return warped(matOf(image_), pixelsOf(part, grey.size()));
}

float UprightPage::runningShareIn(const Box& box, TextFlow least) const {
    qsizetype running = 0;
    qsizetype all = 1;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        if (box.contains(lines[index].box.centre())) {
            all += lines[index].text.size();
            running += flows[index] >= least ? lines[index].text.size() : 0;
        }
    }
    return static_cast<float>(running) / static_cast<float>(all);
}

cv::Rect pixelsOf(const Box& box, cv::Size image) {
    return cv::Rect(cvRound(box.left), cvRound(box.top), cvRound(box.right) - cvRound(box.left),
                    cvRound(box.bottom) - cvRound(box.top)) &
           cv::Rect({}, image);
}

} // namespace glyphscope
