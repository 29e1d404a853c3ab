#include "core/workspace/labels/document.h"
#include "core/workspace/labels/edits.h"
#include "core/workspace/labels/outlines.h"
#include "core/workspace/labels/predictions.h"
#include "tests/support/environment.h"
#include "tests/support/labelled_folder.h"

#include <QRandomGenerator>
#include <QTest>

using namespace glyphscope;
using namespace glyphscope::test;

namespace {

constexpr QSize kPage(400, 300);

Sheet randomlyEdited(Sheet sheet, QRandomGenerator& random) {
    const auto anywhere = [&] { return QPointF(random.bounded(-100, 500), random.bounded(-100, 400)); };
    const auto inside = [&] { return keptInside(anywhere(), kPage); };
    const auto anyRow = [&] { return random.bounded(static_cast<int>(sheet.shapes.size())); };
    if (sheet.shapes.size() < 3) {
        sheet.add(boxOf(QRectF(inside(), inside()).normalized(), "two words"));
        sheet.add({0, Annotation::Form::Rotated, rotatedBox(inside(), inside(), anywhere(), kPage), {}, "tilted 𝒳"});
        sheet.add(shapeWith(QList{inside(), inside(), inside(), inside(), inside()}));
        return sheet;
    }
    const int row = anyRow();
    const Annotation shape = sheet.shapes[row];
    Annotations moved{shape};
    moveShapes(moved, anywhere(), kPage);
    const auto [head, rest] = splitLine(shape, -1, kPage);
    switch (random.bounded(9)) {
    case 0: sheet.shapes[row] = moved.front(); break;
    case 1:
        sheet.shapes[row] =
            withHandleAt(shape, random.bounded(2 * static_cast<int>(shape.points.size())), anywhere(), kPage);
        break;
    case 2: sheet.shapes[row] = turnedBy(shape, random.bounded(360), kPage); break;
    case 3:
        sheet.shapes[row] = head;
        sheet.add(rest, row + 1);
        break;
    case 4: sheet.shapes[row] = mergeShapes({shape, sheet.shapes[anyRow()]}, kPage); break;
    case 5: sheet.shapes.move(row, anyRow()); break;
    case 6: sortIntoReadingOrder(sheet.shapes); break;
    case 7: sheet.state = static_cast<LabelState>(random.bounded(2, 4)); break;
    default: sheet.shapes.remove(row);
    }
    return sheet;
}

} // namespace

class EditingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void undoesAndRedoesRandomEdits() {
        for (quint32 seed = 1; seed <= 10; ++seed) {
            QRandomGenerator random(seed);
            Document document({.size = kPage});
            std::vector<Sheet> history{document.sheet()};
            while (history.size() <= 200) {
                if (const Sheet next = randomlyEdited(document.sheet(), random); document.apply("edit", next)) {
                    history.push_back(next);
                }
                QVERIFY(document.sheet() == history.back());
                QVERIFY(sheetFromJson(toJson(document.sheet())) == document.sheet());
            }
            for (auto sheet = history.rbegin() + 1; sheet != history.rend(); ++sheet) {
                QVERIFY(document.undo() && document.sheet() == *sheet);
            }
            QVERIFY(!document.undo());
            for (const Sheet& sheet : std::span(history).subspan(1)) {
                QVERIFY(document.redo() && document.sheet() == sheet);
            }
            QVERIFY(!document.redo());
        }
    }

    void keepsShapesInsideTheImage() {
        QRandomGenerator random(7);
        Sheet sheet{.size = kPage};
        for (int edit = 0; edit < 3000; ++edit) {
            sheet = randomlyEdited(sheet, random);
            for (const Annotation& shape : std::as_const(sheet.shapes)) {
                QVERIFY(
                    std::ranges::all_of(shape.points, [](QPointF point) { return QRectF({}, kPage).contains(point); }));
                QVERIFY(shape.form > Annotation::Form::Rotated || isRectangular(shape.points));
            }
        }
    }

    void splitsAndMergesLines() {
        const auto [head, rest] = splitLine(boxOf({0, 0, 110, 10}, "Hello world"), -1, kPage);
        QCOMPARE(spelt({head, rest}),
                 QStringList({"text|Hello| 0,0 55,0 55,10 0,10", "text|world| 55,0 110,0 110,10 55,10"}));
        QCOMPARE(spelt({mergeShapes({rest, head}, kPage)}), {"text|Hello world| 0,0 110,0 110,10 0,10"});
        QCOMPARE(mergeShapes({boxOf({0, 0, 20, 10}, "你好"), boxOf({20, 0, 20, 10}, "世界")}, kPage).text, "你好世界");
    }

    void picksASmallBoxInsideALargeOne() {
        const Annotations shapes{boxOf({0, 0, 300, 200}, {}), boxOf({50, 50, 20, 20}, {}),
                                 boxOf({10, 10, 200, 150}, {})};
        QCOMPARE(shapeAt(shapes, {60, 60}, 2), 1);
        QCOMPARE(shapeAt(shapes, {100, 100}, 2), 2);
        QCOMPARE(shapeAt(shapes, {350, 60}, 2), -1);
    }

    void showsARerunAsDifferences() {
        const auto line = [](int row, const QString& text) {
            Annotation shape = boxOf({0, 20.0 * row, 100, 10}, text);
            shape.id = row + 1;
            shape.score = 0.8;
            return shape;
        };
        const Annotations first{line(0, "c0rrected"), line(1, "deleted"), line(2, "speck"), line(3, "o1d")};
        Sheet sheet = sheetFrom(first, kPage);
        sheet.shapes[0].text = "corrected";
        sheet.shapes.remove(1);
        sheet.add(boxOf({0, 200, 100, 10}, "drawn"));
        QVERIFY(suggestionsFor(sheet, first).empty());

        const Annotations second{first[0], first[1], line(3, "old"), line(4, "new")};
        const std::vector<Suggestion> found = suggestionsFor(sheet, second);
        QCOMPARE(found.size(), 3U);
        Sheet rejected = sheet;
        for (const Suggestion& suggestion : found) {
            settle(rejected, suggestion, false);
        }
        QVERIFY(rejected.shapes == sheet.shapes && suggestionsFor(rejected, second).empty());
        for (const Suggestion& suggestion : found) {
            settle(sheet, suggestion, true);
        }
        QCOMPARE(spelt(sheet.shapes), spelt({line(0, "corrected"), line(3, "old"), line(10, "drawn"), line(4, "new")}));
    }

    void measuresAModelAgainstLabels() {
        Annotations truth{boxOf({0, 0, 100, 10}, "kitten"), boxOf({0, 20, 100, 10}, "gone"),
                          boxOf({0, 40, 100, 10}, {})};
        truth[2].isUnreadable = true;
        Evaluation scores;
        scores.add({"a.png"}, truth,
                   {boxOf({5, 0, 100, 10}, "sitting"), boxOf({60, 20, 100, 10}, "x"), boxOf({0, 40, 90, 10}, "?")});
        QCOMPARE(QList({scores.truths, scores.predictions, scores.matches}), QList({2, 2, 1}));
        QCOMPARE(scores.characters, 10);
        QCOMPARE(scores.characterErrors, 3 + 4);
        QCOMPARE(scores.faults.front().truth, "gone");
    }
};

QTEST_GUILESS_MAIN(EditingTest)
#include "editing_test.moc"
