#include "core/qt/table.h"

#include "core/base/error.h"

#include <QLocale>
#include <QRegularExpression>

namespace glyphscope {
namespace {

QString csvField(const Table::Cell& cell) {
    if (cell.number) {
        return QString::number(*cell.number, 'g', 12);
    }
    QString text = changesInSpreadsheet(cell.text) ? '\'' + cell.text : cell.text;
    return text.isEmpty() ? text : '"' + text.replace('"', R"("")") + '"';
}

} // namespace

bool changesInSpreadsheet(const QString& text) {
    constexpr auto kOptions =
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::UseUnicodePropertiesOption;
    static const QRegularExpression kFormulaOrConstant(
        R"(\A(?:[\t\r]|\s*+[-+=@\x{FF0B}\x{FF0D}\x{FF1D}\x{FF20}]|\s*+(?:true|false|#n/a|#[a-z/0]++[!?])\s*+\z))",
        kOptions);
    static const QRegularExpression kNumberOrDate(
        R"(\A(?=\D*+\d)(?:[-+.,:/%()'\d\s\p{Sc}\x{5E74}\x{6708}\x{65E5}]|(?<=[\d ])[ap]m(?!\p{L})|(?<=[\d.])[et](?=[-+]?\d)|)"
        R"(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember|t)?|)"
        R"(oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)++\z)",
        kOptions);
    static const QRegularExpression kPlainInteger(R"(\A(?:0|[1-9][0-9]{0,10})\z)");
    return text.contains(kFormulaOrConstant) || (text.contains(kNumberOrDate) && !text.contains(kPlainInteger));
}

Table::Cell Table::Cell::figure(double number, int decimals) {
    return {QString::number(number, 'f', decimals), number};
}

Table::Cell Table::Cell::figureIfAny(double number, int decimals) {
    return number > 0 ? figure(number, decimals) : Cell{{}, 0};
}

Table::Cell Table::Cell::bytes(std::size_t count) {
    return {count > 0 ? bytesText(count) : QString(), static_cast<double>(count)};
}

Table::Cell Table::Cell::percent(double share, double bar) {
    return {QString::number(100 * share, 'f', 1) + '%', 100 * share, bar};
}

QString bytesText(std::size_t count) {
    return QLocale::c().formattedDataSize(static_cast<qint64>(count), 1).replace("bytes", "B");
}

QString timeText(double milliseconds) {
    int decimals = 3;
    for (const double limit : {1, 10, 100}) {
        decimals -= milliseconds >= limit ? 1 : 0;
    }
    return QString::number(milliseconds, 'f', decimals) + " ms";
}

QString shapeText(const Shape& shape) {
    return QString::fromStdString(listed(shape, "×"));
}

QByteArray csvLine(const std::vector<Table::Cell>& cells) {
    QStringList fields;
    std::ranges::transform(cells, std::back_inserter(fields), csvField);
    return fields.join(',').toUtf8() + "\r\n";
}

QByteArray formatCsv(const Table& table) {
    QByteArrayList keys;
    std::ranges::transform(table.columns, std::back_inserter(keys), &Table::Column::key);
    QByteArray text = kCsvStart + keys.join(',') + "\r\n";
    for (const Table::Row& row : table.rows) {
        text += csvLine(row.cells);
    }
    return text;
}

} // namespace glyphscope
