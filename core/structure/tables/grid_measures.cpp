#include "core/structure/tables/grid_measures.h"

#include "core/structure/page/text_patterns.h"
#include "core/structure/tables/row_finder.h"

#include <map>

namespace glyphscope {

namespace {

float misfitOfCell(const std::vector<TextLine>& phrases, bool isHeader) {
    float misfit = 0;
    for (std::size_t index = 1; index < phrases.size(); ++index) {
        const TextLine& last = phrases[index - 1];
        const TextLine& next = phrases[index];
        if (next.middle() < last.box.bottom) {
            misfit += next.box.left - last.box.right > next.size ? 1 : 0;
        } else if (isFigure(last.text) && isFigure(next.text) && !next.text.startsWith('(') && !isHeader) {
            misfit += 1;
        } else if (next.box.top - last.box.bottom > next.size && !isHeader) {
            misfit += 0.5F;
        }
    }
    return misfit;
}

} // namespace

float drawnShareOf(const TableGrid& grid, Axis axis, const TableText& text) {
    float drawn = 0;
    float all = 0;
    for (const CellSpan& cell : grid.cells()) {
        const Box box = grid.boxOf(cell);
        if (axis == Axis::Rows && cell.row > 0) {
            drawn += drawnShare(text.rules.horizontal, box.top, 0.4F * text.size, box.left, box.right);
            ++all;
        } else if (axis == Axis::Columns && cell.column > 0) {
            drawn += drawnShare(text.rules.vertical, box.left, 0.4F * text.size, box.top, box.bottom);
            ++all;
        }
    }
    return drawn / std::max(all, 1.0F);
}

float crossingShareOf(const TableGrid& grid, const TableText& text) {
    float crossing = 0;
    float all = 0;
    for (const TextRow& row : text.rows) {
        for (const TextLine& phrase : row) {
            const auto [first, last] = columnsUnder(phrase.box, grid, text.size);
            const float reach = 0.25F * phrase.box.height();
            crossing += first < last || grid.indexAt(Axis::Rows, phrase.middle() - reach) <
                                            grid.indexAt(Axis::Rows, phrase.middle() + reach)
                            ? 1
                            : 0;
            ++all;
        }
    }
    return crossing / std::max(all, 1.0F);
}

float misfitOf(const TableGrid& grid, const TableText& text) {
    float misfit = 0;
    std::map<std::pair<int, int>, std::vector<TextLine>> byCell;
    for (const TextRow& row : text.rows) {
        for (const TextLine& phrase : row) {
            const CellSpan cell = grid.cellAt(phrase.box.centre());
            byCell[{cell.row, cell.column}].push_back(phrase);
            const auto [first, last] = columnsUnder(phrase.box, grid, text.size);
            misfit += first < cell.column || last >= cell.endColumn() ? 1 : 0;
        }
    }
    std::vector<int> filled(grid.rows());
    for (const auto& [place, phrases] : byCell) {
        ++filled[place.first];
    }
    const int headerRows = grid.headerRows();
    for (const auto& [place, phrases] : byCell) {
        const auto above = byCell.find({place.first - 1, place.second});
        const bool isHalf = above != byCell.end() && startsInSmallLetter(phrases.front().text) &&
                            !startsInSmallLetter(above->second.front().text) &&
                            std::min(filled[place.first], filled[place.first - 1]) * 2 <= grid.columns() &&
                            place.first != headerRows;
        misfit += misfitOfCell(phrases, place.first < headerRows) + (isHalf ? 1.0F : 0.0F);
    }
    return misfit;
}

} // namespace glyphscope
