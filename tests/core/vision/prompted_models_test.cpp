#include "core/input/image_loader.h"
#include "core/input/image_view.h"
#include "core/vision/load_pipeline.h"
#include "core/vision/open_vocabulary/clip_tokenizer.h"
#include "core/vision/open_vocabulary/queries.h"
#include "core/vision/pipeline/box.h"
#include "core/vision/segmentation/segmenter.h"
#include "core/vision/shapes/run_lengths.h"
#include "tests/support/environment.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QTemporaryDir>

namespace glyphscope::test::prompted_models_test {

QString fixture(const QString& name) {
    return sourcePath("tests/fixtures/prompted/" + name);
}

QJsonDocument expectedOf(const QString& model) {
    return QJsonDocument::fromJson(readBytes(fixture(model + "/expected.json")));
}

std::unique_ptr<Pipeline> modelAt(const QString& folder, const QString& backend = "onednn") {
    return loadPipeline({folder.toStdString()}, std::nullopt, backendNamed(backend));
}

Point pointAt(const QJsonValue& numbers, int first = 0) {
    return {static_cast<float>(numbers[first].toDouble()), static_cast<float>(numbers[first + 1].toDouble())};
}

Prompt promptIn(const QJsonValue& json) {
    Prompt prompt;
    for (int index = 0; index < json["points"].toArray().size(); ++index) {
        (json["labels"][index] == 1 ? prompt.points : prompt.excluded).push_back(pointAt(json["points"][index]));
    }
    if (const Point first = pointAt(json["box"]), last = pointAt(json["box"], 2); json["box"].isArray()) {
        prompt.box = Box{first.x, first.y, last.x, last.y}.corners();
    }
    return prompt;
}

class PromptedModelsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { image_ = loadImage({fixture("image.png")}); }

    void outlinesAsTransformersDoes_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("backend");
        for (const char* name : {"sam", "sam2"}) {
            for (const char* backend : {"reference", "onednn", "opencl"}) {
                QTest::addRow("%s on %s", name, backend) << name << backend;
            }
        }
    }

    void outlinesAsTransformersDoes() {
        QFETCH(const QString, name);
        QFETCH(const QString, backend);
        const std::unique_ptr<Pipeline> model = modelAt(fixture(name), backend);
        auto& segmenter = dynamic_cast<Segmenter&>(*model);
        const ImageEncoding encoding = segmenter.encode(viewOf(image_), {});
        const QJsonArray answers = expectedOf(name).array();
        QCOMPARE(answers.size(), 3);
        for (const QJsonValue answer : answers) {
            const std::vector<Region> found = segmenter.outline(encoding, promptIn(answer), {});
            QCOMPARE(std::ssize(found), answer["outlines"].toArray().size());
            for (int index = 0; const Region& region : found) {
                const QJsonValue expected = answer["outlines"][index++];
                const Mask wanted = maskOfRuns(decompressedRuns(expected[1].toString().toStdString()), 96, 60);
                const Mask& own = std::get<MaskOutline>(region.outline).mask;
                QCOMPARE_LE(std::abs(region.score - std::clamp(expected[0].toDouble(), 0.0, 1.0)), 0.002);
                QCOMPARE_GE(100 * own.sharedWith(wanted).area(), 98 * own.unitedWith(wanted).area());
            }
        }
    }

    void findsByWordsAsTransformersDoes_data() {
        QTest::addColumn<QString>("backend");
        for (const char* backend : {"reference", "onednn", "opencl"}) {
            QTest::newRow(backend) << backend;
        }
    }

    void findsByWordsAsTransformersDoes() {
        QFETCH(const QString, backend);
        const QJsonDocument expected = expectedOf("owl_vit");
        const std::vector<Region> found =
            modelAt(fixture("owl_vit"), backend)
                ->read(viewOf(image_),
                       finding(" " + expected["phrases"][0].toString() + ",, " + expected["phrases"][1].toString()));
        QCOMPARE(found.size(), 16U);
        for (int index = 0; const Region& region : found) {
            const QJsonValue object = expected["objects"][index++];
            QCOMPARE_LE(std::abs(region.score - object[0].toDouble()), 0.002);
            QCOMPARE(QString::fromStdString(region.label), expected["phrases"][object[1].toInt()].toString());
            QCOMPARE_LE((region.box[0] - pointAt(object[2])).length(), 0.1F);
        }
    }

    void wordsBecomeTheTokensOfTransformers() {
        const QTemporaryDir folder;
        const QJsonDocument expected = expectedOf("owl_vit");
        for (const auto& [habit, merges] : savedVariants(readBytes(fixture("owl_vit/merges.txt")))) {
            const ClipTokenizer tokenizer(fixture("owl_vit/vocab.json").toStdString(),
                                          writeBytes(folder.filePath("merges.txt"), merges).toStdString());
            for (const int index : {0, 1}) {
                const QString phrase = expected["phrases"][index].toString().normalized(QString::NormalizationForm_D);
                std::vector<Dim> tokens = tokenizer.tokensOf(phrase.toStdString());
                tokens.resize(16);
                QJsonArray own;
                std::ranges::transform(tokens, std::back_inserter(own), [](Dim token) { return qint64{token}; });
                QVERIFY2(own == expected["tokens"][index].toArray(), habit.c_str());
            }
        }
    }

    void anExampleIsKeptInTheSettingsAndNamesWhatItFinds() {
        const std::unique_ptr<Pipeline> model = modelAt(fixture("owl_vit"));
        const Quad box = model->read(viewOf(image_), finding("cat")).front().box;
        ReadOptions options = finding("");
        setExamples(
            options.settings,
            {{"猫, \"big\"", dynamic_cast<OpenVocabularyDetector&>(*model).embeddingOf(viewOf(image_), box, {})}});
        const std::vector<Region> found = model->read(viewOf(image_), options);
        QVERIFY(std::ranges::count(found, box, &Region::box) == 1);
        QCOMPARE(found.front().label, "猫, \"big\"");
    }

    void saysWhatIsWrongWithAPrompt() {
        const std::unique_ptr<Pipeline> sam = modelAt(fixture("sam2"));
        VERIFY_CONTAINS(errorOf([&] { sam->read(viewOf(image_)); }), "needs a point or a box");
        VERIFY_CONTAINS(errorOf([&] {
                            sam->read(viewOf(image_), {.prompts = {{.points = {{97, 5}}}}});
                        }),
                        "outside the image");
        VERIFY_CONTAINS(
            errorOf([&] { modelAt(fixture("owl_vit"))->read(viewOf(image_), finding("an old dog on a sofa")); }),
            "is too long");
    }

    void tinyAndThinImagesAreAnswered() {
        for (const char* name : {"sam", "sam2"}) {
            const std::unique_ptr<Pipeline> model = modelAt(fixture(name));
            for (const QSize size : {QSize(1, 1), QSize(3000, 1), QSize(2, 900)}) {
                const QImage image = image_.scaled(size);
                for (const Region& region : model->read(viewOf(image), {.prompts = {{.points = {{0.5F, 0.5F}}}}})) {
                    const Mask& mask = std::get<MaskOutline>(region.outline).mask;
                    QVERIFY(!mask.empty() && mask == mask.croppedTo({0, 0, size.width(), size.height()}));
                }
            }
        }
    }

private:
    static ReadOptions finding(const QString& words) {
        ReadOptions options;
        options.settings.set("find", words.toStdString());
        options.settings.set("threshold", 0);
        return options;
    }

    QImage image_;
};

const Suite<PromptedModelsTest> kSuite("prompted_models", Application::Console);

} // namespace glyphscope::test::prompted_models_test

#include "prompted_models_test.moc"
