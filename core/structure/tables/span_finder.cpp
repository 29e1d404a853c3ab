#include "core/structure/tables/span_finder.h"

#include "core/structure/page/text_patterns.h"
#include "core/structure/tables/row_finder.h"

namespace glyphscope {

namespace {

class SpanFinder {
public:
    SpanFinder(const TableText& table, TableGrid& grid)
        : table_(table), grid_(grid), size_(table.size), header_(grid.headerRows()),
          texts_(grid.rows(), std::vector<std::vector<TextLine>>(grid.columns())), columnTexts_(grid.columns()) {}

    void run() {
        placePhrases();
        for (int line = 1; line < grid_.columns(); ++line) {
            mergeAcrossMissingRule(line);
        }
        for (int row = 0; row + 1 < header_; ++row) {
            widenTitles(row);
        }
        for (int line = 1; line < grid_.rows(); ++line) {
            mergeDownAcross(line);
        }
    }

private:
    std::vector<TextLine> textIn(const CellSpan& cell) const {
        std::vector<TextLine> all;
        for (int row = cell.row; row < cell.endRow(); ++row) {
            for (int column = cell.column; column < cell.endColumn(); ++column) {
                std::ranges::copy(texts_[row][column], std::back_inserter(all));
            }
        }
        return all;
    }

    bool isDrawnLeftOf(int row, int column) const {
        const Box cell = grid_.boxOf({row, column});
        return drawnShare(table_.rules.vertical, cell.left, 0.4F * size_, cell.top, cell.bottom) > 0.5F;
    }

    bool isDrawnAbove(const CellSpan& place) const {
        const Box cell = grid_.boxOf(place);
        return drawnShare(table_.rules.horizontal, cell.top, 0.4F * size_, cell.left, cell.right) > 0.45F;
    }

    void placePhrases() {
        std::vector<CellSpan> crossing;
        for (const TextRow& phrases : table_.rows) {
            for (const TextLine& phrase : phrases) {
                const int row = grid_.indexAt(Axis::Rows, phrase.middle());
                const auto [first, last] = columnsUnder(phrase.box, grid_, size_);
                texts_[row][first].push_back(phrase);
                if (first < last) {
                    crossing.push_back({row, first, 1, last - first + 1});
                } else if (std::optional<Box>& column = columnTexts_[first]; row + 1 >= header_) {
                    column = phrase.box.unitedWith(column.value_or(phrase.box));
                }
            }
        }
        for (const CellSpan& cell : crossing) {
            // A long label may reach into the white space before its row's first value.
            const std::vector<TextLine> beyond = textIn({cell.row, cell.column + 1, 1, cell.columnSpan - 1});
            if (!isDrawnLeftOf(cell.row, cell.column + 1) && std::ranges::none_of(beyond, isFigure, &TextLine::text)) {
                grid_.merge(cell);
            }
        }
    }

    void mergeAcrossMissingRule(int line) {
        int drawn = 0;
        for (int row = 0; row < grid_.rows(); ++row) {
            drawn += isDrawnLeftOf(row, line) ? 1 : 0;
        }
        for (int row = 0; 2 * drawn >= grid_.rows() && row < grid_.rows(); ++row) {
            const CellSpan left = grid_.cellAt(row, line - 1);
            const CellSpan right = grid_.cellAt(row, line);
            const bool isEnclosed =
                row == 0 || row + 1 == grid_.rows() || (isDrawnAbove({row, line}) && isDrawnAbove({row + 1, line}));
            if (!isDrawnLeftOf(row, line) && isEnclosed && (textIn(left).empty() || textIn(right).empty())) {
                grid_.merge(left.unitedWith(right));
            }
        }
    }

    Box textOfColumns(int first, int last) const {
        return columnTexts_[first]
            .value_or(grid_.boxOf({0, first}))
            .unitedWith(columnTexts_[last].value_or(grid_.boxOf({0, last})));
    }

    /// The columns that a title could take: empty ones beside it, with no rule between, and above the same rule.
    std::pair<int, int> roomOf(const CellSpan& title, const Rule* below) const {
        const auto isFree = [&](int column, int line) {
            const Box text = textOfColumns(column, column);
            return textIn(grid_.cellAt(title.row, column)).empty() && !isDrawnLeftOf(title.row, line) &&
                   (below == nullptr || below->sharedWith(text.left, text.right) > text.width() / 2);
        };
        int first = title.column;
        int last = title.endColumn() - 1;
        while (first > 1 && isFree(first - 1, first)) {
            --first;
        }
        while (last + 1 < grid_.columns() && isFree(last + 1, last + 1)) {
            ++last;
        }
        return {first, last};
    }

    /// The widest range within the room that the title is about centred on.
    std::pair<int, int> centredRange(const CellSpan& title, float centre, std::pair<int, int> room) const {
        std::pair<int, int> best{title.column, title.endColumn() - 1};
        const auto missOf = [&](std::pair<int, int> range) {
            const Box text = textOfColumns(range.first, range.second);
            return std::abs(text.centre().x - centre) - 0.04F * text.width();
        };
        for (int first = room.first; first <= title.column; ++first) {
            for (int last = title.endColumn() - 1; last <= room.second; ++last) {
                best = missOf({first, last}) < missOf(best) ? std::pair(first, last) : best;
            }
        }
        return best;
    }

    const Rule* ruleBelow(const CellSpan& title, const Box& text) const {
        const float y = grid_.boxOf(title).bottom;
        const std::span<const Rule> rules = rulesBetween(table_.rules.horizontal, y - 0.4F * size_, y + 0.4F * size_);
        const auto found = std::ranges::find_if(
            rules, [&](const Rule& rule) { return rule.sharedWith(text.left, text.right) > text.width() / 2; });
        return found != rules.end() ? &*found : nullptr;
    }

    void widenTitles(int row) {
        for (int column = 0; column < grid_.columns(); column = grid_.cellAt(row, column).endColumn()) {
            const CellSpan title = grid_.cellAt(row, column);
            const std::vector<TextLine> lines = textIn(title);
            if (lines.empty() || title.endColumn() == 1) {
                continue;
            }
            const Box text = boxAround(lines);
            const Rule* rule = ruleBelow(title, text);
            if (rule == nullptr && !title.isMerged()) {
                continue;
            }
            std::pair<int, int> range = roomOf(title, rule);
            const Box room = grid_.boxOf({row, range.first, 1, range.second - range.first + 1});
            const bool hasOwnRule =
                rule != nullptr && rule->from > room.left - 2 * size_ && rule->to < room.right + 2 * size_;
            const bool isFlushLeft =
                range.first == title.column && std::abs(text.left - textOfColumns(column, column).left) < 0.4F * size_;
            if (!hasOwnRule && !isFlushLeft) {
                range = centredRange(title, text.centre().x, range);
            }
            grid_.merge({row, range.first, 1, range.second - range.first + 1});
        }
    }

    /// `isRuled` tells whether the line between them is drawn elsewhere in a table that has column rules.
    bool areOneCell(const CellSpan& upper, const CellSpan& lower, bool isRuled) const {
        const std::vector<TextLine> above = textIn(upper);
        const std::vector<TextLine> below = textIn(lower);
        if (lower.row < header_) {
            return !above.empty() || !below.empty() || isRuled;
        }
        const float y = grid_.boxOf(lower).top;
        const auto straddles = [&](const TextLine& line) { return std::abs(line.middle() - y) < 0.25F * size_; };
        if (above.empty() || below.empty()) {
            return isRuled || std::ranges::any_of(above, straddles) || std::ranges::any_of(below, straddles);
        }
        return isRuled && (straddles(above.back()) || straddles(below.front()) ||
                           startsInSmallLetter(below.front().text) || below.front().text.startsWith('('));
    }

    void mergeDownAcross(int line) {
        int drawn = 0;
        bool hasColumnRules = false;
        for (int column = 0; column < grid_.columns(); ++column) {
            drawn += isDrawnAbove({line, column}) ? 1 : 0;
            hasColumnRules = hasColumnRules || (column > 0 && isDrawnLeftOf(line, column));
        }
        for (int column = 0; line != header_ && column < grid_.columns(); ++column) {
            const CellSpan upper = grid_.cellAt(line - 1, column);
            const CellSpan lower = grid_.cellAt(line, column);
            const bool isRuled =
                drawn > 0 && (hasColumnRules || (column == 0 && 2 * drawn > grid_.columns() && line > header_));
            if (upper != lower && upper.column == lower.column && upper.columnSpan == lower.columnSpan &&
                !isDrawnAbove(lower) && areOneCell(upper, lower, isRuled)) {
                grid_.merge(upper.unitedWith(lower));
            }
        }
    }

    const TableText& table_;
    TableGrid& grid_;
    float size_;
    int header_;
    std::vector<std::vector<std::vector<TextLine>>> texts_; ///< By row and column.
    std::vector<std::optional<Box>> columnTexts_;           ///< Around what lies in one column alone, below the titles.
};

} // namespace

void mergeSpanningCells(const TableText& table, TableGrid& grid) {
    SpanFinder(table, grid).run();
}

} // namespace glyphscope
