#include "core/structure/tables/column_finder.h"

#include "core/layout/table_grid.h"
#include "core/structure/page/text_patterns.h"

#include <optional>

namespace glyphscope {

namespace {

/// Between two neighbours in a row.
struct PhraseGap {
    float from;
    float to;

    bool holds(float x) const { return from - 1 <= x && x <= to + 1; }
};

/// Whether the space before a word might part two cells.
bool mayPartCells(const TextLine& phrase, std::size_t word) {
    const PlacedWord& before = phrase.words[word - 1];
    const PlacedWord& after = phrase.words[word];
    return after.left - before.right > 0.65F * phrase.size || (isFigure(before.text) && isFigure(after.text));
}

/// A count for each pixel across the table.
class Profile {
public:
    explicit Profile(const Box& box) : left_(box.left), counts_(static_cast<std::size_t>(box.width()) + 2) {}

    void add(float from, float to, float amount) {
        for (std::size_t x = indexOf(from); x < indexOf(to); ++x) {
            counts_[x] += amount;
        }
    }
    float at(float x) const { return counts_[indexOf(x)]; }

private:
    std::size_t indexOf(float x) const {
        return static_cast<std::size_t>(
            std::clamp(std::round(x - left_), 0.0F, static_cast<float>(counts_.size() - 1)));
    }

    float left_;
    std::vector<float> counts_;
};

class ColumnFinder {
public:
    explicit ColumnFinder(const TableText& table) : table_(table), support_(table.box), crossings_(table.box) {
        for (const TextRow& row : table.rows) {
            for (std::size_t index = 0; index < row.size(); ++index) {
                addCrossings(row[index]);
                if (index > 0 && row[index].box.left > row[index - 1].box.right) {
                    gaps_.push_back({row[index - 1].box.right, row[index].box.left});
                    support_.add(gaps_.back().from, gaps_.back().to, 1);
                }
            }
        }
    }

    std::vector<float> find() {
        const std::size_t allGaps = gaps_.size();
        takeDrawnLines();
        // Where rules part most cells, white space between them is more likely a gap within a cell.
        const bool isRuled = !lines_.empty() && 5 * gaps_.size() <= 2 * allGaps;
        const float leastSupport = isRuled ? std::max(0.6F * static_cast<float>(table_.rows.size()), 3.0F) : 1;
        while (std::ssize(lines_) < TableGrid::kMostLines) {
            const std::optional<float> line = bestWhiteLine(leastSupport);
            if (!line) {
                break;
            }
            take(*line);
        }
        std::ranges::sort(lines_);
        return lines_;
    }

private:
    void addCrossings(const TextLine& phrase) {
        crossings_.add(phrase.box.left, phrase.box.right, 1);
        for (std::size_t word = 1; word < phrase.words.size(); ++word) {
            if (mayPartCells(phrase, word)) {
                crossings_.add(phrase.words[word - 1].right, phrase.words[word].left, -0.8F);
            }
        }
    }

    void take(float line) {
        lines_.push_back(line);
        std::erase_if(gaps_, [&](const PhraseGap& gap) {
            support_.add(gap.from, gap.to, gap.holds(line) ? -1 : 0);
            return gap.holds(line);
        });
    }

    void takeDrawnLines() {
        const float size = table_.size;
        float last = table_.box.left;
        for (const Rule& rule : table_.rules.vertical) {
            if (rule.place - last < 0.9F * size || table_.box.right - rule.place < 0.9F * size) {
                continue;
            }
            const float share =
                drawnShare(table_.rules.vertical, rule.place, 0.3F * size, table_.box.top, table_.box.bottom);
            const bool partsText =
                support_.at(rule.place) > 0 && (rule.isStroke || support_.at(rule.place) > crossings_.at(rule.place));
            const bool boundsEmptyColumn = rule.isStroke && share > 0.6F && rule.place - last > 1.5F * size &&
                                           table_.box.right - rule.place > 1.5F * size && isInsideFrame(rule.place);
            if (partsText || boundsEmptyColumn || (share > 0.6F && partsEarlierGap(rule.place))) {
                take(rule.place);
                last = rule.place;
            }
        }
    }

    /// Whether text or a further rule follows it on either side.
    bool isInsideFrame(float x) const {
        const std::vector<Rule>& rules = table_.rules.vertical;
        const auto hasText = [&](auto test) { return std::ranges::any_of(table_.rows, test); };
        return (rules.front().place < x - table_.size ||
                hasText([x](const TextRow& row) { return row.front().box.right < x; })) &&
               (rules.back().place > x + table_.size ||
                hasText([x](const TextRow& row) { return row.back().box.left > x; }));
    }

    /// Whether there is text on both sides of it, and so between it and the line before.
    bool partsEarlierGap(float x) const {
        const float last = lines_.empty() ? table_.box.left : lines_.back();
        bool hasBefore = false;
        bool hasAfter = false;
        for (const TextRow& row : table_.rows) {
            for (const TextLine& phrase : row) {
                hasBefore = hasBefore || (phrase.box.left > last && phrase.box.right < x);
                hasAfter = hasAfter || phrase.box.left > x;
            }
        }
        return hasBefore && hasAfter;
    }

    /// The middle of the stretch that the most gaps share and the fewest phrases cross.
    std::optional<float> bestWhiteLine(float leastSupport) const {
        const auto scoreAt = [&](int pixel) {
            const float x = table_.box.left + static_cast<float>(pixel);
            const float support = support_.at(x);
            return support >= leastSupport ? support - 0.75F * crossings_.at(x) : 0;
        };
        const auto width = static_cast<int>(table_.box.width());
        std::pair<float, int> best{0.2F, 0};
        std::optional<float> line;
        for (int start = 0, end = 0; start < width; start = end) {
            const float score = scoreAt(start);
            while (end < width && std::abs(scoreAt(end) - score) < 0.01F) {
                ++end;
            }
            const float middle = table_.box.left + static_cast<float>(start + end - 1) / 2;
            const bool isSingle = support_.at(middle) < 2;
            const bool isClear = crossings_.at(middle) < 0.5F && static_cast<float>(end - start) > 0.8F * table_.size;
            if (const std::pair rank(score, end - start); rank > best && (!isSingle || isClear)) {
                best = rank;
                line = middle;
            }
        }
        return line;
    }

    const TableText& table_;
    Profile support_; ///< By the gaps that no line runs through yet.
    Profile crossings_;
    std::vector<PhraseGap> gaps_;
    std::vector<float> lines_;
};

} // namespace

std::vector<float> findColumnLines(const TableText& table) {
    return ColumnFinder(table).find();
}

void cutAtColumnLines(TableText& table, const std::vector<float>& lines) {

    for (TextRow& row : table.rows) {
        const bool isFull = row.size() > 2 && row.size() + 2 > lines.size();
        const float tolerance = (isFull ? 0.9F : 0.3F) * table.size;
        TextRow cut;
        for (const TextLine& phrase : row) {
            std::size_t first = 0;
            for (std::size_t word = 1; word < phrase.words.size(); ++word) {
                const auto line = std::ranges::lower_bound(lines, phrase.words[word - 1].right - tolerance);
                const bool startsAnew = isFull && !startsInSmallLetter(phrase.words[word].text);
                if (line != lines.end() && *line < phrase.words[word].left + tolerance &&
                    (mayPartCells(phrase, word) || startsAnew)) {
                    cut.push_back(phrase.part(first, word));
                    first = word;
                }
            }
            cut.push_back(phrase.part(first, phrase.words.size()));
        }
        row = std::move(cut);
    }
}

} // namespace glyphscope
