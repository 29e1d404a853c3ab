#include "core/documents/formats/cell_numbers.h"

#include <QRegularExpression>

namespace glyphscope {

CellNumbers::CellNumbers(const DocumentTable& table) {
    static const QRegularExpression kComma(
        QStringLiteral("^[-−]?([0-9.]+,([0-9]{1,2}|[0-9]{4,})|0,[0-9]+|[0-9]{1,3}(\\.[0-9]{3}){2,}) ?%?$"));
    static const QRegularExpression kPoint(
        QStringLiteral("^[-−]?([0-9,]+\\.([0-9]{1,2}|[0-9]{4,})|0\\.[0-9]+|[0-9]{1,3}(,[0-9]{3}){2,}) ?%?$"));
    const auto countOf = [&](const QRegularExpression& form) {
        return std::ranges::count_if(table.cells, [&](const DocumentCell& cell) { return cell.text.contains(form); });
    };
    hasDecimalComma_ = countOf(kComma) > countOf(kPoint);
}

std::optional<CellNumbers::Number> CellNumbers::of(const QString& text) const {
    constexpr qsizetype kMostDigits = 15;
    static const QString kForm =
        QStringLiteral("^([-−]?)(0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:[%1][0-9]{3})+)(?:[%2]([0-9]+))?( ?%)?\\z");
    static const QRegularExpression kWithPoint(kForm.arg(",", "."));
    static const QRegularExpression kWithComma(kForm.arg(".", ","));
    const QRegularExpressionMatch match = (hasDecimalComma_ ? kWithComma : kWithPoint).match(text);
    const QString whole = match.captured(2).remove(',').remove('.');
    const QString decimals = match.captured(3);
    if (!match.hasMatch() || whole.size() + decimals.size() > kMostDigits) {
        return std::nullopt;
    }
    const bool isPercent = match.hasCaptured(4);
    const double value = QString(whole + '.' + decimals + (isPercent ? "0e-2" : "0")).toDouble();
    return Number{QString::number(match.captured(1).isEmpty() ? value : -value, 'g', kMostDigits),
                  (whole == match.captured(2) ? "0" : "#,##0") +
                      (decimals.isEmpty() ? "" : '.' + QString(decimals.size(), '0')) + (isPercent ? "%" : "")};
}

} // namespace glyphscope
