#include "core/structure/tables/model_grid.h"

#include "core/layout/grid_fitting.h"
#include "core/structure/page/upright_page.h"
#include "core/structure/tables/grid_measures.h"

#include <set>

namespace glyphscope {

namespace {

/// The cells of the rows of `byRules` from `first` to `end`, in the page's pixels. A table that is too long for the
/// model is halved between two of those rows.
void predictRows(const UprightPage& page, const TableGrid& byRules, std::pair<int, int> rows, TableModel& model,
                 const ReadOptions& options, std::vector<PredictedCell>& cells) {
    const auto [first, end] = rows;
    const Box part = byRules.boxOf({first, 0, end - first, byRules.columns()}).grownBy(2);
    const cv::Mat pixels = page.colours(part);
    PredictedTable predicted = model.findCells({pixels.data, pixels.cols, pixels.rows, pixels.step}, options);
    if (predicted.isCutShort && end - first > 3) {
        predictRows(page, byRules, {first, (first + end) / 2}, model, options, cells);
        predictRows(page, byRules, {(first + end) / 2, end}, model, options, cells);
        return;
    }
    int rowsAbove = 0;
    for (const PredictedCell& cell : cells) {
        rowsAbove = std::max(rowsAbove, cell.row + cell.rowSpan);
    }
    for (PredictedCell& cell : predicted.cells) {
        cell.row += rowsAbove;
        cell.isHeader = cell.isHeader && first == 0;
        cell.box = cell.box.movedBy({std::max(part.left, 0.0F), std::max(part.top, 0.0F)});
        cells.push_back(cell);
    }
}

/// Each phrase goes to the cell that covers most of it, or else the nearest. Rows and columns with no text are dropped.
TableGrid gridOfCells(const std::vector<PredictedCell>& predicted, const TableText& text) {
    std::vector<KnownCell> cells(predicted.size());
    std::set<int> rows;
    std::set<int> columns;
    for (const TextRow& row : text.rows) {
        for (const TextLine& phrase : row) {
            const auto owner = std::ranges::max_element(predicted, {}, [&](const PredictedCell& cell) {
                return std::pair(cell.box.sharedArea(phrase.box), -(cell.box.centre() - phrase.box.centre()).length());
            });
            std::optional<Box>& box = cells[owner - predicted.begin()].text;
            box = phrase.box.unitedWith(box.value_or(phrase.box));
            rows.insert(owner->row);
            columns.insert(owner->column);
        }
    }
    const auto keptBefore = [](const std::set<int>& kept, int index) {
        return static_cast<int>(std::distance(kept.begin(), kept.lower_bound(index)));
    };
    int headerRows = 0;
    for (std::size_t index = 0; index < cells.size(); ++index) {
        const PredictedCell& cell = predicted[index];
        CellSpan& span = cells[index].span;
        span = {keptBefore(rows, cell.row), keptBefore(columns, cell.column), 0, 0};
        span.rowSpan = keptBefore(rows, cell.row + cell.rowSpan) - span.row;
        span.columnSpan = keptBefore(columns, cell.column + cell.columnSpan) - span.column;
        headerRows = cell.isHeader ? std::max(headerRows, span.endRow()) : headerRows;
    }
    std::erase_if(cells, [](const KnownCell& cell) { return cell.span.rowSpan < 1 || cell.span.columnSpan < 1; });
    TableGrid grid = gridAround(text.box, cells);
    grid.setHeaderRows(headerRows);
    return grid;
}

} // namespace

TableGrid gridWithModel(const UprightPage& page, const TableGrid& byRules, TableModel& model,
                        const ReadOptions& options) {
    const TableText text(page, byRules.box());
    const bool hasDrawnRows = byRules.rows() > 2 && drawnShareOf(byRules, Axis::Rows, text) > 0.8F;
    const bool hasDrawnColumns = drawnShareOf(byRules, Axis::Columns, text) > 0.8F;
    const float misfit = misfitOf(byRules, text);
    if ((hasDrawnRows && hasDrawnColumns) || text.rows.empty() || misfit == 0) {
        return byRules;
    }
    std::vector<PredictedCell> cells;
    predictRows(page, byRules, {0, byRules.rows()}, model, options, cells);
    if (cells.empty()) {
        return byRules;
    }
    TableGrid byModel = gridOfCells(cells, text);
    byModel.setHeaderRows(byModel.headerRows() > 0 ? byModel.headerRows() : byRules.headerRows());
    const bool keepsRules = (!hasDrawnRows || byModel.rows() >= byRules.rows()) &&
                            (!hasDrawnColumns || byModel.columns() == byRules.columns());
    return keepsRules && misfitOf(byModel, text) < misfit ? byModel : byRules;
}

} // namespace glyphscope
