#include "core/documents/formats/cell_numbers.h"
#include "core/documents/formats/markup.h"
#include "core/documents/formats/office_package.h"
#include "core/documents/formatter.h"
#include "core/qt/qt_strings.h"
#include "core/results/page_text.h"

#include <QRegularExpression>

namespace glyphscope {

namespace {

constexpr auto kSheetSpace = R"(xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main")";
constexpr auto kTextFormat = "@";

/// "B3"
QString cellName(int row, int column) {
    QString letters;
    for (++column; column > 0; column = (column - 1) / 26) {
        letters.prepend(QChar('A' + (column - 1) % 26));
    }
    return letters + QString::number(row + 1);
}

QString escapedForSheet(QString text) {
    static const QRegularExpression kLikeEscape("_(?=x[0-9a-fA-F]{4}_)");
    return escapedForMarkup(text.replace(kLikeEscape, "_x005F_"));
}

/// In widths of a digit.
QString columnWidthsXml(const DocumentTable& table) {
    constexpr qsizetype kNarrowest = 6;
    constexpr qsizetype kWidest = 48;
    std::vector<qsizetype> widths(table.columns(), kNarrowest);
    for (const auto& [span, text] : table.cells) {
        const qsizetype length =
            text.size() + std::ranges::count_if(text, [](QChar each) { return isWide(each.unicode()); });
        const qsizetype wanted = span.row < table.headerRows ? std::min(length, kWidest / 3) : length;
        widths[span.column] = std::clamp(span.columnSpan > 1 ? 0 : wanted, widths[span.column], kWidest);
    }
    QString xml = "<cols>";
    for (int column = 1; const qsizetype width : widths) {
        xml += QStringLiteral(R"(<col min="%1" max="%1" width="%2" customWidth="1"/>)").arg(column++).arg(width + 3);
    }
    return xml + "</cols>";
}

class XlsxFormatter final : public DocumentFormatter {
public:
    explicit XlsxFormatter(Target target)
        : target_(std::move(target)), package_("xl/workbook.xml", "spreadsheetml.sheet.main") {
        package_.appendToMain(
            QStringLiteral(R"(<workbook %1 xmlns:r="%2"><sheets>)").arg(kSheetSpace, OfficePackage::kRelationSpace));
    }

    void write(const DocumentPart& part) override {
        if (part.kind == BlockKind::Table) {
            addSheet(part.table);
        } else {
            hasOtherParts_ = hasOtherParts_ || !isMarginal(part.kind);
        }
    }

    QStringList finish() override {
        QStringList warnings;
        if (sheets_ == 0) {
            addSheet({1, 0, {1}, {DocumentCell()}});
            warnings << tr("no table was found, so the workbook is empty");
        } else if (hasOtherParts_) {
            warnings << tr("a workbook holds the tables only; the text around them is left out");
        }
        package_.appendToMain("</sheets></workbook>");
        package_.addPart("styles.xml", "spreadsheetml.styles", "styles", stylesXml().toUtf8());
        package_.writeTo(target_.sink);
        return warnings;
    }

private:
    using Style = std::pair<QString, bool>; ///< A number format, and whether it is bold.

    qsizetype numberOf(const Style& style) {
        if (!styles_.contains(style)) {
            styles_ << style;
        }
        return styles_.indexOf(style) + 1;
    }

    QString cellXml(const DocumentCell& cell, bool isHeader, const CellNumbers& numbers) {
        const std::optional<CellNumbers::Number> number = numbers.of(cell.text);
        const QString emptyOrText = cell.text.isEmpty() ? "General" : kTextFormat;
        const QString start = QStringLiteral(R"(<c r="%1" s="%2")")
                                  .arg(cellName(cell.span.row, cell.span.column))
                                  .arg(numberOf({number ? number->format : emptyOrText, isHeader}));
        if (number) {
            return start + "><v>" + number->value + "</v></c>";
        }
        return cell.text.isEmpty() ? start + "/>"
                                   : start + R"( t="inlineStr"><is><t xml:space="preserve">)" +
                                         escapedForSheet(cell.text) + "</t></is></c>";
    }

    void addSheet(const DocumentTable& table) {
        const CellNumbers numbers(table);
        QString xml = QStringLiteral("<worksheet %1>").arg(kSheetSpace) + columnWidthsXml(table) + "<sheetData>";
        QString merges;
        auto cell = table.cells.begin();
        for (int row = 0; row < table.rows; ++row) {
            xml += QStringLiteral(R"(<row r="%1">)").arg(row + 1);
            for (; cell != table.cells.end() && cell->span.row == row; ++cell) {
                xml += cellXml(*cell, row < table.headerRows, numbers);
                if (const CellSpan& span = cell->span; span.isMerged()) {
                    merges += QStringLiteral(R"(<mergeCell ref="%1:%2"/>)")
                                  .arg(cellName(row, span.column), cellName(span.endRow() - 1, span.endColumn() - 1));
                }
            }
            xml += "</row>";
        }
        xml +=
            "</sheetData>" + (merges.isEmpty() ? merges : "<mergeCells>" + merges + "</mergeCells>") + "</worksheet>";
        const QString number = QString::number(++sheets_);
        const QString id = package_.addPart("worksheets/sheet" + number + ".xml", "spreadsheetml.worksheet",
                                            "worksheet", xml.toUtf8());
        package_.appendToMain(QStringLiteral(R"(<sheet name="%1" sheetId="%2" r:id="%3"/>)")
                                  .arg(escapedForMarkup(tr("Table %1").arg(number)), number, id));
    }

    QString stylesXml() const {
        constexpr int kFirstOwnFormat = 164;
        QString formats;
        QString styles;
        for (int id = kFirstOwnFormat; const auto& [format, isBold] : styles_) {
            formats += QStringLiteral(R"(<numFmt numFmtId="%1" formatCode="%2"/>)").arg(QString::number(id), format);
            styles +=
                QStringLiteral(
                    R"(<xf numFmtId="%1" fontId="%2" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1" applyAlignment="1">)"
                    R"(<alignment vertical="top" wrapText="1"/></xf>)")
                    .arg(id++)
                    .arg(isBold ? 1 : 0);
        }
        return QStringLiteral(
                   R"(<styleSheet %1><numFmts>%2</numFmts><fonts><font>%3</font><font><b/>%3</font></fonts>)"
                   R"(<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>)"
                   R"(<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf/>%4</cellXfs>)"
                   R"(<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>)")
            .arg(kSheetSpace, formats, R"(<sz val="11"/><name val="Calibri"/>)", styles);
    }

    Target target_;
    OfficePackage package_;
    QList<Style> styles_;
    int sheets_ = 0;
    bool hasOtherParts_ = false;
};

} // namespace

std::unique_ptr<DocumentFormatter> makeXlsxFormatter(const DocumentFormatter::Target& target) {
    return std::make_unique<XlsxFormatter>(target);
}

} // namespace glyphscope
