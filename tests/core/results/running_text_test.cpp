#include "core/results/page_text.h"
#include "core/results/text_search.h"
#include "core/results/upright.h"
#include "core/vision/pipeline/geometry.h"
#include "tests/support/engine/tensors.h"
#include "tests/support/environment.h"
#include "tests/support/suite.h"

#include <QTest>
#include <QTransform>

namespace glyphscope::test::running_text_test {

/// Lines of equal width, one under the other. An empty one leaves a gap between paragraphs.
std::vector<Region> linesOf(const QStringList& texts) {
    std::vector<Region> lines;
    float top = 0;
    for (const QString& text : texts) {
        if (!text.isEmpty()) {
            lines.push_back({movedBy(wholeImage(400, 20), {0, top}), text.toStdString(), 1});
        }
        top += text.isEmpty() ? 80 : 24;
    }
    return lines;
}

QStringList textsIn(const RunningText& text) {
    QStringList all;
    for (const RunningText::Line& line : text.lines()) {
        all << line.text;
    }
    return all;
}

QStringList replaced(const QStringList& lines, const TextQuery& query) {
    RunningText text(linesOf(lines));
    replaceHits(text, TextSearch(query).hitsIn(text));
    return textsIn(text);
}

PageResult turnedPage(double degrees, int lines) {
    PageResult page{.item = Item(), .size = {500, 500}, .regions = linesOf(QStringList(lines, "Some words"))};
    for (Region& line : page.regions) {
        for (Point& corner : line.box) {
            const QPointF moved = QTransform().rotate(degrees).map(QPointF(corner.x, corner.y));
            corner = {static_cast<float>(moved.x()), static_cast<float>(moved.y())};
        }
    }
    return page;
}

class RunningTextTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void joinsLinesAndGivesThemBack() {
        const QStringList lines{"An exam-", "ple of Anglo-", "Saxon and", "more", "", "中文的", "句子"};
        const RunningText text(linesOf(lines));
        QCOMPARE(text.text(), "An example of Anglo-Saxon and more\n中文的句子");
        QCOMPARE(textsIn(text), lines.filter(QRegularExpression(".")));
    }

    void anEditStaysWithItsLine() {
        RunningText text(linesOf({"the cat", "the dog", "the end"}));
        text.replace(0, 8, {});
        QCOMPARE(textsIn(text), QStringList({"", "the dog", "the end"}));
        text.replace(7, 1, {});
        QCOMPARE(textsIn(text), QStringList({"", "the dogthe", "end"}));
        text.replace(7, 0, u" ");
        QCOMPARE(text.text(), "the dog the end");
    }

    void afterAnyEditsTheLinesGiveTheTypedText() {
        const QStringList keys{"a", "B", " ", "-", "\n", "中", "😀", "xy z", ""};
        Random random(1);
        for (int round = 0; round < 400; ++round) {
            RunningText text(linesOf({"An exam-", "ple of Anglo-", "Saxon and", "more", "", "中文的", "句子"}));
            QString expected = text.text();
            for (int edit = 0; edit < 6; ++edit) {
                const auto whole = [&](int place) {
                    return place < expected.size() && expected[place].isLowSurrogate() ? place + 1 : place;
                };
                const int from = whole(random.between(0, static_cast<int>(expected.size())));
                const int to = whole(std::min(from + random.between(0, 9) / 2, static_cast<int>(expected.size())));
                const QString& key = keys[random.between(0, static_cast<int>(keys.size()) - 1)];
                text.replace(from, to - from, key);
                expected.replace(from, to - from, key);
            }
            std::vector<Region> lines;
            for (const RunningText::Line& line : text.lines()) {
                if (!line.text.isEmpty()) {
                    lines.push_back({.text = line.text.toStdString(), .startsParagraph = line.startsParagraph});
                }
            }
            QCOMPARE(text.text(), expected);
            QCOMPARE(RunningText(lines).text().simplified(), expected.simplified());
        }
    }

    void replacesAcrossLineEnds_data() {
        QTest::addColumn<QStringList>("lines");
        QTest::addColumn<QString>("pattern");
        QTest::addColumn<QString>("replacement");
        QTest::addColumn<QStringList>("expected");
        using Lines = QStringList;
        QTest::newRow("space") << Lines{"in Nev", "Yorc today"} << "nev yorc"
                               << "New York" << Lines{"in New", "York today"};
        QTest::newRow("hyphen") << Lines{"a rec0g-", "nitlon here"} << "rec0gnitlon"
                                << "recognition" << Lines{"a recog-", "nition here"};
        QTest::newRow("true hyphen") << Lines{"a weII-", "knovn one"} << "weII-knovn"
                                     << "well-known" << Lines{"a well-", "known one"};
        QTest::newRow("capitals") << Lines{"1NTER-", "NATI0NAL"} << "1nternati0nal"
                                  << "INTERNATIONAL" << Lines{"INTER-", "NATIONAL"};
        QTest::newRow("paragraph") << Lines{"x", "Nev", "", "Yorc"} << "Nev Yorc"
                                   << "New York" << Lines{"x", "New", "York"};
        QTest::newRow("Chinese") << Lines{"人工智", "熊很好"} << "智熊"
                                 << "智能" << Lines{"人工智", "能很好"};
        QTest::newRow("signs") << Lines{"a.b axb ($1)"} << "($1)"
                               << R"(\1)" << Lines{R"(a.b axb \1)"};
    }

    void replacesAcrossLineEnds() {
        QFETCH(const QStringList, lines);
        QFETCH(const QString, pattern);
        QFETCH(const QString, replacement);
        QTEST(replaced(lines, {pattern, replacement}), "expected");
    }

    void followsItsOptions() {
        QCOMPARE(replaced({"Cat cat cats"},
                          {.pattern = "cat", .replacement = "x", .matchesCase = true, .needsWholeWords = true}),
                 {"Cat x cats"});
        QCOMPARE(replaced({"12,50 and 3,10"}, {R"((\d+),(\d\d))", R"(\1.\2)", true}), {"12.50 and 3.10"});
        QCOMPARE(replaced({"a😀b"}, {"x*", "y", true}), {"a😀b"});
        VERIFY_CONTAINS(errorOf([] { replaced({"a"}, {"(", "", true}); }), "not valid");
        VERIFY_CONTAINS(errorOf([] { replaced({QString(60, 'a') + "!b"}, {"(a+)+b", "", true}); }), "too many steps");
    }

    void aPageIsTurnedOnlyIfItsTextAgrees() {
        for (const double degrees : {0.0, 2.5, 90.0, 87.0, 183.0, 270.0}) {
            QVERIFY(std::abs(std::remainder(uprightTurnOf(turnedPage(degrees, 6)).degrees() + degrees, 360)) < 0.01);
        }
        QVERIFY(uprightTurnOf(turnedPage(20, 2)) == PageTurn()); // A sign in a photo.
        PageResult photo = turnedPage(90, 1);
        photo.regions[0].text = "Exit";
        QCOMPARE(uprightTurnOf(photo).quarters, 3);
        for (const char* misread : {"东", "101"}) {
            photo.regions[0].text = misread;
            QVERIFY(uprightTurnOf(photo) == PageTurn());
        }
        PageResult columns = turnedPage(90, 6);
        for (Region& line : columns.regions) {
            line.isVertical = true;
        }
        QVERIFY(uprightTurnOf(columns) == PageTurn());
    }
};

const Suite<RunningTextTest> kSuite("running_text", Application::None);

} // namespace glyphscope::test::running_text_test

#include "running_text_test.moc"
