#include "core/workspace/table.h"

#include "core/graph/error.h"

#include <QLocale>
#include <QRegularExpression>

namespace glyphscope {
namespace {

QString csvField(const Table::Cell& cell) {
    if (cell.number) {
        return QString::number(*cell.number, 'g', 12);
    }
    static const QRegularExpression kStaysText(
        R"(^(?!(true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ ./-]*\d[\d ,./-]*)$)([\p{L}/_\[]|\z))",
        QRegularExpression::CaseInsensitiveOption);
    QString text = kStaysText.match(cell.text).hasMatch() ? cell.text : '\'' + cell.text;
    return text.isEmpty() ? text : '"' + text.replace('"', R"("")") + '"';
}

} // namespace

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

QByteArray formatCsv(const Table& table) {
    QStringList fields;
    for (const Table::Column& column : table.columns) {
        fields << column.key;
    }
    QString text = fields.join(',') + "\r\n";
    for (const Table::Row& row : table.rows) {
        std::ranges::transform(row.cells, fields.begin(), csvField);
        text += fields.join(',') + "\r\n";
    }
    return (QChar(QChar::ByteOrderMark) + text).toUtf8(); // Without the mark, Excel guesses another encoding.
}

} // namespace glyphscope
