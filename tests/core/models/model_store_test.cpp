#include "core/models/model_loader.h"
#include "core/models/structure/structure_loader.h"
#include "tests/support/colour_models.h"
#include "tests/support/environment.h"
#include "tests/support/hub_server.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

#include <future>

namespace glyphscope::test::model_store_test {

using enum HubServer::Behaviour;
using namespace std::chrono_literals;
using State = ModelEntry::State;

constexpr auto kConfig = "PostProcess:\n  thresh: 0.3\n";

/// A store whose one model is on a local hub.
struct Fixture {
    HubServer hub{};
    QByteArray weights = QByteArray("0123456789").repeated(100'000);
    QTemporaryDir folder{};
    mutable QList<qint64> pauses{}; ///< In seconds. They take no time.
    ModelStore store = [this] {
        qputenv("GLYPHSCOPE_CATALOGUE",
                writeBytes(folder.filePath("catalogue.json"),
                           hub.publish({{"net/inference.onnx", weights}, {"net/inference.yml", kConfig}}))
                    .toUtf8());
        return ModelStore(folder.filePath("我的 models"), readCatalogue());
    }();

    DownloadControl withoutWaiting(DownloadControl control = {}) const {
        control.pause = [this](DownloadControl::Duration pause) { pauses << pause / 1s; };
        return control;
    }
    void install(const DownloadControl& control = {}) const {
        store.install(store.defaultModel(), withoutWaiting(control));
    }
    QString installError(const DownloadControl& control = {}) const {
        return errorOf([&] { install(control); });
    }
    QString installed(const QString& target) const { return store.folderOf(store.defaultModel()) + '/' + target; }
    State state() const { return store.stateOf(store.defaultModel()); }
    bool hasFolder() const { return QDir(store.folderOf(store.defaultModel())).exists(); }
    bool isIntact() const {
        return state() == State::Installed &&
               readBytes(store.folderOf(store.defaultModel()) + "/net/inference.onnx") == weights;
    }
};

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
        QSet<QString> unpinned;
        for (const CatalogueModel& each : readCatalogue()) {
            for (const CatalogueFile& file : each.files) {
                if (file.sha256.isEmpty() || (file.repository.startsWith("Paddle") && file.revision.size() != 40)) {
                    unpinned << (file.repository.startsWith("Paddle") ? file.repository : file.name);
                }
            }
        }
        QCOMPARE(unpinned, QSet<QString>({"PaddlePaddle/PP-LCNet_x0_25_textline_ori", "config.json",
                                          "preprocessor_config.json"}));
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
        const std::stop_source stop;
        const auto leave = [&](DownloadControl::Duration /*pause*/) { stop.request_stop(); };
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 f.store.install(f.store.defaultModel(), {.stop = stop.get_token(), .pause = leave}));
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
        VERIFY_CONTAINS(f.installError({.silenceLimit = 50ms}), "does not answer");
        QVERIFY(f.state() == State::Available && !f.hasFolder());
    }

    void installsNoFileOfUnknownSizeThatIsCutShort() {
        HubServer hub;
        const QTemporaryDir folder;
        qputenv("GLYPHSCOPE_CATALOGUE",
                writeBytes(folder.filePath("c.json"), hub.publish({{"a.weights", QByteArray(9000, 'x')}})).toUtf8());
        const ModelStore store(folder.path(), readCatalogue());
        hub.behaviour = DropHalfway;
        const DownloadControl control{.pause = [](DownloadControl::Duration /*pause*/) {}};
        VERIFY_CONTAINS(errorOf([&] { store.install(store.defaultModel(), control); }), "127.0.0.1");
        QVERIFY(hub.requests().size() >= 6 && hub.requests().count("a.weights from 0") == hub.requests().size());
        QVERIFY(!store.isInstalled(store.defaultModel()));
    }

    void triesAgain_data() {
        QTest::addColumn<QStringList>("answers");
        QTest::addColumn<QList<qint64>>("pauses");
        QTest::addColumn<QString>("error");
        const auto add = [](const char* title, const QStringList& answers, const QList<qint64>& pauses,
                            const char* error = "") { QTest::newRow(title) << answers << pauses << error; };
        const QString busy = "503 Service Unavailable";
        const QString limited = "429 Too Many Requests\r\n";
        add("five times busy", QStringList(5, busy), {1, 2, 4, 8, 8});
        add("six times busy", QStringList(6, busy), {1, 2, 4, 8, 8}, "HTTP status 503");
        add("storage busy", {"", "502 Bad Gateway"}, {1});
        add("asked for seconds", {limited + "Retry-After: 17"}, {17});
        add("asked for a past date", {limited + "Retry-After: Wed, 21 Oct 2015 07:28:00 GMT"}, {0});
        add("asked by the rate limit", {limited + "RateLimit: \"resolvers\";r=0;t=42"}, {42});
        add("asked for too long", {limited + "Retry-After: 3600"}, {}, "asks to try again in 3600 seconds");
        add("dropped", QStringList(4, "drop"), {1, 2}); // Qt itself tries twice.
        add("not found", {"404 Not Found"}, {}, "HTTP status 404 (HF_ENDPOINT");
        add("unauthorised", {"401 Unauthorized"}, {}, "check HF_TOKEN");
        add("redirected to a file", {"302 Found\r\nLocation: file:///nothing"}, {}, "not HTTPS");
    }

    void triesAgain() {
        QFETCH(const QStringList, answers);
        QFETCH(const QString, error);
        Fixture f;
        f.hub.answerNextWith(answers);
        const QString found = f.installError();
        QVERIFY2(error.isEmpty() ? f.isIntact() : found.contains(error) && !f.hasFolder(), qPrintable(found));
        QTEST(f.pauses, "pauses");
    }

    void goesOnForAsLongAsBytesArrive() {
        Fixture f;
        f.hub.behaviour = DropHalfway;
        const auto mendLate = [&](qint64 done, qint64 total) {
            if (total - done < 1000) {
                f.hub.behaviour = Normal;
            }
        };
        f.install({.progress = mendLate});
        QVERIFY(f.isIntact() && f.pauses.size() > 5 && f.pauses.count(1) == f.pauses.size());
        QVERIFY(f.hub.requests().contains("net/inference.onnx from 750000"));
    }

    // The short limit is for finding that there is no network. A hub that was reached may take its time.
    void aSilentHubIsAskedAgainAndAMissingOneIsNot() {
        Fixture f;
        f.hub.answerNextWith({"silence"});
        QCOMPARE(f.installError({.silenceLimit = 1s}), "");
        f.store.remove(f.store.defaultModel());
        f.pauses.clear();
        HubServer(); // NOLINT(bugprone-unused-raii): it leaves HF_ENDPOINT at a port of ours that is closed.
        VERIFY_CONTAINS(f.installError(), "Connection refused");
        QVERIFY(f.pauses.isEmpty());
    }

    void asksNobodyWhenOffline() {
        const Fixture f;
        qputenv("HF_HUB_OFFLINE", "True");
        VERIFY_CONTAINS(f.installError(), "HF_HUB_OFFLINE is set");
        QVERIFY(f.hub.requests().isEmpty());
        qputenv("HF_HUB_OFFLINE", "0");
        QCOMPARE(f.installError(), "");
    }

    void theTokenGoesOnlyToTheHub() {
        const Fixture f;
        qputenv("HF_TOKEN", "made-up\n");
        f.install();
        QCOMPARE(f.hub.credentials(), QStringList(2, "hub Bearer made-up"));
        CatalogueModel elsewhere = f.store.defaultModel();
        elsewhere.name = "Elsewhere";
        for (CatalogueFile& file : elsewhere.files) {
            file.address = file.url().toString();
        }
        f.store.install(elsewhere, {});
        QCOMPARE(f.hub.credentials().size(), 2);
    }

    void trustsTheCertificatesThatAreNamed() {
        const QTemporaryDir folder;
        const QString certificate = folder.filePath("certificate.pem");
        const QString key = folder.filePath("key.pem");
        QProcess openssl;
        openssl.start("openssl", QString("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
                                         "-addext subjectAltName=IP:127.0.0.1")
                                         .split(' ') +
                                     QStringList{"-keyout", key, "-out", certificate});
        QVERIFY(openssl.waitForFinished() && openssl.exitCode() == 0);
        const Fixture f{HubServer(certificate, key)};
        qunsetenv("SSL_CERT_FILE");
        VERIFY_CONTAINS(f.installError(), "SSL_CERT_FILE can name");
        qputenv("SSL_CERT_FILE", key.toUtf8());
        VERIFY_CONTAINS(f.installError(), "holds no certificate");
        qputenv("SSL_CERT_FILE", certificate.toUtf8());
        QCOMPARE(f.installError(), "");
        QVERIFY(f.isIntact() && f.pauses.isEmpty());
    }

    void aFileWithoutAPinMustLoadOrHaveTheHubsHash() {
        Fixture f;
        for (const char* impostor : {"<!DOCTYPE html><title>Sign in</title>", "Access denied", R"({"error": "busy"})",
                                     "PostProcess: [", "version https://git-lfs.github.com/spec/v1"}) {
            f.hub.replace("net/inference.yml", impostor);
            VERIFY_CONTAINS(f.installError(), "what came as net/inference.yml does not load");
            QVERIFY(!f.hasFolder());
        }
        f.hub.announceHash("net/inference.yml", kConfig);
        f.hub.replace("net/inference.yml", QByteArray(kConfig).replace('3', '4'));
        VERIFY_CONTAINS(f.installError(), "net/inference.yml: the download does not match");
        f.hub.replace("net/inference.yml", kConfig);
        QCOMPARE(f.installError(), "");
        QCOMPARE(f.hub.requests().count("net/inference.onnx from 0"), 1);
    }

    void weightsWithoutAPinMustFitTheirNetwork() {
        HubServer hub;
        const QTemporaryDir folder;
        const QByteArray catalogue =
            hub.publish({{"a.cfg", squareDetectorConfig()}, {"a.weights", squareDetectorWeights().chopped(8)}});
        qputenv("GLYPHSCOPE_CATALOGUE", writeBytes(folder.filePath("c.json"), catalogue).toUtf8());
        const ModelStore store(folder.path(), readCatalogue());
        VERIFY_CONTAINS(errorOf([&] { store.install(store.defaultModel(), {}); }), "does not load: a.weights");
        hub.replace("a.weights", squareDetectorWeights());
        store.install(store.defaultModel(), {});
        QVERIFY(store.isInstalled(store.defaultModel()));
    }

    void aHuggingFaceFolderWithNoPinsIsInstalled() {
        HubServer hub;
        const QTemporaryDir folder;
        const QString fixture = sourcePath("tests/fixtures/models/detr/");
        const QByteArray catalogue = hub.publish({{"config.json", readBytes(fixture + "config.json")},
                                                  {"model.safetensors", readBytes(fixture + "model.safetensors")},
                                                  {"preprocessor_config.json", R"({"do_resize": true})"}});
        qputenv("GLYPHSCOPE_CATALOGUE", writeBytes(folder.filePath("c.json"), catalogue).toUtf8());
        const ModelStore store(folder.path(), readCatalogue());
        QCOMPARE(errorOf([&] { store.install(store.defaultModel(), {}); }), QString());
        QVERIFY(store.isInstalled(store.defaultModel()));
    }

    void repairsWhatIsDamagedAndKeepsTheRest() {
        const Fixture f;
        const auto repair = [&] { return f.store.installOrRepair(f.store.defaultModel(), {}); };
        QVERIFY(repair().isEmpty() && repair().isEmpty());
        QCOMPARE(f.hub.requests().size(), 2);
        writeBytes(f.installed("notes.txt"), "mine");

        writeBytes(f.installed("net/inference.yml"), "<html>Sign in</html>"); // As earlier versions installed it.
        f.install();
        QCOMPARE(readBytes(f.installed("net/inference.yml")), kConfig);
        writeBytes(f.installed("net/inference.yml"), "Access denied");
        QCOMPARE(repair(), {"net/inference.yml"});
        QCOMPARE(f.hub.requests().mid(2), QStringList(2, "net/inference.yml from 0"));

        writeBytes(f.installed("net/inference.onnx"), QByteArray(f.weights.size(), 0));
        QCOMPARE(repair(), {"net/inference.onnx"});
        QVERIFY(f.isIntact() && readBytes(f.installed("notes.txt")) == "mine");
    }

    void aTunedConfigStaysInUseThoughItIsPinned() {
        const Fixture f;
        f.install();
        CatalogueModel pinned = f.store.defaultModel();
        pinned.files.back().bytes = 5;
        pinned.files.back().sha256 = QByteArray(64, 'a');
        QVERIFY(f.store.isInstalled(pinned));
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
        VERIFY_CONTAINS(loaded.standInReason, "HF_ENDPOINT");
        const auto errorFor = [&](const QString& model) {
            return errorOf([&] { loadModel({model}, f.store, backendNamed("reference"), {}); });
        };
        VERIFY_CONTAINS(errorFor("sample"), "Sample could not be downloaded");
        VERIFY_CONTAINS(errorFor("tessdata:xyz_abc"), "tesseract-ocr-xyz-abc");
    }

    void structureModelsAreKeptApartFromThoseForPages() {
        HubServer hub;
        const QTemporaryDir folder;
        QMap<QString, QByteArray> files;
        for (const char* name : {"config.json", "model.safetensors"}) {
            files[name] = readBytes(sourcePath("tests/fixtures/models/table_transformer/") + name);
        }
        const QByteArray catalogue =
            hub.publish(files).replace(R"("name": "Sample")", R"("name": "Sample", "task": "table", "tried": true)");
        qputenv("GLYPHSCOPE_CATALOGUE", writeBytes(folder.filePath("catalogue.json"), catalogue).toUtf8());
        const ModelStore store(folder.filePath("models"), readCatalogue());
        QCOMPARE(std::ranges::count(store.entries(), "Sample", &ModelEntry::name), 0);
        QVERIFY(store.entries(StructureRole::Layout).empty());
        QVERIFY(store.entries(StructureRole::Table).at(0).isTried);
        VERIFY_CONTAINS(errorOf([&] { store.defaultModel(); }), "no model for this task");

        VERIFY_CONTAINS(errorOf([&] { loadLayoutModel("sample", store, backendNamed("reference"), {}); }),
                        "does not find a page's layout");
        QVERIFY(hub.requests().isEmpty());
        QVERIFY(loadTableModel("sample", store, backendNamed("reference"), {}));
        QCOMPARE(store.entries(StructureRole::Table).at(0).state, State::Installed);
    }

    void catalogueNamesStayInTheDataFolder() {
        const QTemporaryDir folder;
        qputenv("GLYPHSCOPE_CATALOGUE",
                writeBytes(folder.filePath("c.json"), R"({"models": [{"name": "a/../b"}]})").toUtf8());
        VERIFY_CONTAINS(errorOf([] { readCatalogue(); }), "c.json: 'a/../b' is not a plain name");
    }

    void aCatalogueThatIsNotUnderstoodIsRefused() {
        const QTemporaryDir folder;
        for (const auto& [fields, cause] :
             {std::pair{R"("task": "translate")", "the task 'translate' is none of"},
              {R"("files": ["det"])", "no files named 'det'"},
              {R"("files": [])", "'a' has no files"},
              {R"("files": [{"target": "a", "sha256": "12"}])", "'12' is not a SHA-256"},
              {R"("files": [{"target": "a", "bytes": "9 MB"}])", "'9 MB' is not a number of bytes"}}) {
            const QByteArray catalogue = R"({"models": [{"name": "a", )" + QByteArray(fields) + "}]}";
            qputenv("GLYPHSCOPE_CATALOGUE", writeBytes(folder.filePath("c.json"), catalogue).toUtf8());
            VERIFY_CONTAINS(errorOf([] { readCatalogue(); }), cause);
        }
    }
};

const Suite<ModelStoreTest> kSuite("model_store", Application::Console);

} // namespace glyphscope::test::model_store_test

#include "model_store_test.moc"
