#include "core/models/model_loader.h"
#include "core/qt/qt_strings.h"
#include "core/results/page_result.h"
#include "core/results/result_json.h"
#include "tests/support/environment.h"
#include "tests/support/suite.h"
#include "tests/support/text_images.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

namespace glyphscope::test::accuracy_test {

QStringList sortedWords(const QStringList& texts) {
    QStringList words = texts.join(' ').toCaseFolded().simplified().split(' ', Qt::SkipEmptyParts);
    words.sort();
    return words;
}

QStringList labelledWords(const Item& item) {
    QStringList texts;
    const QJsonDocument labels = QJsonDocument::fromJson(
        readBytes(dataPath("data/images/funsd/annotations/" + QFileInfo(item.path).baseName() + ".json")));
    for (const QJsonValue field : labels["form"].toArray()) {
        for (const QJsonValue word : field["words"].toArray()) {
            texts << word["text"].toString();
        }
    }
    return sortedWords(texts);
}

QJsonArray fixtureFor(const QString& model) {
    return QJsonDocument::fromJson(readBytes(sourcePath("tests/fixtures/transformers_results.json")))[model].toArray();
}

class AccuracyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsScannedForms_data() {
        QTest::addColumn<QString>("model");
        QTest::addColumn<double>("leastF1");
        QTest::newRow("PP-OCRv6") << modelFolder() << 0.79;
        QTest::newRow("Tesseract") << "tessdata:eng" << 0.70;
    }

    // Word F1 against the labels of FUNSD (Jaume et al. 2019).
    void readsScannedForms() {
        SKIP_WITHOUT_DATA();
        SKIP_WITHOUT_MODELS();
        QFETCH(const QString, model);
        QFETCH(const double, leastF1);
        const LoadedModel reader = loadModel({model}, {}, backendNamed("onednn"), {});
        QStringList right;
        qsizetype total = 0;
        for (const Item& item : itemsAt(dataPath("data/images/funsd/images"))) {
            const QStringList found = sortedWords(textsOf(readPage(reader, item, {}, {}).regions));
            const QStringList wanted = labelledWords(item);
            std::ranges::set_intersection(found, wanted, std::back_inserter(right));
            total += found.size() + wanted.size();
        }
        QCOMPARE_GE(2.0 * static_cast<double>(right.size()) / static_cast<double>(total), leastF1);
    }

    void findsObjectsInPhotographs_data() {
        QTest::addColumn<QString>("model");
        QTest::addColumn<double>("leastPrecision");
        QTest::newRow("Yolo-Fastest") << "yolo-fastest" << 33.0;
        QTest::newRow("YOLOX-Nano") << "yolox-nano" << 48.0;
    }

    // Mean average precision against the labels of COCO, by the data set's own script.
    void findsObjectsInPhotographs() {
        SKIP_WITHOUT_DATA();
        QFETCH(const QString, model);
        QFETCH(const double, leastPrecision);
        const auto scoreIn = [&](std::optional<Precision> precision) {
            const std::shared_ptr<Backend> backend = backendNamed("onednn");
            backend->precision = precision;
            const LoadedModel detector = loadModel({dataPath("data/models/" + model)}, {}, backend, {});
            QByteArray lines;
            for (const Item& item : itemsAt(dataPath("data/images/coco/images"))) {
                lines += toJsonLine(readPage(detector, item, {}, {}));
            }
            const QTemporaryDir folder;
            QProcess score;
            score.start("/usr/bin/python3", {dataPath("tools/score"), dataPath("data/images/coco"),
                                             writeBytes(folder.filePath("a.jsonl"), lines)});
            const bool hasScored = score.waitForFinished(-1) && score.exitCode() == 0;
            return hasScored ? score.readAllStandardOutput().trimmed().toDouble() : -1;
        };
        const double exact = scoreIn(Precision::Float32);
        QCOMPARE_GE(exact, leastPrecision);
        QCOMPARE_GE(scoreIn({}), std::max(exact - 0.5, leastPrecision));
    }

    void theHubsModelsAgreeWithTransformers_data() {
        QTest::addColumn<Task>("task");
        QTest::newRow("DETR") << Task::Detection;
        QTest::newRow("ResNet") << Task::Classification;
    }

    // The real download, into a new folder.
    void theHubsModelsAgreeWithTransformers() {
        SKIP_WITHOUT_DATA();
        QFETCH(const Task, task);
        const QTemporaryDir folder;
        const ModelStore store(folder.path(), readCatalogue());
        try {
            store.install(store.defaultModel(task), {});
        } catch (const Error& error) {
            QVERIFY2(error.kind() == ErrorKind::Network &&
                         !describe(error).contains(QRegularExpression("does not (match|load)")),
                     error.what());
            SKIP_FOR(Hub, join("the hub cannot be reached: ", error.what()).c_str());
        }
        const LoadedModel loaded = loadModel({}, store, backendNamed("onednn"), {}, task);
        QCOMPARE(fixtureFor(loaded.model).size(), 4);
        for (const QJsonValue photo : fixtureFor(loaded.model)) {
            const Item item{dataPath("data/models/darknet/" + photo["image"].toString())};
            std::vector<Region> found = readPage(loaded, item, {}, {}).regions;
            QCOMPARE(std::ssize(found), photo["regions"].toArray().size());
            for (const QJsonValue wanted : photo["regions"].toArray()) {
                const auto near = [&](float actual, int side) {
                    return std::abs(actual - wanted["box"][side].toDouble()) <= 2;
                };
                const auto matches = [&](const Region& region) {
                    return wanted["label"] == region.label.c_str() &&
                           std::abs(region.score - wanted["score"].toDouble()) <= 0.02 && near(region.box[0].x, 0) &&
                           near(region.box[0].y, 1) && near(region.box[2].x, 2) && near(region.box[2].y, 3);
                };
                QVERIFY2(std::erase_if(found, matches) == 1, QJsonDocument(wanted.toObject()).toJson());
            }
        }
    }
};

const Suite<AccuracyTest> kSuite("accuracy", Application::Console);

} // namespace glyphscope::test::accuracy_test

#include "accuracy_test.moc"
