#include "core/structure/typed/typed_lines.h"

#include "core/base/edit_distance.h"
#include "core/input/image_view.h"
#include "core/input/pdf/pdf_typed_text.h"
#include "core/results/page_text.h"
#include "core/structure/typed/word_places.h"
#include "core/vision/pipeline/geometry.h"
#include "core/vision/pipeline/pixels.h"
#include "core/vision/pipeline/reading_order.h"

#include <QImage>

#include <opencv2/imgproc.hpp>

namespace glyphscope {

namespace {

/// With ligatures spelt out, and a symbol font's bullet as a true one. None if its font does not tell its letters.
std::optional<QString> plainTextOf(const QString& typed) {
    QString text;
    for (const QChar each : typed) {
        if (each.unicode() >= 0xFB00 && each.unicode() <= 0xFB06) {
            text += QString(each).normalized(QString::NormalizationForm_KC);
        } else if (each.category() == QChar::Other_PrivateUse && text.isEmpty()) {
            text += u'•';
        } else if (each == QChar::SoftHyphen) {
            text += '-';
        } else if (each.category() == QChar::Other_PrivateUse || each == QChar::ReplacementCharacter ||
                   each.isNonCharacter() || (each.category() == QChar::Other_Control && !each.isSpace())) {
            return std::nullopt;
        } else {
            text += each;
        }
    }
    return text;
}

/// With the margin that a detector's box has.
Quad quadOfTyped(const TypedLine& line) {
    const QPointF run = line.end - line.start;
    const Box box{static_cast<float>(line.box.left()), static_cast<float>(line.box.top()),
                  static_cast<float>(line.box.right()), static_cast<float>(line.box.bottom())};
    const auto [shorter, longer] = std::minmax({std::abs(run.x()), std::abs(run.y())});
    const float margin = std::max(0.12F * std::min(box.width(), box.height()), 2.0F);
    if (shorter > 0.2 * longer && line.text.size() > 4) {
        const Point along = Point{static_cast<float>(run.x()), static_cast<float>(run.y())} * 0.5F;
        const Point half = along * (2.0F / static_cast<float>(line.text.size() - 1));
        const Point down{-half.y, half.x};
        const Point reach = along + half;
        return {box.centre() - reach - down, box.centre() + reach - down, box.centre() + reach + down,
                box.centre() - reach + down};
    }
    int quarters = run.x() < 0 && !line.text.isRightToLeft() ? 2 : 0;
    if (std::abs(run.y()) > std::abs(run.x())) {
        quarters = run.y() > 0 ? 1 : 3;
    }
    return turned(box.grownBy(margin).corners(), quarters);
}

std::u32string comparableLettersOf(const std::string& text) {
    QString letters = QString::fromStdString(text).normalized(QString::NormalizationForm_KC).toCaseFolded();
    return letters.removeIf([](QChar each) { return !each.isLetterOrNumber(); }).toStdU32String();
}

/// A font may name other letters than it shows. A reader that is unsure may just not know the script.
bool contradictsPicture(const std::vector<Region>& lines, const QImage& image, Pipeline& reader,
                        const ReadOptions& options) {
    constexpr std::size_t kSamples = 3;
    constexpr std::size_t kLetters = 24;
    int against = 0;
    int inFavour = 0;
    for (std::size_t sample = 0; sample < kSamples; ++sample) {
        const auto third =
            std::span(lines).first((sample + 1) * lines.size() / kSamples).subspan(sample * lines.size() / kSamples);
        if (third.empty()) {
            continue;
        }
        const Region& line =
            *std::ranges::max_element(third, {}, [](const Region& each) { return each.characters.size(); });
        const QString text = QString::fromStdString(line.text);
        const qsizetype space = text.indexOf(' ', kLetters);
        const QString start = text.left(space > 0 ? space : text.size());
        const Quad box = boxOfRange(line, 0, start.size()).value_or(line.box);
        const Region read = reader.readLine(viewOf(image), box, options);
        const std::u32string typed = comparableLettersOf(start.toStdString());
        const std::u32string seen = comparableLettersOf(read.text);
        const bool agrees = 2 * editDistance(typed, seen) <= std::max(typed.size(), seen.size());
        inFavour += agrees ? 1 : 0;
        against +=
            !agrees && read.score > 0.85F && 2 * seen.size() > line.characters.size() * start.size() / text.size() ? 1
                                                                                                                   : 0;
    }
    return against > 0 && against >= inFavour;
}

/// The picture with the lines painted over in the colour around them.
QImage withoutLines(const QImage& image, const std::vector<Region>& lines) {
    QImage rest = image.copy();
    cv::Mat pixels = matOf(viewOf(rest));
    for (const Region& line : lines) {
        std::array<cv::Point, 4> corners;
        std::ranges::transform(line.box, corners.begin(),
                               [](Point point) { return cv::Point(cvRound(point.x), cvRound(point.y)); });
        const QRgb paper = image.pixel(std::clamp(corners[0].x, 0, image.width() - 1),
                                       std::clamp(corners[0].y, 0, image.height() - 1));
        cv::fillConvexPoly(pixels, corners, cv::Scalar(qBlue(paper), qGreen(paper), qRed(paper), 255));
    }
    return rest;
}

/// Around the marks that have the shape of words, or with `takesLetters` of letters too.
cv::Rect wordLikeInkOf(const QImage& rest, bool takesLetters) {
    constexpr int kLowest = 8;
    constexpr int kHighest = 160;
    cv::Mat edges;
    cv::cvtColor(matOf(viewOf(rest)), edges, cv::COLOR_BGRA2GRAY);
    cv::morphologyEx(edges, edges, cv::MORPH_GRADIENT, cv::Mat::ones(1, 3, CV_8U));
    cv::threshold(edges, edges, 60, 255, cv::THRESH_BINARY);
    cv::Mat joined;
    cv::morphologyEx(edges, joined, cv::MORPH_CLOSE, cv::Mat::ones(3, 13, CV_8U));
    std::vector<std::vector<cv::Point>> outlines;
    cv::findContours(joined, outlines, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
    cv::Rect all;
    for (const std::vector<cv::Point>& outline : outlines) {
        const cv::Rect box = cv::boundingRect(outline);
        const bool isWord = box.width > 3 * box.height / 2 && box.width > 2 * kLowest;
        if (box.height >= kLowest && box.height <= kHighest && (isWord || takesLetters) &&
            cv::countNonZero(edges(box)) > box.area() / 8) {
            all |= grown(box, 2 * box.height);
        }
    }
    return all & cv::Rect(0, 0, rest.width(), rest.height());
}

} // namespace

std::optional<std::vector<Region>> typedLinesOf(const Item& item, const QImage& image, Pipeline& reader,
                                                const ReadOptions& options) {
    const TypedPage typed = typedTextOf(item, image.size());
    const Box page{0, 0, static_cast<float>(image.width()), static_cast<float>(image.height())};
    std::vector<Region> lines;
    std::size_t unknown = 0;
    for (const TypedLine& line : typed.lines) {
        options.run.checkpoint();
        const std::optional<QString> text = plainTextOf(line.text);
        const Quad box = clampedTo(quadOfTyped(line), image.width(), image.height());
        unknown += text ? 0 : 1;
        if (text && page.contains(centreOf(quadOfTyped(line))) && canCrop(image.size(), box)) {
            std::ranges::move(placeWords(viewOf(image), box, *text), std::back_inserter(lines));
        }
    }
    ReadOptions quiet{.settings = options.settings, .batchSize = options.batchSize, .run = options.run};
    quiet.rereadsDoubts = false;
    if (lines.empty() || 2 * unknown > typed.lines.size() || contradictsPicture(lines, image, reader, quiet)) {
        return std::nullopt;
    }
    const QImage rest = withoutLines(image, lines);
    if (const cv::Rect ink = wordLikeInkOf(rest, typed.hasFields || unknown > 0); !ink.empty()) {
        quiet.rereadsDoubts = true;
        quiet.area = Area{ink.x, ink.y, ink.width, ink.height};
        std::ranges::move(reader.read(viewOf(rest), quiet), std::back_inserter(lines));
    }
    if (const std::optional<Area> area = options.area) {
        const QRectF wanted(area->left, area->top, area->width, area->height);
        std::erase_if(lines,
                      [&](const Region& line) { return !wanted.contains(centreOf(line.box).x, centreOf(line.box).y); });
    }
    sortIntoReadingOrder(lines);
    return lines;
}

} // namespace glyphscope
