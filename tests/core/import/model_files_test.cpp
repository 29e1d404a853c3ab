// Finding and importing a model's files, whole and damaged.

#include "core/import/importer.h"
#include "core/import/npy.h"
#include "core/passes/optimise.h"
#include "tests/fuzz/targets.h"
#include "tests/support/colour_models.h"
#include "tests/support/engine/tensors.h"
#include "tests/support/environment.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTest>

namespace glyphscope::test::model_files_test {

QByteArray fixture(const QString& path) {
    return readBytes(sourcePath("tests/fixtures/models/" + path));
}

QString importError(const QString& path) {
    return errorOf([&] { importModel(path.toStdString()); });
}

Tensors run(const QString& model, const Tensor& input, const QString& backendName = "onednn") {
    const std::shared_ptr<Backend> backend = backendNamed(backendName);
    return Session("net", optimise(importModel(model.toStdString()).graph, backend->evaluate), backend).run({input});
}

using Files = QMap<QString, QByteArray>;

/// One whole model of each format.
std::vector<Files> wholeModels() {
    const auto copied = [](const QString& folder, const QString& network, const QString& weights) {
        return Files{{network, fixture(folder + '/' + network)}, {weights, fixture(folder + '/' + weights)}};
    };
    return {copied("paddle2_detector", "inference.pdmodel", "inference.pdiparams"),
            copied("paddle3_detector", "inference.json", "inference.pdiparams"),
            copied("resnet", "config.json", "model.safetensors"),
            {{"a.cfg", squareDetectorConfig()}, {"a.weights", squareDetectorWeights()}},
            {{"a.onnx", channelClassifier()}}};
}

void writeAll(const QTemporaryDir& folder, const Files& files) {
    for (const auto& [name, bytes] : files.asKeyValueRange()) {
        writeBytes(folder.filePath(name), bytes);
    }
}

class ModelFilesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void matchesItsOwnRuntime_data() {
        QTest::addColumn<QString>("folder");
        const QDir all(sourcePath("tests/fixtures/models"));
        for (const QString& name : all.entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
            QTest::newRow(qPrintable(name)) << all.filePath(name);
        }
    }

    void matchesItsOwnRuntime() {
        QFETCH(const QString, folder);
        const Tensor input = readNpy((folder + "/input.npy").toStdString());
        for (const char* backend : {"onednn", "opencl", "reference"}) {
            QCOMPARE_LE(difference(run(folder, input, backend), outputsIn(folder.toStdString())), 2e-5);
        }
    }

    void findsAPaddleModelUnderItsUsualNames_data() {
        QTest::addColumn<QString>("program");
        QTest::addColumn<QString>("weights");
        QTest::newRow("PaddleOCR 1.x") << "model"
                                       << "params";
        QTest::newRow("Paddle 1.x") << "__model__"
                                    << "__params__";
        QTest::newRow("its own name") << "我的 net.pdmodel"
                                      << "我的 net.pdiparams";
        QTest::newRow("upper case") << "NET.PDMODEL"
                                    << "Net.PdiParams";
    }

    void findsAPaddleModelUnderItsUsualNames() {
        QFETCH(const QString, program);
        QFETCH(const QString, weights);
        const QTemporaryDir folder;
        writeAll(folder, {{program, fixture("paddle2_detector/inference.pdmodel")},
                          {weights, fixture("paddle2_detector/inference.pdiparams")}});
        const std::filesystem::path original = sourcePath("tests/fixtures/models/paddle2_detector").toStdString();
        for (const QString& chosen : {folder.path(), folder.filePath(program), folder.filePath(weights)}) {
            QCOMPARE_LE(difference(run(chosen, readNpy(original / "input.npy")), outputsIn(original)), 2e-5);
        }
    }

    void namesTheFileThatIsWrong_data() {
        QTest::addColumn<QByteArray>("contents");
        QTest::addColumn<QString>("cause");
        QTest::newRow("Git LFS") << QByteArray("version https://git-lfs.github.com/spec/v1\noid sha256:12\nsize 9\n")
                                 << "Git LFS pointer";
        QTest::newRow("web page") << QByteArray("\n\n<!DOCTYPE html>\n<html lang=\"en\">") << "a web page";
        QTest::newRow("archive") << QByteArray("PK\x03\x04 and so on") << "an archive";
        QTest::newRow("empty") << QByteArray() << "empty";
        QTest::newRow("an image") << readBytes(sourcePath("tests/fixtures/cmyk.jpg")) << "";
    }

    void namesTheFileThatIsWrong() {
        QFETCH(const QByteArray, contents);
        QFETCH(const QString, cause);
        for (const Files& files : wholeModels()) {
            for (const QString& name : files.keys()) {
                const QTemporaryDir folder;
                writeAll(folder, files);
                const QString wrong = writeBytes(folder.filePath(name), contents);
                VERIFY_CONTAINS(importError(folder.path()), wrong + ": ");
                VERIFY_CONTAINS(importError(folder.path()), cause);
            }
        }
    }

    void namesTheFileThatIsCutShort() {
        for (const Files& files : wholeModels()) {
            for (const auto& [name, bytes] : files.asKeyValueRange()) {
                const QTemporaryDir folder;
                writeAll(folder, files);
                QCOMPARE(importError(folder.path()), "");
                const QString cut = writeBytes(folder.filePath(name), bytes.left(bytes.size() * 2 / 5));
                VERIFY_CONTAINS(importError(folder.path()), cut + ": ");
            }
        }
    }

    void refusesTheWeightsOfAnotherModel() {
        const QTemporaryDir folder;
        writeAll(folder, {{"a.pdmodel", fixture("paddle2_detector/inference.pdmodel")},
                          {"a.pdiparams", fixture("paddle2_recogniser/inference.pdiparams")},
                          {"b.cfg", squareDetectorConfig()},
                          {"b.weights", squareDetectorWeights() + "more"},
                          {"c.cfg", squareDetectorConfig()}});
        VERIFY_CONTAINS(importError(folder.filePath("a.pdmodel")), "the two files do not belong together");
        VERIFY_CONTAINS(importError(folder.filePath("b.cfg")), "b.weights: it holds 116");
        VERIFY_CONTAINS(importError(folder.filePath("c.cfg")), "its weights, c.weights, are not beside it");
    }

    void aCheckpointGetsTheCommandThatExportsIt() {
        const QTemporaryDir folder;
        VERIFY_CONTAINS(importError(writeBytes(folder.filePath("it's best.pt"), "PK")),
                        "yolo export format=onnx model='" + folder.path() + "/it'\\''s best.pt'");
        writeBytes(folder.filePath("ocr/best_accuracy.pdparams"), "pickle");
        VERIFY_CONTAINS(importError(folder.filePath("ocr")),
                        "export_model.py -c YOUR_CONFIG.yml -o Global.pretrained_model='" + folder.path() +
                            "/ocr/best_accuracy'");
    }

    void aCfgMeansTheSameHoweverItWasSaved() {
        const QTemporaryDir folder;
        const QString cfg = writeSquareDetector(folder.path());
        const Tensor input = Random(1).tensor({1, 3, 32, 48});
        const Tensors clean = run(cfg, input);
        std::map<std::string, QByteArray> variants = savedVariants(squareDetectorConfig());
        variants["spaces and comments"] =
            "# a\n; b\n" + squareDetectorConfig().replace("=", " =\t").replace(",", " , ");
        variants["[yolo4]"] = squareDetectorConfig().replace("[yolo]", "[yolo4]");
        variants["the first value wins"] = squareDetectorConfig() + "classes=9\n";
        for (const auto& [name, bytes] : variants) {
            QVERIFY2(difference(run(writeBytes(cfg, bytes), input), clean) == 0, name.c_str());
        }
    }

    void aCfgIsRefusedWithAllThatIsMissing() {
        const QTemporaryDir folder;
        const QByteArray cfg = squareDetectorConfig().replace("linear", "selu").replace("padding=0", "antialiasing=1");
        const QString error = importError(writeBytes(folder.filePath("a.cfg"), cfg + "[sam]\n"));
        for (const char* part : {"activation=selu", "antialiasing", "sam"}) {
            VERIFY_CONTAINS(error, part);
        }
    }

    void damagedFilesGiveErrorsAndNothingWorse() {
        const std::vector<std::pair<std::string, QByteArray>> samples{
            {"darknet", squareDetectorConfig() + '\0' + squareDetectorWeights()},
            {"huggingface", fixture("detr/config.json") + '\0' + fixture("detr/model.safetensors")},
            {"huggingface",
             fixture("../prompted/sam/config.json") + '\0' + fixture("../prompted/sam/model.safetensors")},
            {"huggingface",
             fixture("../prompted/sam2/config.json") + '\0' + fixture("../prompted/sam2/model.safetensors")},
            {"huggingface",
             fixture("../prompted/owl_vit/config.json") + '\0' + fixture("../prompted/owl_vit/model.safetensors")},
            {"onnx", channelClassifier()},
            {"onnx", fixture("../quantised/operators.onnx")},
            {"paddle_json", fixture("paddle3_recogniser/inference.json")},
            {"paddle_program", fixture("paddle2_recogniser/inference.pdmodel")},
            {"onnx", fixture("onnx_table_decoder/model.onnx")},
            {"paddle_program", fixture("paddle2_table_decoder/inference.pdmodel")}};
        Random random(4);
        for (const auto& [name, bytes] : samples) {
            const FuzzTarget parse = fuzzTargets().at(name);
            const std::string whole = bytes.toStdString();
            QCOMPARE(errorOf([&] { parse(whole); }), "");
            int refused = 0;
            for (int round = 0; round < 150; ++round) {
                refused += errorOf([&] { parse(random.damaged(whole)); }).isEmpty() ? 0 : 1;
            }
            QVERIFY2(refused > 30, name.c_str());
        }
    }
};

const Suite<ModelFilesTest> kSuite("model_files", Application::Console);

} // namespace glyphscope::test::model_files_test

#include "model_files_test.moc"
