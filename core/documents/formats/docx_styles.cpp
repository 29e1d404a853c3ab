#include "core/documents/formats/docx_styles.h"

namespace glyphscope {

namespace {

QString paragraphStyle(const QString& id, const QString& name, const QString& paragraph, const QString& run) {
    return QStringLiteral(
               R"(<w:style w:type="paragraph" w:styleId="%1"><w:name w:val="%2"/><w:basedOn w:val="Normal"/><w:qFormat/>)"
               "<w:pPr>%3</w:pPr><w:rPr>%4</w:rPr></w:style>")
        .arg(id, name, paragraph, run);
}

QString levelXml(int level, const ListNumber& first) {
    constexpr int kIndent = 425; // In twentieths of a point.
    constexpr std::array kFormats{"bullet",      "decimal",    "lowerLetter",
                                  "upperLetter", "lowerRoman", "decimalEnclosedCircle"};
    const QString text = first.style == ListNumber::Style::Bullet
                             ? QString(QStringView(u"•◦▪")[level % 3])
                             : first.before + '%' + QString::number(level + 1) + first.after;
    return QStringLiteral(
               R"(<w:lvl w:ilvl="%1"><w:start w:val="%2"/><w:numFmt w:val="%3"/><w:lvlText w:val="%4"/><w:lvlJc w:val="left"/>)"
               R"(<w:pPr><w:ind w:left="%5" w:hanging="%6"/></w:pPr></w:lvl>)")
        .arg(QString::number(level), QString::number(first.value), kFormats.at(static_cast<std::size_t>(first.style)),
             escapedForMarkup(text), QString::number(kIndent * (level + 1)), QString::number(kIndent));
}

} // namespace

QString docxStyles() {
    constexpr std::array kHalfPoints{36, 30, 26, 24, 22, 22};
    QString xml =
        QStringLiteral("<w:styles %1>").arg(kWordSpace) +
        R"(<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Calibri" w:hAnsi="Calibri" w:cs="Calibri"/><w:sz w:val="22"/></w:rPr></w:rPrDefault>)"
        R"(<w:pPrDefault><w:pPr><w:spacing w:after="140"/></w:pPr></w:pPrDefault></w:docDefaults>)"
        R"(<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>)";
    for (int level = 1; const int size : kHalfPoints) {
        xml += paragraphStyle(
            QStringLiteral("Heading%1").arg(level), QStringLiteral("heading %1").arg(level),
            QStringLiteral(R"(<w:keepNext/><w:spacing w:before="260" w:after="100"/><w:outlineLvl w:val="%1"/>)")
                .arg(level - 1),
            QStringLiteral(R"(<w:b/><w:sz w:val="%1"/>)").arg(size));
        ++level;
    }
    const QString grey = R"(<w:color w:val="707070"/><w:sz w:val="18"/>)";
    xml += paragraphStyle("Caption", "caption", {}, R"(<w:i/><w:sz w:val="20"/>)") +
           paragraphStyle("ListParagraph", "List Paragraph", R"(<w:spacing w:after="60"/>)", {}) +
           paragraphStyle("TableText", "Table Text", R"(<w:spacing w:before="30" w:after="30"/>)",
                          R"(<w:sz w:val="18"/>)") +
           paragraphStyle("FootnoteText", "footnote text", {}, R"(<w:sz w:val="18"/>)") +
           paragraphStyle("Header", "header", {}, grey) + paragraphStyle("Footer", "footer", {}, grey);
    xml += R"(<w:style w:type="table" w:styleId="TableGrid"><w:name w:val="Table Grid"/><w:tblPr><w:tblBorders>)";
    for (const char* side : {"top", "left", "bottom", "right", "insideH", "insideV"}) {
        xml += QStringLiteral(R"(<w:%1 w:val="single" w:sz="4" w:space="0" w:color="808080"/>)").arg(side);
    }
    return xml +
           R"(</w:tblBorders><w:tblCellMar><w:left w:w="70" w:type="dxa"/><w:right w:w="70" w:type="dxa"/></w:tblCellMar></w:tblPr></w:style></w:styles>)";
}

int DocxNumbering::idFor(const DocumentPart& item) {
    Run& run = runs_.at(item.level - 1);
    const ListNumber number = ListNumber::of(item.marker, run.last);
    if (run.id == 0 || !number.follows(run.last)) {
        run.id = ++count_;
        definitions_ += QStringLiteral(R"(<w:abstractNum w:abstractNumId="%1">)").arg(run.id);
        for (int level = 0; level < item.level; ++level) {
            definitions_ += levelXml(level, level + 1 == item.level ? number : ListNumber());
        }
        definitions_ += "</w:abstractNum>";
    }
    run.last = number;
    return run.id;
}

QString DocxNumbering::xml() const {
    QString xml = QStringLiteral("<w:numbering %1>").arg(kWordSpace) + definitions_;
    for (int id = 1; id <= count_; ++id) {
        xml += QStringLiteral(R"(<w:num w:numId="%1"><w:abstractNumId w:val="%1"/></w:num>)").arg(id);
    }
    return xml + "</w:numbering>";
}

} // namespace glyphscope
