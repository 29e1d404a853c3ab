#include "core/workspace/model_loader.h"
#include "core/workspace/page_result.h"
#include "tests/support/environment.h"
#include "tests/support/text_images.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

using namespace glyphscope;
using namespace glyphscope::test;

namespace {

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

} // namespace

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
};

QTEST_GUILESS_MAIN(AccuracyTest)
#include "accuracy_test.moc"
