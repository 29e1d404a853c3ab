#include "core/base/files.h"
#include "core/vision/load_pipeline.h"
#include "core/vision/networks/class_names.h"
#include "core/vision/networks/inspection.h"
#include "core/vision/objects/object_outlines.h"
#include "core/vision/objects/suppression.h"
#include "core/vision/pipeline/network_input.h"
#include "tests/support/colour_models.h"
#include "tests/support/engine/tensors.h"
#include "tests/support/environment.h"
#include "tests/support/suite.h"
#include "tests/support/text_images.h"

#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

#include <numeric>

namespace glyphscope::test::detection_test {

using Kind = Suppression::Kind;

std::unique_ptr<Pipeline> pipelineOf(const QString& model) {
    return loadPipeline({model.toStdString()}, std::nullopt, backendNamed("onednn"));
}

std::vector<Region> read(Pipeline& model, const QImage& image, const Settings& settings = {},
                         const std::function<void(const std::string&)>& warn = {}) {
    ReadOptions options{settings};
    options.warn = warn;
    return model.read(
        {image.constBits(), image.width(), image.height(), static_cast<std::size_t>(image.bytesPerLine())}, options);
}

QRect boundsOf(const Region& region) {
    const Point size = region.box[2] - region.box[0];
    return {qRound(region.box[0].x), qRound(region.box[0].y), qRound(size.x), qRound(size.y)};
}

/// An ONNX model for 64 x 64 pixels that gives `output` whatever the image, with the metadata that is named.
QByteArray constantDetector(const Tensor& output, const std::map<std::string, std::string>& metadata) {
    std::string text =
        join("opset_import { version: 17 } graph { input { name: 'x' type { tensor_type { elem_type: 1 shape { "
             "dim { dim_value: 1 } dim { dim_value: 3 } dim { dim_value: 64 } dim { dim_value: 64 } } } } }"
             "node { op_type: 'ReduceMin' input: 'x' output: 'least' attribute { name: 'keepdims' type: INT i: 0 } }"
             "node { op_type: 'Add' input: ['least', 'c'] output: 'y' } output { name: 'y' }"
             "initializer { name: 'c' data_type: 1 dims: ",
             toString(output.shape()), " float_data: [", listed(output.floats()), "] } }");
    for (const auto& [key, value] : metadata) {
        text += join("metadata_props { key: '", key, "' value: \"", value, "\" }");
    }
    return onnxFromText(text);
}

/// Takes any size, and gives two queries. The first has the scores -1, 3 and 0, and a box around (1/2, 1/4) that is
/// a quarter wide and high. The second scores 4 last. A mask that is not all ones would shift the box.
QByteArray constantDetr(bool takesMask) {
    const std::string mask =
        "input { name: 'pixel_mask' type { tensor_type { elem_type: 7 } } }"
        "node { op_type: 'Cast' input: 'pixel_mask' output: 'm' attribute { name: 'to' type: INT i: 1 } }"
        "node { op_type: 'ReduceMin' input: 'm' output: 'one' attribute { name: 'keepdims' type: INT i: 0 } }";
    return onnxFromText(join(
        "opset_import { version: 17 } graph { input { name: 'pixel_values' type { tensor_type { elem_type: 1 } } }",
        takesMask ? mask : "initializer { name: 'one' data_type: 1 float_data: 1 }",
        "initializer { name: 'zero' data_type: 1 float_data: 0 }"
        "initializer { name: 's' data_type: 1 dims: [1, 2, 3] float_data: [-1, 3, 0, -9, -9, 4] }"
        "initializer { name: 'b' data_type: 1 dims: [1, 2, 4] float_data: [0, -1.098612, -1.098612, -1.098612, "
        "0, -1, 0, 0] }"
        "node { op_type: 'ReduceMin' input: 'pixel_values' output: 'a' attribute { name: 'keepdims' type: INT i: 0 } }"
        "node { op_type: 'Mul' input: ['a', 'zero'] output: 'none' }"
        "node { op_type: 'Add' input: ['none', 's'] output: 'logits' }"
        "node { op_type: 'Add' input: ['none', 'one'] output: 'gain' }"
        "node { op_type: 'Mul' input: ['gain', 'b'] output: 'raw' }"
        "node { op_type: 'Sigmoid' input: 'raw' output: 'pred_boxes' }"
        "output { name: 'logits' } output { name: 'pred_boxes' } }"));
}

/// Zeros, but for the fourth box. At 64 x 64 pixels there are 84 cells.
Tensor oneBox(Dim boxes, const std::vector<float>& values, bool boxesLast) {
    const Dim length = std::ssize(values);
    Tensor output(DataType::Float, boxesLast ? Shape{1, length, boxes} : Shape{1, boxes, length});
    for (Dim index = 0; index < length; ++index) {
        output.floats()[boxesLast ? index * boxes + 3 : 3 * length + index] = values[index];
    }
    return output;
}

QImage blackImage() {
    QImage image(256, 128, QImage::Format_RGB32);
    image.fill(Qt::black);
    return image;
}

class DetectionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void givesDarknetsOwnBoxes_data() {
        QTest::addColumn<QString>("cfg");
        QTest::addColumn<Kind>("kind");
        QTest::addColumn<QSizeF>("input");
        QTest::newRow("yolo-fastest") << "yolo-fastest/yolo-fastest-1.1.cfg" << Kind::Greedy << QSizeF(320, 320);
        QTest::newRow("yolov3-tiny") << "darknet/cfg/yolov3-tiny.cfg" << Kind::Iou << QSizeF(224, 160);
        QTest::newRow("yolov4-tiny") << "darknet/cfg/yolov4-tiny.cfg" << Kind::Greedy << QSizeF(224, 160);
        QTest::newRow("yolov4") << "darknet/cfg/yolov4.cfg" << Kind::Greedy << QSizeF(160, 128);
        QTest::newRow("yolov7-tiny") << "darknet/cfg/yolov7-tiny.cfg" << Kind::Diou << QSizeF(160, 128);
    }

    void givesDarknetsOwnBoxes() {
        SKIP_WITHOUT_DATA();
        QFETCH(const QString, cfg);
        QFETCH(const Kind, kind);
        QFETCH(const QSizeF, input);
        const QString expected = dataPath(QString("expected/") + QTest::currentDataTag());
        const darknet::Config config = darknet::parseConfig(readBytes(dataPath("data/models/" + cfg)).toStdString());
        const Point size{static_cast<float>(input.width()), static_cast<float>(input.height())};
        const std::vector<Detection> found =
            suppress(decodeDarknet(outputsIn(expected.toStdString()), config.heads, {size, 0.25F}),
                     {kind, 0.45F, config.heads.back().distancePower, size, false, 1000});

        const std::vector<std::string> lines = splitLines(readBytes(expected + "/boxes.txt").toStdString());
        QCOMPARE(found.size(), lines.size());
        for (const std::string& line : lines) {
            Detection wanted;
            std::istringstream(line) >> wanted.classIndex >> wanted.score >> wanted.centre.x >> wanted.centre.y >>
                wanted.size.x >> wanted.size.y;
            const auto near = [&](Point pixels, Point share) {
                return (Point{pixels.x / size.x, pixels.y / size.y} - share).length() < 1e-4F;
            };
            const auto matches = [&](const Detection& box) {
                return box.classIndex == wanted.classIndex && std::abs(box.score - wanted.score) < 1e-5F &&
                       near(box.centre, wanted.centre) && near(box.size, wanted.size);
            };
            QVERIFY2(std::ranges::any_of(found, matches), line.c_str());
        }
    }

    void suppressionKeepsExactlyTheBoxesWithNoBetterRival() {
        const auto rivals = [](const Detection& a, const Detection& b) {
            const auto rectangle = [](const Detection& box) {
                return QRectF(box.centre.x - box.size.x / 2, box.centre.y - box.size.y / 2, box.size.x, box.size.y);
            };
            const QRectF shared = rectangle(a) & rectangle(b);
            const double area = shared.width() * shared.height();
            return a.classIndex == b.classIndex && a.score > b.score &&
                   area / (a.size.x * a.size.y + b.size.x * b.size.y - area) > 0.45;
        };
        Random random(6);
        for (int round = 0; round < 50; ++round) {
            std::vector<Detection> boxes(random.between(0, 80));
            for (Detection& box : boxes) {
                box = {{random.real(0, 50), random.real(0, 50)},
                       {random.real(10, 40), random.real(10, 40)},
                       random.real(0, 1),
                       random.between(0, 2)};
            }
            const std::vector<Detection> kept = suppress(boxes, {});
            QVERIFY(std::ranges::is_sorted(kept, std::greater{}, &Detection::score));
            for (const Detection& box : boxes) {
                const bool beaten =
                    std::ranges::any_of(kept, [&](const Detection& other) { return rivals(other, box); });
                QCOMPARE(std::ranges::count(kept, box.score, &Detection::score), beaten ? 0 : 1);
            }
        }
    }

    void orientedBoxesThatCrossAreBothKept() {
        const auto bar = [](float score, float angle) { return Detection{{50, 50}, {80, 8}, score, 0, angle}; };
        QCOMPARE(suppress({bar(0.9F, 0.7F), bar(0.8F, -0.7F)}, {.oriented = true}).size(), 2U);
        QCOMPARE(suppress({bar(0.9F, 0.7F), bar(0.8F, 0.72F), bar(NAN, 2)}, {.oriented = true}).size(), 1U);
    }

    void findsSquaresWithADarknetModel() {
        const QTemporaryDir folder;
        const std::vector<Region> found = read(*pipelineOf(writeSquareDetector(folder.path())), squaresImage());
        QCOMPARE(textsOf(found), QStringList({"red", "<b>blue", "red"}));
        QCOMPARE(boundsOf(found[1]), QRect(64, 32, 32, 32));
        QCOMPARE_LT(std::abs(found[2].score - 0.69F), 0.001F);
    }

    void saysWhenObjectsAreLeftOut() {
        const QTemporaryDir folder;
        const std::unique_ptr<Pipeline> detector = pipelineOf(writeSquareDetector(folder.path()));
        QStringList warnings;
        const auto warn = [&](const std::string& text) { warnings << QString::fromStdString(text); };
        Settings changes;
        changes.set("max-boxes", 3);
        QCOMPARE(read(*detector, squaresImage(), changes, warn).size(), 3U);
        QCOMPARE(warnings, {});
        changes.set("max-boxes", 2);
        QCOMPARE(read(*detector, squaresImage(), changes, warn).size(), 2U);
        VERIFY_CONTAINS(warnings.join('|'), QRegularExpression("^only the best 2 objects .* 0.69 .*max-boxes[^|]*$"));

        QCOMPARE(suppress(std::vector(30001, Detection{{5, 5}, {9, 9}, 0.5F}), {}, warn).size(), 1U);
        VERIFY_CONTAINS(warnings.back(), "30000 of 30001");
    }

    // The image lies letterboxed at a quarter of its size, 16 pixels below the input's top.
    void tellsYoloExportsApart_data() {
        QTest::addColumn<QByteArray>("model");
        QTest::addColumn<QString>("kind");
        const std::map<std::string, std::string> names{{"names", "{0: 'cat', 1: 'it\\\\'s a dog'}"}};
        QTest::newRow("v5") << constantDetector(oneBox(252, {32, 24, 16, 8, 0.8F, 0.1F, 0.75F}, false), names)
                            << "YOLOv5";
        QTest::newRow("v8") << constantDetector(oneBox(84, {32, 24, 16, 8, 0.1F, 0.6F}, true), names) << "YOLOv8";
        QTest::newRow("v8, transposed") << constantDetector(oneBox(84, {32, 24, 16, 8, 0.1F, 0.6F}, false), names)
                                        << "YOLOv8";
        QTest::newRow("oriented") << constantDetector(oneBox(84, {32, 24, 8, 16, 0.1F, 0.6F, 1.5708F}, true),
                                                      {*names.begin(), {"task", "obb"}})
                                  << "oriented";
    }

    void tellsYoloExportsApart() {
        QFETCH(const QByteArray, model);
        QFETCH(const QString, kind);
        const QTemporaryDir folder;
        const std::unique_ptr<Pipeline> detector = pipelineOf(writeBytes(folder.filePath("a.onnx"), model));
        VERIFY_CONTAINS(detector->traits.kind.c_str(), kind);
        QVERIFY(detector->traits.guessed.empty());
        const std::vector<Region> found = read(*detector, blackImage());
        QCOMPARE(textsOf(found), {"it's a dog"});
        QCOMPARE(boundsOf(found[0]), QRect(96, 16, 64, 32));
        QCOMPARE(found[0].score, 0.6F);
    }

    void refusesAModelThatIsNotWhatItCallsItself() {
        const QTemporaryDir folder;
        const auto errorFor = [&](const char* task) {
            const QByteArray model =
                constantDetector(oneBox(84, {0, 0, 0, 0, 0, 0}, true), {{"names", "['a']"}, {"task", task}});
            return errorOf([&] { pipelineOf(writeBytes(folder.filePath("a.onnx"), model)); });
        };
        VERIFY_CONTAINS(errorFor("segment"), "a.onnx: it calls itself a 'segment' model");
        VERIFY_CONTAINS(errorFor("pose"), "a.onnx: it calls itself a 'pose' model");
    }

    void aPoseModelGivesItsPointsInTheImage() {
        const QTemporaryDir folder;
        const Tensor output(DataType::Float, {1, 11, 84});
        for (Dim row = 0; const float value : {32.F, 32.F, 20.F, 10.F, 0.9F, 25.F, 30.F, 0.8F, 40.F, 34.F, 0.1F}) {
            output.floats()[84 * row++ + 5] = value;
        }
        const QByteArray model =
            constantDetector(output, {{"names", "['a']"}, {"task", "pose"}, {"kpt_shape", "[2, 3]"}});
        const std::vector<Region> found =
            read(*pipelineOf(writeBytes(folder.filePath("a.onnx"), model)), blackImage().scaled(128, 64));
        QCOMPARE(found.size(), 1U);
        QCOMPARE(boundsOf(found[0]), QRect(44, 22, 40, 20));
        QVERIFY(std::get<KeyPointOutline>(found[0].outline) == (KeyPointOutline{{{{50, 28}, 0.8F}, {{80, 36}, 0.1F}}}));
    }

    void aMaskIsItsPrototypesWeightedAndCutToTheBox() {
        const Tensor prototypes(DataType::Float, {1, 2, 16, 16});
        for (int cell = 0; cell < 256; ++cell) { // The first falls to the right through x = 32, and the second is 1.
            prototypes.floats()[cell] = 7.5F - static_cast<float>(cell % 16);
            prototypes.floats()[256 + cell] = 1;
        }
        const Placement placement = InputRecipe{.size = {64, 64}}.place({128, 128});
        const Mask mask = maskFromPrototypes(prototypes, std::array{1.0F, 2.0F}, {10, 20, 100, 50}, placement);
        QVERIFY(mask.bounds() == (PixelBox{10, 20, 80, 50}));
        QCOMPARE(mask.area(), 70 * 30);
    }

    void aClassifierSaysWhatItHasGuessed() {
        const QTemporaryDir folder;
        writeBytes(folder.filePath("labels.txt"), "0 first\n1 second\n2 third\n");
        const std::unique_ptr<Pipeline> model = pipelineOf(writeBytes(folder.filePath("a.onnx"), channelClassifier()));
        QVERIFY(model->traits.guessed.contains("channels") && model->traits.guessed.contains("input-width"));
        QImage red = blackImage();
        red.fill(Qt::red);
        const std::vector<Region> classes = read(*model, red);
        QCOMPARE(classes.at(0).label, "first");
        QCOMPARE(classes.at(0).score + classes.at(1).score + classes.at(2).score, 1.0F);
        Settings changes;
        changes.set("channels", "bgr");
        changes.set("top", 1);
        QCOMPARE(textsOf(read(*model, red, changes)), {"third"});
    }

    void aClassifierTakesItsNamesWithoutATask() {
        const QTemporaryDir folder;
        // Protobuf merges messages that follow each other.
        const QByteArray names = onnxFromText("metadata_props { key: 'names' value: \"{0: 'r', 1: 'g', 2: 'b'}\" }");
        QImage blue = blackImage();
        blue.fill(Qt::blue);
        QCOMPARE(
            read(*pipelineOf(writeBytes(folder.filePath("a.onnx"), channelClassifier() + names)), blue).at(0).label,
            "b");
    }

    void takesLabelsAndPreparationFromBesideAnExport() {
        const QTemporaryDir folder;
        const QString network = writeBytes(folder.filePath("onnx/model.onnx"), channelClassifier());
        writeBytes(folder.filePath("config.json"), "# Another program's");
        QVERIFY(pipelineOf(network)->traits.lacksNames);
        writeBytes(folder.filePath("config.json"), R"({"id2label": {"2": "b", "0": "r", "1": "g"}})");
        QCOMPARE(listed(pipelineOf(network)->traits.classNames), "r, g, b");
        for (const char* cutShort : {R"({"id2label": {"0": "r", )", ""}) {
            writeBytes(folder.filePath("config.json"), cutShort);
            VERIFY_CONTAINS(errorOf([&] { pipelineOf(network); }), "config.json: ");
        }
        writeBytes(folder.filePath("config.json"), R"({"id2label": {"0": "LABEL_0", "1": "LABEL_1", "2": "LABEL_2"}})");
        writeBytes(folder.filePath("onnx/labels.txt"), "x\ny\nz\n");
        QCOMPARE(listed(pipelineOf(network)->traits.classNames), "x, y, z");
    }

    // The means of the input's channels that transformers 4.57 gives for an image of 200 x 100 whose red rises from
    // left to right in a curve, whose green does so downwards, and whose blue is 200.
    void preparesAnImageAsTransformersDoes_data() {
        QTest::addColumn<QByteArray>("config");
        QTest::addColumn<QSize>("size");
        QTest::addColumn<std::vector<float>>("means");
        const auto row = [](const char* kind, const char* entries, QSize size, const std::vector<float>& means) {
            QTest::newRow(kind) << QByteArray::fromStdString(join(R"({"image_processor_type": ")", kind,
                                                                  R"(ImageProcessor", )", entries, '}'))
                                << size << means;
        };
        row("ViT", R"("size": 32, "image_mean": [0.5, 0.5, 0.5], "image_std": [0.5, 0.5, 0.5])", {32, 32},
            {-0.3544F, -0.3591F, 0.5686F});
        row("DeiT",
            R"("size": {"height": 40, "width": 40}, "do_center_crop": true, "crop_size": {"height": 32, )"
            R"("width": 32}, "resample": 3, "image_mean": [0.5, 0.5, 0.5], "image_std": [0.5, 0.5, 0.5])",
            {32, 32}, {-0.4132F, -0.4179F, 0.5686F});
        row("MobileNetV2",
            R"("size": {"shortest_edge": 40}, "do_center_crop": true, "crop_size": 32, )"
            R"("image_mean": [0.5, 0.5, 0.5], "image_std": [0.5, 0.5, 0.5])",
            {32, 32}, {-0.4919F, -0.4174F, 0.5686F});
        row("ConvNext",
            R"("size": {"shortest_edge": 32}, "crop_pct": 0.5, "image_mean": [0.5, 0.5, 0.5], )"
            R"("image_std": [0.5, 0.5, 0.5])",
            {32, 32}, {-0.5071F, -0.4811F, 0.5686F});
        row("Levit", R"("size": {"shortest_edge": 28}, "do_center_crop": true, "crop_size": 28, "resample": 3)",
            {28, 28}, {-0.9975F, -0.6896F, 1.6814F});
        row("MobileViT",
            R"("size": {"shortest_edge": 40}, "do_center_crop": true, "crop_size": 32, )"
            R"("do_flip_channel_order": true)",
            {32, 32}, {0.7843F, 0.2913F, 0.2540F});
        row("EfficientNet",
            R"("size": {"height": 32, "width": 48}, "resample": 2, "rescale_factor": 0.0078125, )"
            R"("rescale_offset": true, "include_top": true, "image_mean": [0.5, 0.5, 0.5], )"
            R"("image_std": [0.5, 0.5, 0.5])",
            {48, 32}, {-3.4284F, -3.4463F, 0.2500F});
        row("Detr",
            R"("size": {"max_height": 48, "max_width": 48}, "do_pad": true, "pad_size": {"height": 48, )"
            R"("width": 48})",
            {48, 48}, {-0.3543F, -0.3034F, 0.8407F});
        row("ConditionalDetr", R"("size": {"max_height": 64, "max_width": 32})", {32, 16},
            {-0.7083F, -0.6056F, 1.6814F});
        row("DeformableDetr",
            R"("size": {"shortest_edge": 20, "longest_edge": 60}, "pad_size": {"height": 32, "width": 64})", {64, 32},
            {-0.2769F, -0.2368F, 0.6568F});
    }

    void preparesAnImageAsTransformersDoes() {
        QFETCH(const QByteArray, config);
        QFETCH(const QSize, size);
        QFETCH(const std::vector<float>, means);
        const QTemporaryDir folder;
        writeBytes(folder.filePath("preprocessor_config.json"), config);
        const bool isDetr = config.contains("Detr");
        const std::unique_ptr<Pipeline> model =
            pipelineOf(writeBytes(folder.filePath("model.onnx"), isDetr ? constantDetr(true) : channelClassifier()));
        QVERIFY(model->traits.guessed.empty());
        QImage image(200, 100, QImage::Format_RGB32);
        for (int y = 0; y < 100; ++y) {
            for (int x = 0; x < 200; ++x) {
                image.setPixel(x, y, qRgb(x * x / 160, y * y / 40, 200));
            }
        }
        Tensor input = Tensor::scalar(0);
        model->read({image.constBits(), 200, 100, 800}, {.onNetworkInput = [&](const NetworkInput& networkInput) {
                        input = networkInput.items.front().front();
                    }});
        QCOMPARE(input.shape(), (Shape{1, 3, size.height(), size.width()}));
        const int pixels = size.width() * size.height();
        for (std::size_t channel = 0; channel < 3; ++channel) {
            const std::span<const float> plane = input.floats().subspan(channel * pixels, pixels);
            QCOMPARE_LT(std::abs(std::accumulate(plane.begin(), plane.end(), 0.0) / pixels - means[channel]), 2e-3);
        }
    }

    void anExportThatLeavesItsChannelsOpenIsInspectedWithThree() {
        const QTemporaryDir folder;
        const QByteArray model = onnxFromText(
            "opset_import { version: 17 } graph { input { name: 'x' type { tensor_type { elem_type: 1 shape { "
            "dim { dim_param: 'n' } dim { dim_param: 'c' } dim { dim_param: 'h' } dim { dim_param: 'w' } } } } }"
            "node { op_type: 'GlobalAveragePool' input: 'x' output: 'y' } output { name: 'y' } }");
        const std::string file = writeBytes(folder.filePath("a.onnx"), model).toStdString();
        QCOMPARE(inspectNetwork(file, {}, {}, backendNamed("reference")->evaluate).inputs.at(0),
                 (Shape{1, 3, 224, 224}));
    }

    void readsAnExportOfDetr() {
        const QTemporaryDir folder;
        const auto objectsWith = [&](bool takesMask) {
            return read(*pipelineOf(writeBytes(folder.filePath("model.onnx"), constantDetr(takesMask))), blackImage());
        };
        QCOMPARE(textsOf(objectsWith(false)), {"class 1"});
        writeBytes(folder.filePath("config.json"), R"({"id2label": {"0": "cat", "1": "dog"}})");
        std::vector<Region> found = objectsWith(true);
        QCOMPARE(textsOf(found), {"dog"});
        QCOMPARE_LT(std::abs(found[0].score - 0.9362F), 1e-4F); // The softmax of -1, 3 and 0.
        QCOMPARE(boundsOf(found[0]), QRect(96, 16, 64, 32));

        // The image fills the upper half of the padded input, of which the box is a fraction.
        writeBytes(folder.filePath("preprocessor_config.json"),
                   R"({"size": {"max_height": 64, "max_width": 64}, "pad_size": {"height": 64, "width": 64}})");
        QCOMPARE(boundsOf(objectsWith(true).at(0)), QRect(96, 32, 64, 64));

        // With a label for every score, none means "no object".
        writeBytes(folder.filePath("config.json"), R"({"id2label": {"0": "cat", "1": "dog", "2": "fox"}})");
        found = objectsWith(true);
        QCOMPARE(found.at(0).label, "fox");
        QCOMPARE_LT(std::abs(found[0].score - 0.9820F), 1e-4F); // The sigmoid of 4.
    }

    void readsADetrThatWasFineTunedWithPadding() {
        const QTemporaryDir folder;
        for (const QString name : {"config.json", "model.safetensors"}) {
            writeBytes(folder.filePath(name), readBytes(sourcePath("tests/fixtures/models/detr/" + name)));
        }
        const auto save = [&](const QByteArray& size) {
            writeBytes(folder.filePath("preprocessor_config.json"),
                       R"({"do_pad": true, "pad_size": {"height": 48, "width": 48}, "size": )" + size + '}');
        };
        save(R"({"max_height": 48, "max_width": 48.0})");
        QCOMPARE(pipelineOf(folder.path())->traits.settings.whole("input-width"), 48);
        save(R"({"tallest": 48})");
        VERIFY_CONTAINS(errorOf([&] { pipelineOf(folder.path()); }), R"(a size of {"tallest":48} is not supported)");
    }

    void namesMeanTheSameHoweverTheyWereSaved() {
        const std::vector<std::string> names{"traffic light", "猫", "7 up"};
        for (const auto& [habit, bytes] : savedVariants("traffic light\n猫\n7 up\n")) {
            QVERIFY2(parseNameList(bytes.toStdString()) == names, habit.c_str());
        }
        VERIFY_CONTAINS(errorOf([] { parseNameList("tea\ncaf\xE9\n"); }), "line 2 is not UTF-8");
    }

    void takesNamesFromADataFileAndCountsThem() {
        const QTemporaryDir folder;
        const QString cfg = writeSquareDetector(folder.filePath("cfg"));
        QFile::remove(folder.filePath("cfg/squares.names"));
        QVERIFY(pipelineOf(cfg)->traits.lacksNames);
        const QString list = writeBytes(folder.filePath("lists/mine.list"), "a\nb\n");
        for (const auto& [habit, bytes] : savedVariants("classes= 2\nnames = lists\\mine.list\n")) {
            writeBytes(folder.filePath("cfg/squares.data"), bytes);
            QVERIFY2(listed(pipelineOf(cfg)->traits.classNames) == "a, b", habit.c_str());
        }
        writeBytes(list, "a\nb\nc\n");
        VERIFY_CONTAINS(errorOf([&] { pipelineOf(cfg); }),
                        "mine.list: it lists 3 names, but the network has 2 classes");
    }
};

const Suite<DetectionTest> kSuite("detection", Application::Console);

} // namespace glyphscope::test::detection_test

#include "detection_test.moc"
