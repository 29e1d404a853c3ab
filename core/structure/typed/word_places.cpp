#include "core/structure/typed/word_places.h"

#include "core/results/page_text.h"
#include "core/vision/pipeline/bidi.h"
#include "core/vision/pipeline/geometry.h"
#include "core/vision/pipeline/pixels.h"

#include <QStringList>

#include <opencv2/imgproc.hpp>

#include <map>
#include <numeric>

namespace glyphscope {

namespace {

struct InkRun {
    float from;
    float to;
};

/// By changes down each column of pixels, which neither a cell's shade nor a rule that runs down has.
std::vector<InkRun> inkRunsIn(const ImageView& image, const Quad& box) {
    constexpr int kLongest = 16000;
    const cv::Size size(std::clamp(cvRound(widthOf(box)), 1, kLongest),
                        std::clamp(cvRound(heightOf(box)), 2, kLongest));
    cv::Mat grey;
    cv::cvtColor(cropLine(matOf(image), box, size), grey, cv::COLOR_BGRA2GRAY);
    cv::Mat edges;
    cv::absdiff(grey.rowRange(1, grey.rows), grey.rowRange(0, grey.rows - 1), edges);
    cv::threshold(edges, edges, 24, 255, cv::THRESH_BINARY);
    cv::Mat lines;
    cv::morphologyEx(edges, lines, cv::MORPH_OPEN, cv::Mat::ones(1, 2 * grey.rows + 1, CV_8U), {-1, -1}, 1,
                     cv::BORDER_CONSTANT, 0);
    cv::Mat columns;
    cv::reduce(edges & ~lines, columns, 0, cv::REDUCE_MAX);
    std::vector<InkRun> runs;
    for (int x = 0; x < columns.cols; ++x) {
        if (columns.at<std::uint8_t>(x) != 0) {
            if (runs.empty() || runs.back().to < static_cast<float>(x)) {
                runs.push_back({static_cast<float>(x), 0});
            }
            runs.back().to = static_cast<float>(x + 1);
        }
    }
    return runs;
}

/// In usual fonts, where a small letter has 1.
float usualWidthOf(char32_t letter) {
    if (isWide(letter)) {
        return 2;
    }
    if (std::u32string_view(U"iljtfr.,:;'!|()[]I-").find(letter) != std::u32string_view::npos) {
        return 0.6F;
    }
    return QChar::isUpper(letter) || letter == 'm' || letter == 'w' ? 1.35F : 1;
}

/// For each word, the end of its runs: the gaps are to be wide, and the words as long as their letters suggest.
std::vector<std::size_t> chooseGaps(const std::vector<InkRun>& runs, const std::vector<float>& widths, float height) {
    const auto gapBefore = [&](std::size_t run) { return run < runs.size() ? runs[run].from - runs[run - 1].to : 0; };
    std::vector<float> gaps;
    for (std::size_t run = 1; run < runs.size(); ++run) {
        gaps.push_back(gapBefore(run));
    }
    std::ranges::sort(gaps, std::greater{});
    const float spaces = std::reduce(gaps.begin(), gaps.begin() + std::ssize(widths) - 1);
    const float unit = (runs.back().to - runs.front().from - spaces) / std::reduce(widths.begin(), widths.end());

    struct Step {
        float cost = INFINITY;
        std::size_t from = 0;
    };
    std::vector steps(widths.size() + 1, std::vector<Step>(runs.size() + 1));
    steps[0][0].cost = 0;
    for (std::size_t word = 0; word < widths.size(); ++word) {
        const auto mostRuns = static_cast<std::size_t>(4 * widths[word] + 8);
        for (std::size_t first = word; first < runs.size(); ++first) {
            for (std::size_t end = first + 1;
                 std::isfinite(steps[word][first].cost) && end <= std::min(runs.size(), first + mostRuns); ++end) {
                const float miss = std::abs(runs[end - 1].to - runs[first].from - unit * widths[word]);
                const float cost = steps[word][first].cost + miss - 6 * std::min(gapBefore(end), 2 * height);
                if (cost < steps[word + 1][end].cost) {
                    steps[word + 1][end] = {cost, first};
                }
            }
        }
    }
    std::vector<std::size_t> ends(widths.size(), runs.size());
    for (std::size_t word = widths.size() - 1; word > 0; --word) {
        ends[word - 1] = steps[word + 1][ends[word]].from;
    }
    return std::isfinite(steps.back().back().cost) ? ends : std::vector<std::size_t>();
}

/// Where each word lies along the line. Where the ink does not tell, they are spread over it.
std::vector<InkRun> stretchesOf(const std::vector<InkRun>& runs, const std::vector<float>& widths, float height) {
    constexpr std::size_t kMostWords = 400;
    const bool mayTell = runs.size() >= widths.size() && widths.size() <= kMostWords;
    std::vector<InkRun> stretches;
    std::size_t first = 0;
    for (const std::size_t end : mayTell ? chooseGaps(runs, widths, height) : std::vector<std::size_t>()) {
        stretches.push_back({runs[first].from, runs[end - 1].to});
        first = end;
    }
    if (stretches.empty()) {
        const float unit = (runs.back().to - runs.front().from) /
                           (std::reduce(widths.begin(), widths.end()) + 0.5F * static_cast<float>(widths.size() - 1));
        for (float x = runs.front().from; const float width : widths) {
            stretches.push_back({x, x + unit * width});
            x += unit * (width + 0.5F);
        }
    }
    return stretches;
}

} // namespace

std::vector<Region> placeWords(const ImageView& image, const Quad& box, const QString& text) {
    const std::vector<InkRun> runs = inkRunsIn(image, box);
    const std::u32string letters = text.simplified().toStdU32String();
    if (runs.empty() || letters.empty()) {
        return {};
    }
    std::vector<std::vector<std::size_t>> words(1); // As they are seen, from left to right.
    std::vector<float> widths(1);
    for (const std::size_t index : visualOrderOf(letters)) {
        if (letters[index] == ' ') {
            words.emplace_back();
            widths.push_back(0);
        } else {
            words.back().push_back(index);
            widths.back() += usualWidthOf(letters[index]);
        }
    }
    const float length = std::max(widthOf(box), 1.0F);
    const std::vector<InkRun> stretches = stretchesOf(runs, widths, heightOf(box));
    std::vector<Region> pieces;
    for (std::size_t first = 0, end = 1; end <= words.size(); ++end) {
        if (end < words.size() && stretches[end].from - stretches[end - 1].to < 0.9F * heightOf(box)) {
            continue;
        }
        std::map<std::size_t, Quad> places;
        for (std::size_t word = first; word < end; ++word) {
            const float unit = (stretches[word].to - stretches[word].from) / std::max(widths[word], 0.1F);
            for (float x = stretches[word].from; const std::size_t index : words[word]) {
                places[index] = partOf(box, x / length, (x + unit * usualWidthOf(letters[index])) / length);
                x += unit * usualWidthOf(letters[index]);
            }
        }
        Region& piece = pieces.emplace_back();
        piece.box = partOf(box, std::max(stretches[first].from - 2, 0.0F) / length,
                           std::min((stretches[end - 1].to + 2) / length, 1.0F));
        piece.score = 1;
        for (const auto& [index, place] : places) {
            if (!piece.text.empty() && letters[index - 1] == ' ') {
                piece.characters.push_back({" ", 1, Quad{place[0], place[0], place[3], place[3]}});
                piece.text += ' ';
            }
            piece.characters.push_back({QString::fromUcs4(&letters[index], 1).toStdString(), 1, place});
            piece.text += piece.characters.back().text;
        }
        first = end;
    }
    return pieces;
}

} // namespace glyphscope
