#include "core/structure/blocks/figure_finder.h"

#include "core/structure/page/text_patterns.h"
#include "core/structure/page/upright_page.h"

#include <opencv2/imgproc.hpp>

namespace glyphscope {

namespace {

void clearBox(cv::Mat& mask, const Box& box) {
    if (const cv::Rect part = pixelsOf(box, mask.size()); !part.empty()) {
        mask(part).setTo(0);
    }
}

/// Looks at the page in squares of half a letter, each of which has an edge in it or not.
class FigureFinder {
public:
    FigureFinder(const UprightPage& page, const std::vector<Box>& taken)
        : page_(page), size_(page.textSize), side_(std::max(cvRound(size_ / 2), 2)) {
        constexpr int kLeastContrast = 36;
        cv::Mat edges;
        cv::morphologyEx(page.grey, edges, cv::MORPH_GRADIENT, cv::Mat());
        cv::threshold(edges, edges, kLeastContrast, 255, cv::THRESH_BINARY);
        cv::Mat plain(edges.size(), CV_8U, 255);
        for (const Box& box : page.readBoxes) {
            clearBox(edges, box.grownBy(2));
            clearBox(plain, box.grownBy(size_));
        }
        nearText_ = squaresOf(plain) < 255;
        for (const Box& box : taken) {
            clearBox(edges, box.grownBy(size_ / 2));
        }
        withRules_ = squaresOf(edges) > 8;
        const float margin = std::max(0.2F * size_, 3.0F);
        for (const Rule& rule : page.rules.horizontal) {
            clearBox(edges, Box{rule.from, rule.place, rule.to, rule.place}.grownBy(margin));
        }
        for (const Rule& rule : page.rules.vertical) {
            clearBox(edges, Box{rule.place, rule.from, rule.place, rule.to}.grownBy(margin));
        }
        withoutRules_ = squaresOf(edges) > 8;
        shades_ = squaresOf(page.grey);
        std::vector<std::uint8_t> sorted = shades_.reshape(1, 1);
        const auto middle = sorted.begin() + std::ssize(sorted) / 2;
        std::ranges::nth_element(sorted, middle);
        cv::absdiff(shades_, *middle, shades_);
    }

    std::vector<Box> find() const {
        std::vector<Box> figures;
        for (const cv::Mat& squares : {withRules_, withoutRules_}) {
            cv::Mat joined;
            cv::morphologyEx(squares, joined, cv::MORPH_CLOSE, cv::Mat());
            std::vector<std::vector<cv::Point>> outlines;
            cv::findContours(joined, outlines, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
            for (const std::vector<cv::Point>& outline : outlines) {
                // Holes run the other way round.
                if (const cv::Rect part = cv::boundingRect(outline);
                    cv::contourArea(outline, true) <= 0 && isFigureAt(part)) {
                    add(boxOf(part), figures);
                }
            }
        }
        std::ranges::transform(figures, figures.begin(), [this](const Box& box) { return withLabels(box); });
        return figures;
    }

private:
    cv::Mat squaresOf(const cv::Mat& pixels) const {
        const cv::Size count(std::max(pixels.cols / side_, 1), std::max(pixels.rows / side_, 1));
        cv::Mat squares;
        cv::resize(pixels(cv::Rect({}, count * side_) & cv::Rect({}, pixels.size())), squares, count, 0, 0,
                   cv::INTER_AREA);
        return squares;
    }

    Box boxOf(const cv::Rect& squares) const {
        const cv::Rect2f part(squares.tl() * side_, squares.br() * side_);
        return {part.x, part.y, part.br().x, part.br().y};
    }

    /// Lines of a paragraph, and the share of the box that any text covers.
    std::pair<int, float> textIn(const Box& box) const {
        int running = 0;
        float area = 0;
        for (std::size_t index = 0; index < page_.lines.size(); ++index) {
            running += page_.flows[index] != TextFlow::None && page_.lines[index].box.shareInside(box) > 0.5F ? 1 : 0;
            area += page_.lines[index].box.sharedArea(box);
        }
        return {running, area / box.area()};
    }

    bool isFigureAt(const cv::Rect& squares) const {
        const Box box = boxOf(squares);
        if (std::min(squares.width, squares.height) < 6 || std::max(squares.width, squares.height) < 8 ||
            (box.area() > 0.8F * page_.bounds.area() && !page_.lines.empty())) {
            return false;
        }
        const cv::Rect inside(squares.x + 2, squares.y + 2, squares.width - 4, squares.height - 4);
        const auto shareOf = [&](const cv::Mat& mask) {
            return static_cast<float>(cv::countNonZero(mask)) / static_cast<float>(inside.area());
        };
        const auto [running, textShare] = textIn(box);
        const bool hasDrawing = shareOf(withoutRules_(inside)) > 0.03F + textShare / 2;
        const bool hasBars =
            shareOf(withRules_(inside)) > 0.06F && shareOf((shades_(inside) > 60) & ~nearText_(inside)) > 0.06F;
        return running < 3 && textShare < 0.3F && (hasDrawing || hasBars);
    }

    /// Figures that overlap become one, unless that would take in a paragraph.
    void add(Box box, std::vector<Box>& figures) const {
        const auto joins = [&](const Box& other) {
            return other.sharedArea(box) > 0 &&
                   (box.shareInside(other) > 0.9F || textIn(box.unitedWith(other)).first < 3);
        };
        for (auto other = std::ranges::find_if(figures, joins); other != figures.end();
             other = std::ranges::find_if(figures, joins)) {
            box = box.unitedWith(*other);
            figures.erase(other);
        }
        figures.push_back(box);
    }

    Box withLabels(const Box& figure) const {
        Box box = figure;
        for (std::size_t index = 0; index < page_.lines.size(); ++index) {
            const TextLine& line = page_.lines[index];
            const bool isWithinWidth =
                line.box.sharedWidth(figure) > 0.9F * line.box.width() && line.box.width() < figure.width() / 2;
            const bool isLabel = (isFigure(line.text) && !listMarkerOf(line.text)) ||
                                 (isWithinWidth && line.size < 1.1F * size_ && !endsSentence(line.text));
            if (page_.flows[index] == TextFlow::None && !startsCaption(line.text) && !startsNote(line.text) &&
                (line.box.shareInside(figure) > 0.3F || (isLabel && line.box.sharedArea(figure.grownBy(size_)) > 0))) {
                box = box.unitedWith(line.box.grownBy(2));
            }
        }
        return box;
    }

    const UprightPage& page_;
    float size_;
    int side_;

    cv::Mat withRules_;
    cv::Mat withoutRules_;
    cv::Mat nearText_;
    cv::Mat shades_; ///< How far each square is from the paper's colour.
};

} // namespace

std::vector<Box> findFigures(const UprightPage& page, const std::vector<Box>& taken) {
    return FigureFinder(page, taken).find();
}

} // namespace glyphscope
