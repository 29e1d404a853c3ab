#include "core/structure/layout_finder.h"
#include "core/structure/page_content.h"
#include "core/vision/structure_networks/structure_models.h"
#include "tests/support/environment.h"
#include "tests/support/painted_page.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>
#include <QTest>

namespace glyphscope::test::layout_test {

/// A line for each block. A table's rows are parted by "/", its cells by "|", and a span follows its text.
QStringList blocksOf(const PaintedPage& page, double degrees = 0, const StructureOptions& options = {},
                     const ReadOptions& reading = {}) {
    const PageResult read = page.result(degrees);
    QStringList all;
    for (const BlockContent& content :
         contentOf(findLayout(page.image(degrees), read, options, reading), read.regions)) {
        QString text = content.text;
        for (int row = 0; const CellContent& cell : content.cells) {
            const QString before = std::exchange(row, cell.span.row) != cell.span.row ? "/" : "|";
            text += (&cell == content.cells.data() ? QString() : before) + cell.text;
            text += cell.span.isMerged() ? QStringLiteral("<%1x%2>").arg(cell.span.rowSpan).arg(cell.span.columnSpan)
                                         : QString();
        }
        all << infoOf(content.block.kind).name +
                   (content.block.level > 0 ? QString::number(content.block.level) : QString()) + ": " + text;
    }
    return all;
}

class FixedLayout final : public LayoutModel {
public:
    std::vector<LayoutBox> boxes;
    bool fails = false;

    std::vector<LayoutBox> findBlocks(const ImageView& /*page*/, const ReadOptions& /*options*/) override {
        require(!fails, "its output is no list of boxes");
        return boxes;
    }
};

/// It sees equal rows, and two equal columns.
class EvenCells final : public TableModel {
public:
    int rows = 1;
    int runs = 0;

    PredictedTable findCells(const ImageView& table, const ReadOptions& /*options*/) override {
        ++runs;
        const Point size{static_cast<float>(table.width) / 2,
                         static_cast<float>(table.height) / static_cast<float>(rows)};
        PredictedTable predicted;
        for (int place = 0; place < 2 * rows; ++place) {
            const int row = place / 2;
            const Point corner{static_cast<float>(place % 2) * size.x, static_cast<float>(row) * size.y};
            predicted.cells.push_back(
                {.row = row, .column = place % 2, .box = Box{0, 0, size.x, size.y}.movedBy(corner)});
        }
        return predicted;
    }
};

class LayoutTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void findsAPagesBlocksAnyWayUp_data() {
        QTest::addColumn<double>("degrees");
        for (const double degrees : {0.0, 2.0, 90.0, 180.0, 267.0}) {
            QTest::addRow("%g", degrees) << degrees;
        }
    }

    void findsAPagesBlocksAnyWayUp() {
        QFETCH(const double, degrees);
        PaintedPage page;
        page.addLine({80, 50}, "Harbour journal", 14);
        page.addLine({80, 150}, "Tides of the northern coast", 32, true);
        const QString left = page.addParagraph({80, 210}, 390, 8, "First");
        const QString right = page.addParagraph({530, 210}, 390, 6, "Second");
        page.addLine({80, 470}, "Table 1. Depths of the berths along the northern and the southern pier");
        page.addRows(490, {90, 410, 660}, {"Berth|Spring|Autumn", "North|4.50|4.25", "South||3.75"});
        page.addGrid({80, 400, 650, 920}, {490, 522, 554, 586});
        page.addLine({80, 650}, "• Ropes and chains");
        page.addLine({120, 678}, "• Spare anchor");
        page.addLine({80, 706}, "• Lamps");
        const QString wide = page.addParagraph({80, 760}, 840, 2, "Third");
        page.addLine({420, 850}, "y = α + β² x");
        page.addPhoto({300, 900, 400, 220});
        page.addLine({300, 1150}, "Figure 2. The pier at dawn");
        page.addLine({490, 1260}, "17");
        QCOMPARE(blocksOf(page, degrees),
                 QStringList({"header: Harbour journal", "heading: Tides of the northern coast", "paragraph: " + left,
                              "paragraph: " + right,
                              "caption: Table 1. Depths of the berths along the northern and the southern pier",
                              "table: Berth|Spring|Autumn/North|4.50|4.25/South||3.75",
                              "list_item1: • Ropes and chains", "list_item2: • Spare anchor", "list_item1: • Lamps",
                              "paragraph: " + wide, "formula: y = α + β² x",
                              "figure: ", "caption: Figure 2. The pier at dawn", "page_number: 17"}));
    }

    void whiteSpaceAloneMakesATable() {
        PaintedPage page({1000, 500});
        const QString text = page.addParagraph({80, 60}, 840, 2, "Above");
        page.addLine({545, 172}, "Tonnes in the year");
        page.addRows(182, {80, 500, 700}, {"Cargo|Landed|Shipped", "Timber from the|1,200|340"});
        page.addLine({80, 258}, "upper valley");
        page.addRows(270, {80, 500, 700}, {"Salt|75|", "Coal|8|12"});
        QCOMPARE(blocksOf(page).value(0), "paragraph: " + text);
        VERIFY_CONTAINS(blocksOf(page).back(),
                        "Landed|Shipped/Timber from the upper valley|1,200|340/Salt|75|/Coal|8|12");
    }

    void missingRulesMakeSpansAndRulesCutLines() {
        PaintedPage page({500, 200});
        page.addRows(20, {30, 250}, {"Berth|Depth"});
        page.addRows(52, {30, 190, 350}, {"|Least|Most", "North|4|6"});
        page.addLine({120, 138}, "South 12345");
        page.addGrid({20, 178, 480}, {20, 84, 116, 148});
        page.addRule({178, 52, 480, 52});
        page.addRule({340, 52, 340, 148});
        QCOMPARE(blocksOf(page), QStringList{"table: Berth<2x1>|Depth<1x2>/Least|Most/North|4|6/South|12345|"});
    }

    void framedColumnsOfTextAreNoTable() {
        PaintedPage page({1000, 700});
        const QString left = page.addParagraph({60, 130}, 400, 20, "Left");
        const QString right = page.addParagraph({530, 130}, 400, 18, "Right");
        page.addGrid({40, 500, 960}, {40, 90, 660});
        QCOMPARE(blocksOf(page), QStringList({"paragraph: " + left, "paragraph: " + right}));
    }

    void anAmountStaysWithItsLabel() {
        PaintedPage page({500, 200});
        page.addLine({40, 60}, "Total");
        page.addLine({380, 60}, "80.90");
        page.addLine({40, 85}, "Change");
        page.addLine({380, 85}, "19.10");
        QCOMPARE(blocksOf(page).join(' ').remove("paragraph: "), "Total 80.90 Change 19.10");
    }

    void noLetterIsLostOnAnyPage() {
        const QStringList texts{
            "7", "12.5", "Total", "• Item", "x = a + b", "Table 2", "the tide comes in over the flats", "(a)", "-"};
        QRandomGenerator random(7);
        const auto lettersOf = [](QString text) {
            text.remove(' ').remove('\n').remove('-');
            std::ranges::sort(text);
            return text;
        };
        for (int round = 0; round < 30; ++round) {
            PaintedPage page({random.bounded(1, 500), random.bounded(1, 400)});
            QString all;
            for (int left = random.bounded(50); left > 0; --left) {
                const QString& text = texts[random.bounded(texts.size())];
                page.addLine(QPoint(random.bounded(8) * 60, random.bounded(16) * 25), text, random.bounded(6, 24));
                const QPoint corner(random.bounded(8) * 60 - 5, random.bounded(16) * 25 + 6);
                page.addRule({corner, corner + (left % 2 == 0 ? QPoint(300, 0) : QPoint(0, 200))});
                all += text;
            }
            const PageResult read = page.result(round % 3);
            QString found;
            for (const BlockContent& content :
                 contentOf(findLayout(page.image(round % 3), read, {.isOneTable = round % 5 == 0}), read.regions)) {
                found += content.text;
                std::ranges::for_each(content.cells, [&](const CellContent& cell) { found += cell.text; });
            }
            QCOMPARE(lettersOf(found), lettersOf(all));
        }
    }

    void aLayoutModelNeverTakesTextAway() {
        PaintedPage page({1000, 500});
        page.addLine({80, 80}, "Evening tides");
        const QString text = page.addParagraph({80, 140}, 840, 6, "Body");
        page.addRows(340, {80, 500}, {"North|4.50", "South|3.75"});
        const auto model = std::make_shared<FixedLayout>();
        model->boxes = {{BlockKind::Heading, {70, 55, 300, 90}, 0.9F},
                        {BlockKind::Figure, {70, 115, 930, 280}, 0.9F},
                        {BlockKind::Table, {70, 115, 930, 280}, 0.9F},
                        {BlockKind::Table, {70, 338, 600, 410}, 0.9F}};
        QCOMPARE(blocksOf(page, 0, {model}),
                 QStringList({"heading: Evening tides", "paragraph: " + text, "table: North|4.50/South|3.75"}));

        model->fails = true;
        QStringList warnings;
        QCOMPARE(blocksOf(page, 0, {model}, {.warn = [&](const std::string& warning) { warnings << warning.c_str(); }}),
                 blocksOf(page));
        QCOMPARE(warnings.size(), 1);
    }

    void aTableModelHelpsOnlyWhereRulesFail() {
        const auto model = std::make_shared<EvenCells>();
        model->rows = 3;
        PaintedPage broken({600, 192});
        broken.addRows(0, {20, 320}, {"Cargo|Tonnes", "", "Timber from|12", "upper valley|", "Salt|7"});
        broken.addRule({0, 96, 600, 96});
        broken.addRule({0, 128, 600, 128});
        broken.addRule({0, 64, 600, 64});
        VERIFY_CONTAINS(blocksOf(broken, 0, {.isOneTable = true}).value(0), "Timber from|12/upper valley|");

        PaintedPage loose({600, 192});
        loose.addRows(16, {20, 320}, {"Cargo|Tonnes"});
        loose.addLine({20, 80}, "Timber from");
        loose.addLine({320, 80}, "12");
        loose.addLine({20, 122}, "upper valley");
        loose.addRows(144, {20, 320}, {"Salt|7"});
        VERIFY_CONTAINS(blocksOf(loose, 0, {.isOneTable = true}).value(0), "12/upper valley|");
        QCOMPARE(blocksOf(loose, 0, {nullptr, model, true}),
                 QStringList{"table: Cargo|Tonnes/Timber from upper valley|12/Salt|7"});

        broken.addRule({300, 0, 300, 192});
        QCOMPARE(blocksOf(broken, 0, {nullptr, model, true}), blocksOf(broken, 0, {.isOneTable = true}));
        QCOMPARE(model->runs, 1);
    }
};

const Suite<LayoutTest> kSuite("layout", Application::Window);

} // namespace glyphscope::test::layout_test

#include "layout_test.moc"
