#include "core/structure/tables/row_finder.h"

#include "core/structure/page/text_patterns.h"
#include "core/vision/pipeline/page_frame.h"
#include "core/vision/pipeline/prose.h"

namespace glyphscope {

namespace {

struct RowPhrase {
    const TextLine* line;
    int first;
    int last;
    bool isFigure;
};

/// A line of text across the table.
struct PlacedRow {
    std::vector<RowPhrase> phrases;
    float middle = 0;

    const RowPhrase* at(int column) const {
        const auto found = std::ranges::find_if(
            phrases, [column](const RowPhrase& each) { return each.first <= column && column <= each.last; });
        return found != phrases.end() ? &*found : nullptr;
    }
    bool hasStub() const { return phrases.front().first == 0; }
    bool hasSpan() const {
        return std::ranges::any_of(phrases, [](const RowPhrase& each) { return each.last > each.first; });
    }
    bool hasValues() const {
        return std::ranges::any_of(phrases, [](const RowPhrase& each) { return each.first > 0 && each.isFigure; });
    }
};

using PlacedRows = std::span<const PlacedRow>;

struct DrawnLine {
    float y;
    bool isWhole; ///< It runs below the first column and nearly all others.
    bool isStroke;
};

const RowPhrase* lastIn(PlacedRows rows, int column) {
    for (std::size_t row = rows.size(); row-- > 0;) {
        if (const RowPhrase* phrase = rows[row].at(column)) {
            return phrase;
        }
    }
    return nullptr;
}

/// How many of its numbers stand below numbers. A cell seldom holds two.
std::ptrdiff_t stackedFigures(PlacedRows above, const PlacedRow& row) {
    return std::ranges::count_if(row.phrases, [&](const RowPhrase& phrase) {
        const RowPhrase* upper = lastIn(above, phrase.first);
        return phrase.isFigure && upper != nullptr && upper->isFigure &&
               (upper->line->text.size() < 2 || !upper->line->text.endsWith('-'));
    });
}

/// Whether the words show that `lower` goes on with the text of the cell above it.
bool readsOn(const RowPhrase& lower, PlacedRows above) {
    const RowPhrase* upper = lastIn(above, lower.first);
    if (upper == nullptr || upper->isFigure) {
        return false;
    }
    const QString& before = upper->line->text;
    const QString& after = lower.line->text;
    const auto top = std::ranges::find_if(above, [&](const PlacedRow& row) { return row.at(lower.first) != nullptr; });
    const bool isSmallAfterCapital =
        startsInSmallLetter(after) && !startsInSmallLetter(top->at(lower.first)->line->text);
    const bool endsOpen = QStringView(u"-,/&(").contains(before.back()) || before.endsWith(" and") ||
                          before.endsWith(" of") || before.endsWith(" or");
    return isSmallAfterCapital || endsOpen || after.startsWith('(') || before.count('(') > before.count(')');
}

class RowFinder {
public:
    RowFinder(const TableText& table, TableGrid& grid) : table_(table), grid_(grid), size_(table.size) {
        for (const TextRow& row : table.rows) {
            PlacedRow& placed = rows_.emplace_back();
            for (const TextLine& phrase : row) {
                const auto [first, last] = columnsUnder(phrase.box, grid, size_);
                placed.phrases.push_back({&phrase, first, last, isFigure(phrase.text)});
                placed.middle += phrase.middle() / static_cast<float>(row.size());
            }
        }
        findDrawnLines();
        std::vector<float> pitches;
        for (std::size_t row = 1; row < rows_.size(); ++row) {
            const float pitch = rows_[row].middle - rows_[row - 1].middle;
            if (rows_[row].hasStub() && rows_[row].phrases.size() > 1 && pitch > 0.8F * size_ &&
                !readsOn(rows_[row].phrases.front(), between(row - 1, row))) {
                pitches.push_back(pitch);
            }
        }
        usualPitch_ = pitches.empty() ? 0 : medianOf(pitches);
    }

    void addLines() {
        const std::size_t header = headerEnd();
        std::vector<std::size_t> bandStarts{0};
        for (const DrawnLine& line : drawn_) {
            grid_.addLine(Axis::Rows, line.y);
            bandStarts.push_back(rowsAbove(line.y));
        }
        if (header < rows_.size() && std::ranges::find(bandStarts, header) == bandStarts.end()) {
            addLineBefore(header, 0);
            bandStarts.insert(std::ranges::upper_bound(bandStarts, header), header);
        }
        bandStarts.push_back(rows_.size());
        for (std::size_t band = 0; band + 1 < bandStarts.size(); ++band) {
            const std::size_t first = bandStarts[band];
            const std::size_t end = bandStarts[band + 1];
            if (end <= header) {
                splitHeader(first, end);
            } else if (holdsSeveralRows(first, end, header)) {
                splitBody(first, end);
            }
        }
        grid_.setHeaderRows(header > 0 && grid_.rows() > 1 ? grid_.indexAt(Axis::Rows, rows_[header - 1].middle) + 1
                                                           : 0);
    }

private:
    PlacedRows between(std::size_t first, std::size_t end) const {
        return PlacedRows(rows_).subspan(first, end - first);
    }

    std::size_t rowsAbove(float y) const {
        return std::ranges::partition_point(rows_, [y](const PlacedRow& row) { return row.middle < y; }) -
               rows_.begin();
    }

    /// Whether column lines are drawn between two heights, so that a row there counts even if it is empty.
    bool isFramed(float top, float bottom) const {
        const std::vector<float>& lines = grid_.lines(Axis::Columns);
        return bottom - top > 1.1F * size_ && std::any_of(lines.begin() + 1, lines.end() - 1, [&](float x) {
                   return drawnShare(table_.rules.vertical, x, 0.3F * size_, top, bottom) > 0.8F;
               });
    }

    void findDrawnLines() {
        const std::vector<float>& columns = grid_.lines(Axis::Columns);
        float last = table_.box.top;
        for (const Rule& rule : table_.rules.horizontal) {
            int covered = 0;
            for (std::size_t column = 0; column + 1 < columns.size(); ++column) {
                covered += drawnShare(table_.rules.horizontal, rule.place, 0.3F * size_, columns[column],
                                      columns[column + 1]) > 0.5F
                               ? 1
                               : 0;
            }
            const std::size_t above = rowsAbove(rule.place);
            const bool hasRowAbove = above > rowsAbove(last) || (rule.isStroke && isFramed(last, rule.place));
            const bool hasRowBelow = above < rows_.size() || (rule.isStroke && isFramed(rule.place, table_.box.bottom));
            if (covered > 0 && hasRowAbove && hasRowBelow && rule.place - last > 0.6F * size_) {
                drawn_.push_back(
                    {rule.place,
                     5 * covered > 4 * grid_.columns() &&
                         drawnShare(table_.rules.horizontal, rule.place, 0.3F * size_, columns[0], columns[1]) > 0.3F,
                     rule.isStroke});
                last = rule.place;
            }
        }
    }

    /// The number of lines of text in the header.
    std::size_t headerEnd() const {
        constexpr std::size_t kMostLines = 9;
        for (const DrawnLine& line : drawn_) {
            const std::size_t end = rowsAbove(line.y);
            if (!line.isWhole || end == 0) {
                continue;
            }
            const auto values = std::ranges::count_if(
                between(0, end), [](const PlacedRow& row) { return row.hasStub() && row.hasValues(); });
            if (end > kMostLines || end == rows_.size() || values > (line.isStroke || end == 1 ? 1 : 0)) {
                break;
            }
            const PlacedRow& last = rows_[end - 1];
            const bool isAboveSubheads = end + 1 < rows_.size() && !rows_[end].hasValues() &&
                                         (last.hasSpan() || last.phrases.size() == 1 || !rows_[end].hasStub()) &&
                                         rows_[end].phrases.size() > last.phrases.size();
            if (!isAboveSubheads) {
                return end;
            }
        }
        return unruledHeaderEnd(std::min(kMostLines, rows_.size()));
    }

    std::size_t unruledHeaderEnd(std::size_t limit) const {
        for (std::size_t end = 1; end < limit && !startsSecondStub(end); ++end) {
            const bool namesColumns = !rows_[end - 1].hasStub() && rows_[end - 1].hasSpan() && end == 1;
            if (rows_[end].hasStub() && rows_[end].hasValues() && !namesColumns) {
                // The title of a first group of rows is no part of it.
                while (end > 1 && rows_[end - 1].hasStub() && rows_[end - 1].phrases.size() == 1) {
                    --end;
                }
                const bool isFirstOfValues = end == 1 && rows_[0].hasStub() &&
                                             stackedFigures(between(0, 1), rows_[1]) > 0 && grid_.columns() == 2;
                return isFirstOfValues ? 0 : end;
            }
        }
        std::size_t end = std::min<std::size_t>(limit, 1);
        while (end < limit && !drawnBefore(end) && continues(between(0, end), rows_[end])) {
            ++end;
        }
        return end;
    }

    /// Whether a line with a label and more is as far from the last such line as the body's rows are.
    bool startsSecondStub(std::size_t row) const {
        const PlacedRow& own = rows_[row];
        return own.hasStub() && rows_[row - 1].hasStub() && own.phrases.size() > 1 && !own.hasValues() &&
               !continues(between(0, row), own);
    }

    bool drawnBefore(std::size_t row) const {
        return std::ranges::any_of(drawn_, [&](const DrawnLine& line) { return rowsAbove(line.y) == row; });
    }

    /// Halfway between a row's text and that above it, without what stands level with both.
    void addLineBefore(std::size_t row, std::size_t first) {
        float bottom = rows_[first].middle;
        for (const PlacedRow& upper : between(first, row)) {
            bottom = rows_[row].middle - upper.middle > 0.8F * size_ ? upper.middle : bottom;
        }
        grid_.addLine(Axis::Rows, (bottom + rows_[row].middle) / 2);
    }

    /// A header's lines are one row, but for a title that stands over several columns.
    void splitHeader(std::size_t first, std::size_t end) {
        for (std::size_t row = first + 1; row < end; ++row) {
            const auto isBelowSpan = [&](const RowPhrase& phrase) {
                const RowPhrase* upper = lastIn(between(first, row), phrase.first);
                const auto isSibling = [&](const RowPhrase& other) {
                    return other.first > phrase.last && other.first <= upper->last;
                };
                return upper != nullptr && std::ranges::any_of(between(row, end), [&](const PlacedRow& each) {
                           return std::ranges::any_of(each.phrases, isSibling);
                       });
            };
            if (std::ranges::any_of(rows_[row].phrases, isBelowSpan)) {
                addLineBefore(row, first);
                first = row;
            }
        }
    }

    /// Whether the lines between two rules are several rows. In a table that is ruled throughout they are one.
    bool holdsSeveralRows(std::size_t first, std::size_t end, std::size_t header) const {
        if (end - first < 2) {
            return false;
        }
        const auto inBody =
            std::ranges::count_if(drawn_, [&](const DrawnLine& line) { return rowsAbove(line.y) > header; });
        if (inBody == 0 || (end - first > 3 && 5 * (end - first) > 3 * (rows_.size() - header) && inBody < 3)) {
            return true;
        }
        for (std::size_t row = first + 1; row < end; ++row) {
            const PlacedRow& lower = rows_[row];
            const std::ptrdiff_t stacked = stackedFigures(between(first, row), lower);
            if (!lower.phrases.back().line->text.startsWith('(') || lower.hasStub()) {
                if (stacked >= 2 || (stacked == 1 && lower.hasStub() && lower.phrases.size() > 1)) {
                    return true;
                }
            }
        }
        return false;
    }

    bool continues(PlacedRows above, const PlacedRow& row) const {
        const float pitch = row.middle - above.back().middle;
        const std::ptrdiff_t stacked = stackedFigures(above, row);
        const auto readingOn =
            std::ranges::count_if(row.phrases, [&](const RowPhrase& each) { return readsOn(each, above); });
        if (stacked > readingOn || pitch > 2 * size_) {
            return false;
        }
        if (pitch < 0.8F * std::max(size_, usualPitch_)) {
            return true;
        }
        if (row.hasStub()) {
            return readsOn(row.phrases.front(), above) && stacked == 0;
        }
        const auto isBelowWords = [&](const RowPhrase& phrase) {
            const RowPhrase* upper = lastIn(above, phrase.first);
            return upper != nullptr && isWordy(upper->line->text.toStdString()) && !phrase.isFigure;
        };
        return 2 * readingOn >= std::ssize(row.phrases) ||
               (2 * std::ssize(row.phrases) <= grid_.columns() && std::ranges::all_of(row.phrases, isBelowWords));
    }

    void splitBody(std::size_t first, std::size_t end) {
        for (std::size_t row = first + 1; row < end; ++row) {
            if (!continues(between(first, row), rows_[row])) {
                addLineBefore(row, first);
                first = row;
            }
        }
    }

    const TableText& table_;
    TableGrid& grid_;
    float size_;
    std::vector<PlacedRow> rows_;
    std::vector<DrawnLine> drawn_;
    float usualPitch_ = 0; ///< Before a line that surely starts a row.
};

} // namespace

std::pair<int, int> columnsUnder(const Box& phrase, const TableGrid& grid, float textSize) {
    const float margin = std::min(0.5F * textSize, phrase.width() / 2);
    return {grid.indexAt(Axis::Columns, phrase.left + margin),
            grid.indexAt(Axis::Columns, std::max(phrase.right - margin, phrase.left + margin))};
}

void addRowLines(const TableText& table, TableGrid& grid) {
    RowFinder(table, grid).addLines();
}

} // namespace glyphscope
