#include "core/layout/grid_fitting.h"
#include "core/layout/layout_edits.h"
#include "core/layout/layout_json.h"
#include "tests/support/environment.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QRandomGenerator>
#include <QTest>

namespace glyphscope::test::table_grid_test {

TableGrid evenGrid(int rows, int columns) {
    TableGrid grid({0, 0, 100.0F * static_cast<float>(columns), 100.0F * static_cast<float>(rows)});
    for (int line = 1; line < std::max(rows, columns); ++line) {
        grid.addLine(Axis::Rows, 100.0F * static_cast<float>(line));
        grid.addLine(Axis::Columns, 100.0F * static_cast<float>(line));
    }
    return grid;
}

void changeAtRandom(TableGrid& grid, QRandomGenerator& random) {
    const Axis axis = random.bounded(2) == 0 ? Axis::Rows : Axis::Columns;
    const auto place = [&] { return static_cast<float>(random.bounded(-20, 520)); };
    const auto cell = [&] { return CellSpan{random.bounded(grid.rows()), random.bounded(grid.columns())}; };
    const int line = random.bounded(static_cast<int>(grid.lines(axis).size()));
    switch (random.bounded(9)) {
    case 0: grid.merge(cell().unitedWith(cell())); break;
    case 1: grid.split(cell()); break;
    case 2: grid.removeLine(axis, line); break;
    case 3: grid.moveLine(axis, line, place()); break;
    case 4: grid.setHeaderRows(line); break;
    case 5: grid.setBox({place() / 4, place() / 4, 300 + place(), 300 + place()}); break;
    default: grid.addLine(axis, place());
    }
}

class TableGridTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anyEditsLeaveEachPlaceInOneCell() {
        QRandomGenerator random(19);
        for (int round = 0; round < 40; ++round) {
            TableGrid grid = evenGrid(4, 5);
            for (int step = 0; step < 40; ++step) {
                changeAtRandom(grid, random);
                int places = 0;
                for (const CellSpan& cell : grid.cells()) {
                    places += cell.rowSpan * cell.columnSpan;
                    QVERIFY(grid.cellAt(cell.endRow() - 1, cell.endColumn() - 1) == cell &&
                            grid.boxOf(cell).area() >= 1);
                    QVERIFY(cell.row >= grid.headerRows() || cell.endRow() <= grid.headerRows());
                }
                QCOMPARE(places, grid.rows() * grid.columns());
            }
            const PageLayout layout{{800, 600, 90}, {{.kind = BlockKind::Table, .box = grid.box(), .grid = grid}}};
            const PageLayout again = layoutFromJson(toJson(layout));
            QVERIFY(again.blocks.at(0).grid.value_or(TableGrid()).cells() == grid.cells());
            QCOMPARE(toJson(again), toJson(layout));
        }
    }

    void linesLeaveMergedCellsWhole() {
        TableGrid grid = evenGrid(3, 3);
        grid.merge({0, 1, 1, 2});
        grid.setHeaderRows(1);
        grid.addLine(Axis::Columns, 150);
        grid.addLine(Axis::Rows, 50);
        QVERIFY(grid.mergedCells() == std::vector<CellSpan>({{0, 1, 2, 3}}));
        QCOMPARE(grid.headerRows(), 2);
        grid.removeLine(Axis::Columns, 1);
        QVERIFY(grid.mergedCells() == std::vector<CellSpan>({{0, 0, 2, 3}}));
    }

    void linesRunBetweenKnownCells() {
        const std::vector<KnownCell> cells{{{0, 0, 1, 2}, Box{30, 0, 70, 10}},
                                           {{1, 0}, Box{0, 20, 20, 30}},
                                           {{1, 1}, Box{60, 20, 90, 30}},
                                           {{2, 0}, {}},
                                           {{2, 1}, {}}};
        const TableGrid grid = gridAround({0, 0, 100, 50}, cells);
        QCOMPARE(grid.lines(Axis::Columns), std::vector<float>({0, 40, 100}));
        QCOMPARE(grid.lines(Axis::Rows), std::vector<float>({0, 15, 31, 50}));
        QCOMPARE(grid.cells().size(), 5);
    }

    void aBlockTakesThePlaceOfThoseWithinIt() {
        PageLayout layout;
        for (const float top : {0.0F, 20.0F, 40.0F, 60.0F}) {
            layout.blocks.push_back({.box = {0, top, 100, top + 10}});
        }
        QCOMPARE(addBlock(layout, {0, 18, 100, 52}), 1);
        QCOMPARE(resizeBlock(layout, 1, {0, -1, 100, 52}), 0);
        QCOMPARE(layout.blocks.size(), 2);
        QCOMPARE(moveBlock(layout, 0, 5), 1);
        QCOMPARE(layout.blocks.front().box.top, 60);
    }

    void damagedLayoutsAreRefused() {
        const auto errorFor = [](const QJsonObject& block) {
            return errorOf([&] { layoutFromJson({{"width", 9}, {"height", 9}, {"blocks", QJsonArray{block}}}); });
        };
        VERIFY_CONTAINS(errorFor({{"kind", "poem"}}), "unknown kind 'poem'");
        VERIFY_CONTAINS(errorFor({{"kind", "table"}}), "no box");
        VERIFY_CONTAINS(errorFor({{"kind", "table"}, {"box", QJsonArray{0, 0, 1e30, 1}}}), "far outside");
    }
};

const Suite<TableGridTest> kSuite("table_grid", Application::None);

} // namespace glyphscope::test::table_grid_test

#include "table_grid_test.moc"
