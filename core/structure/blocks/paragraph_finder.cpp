#include "core/structure/blocks/paragraph_finder.h"

#include "core/structure/page/text_patterns.h"
#include "core/vision/pipeline/bidi.h"
#include "core/vision/pipeline/page_frame.h"

#include <QRegularExpression>

namespace glyphscope {

namespace {

bool isBareMarker(const QString& text) {
    static const QRegularExpression kSectionNumber(R"(^(\d{1,3}(\.\d{1,2})*\.?|[A-Z]\.|[IVX]{1,4}\.)$)");
    return listMarkerOf(text).value_or(ListMarker()).length == text.size() || kSectionNumber.match(text).hasMatch();
}

/// Whether two neighbours in a row are parts of one line. No line above or below crosses a gutter.
bool areOneLine(const TextLine& left, const TextLine& right, std::span<const TextRow> nearRows, const Rules& rules) {
    const float size = std::max(left.size, right.size);
    const float gap = right.box.left - left.box.right;
    const float middle = left.box.right + gap / 2;
    if (drawnShare(rules.vertical, middle, std::abs(gap) / 2, left.box.top, left.box.bottom) > 0.9F) {
        return false;
    }
    const auto crosses = [&](const TextLine& other) {
        return other.box.left < left.box.right - size && other.box.right > right.box.left + size &&
               std::abs(other.middle() - left.middle()) < 2.2F * size;
    };
    const bool isCrossed =
        std::ranges::any_of(nearRows, [&](const TextRow& row) { return std::ranges::any_of(row, crosses); });
    const bool hasShortPart = std::min(left.box.width(), right.box.width()) < 5 * size;
    return gap < 0.5F * size || (gap < 1.1F * size && hasShortPart) || (gap < 3 * size && isCrossed) ||
           (gap < 4 * size && isBareMarker(left.text));
}

/// From top to bottom.
std::vector<TextLine> wholeLinesOf(std::span<const TextLine> parts, const Rules& rules) {
    constexpr std::size_t kNearRows = 4;
    const std::vector<TextRow> rows = textRowsOf(parts);
    std::vector<TextLine> lines;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const std::size_t first = row - std::min(row, kNearRows);
        const auto nearRows = std::span(rows).subspan(first, std::min(rows.size() - first, 2 * kNearRows + 1));
        for (const TextLine& part : rows[row]) {
            if (&part != &rows[row].front() && areOneLine(lines.back(), part, nearRows, rules)) {
                lines.back().append(part);
            } else {
                lines.push_back(part);
            }
        }
    }
    std::ranges::stable_sort(lines, {}, &TextLine::middle);
    return lines;
}

/// A raised or lowered piece, such as a fraction's half, that reaches into a longer line.
std::vector<Box> takeOutFragments(std::vector<TextLine>& lines) {
    std::vector<Box> fragments;
    std::vector<TextLine> kept;
    for (const TextLine& line : lines) {
        const auto first = std::ranges::lower_bound(lines, line.middle() - line.size, {}, &TextLine::middle);
        const auto end = std::ranges::upper_bound(lines, line.middle() + line.size, {}, &TextLine::middle);
        const auto holds = [&](const TextLine& other) {
            return other.box.width() > 4 * line.box.width() && other.box.sharedWidth(line.box) > -0.5F * other.size &&
                   other.box.sharedHeight(line.box) > 0.1F * other.size;
        };
        if (line.text.size() <= 4 && std::any_of(first, end, holds)) {
            fragments.push_back(line.box);
        } else {
            kept.push_back(line);
        }
    }
    lines = std::move(kept);
    return fragments;
}

/// An amount, or the label before one in its row.
bool isEntry(const TextLine& line, const std::vector<TextLine>& lines) {
    const auto first = std::ranges::lower_bound(lines, line.box.top, {}, &TextLine::middle);
    const auto end = std::ranges::upper_bound(lines, line.box.bottom, {}, &TextLine::middle);
    const TextLine* next = nullptr;
    for (const TextLine& other : std::span(first, end)) {
        next = other.box.left > line.box.right && (next == nullptr || other.box.left < next->box.left) ? &other : next;
    }
    return !startsInSmallLetter(line.text) &&
           (isFigure(line.text) || (next != nullptr && isFigure(next->text) && next->text.size() > 2));
}

/// For each line, the only one that stands right below it, or -1.
std::vector<int> linksDown(const std::vector<TextLine>& lines, const Rules& rules) {
    const int count = static_cast<int>(lines.size());
    std::vector<int> below(count, -1);
    std::vector<int> claims(count);
    std::vector<float> pitches;
    for (int own = 0; own < count; ++own) {
        const TextLine& upper = lines[own];
        int found = 0;
        float reach = upper.middle() + 2.7F * upper.size;
        for (int next = own + 1; next < count && lines[next].middle() < reach; ++next) {
            if (lines[next].middle() > upper.box.bottom && lines[next].box.sharedWidth(upper.box) > 0) {
                below[own] = ++found == 1 ? next : -1;
                ++claims[next];
                reach = std::min(reach, lines[next].box.bottom);
            }
        }
        if (below[own] >= 0 && upper.box.width() > 10 * upper.size) {
            pitches.push_back((lines[below[own]].middle() - upper.middle()) / upper.size);
        }
    }
    const float mostPitch = std::max(pitches.size() < 3 ? 0 : 1.25F * medianOf(pitches), 1.75F);
    for (int own = 0; own < count; ++own) {
        if (below[own] < 0) {
            continue;
        }
        const TextLine& upper = lines[own];
        const TextLine& lower = lines[below[own]];
        const float pitch = lower.middle() - upper.middle();
        const bool isRuled =
            !startsInSmallLetter(lower.text) &&
            drawnShare(rules.horizontal, upper.middle() + pitch / 2, pitch / 2, lower.box.left, lower.box.right) > 0.9F;
        if (claims[below[own]] > 1 || pitch > mostPitch * std::max(upper.size, lower.size) || isRuled ||
            (isEntry(upper, lines) && isEntry(lower, lines))) {
            below[own] = -1;
        }
    }
    return below;
}

/// Lines below one another, which may be several paragraphs.
class TextColumn {
public:
    explicit TextColumn(std::vector<TextLine> lines)
        : lines_(std::move(lines)), box_(boxAround(lines_)),
          isRightToLeft_(isRightToLeft(joinedText(lines_).toStdString())) {
        std::vector<float> pitches;
        for (std::size_t index = 1; index < lines_.size(); ++index) {
            pitches.push_back(lines_[index].middle() - lines_[index - 1].middle());
        }
        std::ranges::sort(pitches);
        pitch_ = pitches.empty() ? 0 : pitches[(pitches.size() - 1) / 3];
    }

    void addParagraphsTo(std::vector<FoundBlock>& blocks) const {
        for (std::size_t first = 0, end = 1; end <= lines_.size(); ++end) {
            if (end == lines_.size() || startsParagraph(end, first)) {
                FoundBlock& block = blocks.emplace_back();
                const auto own = std::span(lines_).subspan(first, end - first);
                block.lines.assign(own.begin(), own.end());
                block.box = boxAround(own);
                block.textSize = usualOf(own);
                first = end;
            }
        }
    }

private:
    float indentOf(const TextLine& line) const {
        return isRightToLeft_ ? box_.right - line.box.right : line.box.left - box_.left;
    }

    /// Whether the next line's first word would have fitted, as far as the lines around it reach.
    bool endsEarly(std::size_t index) const {
        constexpr std::size_t kNearLines = 3;
        const std::size_t first = index - std::min(index, kNearLines);
        const Box near =
            boxAround(std::span(lines_).subspan(first, std::min(lines_.size() - first, 2 * kNearLines + 1)));
        const TextLine& line = lines_[index];
        const TextLine& next = lines_[index + 1];
        const float room = isRightToLeft_ ? line.box.left - near.left : near.right - line.box.right;
        const bool hasSpaces = next.text.left(20).contains(' ') && !next.words.empty();
        const float word = hasSpaces ? next.words.front().right - next.words.front().left : line.size;
        return room > word + 1.2F * line.size;
    }

    static bool differInStyle(const TextLine& upper, const TextLine& lower) {
        const auto ratio = [](float a, float b) { return std::max(a, b) / std::max(std::min(a, b), 0.1F); };
        const bool areLong = std::min(upper.text.size(), lower.text.size()) > 3;
        return areLong && (ratio(upper.size, lower.size) > 1.22F || ratio(upper.stroke, lower.stroke) > 1.3F);
    }

    static bool isItem(const TextLine& line) { return line.hasBullet || listMarkerOf(line.text); }

    bool startsItem(std::size_t index, std::size_t first) const {
        const TextLine& line = lines_[index];
        const std::optional<ListMarker> marker = listMarkerOf(line.text);
        const bool isSure = line.hasBullet ||
                            (marker && marker->isBullet && marker->text.front().category() != QChar::Punctuation_Dash);
        return isSure ||
               (marker && (isItem(lines_[first]) || endsSentence(lines_[index - 1].text) || endsEarly(index - 1)));
    }

    bool startsParagraph(std::size_t index, std::size_t first) const {
        const TextLine& upper = lines_[index - 1];
        const TextLine& line = lines_[index];
        const float size = std::max(upper.size, line.size);
        if (startsItem(index, first)) {
            return true;
        }
        if (startsInSmallLetter(line.text) && !endsSentence(upper.text) &&
            upper.box.width() > 0.55F * line.box.width()) {
            return false;
        }
        if (line.middle() - upper.middle() > pitch_ + 0.33F * size || differInStyle(upper, line) ||
            startsNote(line.text)) {
            return true;
        }
        const float step = indentOf(line) - indentOf(upper);
        if (std::abs(step) > 0.8F * size && std::abs(upper.box.centre().x - line.box.centre().x) < 0.4F * size) {
            return upper.box.width() < 0.4F * line.box.width() || endsSentence(upper.text); // They are centred.
        }
        const bool isSecondLine = index == first + 1;
        const bool hangs = isSecondLine && (isItem(upper) || !endsSentence(upper.text));
        return endsEarly(index - 1) || (step > 0.8F * size && !hangs) || (step < -0.8F * size && !isSecondLine) ||
               (box_.width() < 12 * size && isSecondLine && !startsInSmallLetter(line.text) && line.text.contains(':'));
    }

    std::vector<TextLine> lines_;
    Box box_;
    bool isRightToLeft_;
    float pitch_ = 0;
};

} // namespace

std::vector<FoundBlock> findParagraphs(std::span<const TextLine> lines, const Rules& rules) {
    std::vector<TextLine> whole = wholeLinesOf(lines, rules);
    const std::vector<Box> fragments = takeOutFragments(whole);
    const std::vector<int> below = linksDown(whole, rules);
    std::vector<FoundBlock> blocks;
    std::vector<bool> isTaken(whole.size());
    for (int first = 0; first < std::ssize(whole); ++first) {
        std::vector<TextLine> column;
        for (int index = first; index >= 0 && !isTaken[index]; index = below[index]) {
            isTaken[index] = true;
            column.push_back(whole[index]);
        }
        if (!column.empty()) {
            TextColumn(std::move(column)).addParagraphsTo(blocks);
        }
    }
    for (const Box& fragment : fragments) {
        const auto shared = [&](const FoundBlock& block) {
            return block.box.sharedArea(fragment.grownBy(block.textSize));
        };
        Box& box = std::ranges::max_element(blocks, {}, shared)->box;
        box = box.unitedWith({fragment.left, fragment.centre().y, fragment.right, fragment.centre().y});
    }
    return blocks;
}

} // namespace glyphscope
