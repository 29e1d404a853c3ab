#include "core/import/npy.h"
#include "tests/support/environment.h"
#include "tests/support/hub_server.h"
#include "tests/support/tensors.h"
#include "tests/support/text_images.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

using namespace glyphscope;
using namespace glyphscope::test;

namespace {

struct Outcome {
    int status;
    QString out;
    QString errors;
};

Outcome cli(const QStringList& arguments) {
    QProcess process;
    process.start(programFolder() + "/glyphscope-cli", arguments);
    process.waitForFinished(-1);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError()};
}

} // namespace

class CliTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        qputenv("XDG_DATA_HOME", folder_.filePath("data").toUtf8());
        QVERIFY(renderText({"Invoice number 2041", "Thank you"}).save(image_));
    }

    void init() { hub_.behaviour = HubServer::Behaviour::Refuse; }

    void saysInOneLineThatTesseractStandsIn() {
        const Outcome outcome = cli({"ocr", image_});
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.out, kText);
        QCOMPARE(outcome.errors.count('\n'), 1);
        VERIFY_CONTAINS(outcome.errors, QRegularExpression("Tesseract.*models download PP-OCRv6-small"));
    }

    void writesJsonLines() {
        const Outcome outcome = cli({"ocr", "--model", "tessdata:eng", "--format", "jsonl", image_});
        QCOMPARE(outcome.errors, "");
        QCOMPARE(outcome.out.count('\n'), 1);
        const QJsonDocument page = QJsonDocument::fromJson(outcome.out.toUtf8());
        QCOMPARE(page["image"].toString(), image_);
        QCOMPARE(page["page"].toInt(), 1);
        QCOMPARE(QSize(page["width"].toInt(), page["height"].toInt()), QImage(image_).size());
        QCOMPARE(page["backend"].toString(), "onednn");
        QCOMPARE_GT(page["milliseconds"].toDouble(), 0.0);
        const QJsonValue region = page["regions"][1];
        QCOMPARE(region["text"].toString(), "Thank you");
        QCOMPARE(region["characters"].toArray().size(), 9);
        QVERIFY(region["score"].toDouble() > 0.8 && region["score"].toDouble() <= 1);
        const auto corner = [&](int index) {
            return QPoint(region["points"][index][0].toInt(), region["points"][index][1].toInt());
        };
        QVERIFY(QRect(corner(0), corner(2)).contains(QRect(52, 104, 110, 15))); // Where the text was drawn.
        QCOMPARE(corner(1), QPoint(corner(2).x(), corner(0).y()));
    }

    void aBadInputDoesNotStopTheOthers() {
        const Outcome outcome = cli(
            {"ocr", "--model", "tessdata:eng", writeBytes(folder_.filePath("bad.png"), "junk"), "missing.png", image_});
        QCOMPARE(outcome.status, 1);
        QCOMPARE(outcome.out, "==> " + image_ + " <==\n" + kText + '\n');
        VERIFY_CONTAINS(outcome.errors,
                        QRegularExpression("bad.png: this is not a PNG.*\n.*missing.png: there is no such file"));
    }

    void writesFilesButNeverOverAnInput() {
        const QString text = folder_.filePath("out.txt");
        const QString trace = folder_.filePath("trace.json");
        QCOMPARE(cli({"ocr", "--model", "tessdata:eng", "--output", text, "--profile", trace, image_}).out, "");
        QCOMPARE(readBytes(text), kText);
        const QJsonArray events = QJsonDocument::fromJson(readBytes(trace))["traceEvents"].toArray();
        QVERIFY(std::any_of(events.begin(), events.end(), [](const QJsonValue& event) {
            return event["cat"] == "op" && event["ph"] == "X" && event["args"]["type"] == "Lstm" &&
                   event["args"]["backend"] == "onednn";
        }));

        const QByteArray before = readBytes(image_);
        QCOMPARE(cli({"ocr", "--model", "tessdata:eng", "--output", image_, image_}).status, 1);
        QCOMPARE(cli({"ocr", "--model", "tessdata:eng", "--output", image_, "other.png"}).status, 1);
        QCOMPARE(readBytes(image_), before);
    }

    void exitStatus_data() {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* arguments, int status, const char* message) {
            QTest::addRow("'%s'", arguments) << arguments << status << message;
        };
        row("--help", 0, "ocr +Reads");
        row("--version", 0, R"(Glyphscope \d+\.\d+)");
        row("ocr --help", 0, "--threshold");
        row("run -h", 0, "--output-dir");
        row("devices", 0, "onednn +usable +CPU");
        row("models", 0, "PP-OCRv6-small +not downloaded(.|\n)*tessdata:eng +system");
        row("", 2, "name a command");
        row("read a.png", 2, "no command 'read'");
        row("ocr", 2, "name an image");
        row("ocr --colour a.png", 2, "colour");
        row("ocr --threads 0 a.png", 2, "--threads takes a count");
        row("ocr --threshold nan a.png", 2, "--threshold takes a number");
        row("ocr --format xml a.png", 2, "--format takes text or jsonl");
        row("ocr --backend abacus a.png", 2, "no backend 'abacus'");
        row("run --model m.onnx", 2, "--input is required");
        row("models remove", 2, "remove NAME");
        row("ocr --backend cuda a.png", 1, "backend cuda cannot run");
        row("ocr --model nowhere a.png", 1, "nowhere: there is no such file");
        row("models download", 1, "PP-OCRv6-small: .*403");
    }

    void exitStatus() {
        QFETCH(const QString, arguments);
        QFETCH(const int, status);
        QFETCH(const QString, message);
        const Outcome outcome = cli(arguments.split(' ', Qt::SkipEmptyParts));
        QCOMPARE(outcome.status, status);
        VERIFY_CONTAINS(status == 0 ? outcome.out : outcome.errors, QRegularExpression(message));
        QCOMPARE(status == 0 ? outcome.errors : outcome.out, "");
    }

    void runsANetworkOnTensors() {
        const QString input =
            writeBytes(folder_.filePath("x.npy"), QByteArray::fromStdString(toNpy(Random(1).tensor({1, 1, 36, 30}))));
        const auto outputOn = [&](const QString& backend) {
            const QString target = folder_.filePath("new/" + backend);
            cli({"run", "--model", "tessdata:eng", "--input", input, "--output-dir", target, "--backend", backend});
            return readNpy((target + "/output_0.npy").toStdString());
        };
        const Tensor output = outputOn("onednn");
        QCOMPARE(output.shape(), Shape({1, 10, 111}));
        QCOMPARE_LE(difference(output, outputOn("reference")), 1e-4);
    }

    void fetchesTheDefaultModelOnFirstUse() {
        SKIP_WITHOUT_MODELS();
        hub_.behaviour = HubServer::Behaviour::Normal;
        qputenv("GLYPHSCOPE_CATALOGUE",
                writeBytes(folder_.filePath("catalogue.json"), hub_.publish(filesInHubLayout())).toUtf8());
        const Outcome first = cli({"ocr", image_});
        QCOMPARE(first.errors, "");
        QCOMPARE(first.out, kText);

        hub_.behaviour = HubServer::Behaviour::Refuse;
        VERIFY_CONTAINS(cli({"ocr", "--format", "jsonl", image_}).out, R"("model":"Sample")");
        QCOMPARE(cli({"models", "remove", "sample"}).status, 0);
        VERIFY_CONTAINS(cli({"models"}).out, QRegularExpression("Sample +not downloaded"));
    }

private:
    static constexpr auto kText = "Invoice number 2041\nThank you\n";

    QTemporaryDir folder_;
    QString image_ = folder_.filePath("发票 %1 \"a\".png");
    HubServer hub_;
};

QTEST_MAIN(CliTest)
#include "cli_test.moc"
