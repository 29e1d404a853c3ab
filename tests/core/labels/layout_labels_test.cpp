#include "core/labels/editing/layout_labels.h"
#include "core/labels/predictions.h"
#include "core/structure/layout_finder.h"
#include "core/structure/page_content.h"
#include "tests/support/environment.h"
#include "tests/support/labelled_folder.h"
#include "tests/support/painted_page.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QRandomGenerator>
#include <QTest>

namespace glyphscope::test::layout_labels_test {

const QString kStructure =
    QString("['<thead>','<tr>','<td>','</td>','<td',' colspan=\\'2\\'','>','</td>','</tr>','</thead>','<tbody>'")
        .replace('\'', '"');
const QString kLastCells = QString("'tokens':['1','2','3','4','5']},{'tokens':[]}]").replace('\'', '"');

struct LabelledTable {
    PaintedPage page{{500, 200}};
    PageResult read;
    PageLayout layout;
    ImageLabels labels;

    explicit LabelledTable(double degrees) {
        page.addRows(20, {30, 250}, {"Berth|Depth in metres"});
        page.addRows(52, {30, 190, 350}, {"North pier by|4|6", "the old ferry"});
        page.addLine({120, 138}, "South 12345");
        page.addGrid({20, 178, 480}, {20, 52, 116, 148});
        page.addRule({340, 52, 340, 148});
        read = page.result(degrees);
        layout = findLayout(page.image(degrees), read);
        labels = labelsFrom(annotationsOf(read, 0), read.size);
        setLayout(labels, layout);
    }
};

std::vector<CellContent> cellsIn(const ImageLabels& labels, const PageResult& read = {}) {
    const PageResult page = withLabels(read, labels);
    return contentOf(page.layout.value_or(PageLayout()), page.regions).at(0).cells;
}

QStringList textsIn(const std::vector<CellContent>& cells) {
    QStringList texts;
    std::ranges::transform(cells, std::back_inserter(texts), &CellContent::text);
    return texts;
}

class LayoutLabelsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aCellTakesAnyTextAndNoOtherChanges() {
        const QStringList texts{
            "", "7", "North pier by the new ferry", "a much longer text than the cell has room for", "总计", "x-"};
        QRandomGenerator random(3);
        for (const double degrees : {0, 0, 0, 90, 180}) {
            LabelledTable table(degrees);
            QStringList expected{"Berth", "Depth in metres", "North pier by the old ferry", "4", "6", "South", "12345",
                                 ""};
            QCOMPARE(textsIn(cellsIn(table.labels, table.read)), expected);
            for (int step = 0; step < 12; ++step) {
                const qsizetype place = random.bounded(expected.size());
                expected[place] = texts[random.bounded(texts.size())];
                table.labels = withCellText(table.labels, table.read, table.layout, 0,
                                            cellsIn(table.labels).at(place).span, expected[place]);
                QCOMPARE(textsIn(cellsIn(table.labels, table.read)), expected);
            }
        }
    }

    void aCorrectionStaysInItsOwnLine() {
        const LabelledTable table(0);
        const ImageLabels labels =
            withCellText(table.labels, table.read, table.layout, 0, {1, 0}, "North pier by the new ferry");
        QCOMPARE(labels.shapes.size(), table.labels.shapes.size());
        QCOMPARE(labels.shapes[2], table.labels.shapes[2]);
        QCOMPARE(labels.shapes[5].text, "the new ferry");
    }

    void tablesAndBlocksGoOutAsTrainingData() {
        const LabelledFolder folder;
        LabelledTable table(0);
        QVERIFY(table.page.image().save(folder.path("a.png")));
        table.labels.state = LabelState::Confirmed;
        {
            LabelStore store(folder.path());
            table.read.item = folder.item("a.png");
            store.keep({table.read});
            store.save({{table.read.item, table.labels}});
        }
        QCOMPARE(folder.exportTo("pubtabnet", folder.outside("set")).images, 1);
        const QByteArray line = readBytes(folder.outside("set/PubTabNet.jsonl"));
        VERIFY_CONTAINS(line, kStructure);
        VERIFY_CONTAINS(line, kLastCells);
        for (const auto& [habit, bytes] : savedVariants(line)) {
            const LabelledFolder again;
            again.copyImagesOf(folder.outside("set/train"));
            const Transfer done = again.importFrom("pubtabnet", writeBytes(again.outside("set.jsonl"), bytes));
            QVERIFY2(done.remarks.problemCount() == 0, qPrintable(habit.c_str() + remarksOf(done)));
            const std::vector<CellContent> cells = cellsIn(again.labelsOf("a_table1.png"));
            QCOMPARE(textsIn(cells), textsIn(cellsIn(table.labels, table.read)));
            QCOMPARE(cells.at(1).span.columnSpan, 2);
        }

        folder.exportTo("coco-layout", folder.outside("blocks"));
        const QJsonDocument coco =
            QJsonDocument::fromJson(readBytes(folder.outside("blocks/annotations/instance_train.json")));
        QCOMPARE(coco["categories"][coco["annotations"][0]["category_id"].toInt() - 1]["name"], "table");
        QVERIFY(std::abs(coco["annotations"][0]["bbox"][2].toDouble() - 460) < 3 &&
                QFile::exists(folder.outside("blocks/images/a.png")));
        VERIFY_CONTAINS(remarksOf(folder.exportTo("icdar", folder.outside("lines"))), "blocks and tables are left out");
    }
};

const Suite<LayoutLabelsTest> kSuite("layout_labels", Application::Window);

} // namespace glyphscope::test::layout_labels_test

#include "layout_labels_test.moc"
