#include "core/input/image_view.h"
#include "core/vision/load_pipeline.h"
#include "core/vision/pipeline/network_input.h"
#include "core/vision/structure_networks/layout_classes.h"
#include "core/vision/structure_networks/table_parts.h"
#include "core/vision/structure_networks/table_tokens.h"
#include "tests/support/colour_models.h"
#include "tests/support/environment.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>
#include <QTest>

namespace glyphscope::test::structure_networks_test {

/// Such as "0,0 2x1 head": the row and column, and then the spans if there are any.
QString placesOf(const std::vector<PredictedCell>& cells) {
    std::vector<std::string> places;
    std::ranges::transform(cells, std::back_inserter(places), [](const PredictedCell& cell) {
        const bool spans = cell.rowSpan * cell.columnSpan > 1;
        return join(cell.row, ',', cell.column, spans ? join(' ', cell.rowSpan, 'x', cell.columnSpan) : "",
                    cell.isHeader ? " head" : "");
    });
    return QString::fromStdString(listed(places, "; "));
}

PredictedTable tableOf(const std::vector<int>& ids) {
    std::vector<TableToken> tokens(ids.size());
    std::ranges::transform(ids, tokens.begin(), [](int id) { return TableToken{id}; });
    return tableOfTokens(tokens);
}

QImage filledImage(int width, int height, const QColor& colour) {
    QImage image(width, height, QImage::Format_RGB32);
    image.fill(colour);
    return image;
}

std::filesystem::path tinyModel(const QString& name) {
    return sourcePath("tests/fixtures/models/" + name).toStdString();
}

/// Takes PP-DocLayout's inputs. It gives `rows`, whose boxes are fractions of the page, in the page's pixels.
QByteArray paddleLayoutGiving(const std::vector<std::vector<float>>& rows) {
    std::vector<std::string> values;
    std::ranges::transform(rows, std::back_inserter(values), [](const auto& row) { return listed(row); });
    const std::size_t length = rows.front().size();
    Shape factors{2, 2, 1, 0, 1, 0};
    factors.resize(length, 2);
    std::string inputs;
    for (const char* name : {"im_shape", "image", "scale_factor"}) {
        inputs += join("input { name: '", name, "' type { tensor_type { elem_type: 1 } } }");
    }
    return onnxFromText(
        join("opset_import { version: 17 } graph { ", inputs, "output { name: 'size' } output { name: 'boxes' }",
             "initializer { name: 'rows' data_type: 1 dims: [", rows.size(), ',', length, "] float_data: [",
             listed(values), "] }", "initializer { name: 'one' data_type: 1 dims: [1, 1] float_data: 1 }",
             "initializer { name: 'which' data_type: 7 dims: ", length, " int64_data: ", toString(factors), " }",
             "node { op_type: 'Div' input: ['im_shape', 'scale_factor'] output: 'size' }"
             "node { op_type: 'Concat' input: ['size', 'one'] output: 'all' attribute { name: 'axis' type: INT i: 1 } }"
             "node { op_type: 'Gather' input: ['all', 'which'] output: 'f' attribute { name: 'axis' type: INT i: 1 } }"
             "node { op_type: 'Mul' input: ['rows', 'f'] output: 'boxes' } }"));
}

class StructureNetworksTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void tokensBecomeCells_data() {
        QTest::addColumn<std::vector<int>>("ids");
        QTest::addColumn<QString>("places");
        QTest::newRow("a header and spans")
            << std::vector{1, 5, 7, 29, 8, 9, 7, 10, 8, 9, 6, 5, 48, 48, 6, 2, 3, 5, 48, 6, 4, 49}
            << "0,0 2x1 head; 0,1 1x2 head; 1,1 head; 1,2 head; 2,0";
        QTest::newRow("a span past the last row") << std::vector{5, 7, 33, 11, 8, 9, 6, 5, 48, 6, 49} << "0,0 2x3; 1,3";
        QTest::newRow("a span into another")
            << std::vector{5, 48, 7, 29, 8, 9, 6, 5, 7, 11, 8, 9, 6, 49} << "0,0; 0,1 2x1; 1,0";
        QTest::newRow("a row filled from above")
            << std::vector{5, 7, 29, 8, 9, 6, 5, 6, 5, 48, 6, 49} << "0,0 2x1; 2,0";
        QTest::newRow("stray tokens") << std::vector{10, 6, 48, 30, 5, 48, 49, 48} << "0,0; 1,0";
    }

    void tokensBecomeCells() {
        QFETCH(const std::vector<int>, ids);
        QTEST(placesOf(tableOf(ids).cells), "places");
        QVERIFY(!tableOf(ids).isCutShort);
    }

    void tokensWithoutAnEndAreCutShort() {
        const PredictedTable table = tableOf({5, 48, 48, 6, 5, 48});
        QVERIFY(table.isCutShort);
        QCOMPARE(placesOf(table.cells), "0,0; 0,1");
    }

    void rowsAndColumnsCrossInCells() {
        using enum TablePart::Kind;
        const std::vector<PredictedCell> cells = cellsOfParts({{RowBand, {0, 20, 90, 30}, 0.9F},
                                                               {RowBand, {0, 0, 90, 10}, 0.9F},
                                                               {RowBand, {0, 12, 90, 23}, 0.6F},
                                                               {RowBand, {0, 10, 90, 20}, 0.9F},
                                                               {RowBand, {0, 30, 90, 40}, 0.9F},
                                                               {ColumnBand, {40, 0, 90, 40}, 0.9F},
                                                               {ColumnBand, {0, 0, 40, 40}, 0.9F},
                                                               {Header, {0, 0, 90, 17}, 0.9F},
                                                               {SpanningCell, {0, 0, 90, 10}, 0.6F},
                                                               {SpanningCell, {2, 1, 45, 29}, 0.8F},
                                                               {RowTitle, {0, 21, 30, 29}, 0.7F}});
        QCOMPARE(placesOf(cells), "0,0 2x1 head; 0,1 head; 1,1 head; 2,0 1x2; 3,0; 3,1");
        QVERIFY(cells.front().box == (Box{0, 0, 40, 20}));
        QVERIFY(cells.back().box == (Box{40, 30, 90, 40}));
        QVERIFY(cellsOfParts({{RowBand, {0, 0, 9, 9}, 1}, {RowTitle, {0, 0, 9, 9}, 1}}).empty());
    }

    void classNamesTellTheKinds() {
        const auto blockOf = [](const std::vector<std::string>& names, float top = 0) {
            return LayoutClasses(names).blockOf(0, {0, top, 10, top + 10}, 1, 100);
        };
        const LayoutBox none{.kind = BlockKind::Formula};
        QCOMPARE(blockOf({"Page-footer"}).value_or(none).kind, BlockKind::Footer);
        QCOMPARE(blockOf({"plain text"}).value_or(none).kind, BlockKind::Paragraph);
        QCOMPARE(blockOf({"figure_title"}).value_or(none).kind, BlockKind::Caption);
        QCOMPARE(blockOf({"abandon"}).value_or(none).kind, BlockKind::Header);
        QCOMPARE(blockOf({"abandon"}, 80).value_or(none).kind, BlockKind::Footer);
        QVERIFY(blockOf({"Title", "Section-header"}).value_or(none).isTitle);
        QCOMPARE(blockOf({"title", "text"}).value_or(none).kind, BlockKind::Heading);
        QVERIFY(!blockOf({"title", "text"}).value_or(none).isTitle);
        QVERIFY(!blockOf({"inline_formula"}));
        QVERIFY(!blockOf({"signature", "text", "table"}));
    }

    void aDetectorWithALayoutsNamesFindsBlocks() {
        const QTemporaryDir folder;
        const std::filesystem::path file = writeSquareDetector(folder.path()).toStdString();
        VERIFY_CONTAINS(errorOf([&] { layoutModelAt(file, backendNamed("onednn")); }),
                        "squares.cfg: its classes (red, <b>blue) are not those of a page's layout");
        VERIFY_CONTAINS(errorOf([&] { tableModelAt(file, backendNamed("onednn")); }), "does not find a table's cells");

        writeBytes(folder.filePath("squares.names"), "Table\nPicture\n");
        const QImage page = squaresImage();
        const std::vector<LayoutBox> blocks = layoutModelAt(file, backendNamed("onednn"))->findBlocks(viewOf(page), {});
        QCOMPARE(blocks.size(), 3U);
        for (const LayoutBox& block : blocks) {
            const QColor colour = page.pixelColor(qRound(block.box.centre().x), qRound(block.box.centre().y));
            QCOMPARE(block.kind, colour.red() > colour.blue() ? BlockKind::Table : BlockKind::Figure);
            QVERIFY(!block.order);
        }
    }

    void paddleLayoutGivesBlocksInItsOrder_data() {
        QTest::addColumn<int>("length");
        QTest::addColumn<QString>("order");
        QTest::newRow("plus-L") << 6 << "-1 -1 -1";
        QTest::newRow("V3") << 7 << "1 0 2";
        QTest::newRow("V2") << 8 << "2 0 1";
    }

    void paddleLayoutGivesBlocksInItsOrder() {
        QFETCH(const int, length);
        std::vector<std::vector<float>> rows{{0, 0.9F, 0.25F, 0.5F, 0.5F, 1.5F, 7, 1},
                                             {1, 0.8F, 0, 0, 1, 0.25F, 3, 0},
                                             {2, 0.7F, 0.5F, 0.5F, 1, 1, 7, 2},
                                             {0, 0.6F, 0.25F, 0.5F, 0.5F, 0.9F, 8, 0}, // A double.
                                             {2, 0.5F, 0, 0, 1, 1, 9, 0},              // The whole page.
                                             {0, 0.2F, 0, 0.3F, 0.1F, 0.4F, 0, 0}};
        for (std::vector<float>& row : rows) {
            row.resize(length);
        }
        const QTemporaryDir folder;
        const std::filesystem::path file =
            writeBytes(folder.filePath("inference.onnx"), paddleLayoutGiving(rows)).toStdString();
        VERIFY_CONTAINS(errorOf([&] { layoutModelAt(file, backendNamed("onednn")); }), "its inference.yml");
        writeBytes(
            folder.filePath("inference.yml"),
            "Preprocess:\n- {type: Resize, target_size: [32, 48]}\n"
            "- {type: NormalizeImage, norm_type: none, mean: [1, 1, 1]}\nlabel_list: [text, doc_title, image]\n");

        Tensors given;
        const QImage page = filledImage(200, 400, Qt::red);
        const std::vector<LayoutBox> blocks =
            layoutModelAt(file, backendNamed("onednn"))
                ->findBlocks(viewOf(page),
                             {.onNetworkInput = [&](const NetworkInput& input) { given = input.items[0]; }});
        QCOMPARE(given[1].shape(), (Shape{1, 3, 32, 48}));
        QCOMPARE(given[1].floats().front(), 1.0F);
        QCOMPARE(given[1].floats().back(), 0.0F);
        QCOMPARE(blocks.size(), 3U);
        QCOMPARE(blocks[0].box.left, 50.0F);
        QCOMPARE(blocks[0].box.top, 200.0F);
        QCOMPARE(blocks[0].box.bottom, 400.0F);
        QVERIFY(blocks[1].isTitle);
        QCOMPARE(blocks[2].kind, BlockKind::Figure);
        QTEST(QString::fromStdString(join(blocks[0].order.value_or(-1), ' ', blocks[1].order.value_or(-1), ' ',
                                          blocks[2].order.value_or(-1))),
              "order");
    }

    void slanetGetsTheTableInTheCornerOfZeros_data() {
        QTest::addColumn<QString>("name");
        QTest::newRow("ONNX") << "onnx_table_decoder";
        QTest::newRow("Paddle") << "paddle2_table_decoder";
    }

    void slanetGetsTheTableInTheCornerOfZeros() {
        QFETCH(const QString, name);
        const std::shared_ptr<TableModel> model = tableModelAt(tinyModel(name), backendNamed("onednn"));
        NetworkInput given;
        const QImage image = filledImage(976, 301, Qt::blue);
        model->findCells(viewOf(image), {.onNetworkInput = [&](const NetworkInput& input) { given = input; }});
        const Tensor pixels = given.items.at(0).at(0);
        QCOMPARE(pixels.shape(), (Shape{1, 3, 488, 488}));
        QCOMPARE(pixels.floats()[150 * 488 - 1], (1 - 0.485F) / 0.229F);
        QCOMPARE(pixels.floats()[Dim{150} * 488], 0.0F);
        QCOMPARE(pixels.floats()[Dim{2} * 488 * 488], -0.406F / 0.225F);
    }

    void slanetsCornersAreFractionsOfTheLongSide() {
        std::vector<int> scores(200);
        for (int step = 0; const int id : {5, 48, 6, 49}) {
            scores[50 * step++ + id] = 1;
        }
        std::vector<float> corners(8);
        corners.insert(corners.end(), {0.25F, 0.125F, 0.5F, 0.0625F, 0.75F, 0.375F, 0.125F, 0.25F});
        corners.resize(32);
        const QTemporaryDir folder;
        const QString file =
            writeBytes(folder.filePath("cells.onnx"),
                       onnxFromText(join("graph { input { name: 'x' type { tensor_type { elem_type: 1 } } } output { "
                                         "name: 'a' } output { name: 'b' }"
                                         "initializer { name: 'a' data_type: 1 dims: [1, 4, 50] float_data: [",
                                         listed(scores),
                                         "] }"
                                         "initializer { name: 'b' data_type: 1 dims: [1, 4, 8] float_data: [",
                                         listed(corners), "] } }")));
        const QImage image = filledImage(400, 120, Qt::white);
        const PredictedTable table =
            tableModelAt(file.toStdString(), backendNamed("onednn"))->findCells(viewOf(image), {});
        QCOMPARE(placesOf(table.cells), "0,0");
        QVERIFY(table.cells[0].box == (Box{50, 25, 300, 120}));
        QVERIFY(!table.isCutShort);
    }

    void aModelForAnotherJobIsRefused() {
        const std::shared_ptr<Backend> backend = backendNamed("onednn");
        QVERIFY(tableModelAt(tinyModel("table_transformer"), backend));
        VERIFY_CONTAINS(errorOf([&] { layoutModelAt(tinyModel("table_transformer"), backend); }),
                        "are not those of a page's layout");
        VERIFY_CONTAINS(errorOf([&] { tableModelAt(tinyModel("resnet"), backend); }),
                        "found no table structure model there, but a classifier");
    }
};

const Suite<StructureNetworksTest> kSuite("structure_networks", Application::None);

} // namespace glyphscope::test::structure_networks_test

#include "structure_networks_test.moc"
