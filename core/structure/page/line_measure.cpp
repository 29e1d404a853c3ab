#include "core/structure/page/line_measure.h"

#include "core/results/page_text.h"
#include "core/structure/page/upright_page.h"
#include "core/vision/pipeline/geometry.h"
#include "core/vision/pipeline/page_frame.h"

#include <opencv2/imgproc.hpp>

namespace glyphscope {

namespace {

struct Letter {
    QString text;
    float left;
    float right;
    bool followsSpace;

    float centre() const { return (left + right) / 2; }
};

/// From left to right, without spaces and leaders.
std::vector<Letter> visibleLettersOf(const Region& line) {
    std::vector<Letter> all;
    for (const Character& character : charactersOf(line)) {
        const Box box = Box::around(character.box);
        all.push_back({QString::fromStdString(character.text), box.left, box.right, false});
    }
    std::ranges::stable_sort(all, {}, &Letter::centre);
    const auto isFiller = [](const Letter& letter) {
        return letter.text == "." || letter.text == u"…" || letter.text.trimmed().isEmpty();
    };
    std::vector<Letter> letters;
    bool followsSpace = false;
    for (auto letter = all.begin(); letter != all.end(); ++letter) {
        const auto end = std::find_if_not(letter, all.end(), isFiller);
        if (std::count_if(letter, end, [](const Letter& each) { return each.text != " "; }) > 3) {
            letter = end - 1;
            followsSpace = true;
        } else if (letter->text.trimmed().isEmpty()) {
            followsSpace = true;
        } else {
            letters.push_back({letter->text, letter->left, letter->right, followsSpace});
            followsSpace = false;
        }
    }
    return letters;
}

/// The ink in a line's box, without the rules that cross it.
class LineInk {
public:
    LineInk(const cv::Mat& grey, const Box& box, const Rules& rules) : area_(pixelsOf(box, grey.size())) {
        if (area_.empty()) {
            return;
        }
        const cv::Mat pixels = grey(area_);
        cv::threshold(pixels, ink_, 0, 255, cv::THRESH_BINARY_INV | cv::THRESH_OTSU);
        if (cv::countNonZero(ink_) > 0.6 * static_cast<double>(ink_.total())) {
            cv::bitwise_not(ink_, ink_);
        }
        const float margin = std::max(0.07F * box.height(), 1.0F);
        const Rules crossing = rules.within(box.grownBy(margin));
        for (const Rule& rule : crossing.horizontal) {
            erase({rule.from, rule.place - margin, rule.to, rule.place + margin});
        }
        for (const Rule& rule : crossing.vertical) {
            erase({rule.place - margin, rule.from, rule.place + margin, rule.to});
        }
        cv::reduce(ink_.rowRange(area_.height / 6, area_.height - area_.height / 6), columns_, 0, cv::REDUCE_MAX);
        measureStroke(pixels);
    }

    float stroke() const { return stroke_; }

    /// The widest stretch without ink that reaches between two places.
    std::pair<float, float> widestGap(float from, float to) const {
        std::pair<int, int> widest;
        for (int x = columnOf(from); x < columnOf(to); ++x) {
            const int start = x;
            while (x < columnOf(to) && !hasInk(x)) {
                ++x;
            }
            widest = x - start > widest.second - widest.first ? std::pair(start, x) : widest;
        }
        return {static_cast<float>(area_.x + widest.first), static_cast<float>(area_.x + widest.second)};
    }

    /// Without the blank columns at either end.
    void trim(PlacedWord& word) const {
        int first = columnOf(word.left);
        int end = columnOf(word.right);
        while (first < end && !hasInk(first)) {
            ++first;
        }
        while (first < end && !hasInk(end - 1)) {
            --end;
        }
        if (first < end) {
            word.left = static_cast<float>(area_.x + first);
            word.right = static_cast<float>(area_.x + end);
        }
    }

    /// The top and bottom of a word's ink, without what reaches in from the lines above and below.
    std::optional<std::pair<float, float>> heightOf(const PlacedWord& word) const {
        if (columnOf(word.left) >= columnOf(word.right)) {
            return std::nullopt;
        }
        cv::Mat reduced;
        cv::reduce(ink_.colRange(columnOf(word.left), columnOf(word.right)), reduced, 1, cv::REDUCE_MAX);
        const std::vector<std::uint8_t> rows = reduced;
        const auto margin = std::ssize(rows) / 4;
        const auto pastNeighbour = [margin](auto start, auto end) {
            const auto blank = std::find(start, start + margin, 0);
            return std::find(blank == start + margin ? start : blank, end, 255);
        };
        const auto first = pastNeighbour(rows.begin(), rows.end()) - rows.begin();
        const auto end = rows.rend() - pastNeighbour(rows.rbegin(), rows.rend());
        return first < end
                   ? std::optional(std::pair(static_cast<float>(area_.y + first), static_cast<float>(area_.y + end)))
                   : std::nullopt;
    }

private:
    int columnOf(float x) const { return std::clamp(cvRound(x) - area_.x, 0, columns_.cols); }
    bool hasInk(int column) const { return columns_.at<std::uint8_t>(column) != 0; }

    void erase(const Box& box) {
        const cv::Rect part =
            pixelsOf(box.movedBy({-static_cast<float>(area_.x), -static_cast<float>(area_.y)}), ink_.size());
        if (!part.empty()) {
            ink_(part).setTo(0);
        }
    }

    /// Twice the ink over its outline. Shades of grey tell fractions of a pixel.
    void measureStroke(const cv::Mat& pixels) {
        if (pixels.rows < 2 || pixels.cols < 2) {
            return;
        }
        cv::Mat near;
        cv::dilate(ink_, near, cv::Mat());
        cv::Mat depth;
        cv::absdiff(pixels, cv::mean(pixels, ~near), depth);
        depth &= near;
        const double outline = cv::norm(depth.rowRange(1, depth.rows), depth.rowRange(0, depth.rows - 1), cv::NORM_L1) +
                               cv::norm(depth.colRange(1, depth.cols), depth.colRange(0, depth.cols - 1), cv::NORM_L1);
        stroke_ = static_cast<float>(2 * cv::sum(depth)[0] / std::max(outline, 1.0));
    }

    cv::Rect area_;
    cv::Mat ink_;
    cv::Mat columns_;
    float stroke_ = 0;
};

/// A word ends at a space, and where a wide gap or a rule shows that the model has left one out.
std::vector<PlacedWord> wordsAmong(const std::vector<Letter>& letters, const Box& box, const LineInk& ink,
                                   const Rules& rules) {
    const float reach = 0.3F * box.height();
    std::vector<PlacedWord> words{{letters.front().text, letters.front().left - reach, 0}};
    for (std::size_t index = 1; index < letters.size(); ++index) {
        const Letter& last = letters[index - 1];
        const Letter& next = letters[index];
        const auto [from, to] = ink.widestGap(last.centre(), next.centre());
        const bool isRuled = drawnShare(rules.vertical, (last.centre() + next.centre()) / 2,
                                        (next.centre() - last.centre()) / 2, box.top, box.bottom) > 0.7F;
        if (next.followsSpace || isRuled || to - from > 0.6F * box.height()) {
            words.back().right = std::min(to > from ? from : last.right, last.right + reach);
            words.push_back({{}, std::max(to > from ? to : next.left, next.left - reach), 0});
        }
        words.back().text += next.text;
    }
    words.back().right = letters.back().right + reach;
    for (PlacedWord& word : words) {
        word.left = std::clamp(word.left, box.left, box.right);
        word.right = std::clamp(word.right, word.left, box.right);
        ink.trim(word);
    }
    return words;
}

/// How far a word's ink reaches above the baseline and below it, in usual fonts of size 1. None for mere signs.
std::optional<std::pair<float, float>> reachOf(const QString& word) {
    const auto has = [&](auto test) { return std::ranges::any_of(word, test); };
    if (!has([](QChar each) { return each.isLetterOrNumber(); })) {
        return std::nullopt;
    }
    if (has([](QChar each) { return isWide(each.unicode()) && each.isLetter(); })) {
        return std::pair(0.78F, 0.15F);
    }
    const bool isLow = !has([](QChar each) { return !QStringView(u"acegmnopqrsuvwxyz.,-:;").contains(each); });
    const bool descends = has([](QChar each) { return QStringView(u"gjpqy()[]/Qçруф").contains(each); });
    return std::pair(isLow ? 0.5F : 0.72F, descends ? 0.21F : (word.contains(',') ? 0.13F : 0.0F));
}

} // namespace

TextLine measureLine(const Region& line, const cv::Mat& grey, const Rules& rules) {
    const Box outer = Box::around(line.box);
    const float height = std::max(heightOf(line.box), 1.0F);
    TextLine measured{.text = QString::fromStdString(line.text).trimmed(), .box = outer, .size = 0.7F * height};
    // A lone letter's box may lie any way round.
    measured.isLevel = (directionOf(line.box).x > 0.99F && !line.isVertical) || measured.text.size() == 1;
    const std::vector<Letter> letters = visibleLettersOf(line);
    if (!measured.isLevel || letters.empty()) {
        return measured;
    }
    const LineInk ink(grey, outer, rules);
    measured.stroke = ink.stroke();
    measured.words = wordsAmong(letters, outer, ink, rules);

    std::vector<float> sizes;
    std::vector<float> baselines;
    for (const PlacedWord& word : measured.words) {
        const auto reach = reachOf(word.text);
        const auto rows = ink.heightOf(word);
        if (reach && rows) {
            const float size = (rows->second - rows->first) / (reach->first + reach->second);
            sizes.insert(sizes.end(), word.text.size(), size);
            baselines.insert(baselines.end(), word.text.size(), rows->second - reach->second * size);
        }
    }
    float middle = outer.centre().y;
    if (!sizes.empty() && medianOf(sizes) > 0.3F * height) {
        measured.size = std::min(medianOf(sizes), 1.15F * height);
        middle = medianOf(baselines) - 0.28F * measured.size;
    }
    measured.box = {measured.words.front().left, middle - measured.size / 2, measured.words.back().right,
                    middle + measured.size / 2};
    return measured;
}

std::optional<Point> markBefore(const TextLine& line, const cv::Mat& grey) {
    const float size = line.size;
    const cv::Rect area = pixelsOf(
        {line.box.left - 3 * size, line.box.top - 1, line.box.left - 0.15F * size, line.box.bottom + 1}, grey.size());
    if (area.width < 4 || area.height < 4) {
        return std::nullopt;
    }
    cv::Mat marks;
    cv::absdiff(grey(area), cv::mean(grey(area)), marks);
    const cv::Rect mark = cv::boundingRect(marks > 60);
    const auto [shorter, longer] = std::minmax({static_cast<float>(mark.width), static_cast<float>(mark.height)});
    const float offset = std::abs(static_cast<float>(mark.y + mark.br().y - area.height) / 2);
    const bool isDash = mark.width > 2 * mark.height && longer < 1.1F * size && longer > 0.25F * size;
    const bool isDot = shorter >= std::max(0.16F * size, 2.0F) && longer < 0.85F * size && longer < 1.5F * shorter;
    const bool isAlone = offset < 0.22F * size && mark.x > 0 && mark.br().x < area.width;
    return (isDash || isDot) && isAlone
               ? std::optional(Point{static_cast<float>(area.x + mark.x) + longer / 2, line.middle()})
               : std::nullopt;
}

} // namespace glyphscope
