#include "core/documents/formats/markup.h"

#include "core/documents/formats/cell_numbers.h"
#include "core/qt/table.h"

#include <QRegularExpression>

namespace glyphscope {

namespace {

QString htmlOfCell(const DocumentCell& cell, bool isHeader, bool isText) {
    const QString tag = isHeader ? "th" : "td";
    QString html = '<' + tag;
    html += cell.span.rowSpan > 1 ? QStringLiteral(" rowspan=\"%1\"").arg(cell.span.rowSpan) : QString();
    html += cell.span.columnSpan > 1 ? QStringLiteral(" colspan=\"%1\"").arg(cell.span.columnSpan) : QString();
    html += isText ? R"( style="mso-number-format:'\@'" sdnum="0;0;@")" : "";
    return html + '>' + escapedForMarkup(cell.text).replace('\n', "<br>") + "</" + tag + '>';
}

int valueOfRoman(const QString& numeral) {
    const auto digitOf = [](QChar letter) { return std::array{1, 5, 10}.at(QStringView(u"ivx").indexOf(letter)); };
    int value = 0;
    for (qsizetype index = 0; index < numeral.size(); ++index) {
        const int digit = digitOf(numeral[index]);
        value += index + 1 < numeral.size() && digit < digitOf(numeral[index + 1]) ? -digit : digit;
    }
    return value;
}

} // namespace

QString escapedForMarkup(QString text) {
    for (QChar& each : text) {
        if ((each.unicode() < 0x20 && each != '\n' && each != '\t') || each.unicode() >= 0xFFFE) {
            each = QChar::ReplacementCharacter;
        }
    }
    return text.toHtmlEscaped();
}

QString dataAddressOf(const DocumentPicture& picture) {
    return QStringLiteral("data:image/%1;base64,").arg(picture.isJpeg ? "jpeg" : "png") + picture.bytes.toBase64();
}

QString htmlOfTable(const DocumentTable& table, bool isForSpreadsheet) {
    const CellNumbers numbers(table);
    QString html = "<table>\n";
    auto cell = table.cells.begin();
    for (int row = 0; row < table.rows; ++row) {
        const bool isHeader = row < table.headerRows;
        const QString section = isHeader ? "thead>\n" : "tbody>\n";
        html += row == 0 || row == table.headerRows ? '<' + section + "<tr>" : "<tr>";
        for (; cell != table.cells.end() && cell->span.row == row; ++cell) {
            html += htmlOfCell(*cell, isHeader, isForSpreadsheet && !numbers.of(cell->text));
        }
        html += row + 1 == table.rows || row + 1 == table.headerRows ? "</tr>\n</" + section : "</tr>\n";
    }
    return html + "</table>\n";
}

QString tabbedTextOfTable(const DocumentTable& table) {
    const CellNumbers numbers(table);
    QString text;
    for (int place = 0; const DocumentCell* cell : table.places()) {
        if (cell->span.row * table.columns() + cell->span.column == place) {
            const QString own = cell->text.simplified();
            text += !numbers.of(own) && (changesInSpreadsheet(own) || own.startsWith('"')) ? '\'' + own : own;
        }
        text += ++place % table.columns() == 0 ? '\n' : '\t';
    }
    return text;
}

ListNumber ListNumber::of(const QString& marker, const ListNumber& previous) {
    static const QRegularExpression kParts(QStringLiteral("^([(（\\[]?)(?:([0-9]+)|([ivx]+)|([a-zA-Z])|([①-⑳]))(.?)$"));
    const QRegularExpressionMatch match = kParts.match(marker);
    const auto numberOf = [&](Style kind, int count) {
        return ListNumber{kind, count, match.captured(1), match.captured(6)};
    };
    const QString letters = match.captured(3) + match.captured(4);
    if (!letters.isEmpty()) {
        const ListNumber asLetter = numberOf(letters.front().isUpper() ? Style::CapitalLetter : Style::Letter,
                                             letters.front().toLower().unicode() - 'a' + 1);
        const bool isLetter = match.hasCaptured(4) || (letters.size() == 1 && asLetter.follows(previous));
        return isLetter ? asLetter : numberOf(Style::Roman, valueOfRoman(letters));
    }
    if (match.hasCaptured(5)) {
        return numberOf(Style::Circled, match.captured(5).front().unicode() - u'①' + 1);
    }
    return match.hasMatch() ? numberOf(Style::Decimal, match.captured(2).toInt()) : ListNumber();
}

bool ListNumber::follows(const ListNumber& previous) const {
    return style == previous.style && before == previous.before && after == previous.after &&
           (style == Style::Bullet || value == previous.value + 1);
}

} // namespace glyphscope
