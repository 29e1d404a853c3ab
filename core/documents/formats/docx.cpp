#include "core/documents/formats/cell_numbers.h"
#include "core/documents/formats/docx_styles.h"
#include "core/documents/formats/office_package.h"
#include "core/documents/formatter.h"

#include <QSet>

#include <numeric>

namespace glyphscope {

namespace {

// In twentieths of a point, on A4.
constexpr int kSheetWidth = 11906;
constexpr int kTextWidth = 9638;
constexpr int kTextHeight = 14000;

QString docxParagraph(const QString& style, const QString& text, const QString& properties = {},
                      const QString& runProperties = {}) {
    const bool isRightToLeft = text.isRightToLeft();
    return QStringLiteral(
               R"(<w:p><w:pPr><w:pStyle w:val="%1"/>%2%3</w:pPr><w:r><w:rPr>%4%5</w:rPr><w:t xml:space="preserve">%6</w:t></w:r></w:p>)")
        .arg(style, properties, isRightToLeft ? "<w:bidi/>" : "", runProperties, isRightToLeft ? "<w:rtl/>" : "",
             escapedForMarkup(text).replace('\n', R"(</w:t><w:br/><w:t xml:space="preserve">)"));
}

QString docxCell(const DocumentCell& cell, int row, bool isHeader, bool isNumber, int width) {
    QString xml = QStringLiteral(R"(<w:tc><w:tcPr><w:tcW w:w="%1" w:type="dxa"/>)").arg(width);
    if (cell.span.columnSpan > 1) {
        xml += QStringLiteral(R"(<w:gridSpan w:val="%1"/>)").arg(cell.span.columnSpan);
    }
    if (cell.span.rowSpan > 1) {
        xml += row == cell.span.row ? R"(<w:vMerge w:val="restart"/>)" : "<w:vMerge/>";
    }
    return xml + "</w:tcPr>" +
           docxParagraph("TableText", row == cell.span.row ? cell.text : QString(),
                         isNumber ? R"(<w:jc w:val="right"/>)" : "", isHeader ? "<w:b/>" : "") +
           "</w:tc>";
}

class DocxFormatter final : public DocumentFormatter {
public:
    explicit DocxFormatter(Target target)
        : target_(std::move(target)), package_("word/document.xml", "wordprocessingml.document.main") {
        package_.appendToMain(
            QStringLiteral(
                R"(<w:document %1 xmlns:r="%2" xmlns:wp="%3/wordprocessingDrawing" xmlns:a="%3/main" xmlns:pic="%3/picture"><w:body>)")
                .arg(kWordSpace, OfficePackage::kRelationSpace, kDrawingSpace));
    }

    void write(const DocumentPart& part) override {
        switch (part.kind) {
        case BlockKind::Heading: add(docxParagraph("Heading" + QString::number(part.level), part.text)); break;
        case BlockKind::ListItem:
            add(docxParagraph("ListParagraph", part.text,
                              QStringLiteral(R"(<w:numPr><w:ilvl w:val="%1"/><w:numId w:val="%2"/></w:numPr>)")
                                  .arg(part.level - 1)
                                  .arg(numbering_.idFor(part))));
            break;
        case BlockKind::Table: addTable(part.table); break;
        case BlockKind::Figure:
        case BlockKind::Formula: addPicture(part); break;
        case BlockKind::Caption: add(docxParagraph("Caption", part.text)); break;
        case BlockKind::Footnote: add(docxParagraph("FootnoteText", part.text)); break;
        case BlockKind::Header: addMarginal(part.text, "Header", header_); break;
        case BlockKind::Footer: addMarginal(part.text, "Footer", footer_); break;
        case BlockKind::PageNumber: hasPageNumbers_ = true; break;
        case BlockKind::Paragraph: add(docxParagraph("Normal", part.text)); break;
        }
    }

    QStringList finish() override {
        if (hasPageNumbers_) {
            footer_ +=
                R"(<w:p><w:pPr><w:pStyle w:val="Footer"/><w:jc w:val="center"/></w:pPr><w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple></w:p>)";
        }
        const QString header = referenceTo("header", "hdr", header_);
        add("<w:sectPr>" + header + referenceTo("footer", "ftr", footer_) +
            R"(<w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1304" w:right="1134" w:bottom="1304" w:left="1134" w:header="624" w:footer="624" w:gutter="0"/>)"
            "</w:sectPr></w:body></w:document>");
        package_.addPart("styles.xml", "wordprocessingml.styles", "styles", docxStyles().toUtf8());
        package_.addPart("numbering.xml", "wordprocessingml.numbering", "numbering", numbering_.xml().toUtf8());
        package_.writeTo(target_.sink);
        return {};
    }

private:
    static constexpr auto kDrawingSpace = "http://schemas.openxmlformats.org/drawingml/2006";

    void add(const QString& xml) { package_.appendToMain(xml); }

    QString referenceTo(const QString& kind, const QString& tag, const QString& paragraphs) {
        if (paragraphs.isEmpty()) {
            return {};
        }
        const QString xml = QStringLiteral("<w:%1 %2>%3</w:%1>").arg(tag, kWordSpace, paragraphs);
        return QStringLiteral(R"(<w:%1Reference w:type="default" r:id="%2"/>)")
            .arg(kind, package_.addPart(kind + ".xml", "wordprocessingml." + kind, kind, xml.toUtf8()));
    }

    /// The first goes into Word's own margin. Another stands in the text, where it is met first.
    void addMarginal(const QString& text, const QString& style, QString& margin) {
        QString words = text.toCaseFolded();
        words.removeIf([](QChar each) { return !each.isLetter(); });
        const QString key = words.isEmpty() ? text : words;
        if (marginTexts_.contains(key)) {
            return;
        }
        marginTexts_ << key;
        if (margin.isEmpty()) {
            margin = docxParagraph(style, text);
        } else {
            add(docxParagraph(style, text));
        }
    }

    void addTable(const DocumentTable& table) {
        const float share = std::reduce(table.columnWidths.begin(), table.columnWidths.end());
        const float unit = std::min(1.1F * kSheetWidth * share, float{kTextWidth}) / share;
        const auto widthOf = [&](int first, int end) {
            return qRound(unit * std::reduce(table.columnWidths.begin() + first, table.columnWidths.begin() + end));
        };
        QString xml =
            QStringLiteral(
                R"(<w:tbl><w:tblPr><w:tblStyle w:val="TableGrid"/><w:tblW w:w="%1" w:type="dxa"/></w:tblPr><w:tblGrid>)")
                .arg(widthOf(0, table.columns()));
        for (int column = 0; column < table.columns(); ++column) {
            xml += QStringLiteral(R"(<w:gridCol w:w="%1"/>)").arg(widthOf(column, column + 1));
        }
        add(xml + "</w:tblGrid>");
        const std::vector<const DocumentCell*> places = table.places();
        const CellNumbers numbers(table);
        auto place = places.begin();
        for (int row = 0; row < table.rows; ++row) {
            xml = row < table.headerRows ? "<w:tr><w:trPr><w:tblHeader/></w:trPr>" : "<w:tr>";
            for (const auto end = place + table.columns(); place != end; place += (*place)->span.columnSpan) {
                xml += docxCell(**place, row, row < table.headerRows, numbers.of((*place)->text).has_value(),
                                widthOf((*place)->span.column, (*place)->span.endColumn()));
            }
            add(xml + "</w:tr>");
        }
        add("</w:tbl><w:p/>"); // Word would join two tables that touch.
    }

    void addPicture(const DocumentPart& part) {
        constexpr float kUnitsPerTwip = 635;
        const DocumentPicture& picture = part.picture;
        const QString number = QString::number(++pictures_);
        const QString id =
            package_.addPart("media/picture" + number + '.' + picture.suffix(), {}, "image", picture.bytes);
        const float width = kUnitsPerTwip * std::min({part.place.width() * kSheetWidth, float{kTextWidth},
                                                      kTextHeight / picture.aspect});
        const QString extent =
            QStringLiteral(R"(cx="%1" cy="%2")").arg(qRound(width)).arg(qRound(width * picture.aspect));
        add(QStringLiteral(
                R"(<w:p><w:pPr><w:jc w:val="center"/></w:pPr><w:r><w:drawing><wp:inline><wp:extent %1/><wp:docPr id="%2" name="Picture %2" descr="%3"/>)"
                R"(<a:graphic><a:graphicData uri="%4/picture"><pic:pic><pic:nvPicPr><pic:cNvPr id="%2" name="Picture %2"/><pic:cNvPicPr/></pic:nvPicPr>)"
                R"(<pic:blipFill><a:blip r:embed="%5"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill><pic:spPr><a:xfrm><a:off x="0" y="0"/>)"
                R"(<a:ext %1/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr></pic:pic></a:graphicData></a:graphic>)"
                "</wp:inline></w:drawing></w:r></w:p>")
                .arg(extent, number, escapedForMarkup(part.text), kDrawingSpace, id));
    }

    Target target_;
    OfficePackage package_;
    DocxNumbering numbering_;
    QString header_;
    QString footer_;
    QSet<QString> marginTexts_;
    bool hasPageNumbers_ = false;
    int pictures_ = 0;
};

} // namespace

std::unique_ptr<DocumentFormatter> makeDocxFormatter(const DocumentFormatter::Target& target) {
    return std::make_unique<DocxFormatter>(target);
}

} // namespace glyphscope
