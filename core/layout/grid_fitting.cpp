#include "core/layout/grid_fitting.h"

#include "core/base/error.h"
#include "core/vision/pipeline/page_frame.h"

namespace glyphscope {

namespace {

/// What lies before a line and behind it.
struct LineSides {
    std::vector<float> ends;
    std::vector<float> starts;

    std::optional<float> place() const {
        if (ends.empty() || starts.empty()) {
            if (ends.empty() && starts.empty()) {
                return std::nullopt;
            }
            return ends.empty() ? std::ranges::min(starts) - 1 : std::ranges::max(ends) + 1;
        }
        // One long text must not push the line into the neighbours.
        const float start = std::max(std::ranges::min(starts), medianOf(ends));
        return (std::min(std::ranges::max(ends), std::max(start, medianOf(starts))) + start) / 2;
    }
};

std::vector<float> linesBetween(const std::vector<LineSides>& sides, float first, float last) {
    constexpr float kLeastStep = 1.25F;
    std::vector<float> lines{first};
    for (std::size_t line = 1; line < sides.size(); ++line) {
        const bool isLast = line + 1 == sides.size();
        if (const std::optional<float> place = isLast ? last : sides[line].place()) {
            const float step = (*place - lines.back()) / static_cast<float>(line + 1 - lines.size());
            while (lines.size() <= line) {
                lines.push_back(lines.back() + std::max(step, kLeastStep));
            }
        }
    }
    return lines;
}

} // namespace

TableGrid gridAround(const Box& table, std::span<const KnownCell> cells) {
    CellSpan whole;
    for (const KnownCell& cell : cells) {
        whole = whole.unitedWith(cell.span);
    }
    if (std::max(whole.rowSpan, whole.columnSpan) >= TableGrid::kMostLines) {
        fail(ErrorKind::Limit, "a table has more than ", TableGrid::kMostLines - 1, " rows or columns");
    }
    std::vector<LineSides> rows(whole.rowSpan + 1);
    std::vector<LineSides> columns(whole.columnSpan + 1);
    for (const auto& [span, text] : cells) {
        if (text) {
            rows[span.row].starts.push_back(text->top);
            rows[span.endRow()].ends.push_back(text->bottom);
            columns[span.column].starts.push_back(text->left);
            columns[span.endColumn()].ends.push_back(text->right);
        }
    }
    const std::vector<float> rowLines = linesBetween(rows, table.top, table.bottom);
    const std::vector<float> columnLines = linesBetween(columns, table.left, table.right);
    TableGrid grid({table.left, table.top, columnLines.back(), rowLines.back()});
    std::ranges::for_each(rowLines, [&](float line) { grid.addLine(Axis::Rows, line); });
    std::ranges::for_each(columnLines, [&](float line) { grid.addLine(Axis::Columns, line); });
    for (const KnownCell& cell : cells) {
        if (cell.span.isMerged()) {
            grid.merge(cell.span);
        }
    }
    return grid;
}

} // namespace glyphscope
