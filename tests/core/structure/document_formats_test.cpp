#include "core/documents/formats/cell_numbers.h"
#include "core/documents/formats/markup.h"
#include "core/documents/formatter.h"
#include "core/documents/heading_levels.h"
#include "core/documents/part_joiner.h"
#include "tests/support/environment.h"
#include "tests/support/pdf_files.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>
#include <QTest>
#include <QTextDocument>
#include <QXmlStreamReader>

namespace glyphscope::test::document_formats_test {

DocumentPart tableOf(const QStringList& rows, const Box& place = {0.1F, 0.1F, 0.9F, 0.9F}) {
    DocumentPart part{.kind = BlockKind::Table, .place = place};
    for (const QString& row : rows) {
        for (int column = 0; const QString& text : row.split(';')) {
            part.table.cells.push_back({{part.table.rows, column++}, text});
        }
        ++part.table.rows;
    }
    part.table.headerRows = 1;
    part.table.columnWidths.assign(rows.front().count(';') + 1, 0.2F);
    return part;
}

/// As unzip reads it. It is empty unless it is well-formed.
QString xmlIn(const QByteArray& package, const QString& name) {
    const QTemporaryDir folder;
    const QByteArray xml = outputOf("unzip", {"-p", writeBytes(folder.filePath("package"), package), name});
    QXmlStreamReader reader(xml);
    while (!reader.atEnd()) {
        reader.readNext();
    }
    return reader.hasError() ? QString() : QString::fromUtf8(xml);
}

std::vector<DocumentPart> joined(const std::vector<std::vector<DocumentPart>>& pages) {
    std::vector<DocumentPart> all;
    PartJoiner joiner([&](const DocumentPart& part) { all.push_back(part); });
    std::ranges::for_each(pages,
                          [&](const std::vector<DocumentPart>& page) { joiner.addPage(unpackParts(packParts(page))); });
    joiner.flush();
    return all;
}

class FormatsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void textStaysTextInEveryFormat() {
        for (const QString& text : QStringList{"<script>a</script> &amp; *b* _c_ `d` [e](f) ~~g~~ a|b \\", "# h",
                                               "1. one", "- dash", "+ x", "> q", "===", "![i](j)", "%1 %2 总计"}) {
            const std::vector<DocumentPart> parts{{.text = text},
                                                  {.kind = BlockKind::ListItem, .level = 1, .text = text},
                                                  tableOf({"a;b", text.section(';', 0, 0) + ";c"})};
            QTextDocument markdown;
            markdown.setMarkdown(QString::fromUtf8(formatPage(parts, makeMarkdownFormatter)));
            QTextDocument html;
            html.setHtml(QString::fromUtf8(formatPage(parts, makeHtmlFormatter)));
            for (const QTextDocument* read : {&markdown, &html}) {
                QVERIFY2(read->toPlainText().startsWith(text + '\n' + text + '\n'), qPrintable(read->toPlainText()));
                QCOMPARE(read->toPlainText().count(text.section(';', 0, 0)), 3);
            }
            QCOMPARE(xmlIn(formatPage(parts, makeDocxFormatter), "word/document.xml")
                         .count('>' + text.toHtmlEscaped() + '<'),
                     text.contains(';') ? 2 : 3);
        }
        const std::vector<DocumentPart> odd{{.kind = BlockKind::Header, .text = "a --> b"}, tableOf({"\1;_x0041_"})};
        QCOMPARE(formatPage(odd, makeMarkdownFormatter).count("-->"), 1);
        VERIFY_CONTAINS(xmlIn(formatPage(odd, makeXlsxFormatter), "xl/worksheets/sheet1.xml"), "_x005F_x0041_");
    }

    void onlyPlainNumbersBecomeNumbers() {
        const auto valuesIn = [](const QString& row) {
            const DocumentTable table = tableOf({row}).table;
            QStringList values;
            for (const DocumentCell& cell : table.cells) {
                values << CellNumbers(table).of(cell.text).value_or(CellNumbers::Number{"text", {}}).value;
            }
            return values.join(';');
        };
        QCOMPARE(valuesIn("0;-4.50;1,234.5;12.5%;−3"), "0;-4.5;1234.5;0.125;-3");
        QCOMPARE(valuesIn("007;=1+1;+49;1e5;1.2.2020;4111111111111111;1,23,4;"),
                 "text;text;text;text;text;text;text;text");
        QCOMPARE(valuesIn("1.234;12,5;3,75"), "1234;12.5;3.75");
        QCOMPARE(tabbedTextOfTable(tableOf({"007;=1+1", "4.50;a\nb"}).table), "'007\t'=1+1\n4.50\ta b\n");
    }

    void mergedCellsAreMergedEverywhere() {
        DocumentPart part = tableOf({"a;b;c"});
        part.table.rows = 2;
        part.table.cells = {{{0, 0, 2, 1}, "a"}, {{0, 1, 1, 2}, "b"}, {{1, 1}, "007"}, {{1, 2}, "4.50"}};
        part.table.headerRows = 2;
        VERIFY_CONTAINS(formatPage({part}, makeMarkdownFormatter),
                        R"(<tr><th rowspan="2">a</th><th colspan="2">b</th></tr>)");
        const QString word = xmlIn(formatPage({part}, makeDocxFormatter), "word/document.xml");
        QVERIFY(word.count("<w:tc>") == 5 && word.count("<w:vMerge") == 2 && word.count("<w:tblHeader/>") == 2);
        const QByteArray book = formatPage({part, part}, makeXlsxFormatter);
        const QString sheet = xmlIn(book, "xl/worksheets/sheet2.xml");
        VERIFY_CONTAINS(sheet, R"(<mergeCell ref="A1:A2"/><mergeCell ref="B1:C1"/>)");
        QVERIFY(sheet.contains(">007</t>") && sheet.contains("<v>4.5</v>") &&
                xmlIn(book, "xl/styles.xml").contains("\"0.00\""));
    }

    void listsKeepTheirNumbers() {
        std::vector<DocumentPart> items;
        for (const auto& [level, marker] :
             {std::pair(1, "9."), {2, "(h)"}, {2, "(i)"}, {1, "10."}, {2, "i."}, {1, "12."}}) {
            items.push_back({.kind = BlockKind::ListItem, .level = level, .text = "x", .marker = marker});
        }
        QCOMPARE(formatPage(items, makeMarkdownFormatter), "9. x\n   - (h) x\n   - (i) x\n10. x\n    - i. x\n12. x\n");
        const QString numbering = xmlIn(formatPage(items, makeDocxFormatter), "word/numbering.xml");
        QCOMPARE(numbering.count("<w:num "), 4);
        for (const char* start : {R"("9"/><w:numFmt w:val="decimal")", R"("8"/><w:numFmt w:val="lowerLetter")",
                                  R"("1"/><w:numFmt w:val="lowerRoman")", R"("12"/>)"}) {
            VERIFY_CONTAINS(numbering, start);
        }
    }

    void levelsFollowNumbersAndSizes() {
        const auto levelsOf = [](const QList<std::pair<QString, float>>& headings) {
            std::vector<DocumentPart> parts;
            HeadingLevels levels;
            for (const auto& [text, size] : headings) {
                levels.note(parts.emplace_back(
                    DocumentPart{.kind = BlockKind::Heading, .text = text, .textSize = size / 1000}));
            }
            QString found;
            std::ranges::for_each(levels.applyTo(parts),
                                  [&](const DocumentPart& part) { found += QString::number(part.level); });
            return found;
        };
        QCOMPARE(levelsOf({{"Small", 20}, {"Large", 40}, {"Middle", 29}, {"Middle", 30}}), "3122");
        QCOMPARE(levelsOf({{"Title", 40}, {"1 Aim", 26}, {"1.1 Part", 20}, {"1.1.1 Bit", 20}, {"Thanks", 26}}),
                 "12342");
    }

    void halvesAreJoinedAcrossPages() {
        const DocumentPart first{.text = "The boats leave early and re-", .endsFull = true};
        const DocumentPart second{.text = "turn at night.", .startsFlush = true};
        const DocumentPart number{.kind = BlockKind::PageNumber, .text = "1"};
        QCOMPARE(joined({{first, number}, {second}}).front().text, "The boats leave early and return at night.");
        QCOMPARE(joined({{first}, {}, {second}}).size(), 2);

        const DocumentPart table = tableOf({"Berth;Depth", "North;4"});
        QCOMPARE(joined({{table, number}, {tableOf({"Berth;Depth", "South;5"})}, {tableOf({"East;6", "West;7"})}})
                     .front()
                     .table.rows,
                 5);
        QCOMPARE(joined({{table}, {tableOf({"Cargo;Tonnes", "Salt;5"})}}).size(), 2);
        QCOMPARE(joined({{tableOf({"Berth;Depth", "North;4"}, {0.1F, 0.1F, 0.9F, 0.3F})}, {table}}).size(), 2);
    }
};

const Suite<FormatsTest> kSuite("document_formats", Application::Window);

} // namespace glyphscope::test::document_formats_test

#include "document_formats_test.moc"
