#pragma once

#include "core/runtime/run_report.h"

#include <QString>

#include <optional>

namespace glyphscope {

/// Figures in rows, for the window, the terminal and spreadsheets alike.
struct Table {
    struct Column {
        QString title;
        const char* key = ""; ///< Its name in files, with its unit.
        bool isNumeric = false;
    };

    struct Cell {
        QString text{};
        std::optional<double> number{}; ///< What the text has rounded.
        double bar = -1;                ///< From 0 to 1, if it has one.

        static Cell words(const std::string& text) { return {QString::fromStdString(text)}; }
        static Cell figure(double number, int decimals);
        /// Empty for zero, as is the next.
        static Cell figureIfAny(double number, int decimals);
        static Cell bytes(std::size_t count);
        static Cell percent(double share, double bar);
    };

    struct Row {
        std::vector<Cell> cells{};
        OperatorId id{}; ///< With no network if it is about no operator.
        bool isFlagged = false;
        std::vector<Row> members{}; ///< They have none of their own.
    };

    std::vector<Column> columns;
    std::vector<Row> rows{};
};

/// "1.5 MiB"
QString bytesText(std::size_t count);
/// With three digits or more: "0.412 ms", "412 ms".
QString timeText(double milliseconds);
/// "1×3×48×320"
QString shapeText(const Shape& shape);

/// Whether a spreadsheet would take it for a formula, a number or a date, in any of the usual locales: "1.5" is a date
/// in Germany, and twelve digits are shown with an exponent.
bool changesInSpreadsheet(const QString& text);

/// In UTF-8, without the members of rows. Text that a spreadsheet would take for a formula, a number or a date gets
/// an apostrophe before it.
QByteArray formatCsv(const Table& table);

/// A byte-order mark, without which Excel guesses another encoding.
inline constexpr auto kCsvStart = "\xEF\xBB\xBF";
/// One row of that, with its line end.
QByteArray csvLine(const std::vector<Table::Cell>& cells);

} // namespace glyphscope
