#include "core/import/files.h"
#include "core/vision/class_names.h"
#include "core/vision/model.h"
#include "core/vision/suppression.h"
#include "tests/support/colour_models.h"
#include "tests/support/environment.h"
#include "tests/support/tensors.h"
#include "tests/support/text_images.h"

#include <QTemporaryDir>
#include <QTest>

using namespace glyphscope;
using namespace glyphscope::test;
using Kind = Suppression::Kind;

namespace {

std::unique_ptr<Pipeline> pipelineOf(const QString& model) {
    return loadPipeline({model.toStdString()}, std::nullopt, backendNamed("onednn"));
}

std::vector<Region> read(Pipeline& model, const QImage& image, const Settings& settings = {}) {
    return model.read(
        {image.constBits(), image.width(), image.height(), static_cast<std::size_t>(image.bytesPerLine())}, {settings});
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

} // namespace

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

    void refusesSegmentationAndPoseByName() {
        const QTemporaryDir folder;
        const auto errorFor = [&](const char* task) {
            const QByteArray model =
                constantDetector(oneBox(84, {0, 0, 0, 0, 0, 0}, true), {{"names", "['a']"}, {"task", task}});
            return errorOf([&] { pipelineOf(writeBytes(folder.filePath("a.onnx"), model)); });
        };
        VERIFY_CONTAINS(errorFor("segment"), "a.onnx: this is a segmentation model");
        VERIFY_CONTAINS(errorFor("pose"), "a.onnx: this is a pose model");
    }

    void aClassifierSaysWhatItHasGuessed() {
        const QTemporaryDir folder;
        writeBytes(folder.filePath("labels.txt"), "0 first\n1 second\n2 third\n");
        const std::unique_ptr<Pipeline> model = pipelineOf(writeBytes(folder.filePath("a.onnx"), channelClassifier()));
        QVERIFY(model->traits.guessed.contains("channels") && model->traits.guessed.contains("input-width"));
        QImage red = blackImage();
        red.fill(Qt::red);
        const std::vector<Region> classes = read(*model, red);
        QCOMPARE(classes.at(0).text, "first");
        QCOMPARE(classes.at(0).score + classes.at(1).score + classes.at(2).score, 1.0F);
        Settings changes;
        changes.set("channels", "bgr");
        changes.set("top", 1);
        QCOMPARE(textsOf(read(*model, red, changes)), {"third"});
    }

    void namesMeanTheSameHoweverTheyWereSaved() {
        const std::vector<std::string> names{"traffic light", "猫", "7 up"};
        for (const auto& [habit, bytes] : savedVariants("traffic light\n猫\n7 up\n")) {
            QVERIFY2(parseNameList(bytes.toStdString()) == names, habit.c_str());
        }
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

QTEST_GUILESS_MAIN(DetectionTest)
#include "detection_test.moc"
