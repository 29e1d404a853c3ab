#include "core/vision/structure_networks/table_tokens.h"

namespace glyphscope {
namespace {

using TokenRow = std::vector<PredictedCell>;

/// The cells have their spans, but no places yet.
std::vector<TokenRow> rowsOfTokens(std::span<const TableToken> tokens, bool keepsOpenRow) {
    std::vector<TokenRow> rows;
    TokenRow row;
    bool isInHead = false;
    bool takesSpans = false;
    const auto endRow = [&] {
        if (!row.empty()) {
            rows.push_back(std::move(row));
        }
        row.clear();
    };
    for (const auto& [id, box] : tokens) {
        if (id >= TableToken::TwoColumns && id < TableToken::Cell) {
            if (takesSpans && id < TableToken::TwoRows) {
                row.back().columnSpan = id - TableToken::TwoColumns + 2;
            } else if (takesSpans) {
                row.back().rowSpan = id - TableToken::TwoRows + 2;
            }
            continue;
        }
        takesSpans = id == TableToken::SpanningCellOpens;
        if (id == TableToken::Cell || id == TableToken::SpanningCellOpens) {
            row.push_back({.box = box, .isHeader = isInHead});
        } else if (id == TableToken::RowCloses && row.empty() && !rows.empty() &&
                   std::ranges::all_of(rows.back(), [](const PredictedCell& cell) { return cell.rowSpan > 1; })) {
            rows.emplace_back(); // The cells above fill it.
        } else if (id == TableToken::RowOpens || id == TableToken::RowCloses) {
            endRow();
        } else if (id >= TableToken::HeadOpens && id <= TableToken::BodyCloses) {
            isInHead = id == TableToken::HeadOpens;
        }
    }
    if (keepsOpenRow) {
        endRow();
    }
    return rows;
}

} // namespace

PredictedTable tableOfTokens(std::span<const TableToken> tokens) {
    const auto end = std::ranges::find(tokens, TableToken::End, &TableToken::id);
    PredictedTable table{.isCutShort = end == tokens.end()};
    const std::vector<TokenRow> rows = rowsOfTokens({tokens.begin(), end}, !table.isCutShort);
    const auto rowCount = static_cast<int>(rows.size());
    std::vector<int> freeFrom; // For each column, its first free row.
    for (int row = 0; row < rowCount; ++row) {
        const auto isFree = [&](int column) { return column >= std::ssize(freeFrom) || freeFrom[column] <= row; };
        int column = 0;
        for (PredictedCell cell : rows[row]) {
            while (!isFree(column)) {
                ++column;
            }
            cell.row = row;
            cell.column = column;
            cell.rowSpan = std::min(cell.rowSpan, rowCount - row);
            for (; column < cell.column + cell.columnSpan && isFree(column); ++column) {
                freeFrom.resize(std::max<std::size_t>(freeFrom.size(), column + 1));
                freeFrom[column] = row + cell.rowSpan;
            }
            cell.columnSpan = column - cell.column;
            table.cells.push_back(cell);
        }
    }
    return table;
}

} // namespace glyphscope
