#include "core/workspace/model_loader.h"
#include "tests/support/environment.h"
#include "tests/support/hub_server.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTest>

#include <future>

using namespace glyphscope;
using namespace glyphscope::test;
using enum HubServer::Behaviour;
using State = ModelEntry::State;

namespace {

/// A store whose one model is on a local hub.
struct Fixture {
    QByteArray weights = QByteArray("0123456789").repeated(100'000);
    QTemporaryDir folder;
    HubServer hub;
    ModelStore store = [this] {
        qputenv("GLYPHSCOPE_CATALOGUE",
                writeBytes(folder.filePath("catalogue.json"),
                           hub.publish({{"net/inference.onnx", weights}, {"net/inference.yml", "a: 1"}}))
                    .toUtf8());
        return ModelStore(folder.filePath("我的 models"), readCatalogue());
    }();

    void install(const DownloadControl& control = {}) const { store.install(store.defaultModel(), control); }
    QString installError() const {
        return errorOf([this] { install(); });
    }
    State state() const { return store.stateOf(store.defaultModel()); }
    bool hasFolder() const { return QDir(store.folderOf(store.defaultModel())).exists(); }
    bool isIntact() const {
        return state() == State::Installed &&
               readBytes(store.folderOf(store.defaultModel()) + "/net/inference.onnx") == weights;
    }
};

} // namespace

class ModelStoreTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theBuiltInCatalogueIsPinned() {
        qunsetenv("HF_ENDPOINT");
        const CatalogueModel model = readCatalogue().front();
        QCOMPARE(model.name, "PP-OCRv6-small");
        QCOMPARE(model.files.front().url().toString(),
                 "https://huggingface.co/PaddlePaddle/PP-OCRv6_small_det_onnx/resolve/"
                 "28fe5895c24fd108c19eb3e8479f4ab385fbfc62/inference.onnx");
        for (const CatalogueFile& file : model.files) {
            QVERIFY(file.revision.size() == 40 && (!file.name.endsWith(".onnx") || file.sha256.size() == 64));
        }
    }

    void everyTaskHasItsDefault() {
        const ModelStore store;
        QCOMPARE(store.defaultModel(Task::Detection).files.front().repository, "facebook/detr-resnet-50");
        QCOMPARE(store.defaultModel(Task::Classification).files.front().repository, "microsoft/resnet-50");
    }

    void installsOnceAndRemoves() {
        const Fixture f;
        QCOMPARE(f.state(), State::Available);
        std::vector<qint64> steps;
        bool visibleEarly = false;
        f.install({.progress = [&](qint64 done, qint64 /*total*/) {
            steps.push_back(done);
            visibleEarly = visibleEarly || f.hasFolder();
        }});
        QVERIFY(f.isIntact() && !visibleEarly && std::ranges::is_sorted(steps));
        QCOMPARE(steps.back(), f.weights.size());
        f.install();
        QCOMPARE(f.hub.requests(), QStringList({"net/inference.onnx from 0", "net/inference.yml from 0"}));
        f.store.remove(f.store.defaultModel());
        QVERIFY(f.state() == State::Available && !f.hasFolder());
    }

    void resumesAfterCancelling() {
        Fixture f;
        f.hub.behaviour = StallHalfway;
        const std::stop_source stop;
        const auto stopHalfway = [&](qint64 done, qint64 total) {
            if (done == total / 2) {
                stop.request_stop();
            }
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, f.install({stop.get_token(), stopHalfway}));
        QVERIFY(f.state() == State::Partial && !f.hasFolder());
        f.hub.behaviour = Normal;
        f.install();
        QVERIFY(f.isIntact());
        QCOMPARE(f.hub.requests().at(1), "net/inference.onnx from 500000");
    }

    void recoversFromALostConnection_data() {
        QTest::addColumn<bool>("serverKnowsRanges");
        QTest::addColumn<bool>("firstPartIsWrong");
        QTest::newRow("resumed") << true << false;
        QTest::newRow("server ignores ranges") << false << false;
        QTest::newRow("first part is wrong") << true << true;
    }

    void recoversFromALostConnection() {
        QFETCH(const bool, serverKnowsRanges);
        QFETCH(const bool, firstPartIsWrong);
        Fixture f;
        f.hub.behaviour = DropHalfway;
        if (firstPartIsWrong) {
            f.hub.replace("net/inference.onnx", QByteArray(f.weights.size(), 'x'));
        }
        VERIFY_CONTAINS(f.installError(), "127.0.0.1");
        QCOMPARE(f.state(), State::Partial);
        f.hub.behaviour = serverKnowsRanges ? Normal : IgnoreRanges;
        f.hub.replace("net/inference.onnx", f.weights);
        f.install();
        QVERIFY(f.isIntact());
    }

    void installsNothingThatIsWrong() {
        Fixture f;
        f.hub.replace("net/inference.onnx", QByteArray(f.weights.size(), 'x'));
        VERIFY_CONTAINS(f.installError(), "net/inference.onnx: the download does not match");
        f.hub.replace("net/inference.onnx", f.weights + "more");
        VERIFY_CONTAINS(f.installError(), "larger than it should be");
        f.hub.behaviour = Refuse;
        VERIFY_CONTAINS(f.installError(), "HTTP status 403");
        f.hub.behaviour = Silent;
        VERIFY_CONTAINS(errorOf([&] { f.install({.firstAnswerWithin = std::chrono::milliseconds(50)}); }),
                        "does not answer");
        QVERIFY(f.state() == State::Available && !f.hasFolder());
    }

    void installsNoFileOfUnknownSizeThatIsCutShort() {
        HubServer hub;
        const QTemporaryDir folder;
        qputenv("GLYPHSCOPE_CATALOGUE",
                writeBytes(folder.filePath("c.json"), hub.publish({{"a.weights", QByteArray(9000, 'x')}})).toUtf8());
        const ModelStore store(folder.path(), readCatalogue());
        hub.behaviour = DropHalfway;
        for (int attempt = 0; attempt < 8; ++attempt) { // Each gets half of what is left.
            VERIFY_CONTAINS(errorOf([&] { store.install(store.defaultModel(), {}); }), "127.0.0.1");
        }
        QCOMPARE(store.stateOf(store.defaultModel()), State::Partial);
    }

    void twoInstallsShareOneDownload() {
        const Fixture f;
        auto other = std::async(std::launch::async, [&] { f.install(); });
        f.install();
        other.get();
        QVERIFY(f.isIntact());
        QCOMPARE(f.hub.requests().size(), 2);
    }

    void onlyTheDefaultHasAStandIn() {
        Fixture f;
        f.hub.behaviour = Refuse;
        const LoadedModel loaded = loadModel({}, f.store, backendNamed("reference"), {});
        QCOMPARE(loaded.model, "tessdata:eng");
        VERIFY_CONTAINS(loaded.standInReason, "Sample could not be downloaded");
        const auto errorFor = [&](const QString& model) {
            return errorOf([&] { loadModel({model}, f.store, backendNamed("reference"), {}); });
        };
        VERIFY_CONTAINS(errorFor("sample"), "Sample could not be downloaded");
        VERIFY_CONTAINS(errorFor("tessdata:xyz_abc"), "tesseract-ocr-xyz-abc");
    }

    void catalogueNamesStayInTheDataFolder() {
        const QTemporaryDir folder;
        qputenv("GLYPHSCOPE_CATALOGUE",
                writeBytes(folder.filePath("c.json"), R"({"models": [{"name": "a/../b"}]})").toUtf8());
        VERIFY_CONTAINS(errorOf([] { readCatalogue(); }), "c.json: 'a/../b' is not a plain name");
    }
};

QTEST_GUILESS_MAIN(ModelStoreTest)
#include "model_store_test.moc"
