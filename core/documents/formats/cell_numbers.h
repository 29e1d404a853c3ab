#pragma once

#include "core/documents/document_part.h"

namespace glyphscope {

/// Tells which of a table's cells are plain numbers. A comma parts thousands, unless some cell of the table shows that
/// it is the decimal mark there.
class CellNumbers {
public:
    struct Number {
        QString value;  ///< With a decimal point.
        QString format; ///< A spreadsheet's code that shows it as it was printed.
    };

    explicit CellNumbers(const DocumentTable& table);

    /// None for all that a number would change: "007", more than 15 digits, a date, a sum.
    std::optional<Number> of(const QString& text) const;

private:
    bool hasDecimalComma_;
};

} // namespace glyphscope
