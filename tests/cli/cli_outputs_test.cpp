#include "tests/support/colour_models.h"
#include "tests/support/command_line.h"
#include "tests/support/environment.h"
#include "tests/support/pdf_files.h"
#include "tests/support/suite.h"
#include "tests/support/text_images.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

namespace glyphscope::test::cli_outputs_test {

const QStringList kReader{"ocr", "--model", "tessdata:eng", "--backend", "onednn"};

QStringList fieldOfEach(const QByteArray& lines, const QString& field) {
    QStringList values;
    for (const QByteArray& line : lines.trimmed().split('\n')) {
        const QJsonObject page = QJsonDocument::fromJson(line).object();
        values << (field == "text" ? page["regions"][0][field] : page[field]).toString();
    }
    return values;
}

class CliOutputsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init() {
        folder_ = std::make_unique<QTemporaryDir>();
        QVERIFY(QDir().mkpath(path("scans")));
        QVERIFY(renderText({"First scan"}).save(path("scans/a.png")));
        QVERIFY(renderText({"Second scan"}).save(path("scans/b.png")));
    }

    void pagesInFlightGiveTheSameFile() {
        writeBytes(path("scans/ab.png"), "junk");
        writeBytes(path("scans/c.pdf"), pdfWith({"One page", "Two pages"}, "/MediaBox [120 370 400 440]"));
        const Outcome alone = ocr("scans --format hocr --pages-in-flight 1");
        VERIFY_CONTAINS(alone.out, ">pages<");
        const Outcome together = ocr("scans --format hocr --pages-in-flight 8 --threads 8");
        QCOMPARE(together.out, alone.out);
        QCOMPARE(together.errors, alone.errors);
        QCOMPARE(ocr("scans --pages-in-flight 0").status, 2);
    }

    void aTraceKeepsPagesInFlightApart() {
        const Outcome outcome = ocr("scans --pages-in-flight 2 --threads 2 --repeat 20 --profile t.json");
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.errors, "sums over pages that were in flight together");
        std::map<int, double> laneEnds;
        int jobs = 0;
        for (const QJsonArray all = QJsonDocument::fromJson(readBytes(path("t.json")))["traceEvents"].toArray();
             const QJsonValue event : all) {
            if (event["cat"] == "job") {
                double& end = laneEnds[event["tid"].toInt()];
                QCOMPARE_GE(event["ts"].toDouble() + 0.01, end);
                end = event["ts"].toDouble() + event["dur"].toDouble();
                ++jobs;
            }
        }
        QCOMPARE(jobs, 40);
        QVERIFY(!ocr("scans --threads 8 --repeat 2").errors.contains("in flight"));
        QCOMPARE(ocr("scans --output same --profile ./same").status, 2);
    }

    void resumingRefusesOtherSettings() {
        QCOMPARE(ocr("scans/a.png --format jsonl --output r.jsonl").status, 0);
        const QByteArray before = readBytes(path("r.jsonl"));
        for (const QString other : {"--region 0,0,90,90", "--threshold 0.3"}) {
            const Outcome outcome = ocr("scans --format jsonl --output r.jsonl --resume " + other);
            QCOMPARE(outcome.status, 1);
            VERIFY_CONTAINS(outcome.errors, "r.jsonl: its results come from other settings");
            QCOMPARE(readBytes(path("r.jsonl")), before);
        }
        QCOMPARE(ocr("scans --format jsonl --output r.jsonl --resume --threshold 0.8 --threads 1").status, 0);
        QVERIFY(readBytes(path("r.jsonl")).startsWith(before));
    }

    void resumingFollowsTheModelsContents() {
        QVERIFY(squaresImage().save(path("s.png")));
        const auto detect = [&](const QString& model) {
            return cli({"detect", "s.png", "--model", model, "--format", "jsonl", "--output", "r.jsonl", "--resume"},
                       folder_->path());
        };
        const QString model = writeSquareDetector(path("first"));
        QCOMPARE(detect(model).status, 0);
        QCOMPARE(detect(writeSquareDetector(path("copy"))).status, 0);
        QCOMPARE(readBytes(path("r.jsonl")).count('\n'), 1);
        writeBytes(path("first/squares.weights"), squareDetectorWeights(2));
        VERIFY_CONTAINS(detect(model).errors, "other files of the model");
        const Outcome onModel = cli({"detect", "s.png", "--model", model, "--output", model}, folder_->path());
        VERIFY_CONTAINS(onModel.errors, "this is a file of the model");
    }

    void resumingReadsAChangedImageAgain() {
        writeBytes(path("scans/c.png"), "junk"); // So that the journal of the text stays.
        for (const QString output : {"--format jsonl --output r.jsonl", "--output r.txt"}) {
            QVERIFY(renderText({"First scan"}).save(path("scans/a.png")));
            QCOMPARE(ocr("scans " + output).status, 1);
            QVERIFY(renderText({"Newer scan"}).save(path("scans/a.png")));
            VERIFY_CONTAINS(ocr("scans --resume " + output).errors, "a.png: it has changed");
            QVERIFY(!ocr("scans --resume " + output).errors.contains("it has changed"));
        }
        QCOMPARE(fieldOfEach(readBytes(path("r.jsonl")), "text"), QStringList({"Second scan", "Newer scan"}));
        VERIFY_CONTAINS(readBytes(path("r.txt")), QRegularExpression("^[^\n]*\nNewer scan\n[^$]*Second scan"));
    }

    void resultsFromBeforeThereWereKeysResume() {
        const QByteArray old = R"({"image":"scans/a.png","page":1,"width":9,"height":9,"backend":"onednn",)"
                               R"("model":"tessdata:eng","task":"ocr","milliseconds":1.0,"regions":[{"points":)"
                               R"([[0,0],[5,0],[5,5],[0,5]],"text":"Kept","score":0.9}]})"
                               "\n";
        writeBytes(path("r.jsonl"), old);
        QCOMPARE(ocr("scans --format jsonl --output r.jsonl --resume").status, 0);
        QCOMPARE(fieldOfEach(readBytes(path("r.jsonl")), "text"), QStringList({"Kept", "Second scan"}));
        writeBytes(path("r.txt.journal"), old);
        QCOMPARE(ocr("scans --output r.txt --resume").status, 0);
        VERIFY_CONTAINS(readBytes(path("r.txt")), "Kept");

        writeBytes(path("r.jsonl"), QByteArray(old).replace(R"("ocr")", R"("translate")"));
        VERIFY_CONTAINS(ocr("scans --format jsonl --output r.jsonl --resume").errors, "line 1 is not a result");
        VERIFY_CONTAINS(cli({"import", "scans", "--from", "jsonl", "r.jsonl"}, folder_->path()).errors, "'translate'");
    }

    void resumesFromAnotherWorkingFolder() {
        QCOMPARE(ocr("scans --format jsonl --output r.jsonl").status, 0);
        QVERIFY(QDir().mkpath(path("scans/2")) && QFile::copy(path("scans/a.png"), path("scans/2/a.png")));
        QCOMPARE(
            cli(kReader + QString(". --format jsonl --output ../r.jsonl --resume").split(' '), path("scans")).status,
            0);
        const QStringList images{"scans/a.png", "scans/b.png", "./2/a.png"};
        QCOMPARE(fieldOfEach(readBytes(path("r.jsonl")), "image"), images);
        QCOMPARE(ocr("scans --format jsonl --output r.jsonl --resume").status, 0);
        QCOMPARE(fieldOfEach(readBytes(path("r.jsonl")), "image"), images);
    }

    void earlierResultsOutliveAFailedRun_data() {
        QTest::addColumn<QString>("arguments");
        for (const QString format : {"text", "jsonl", "csv", "hocr", "paragraphs", "layout", "pdf"}) {
            QTest::newRow(qPrintable(format)) << "scans --output out --format " + format;
        }
        QTest::newRow("one page") << "scans/a.png --output out --format hocr";
        QTest::newRow("png") << "scans/a.png --output out --format png";
    }

    void earlierResultsOutliveAFailedRun() {
        QFETCH(const QString, arguments);
        writeBytes(path("out"), "earlier results");
        const Outcome mistyped = ocr(QString(arguments).replace("scans", "scnas"));
        QCOMPARE(mistyped.status, 1);
        VERIFY_CONTAINS(mistyped.errors, "no such file");

        // The disk fills at one point after another, until there is room for all.
        int blocks = 0;
        for (Outcome outcome = ocrWithRoom(0, arguments); outcome.status != 0;
             outcome = ocrWithRoom(blocks += 1 + blocks / 2, arguments)) {
            QCOMPARE(outcome.status, 1);
            VERIFY_CONTAINS(outcome.errors, QRegularExpression("out(.journal)?: File too large"));
            QCOMPARE(readBytes(path("out")), "earlier results");
        }
        QVERIFY(blocks > 0 && !readBytes(path("out")).contains("earlier"));
        QCOMPARE(QDir(folder_->path()).entryList(QDir::Files | QDir::Hidden), {"out"});
    }

    void aRunThatWasToReplaceResultsResumes() {
        writeBytes(path("r.jsonl"), "earlier results");
        writeBytes(path("r.jsonl.journal"), ocr("scans/a.png --format jsonl").out.toUtf8().replace("First", "Kept"));
        QCOMPARE(ocr("scans --format jsonl --output r.jsonl --resume").status, 0);
        QCOMPARE(fieldOfEach(readBytes(path("r.jsonl")), "text"), QStringList({"Kept scan", "Second scan"}));
        QVERIFY(!QFile::exists(path("r.jsonl.journal")));
    }

    void aNewFileOnAFullDiskNamesTheCauseAndResumes() {
        VERIFY_CONTAINS(ocrWithRoom(1, "scans --format jsonl --output r.jsonl").errors, "r.jsonl: File too large");
        QCOMPARE(ocr("scans --format jsonl --output r.jsonl --resume").status, 0);
        QCOMPARE(fieldOfEach(readBytes(path("r.jsonl")), "text"), QStringList({"First scan", "Second scan"}));
    }

    void neverWritesOverLabels() {
        writeBytes(path("labels/gt_a.txt"), "48,50,190,50,190,78,48,78,Corrected\n");
        QCOMPARE(cli({"import", "scans", "--from", "icdar", "labels"}, folder_->path()).status, 0);
        const QByteArray labels = readBytes(path("scans/glyphscope.sqlite"));
        QVERIFY(QFile::link(path("scans/glyphscope.sqlite"), path("link.txt")));
        for (const QString target : {"--output scans/glyphscope.sqlite", "--output link.txt", "--profile link.txt",
                                     "--output scans/glyphscope.sqlite-journal"}) {
            const Outcome outcome = ocr("scans/a.png " + target);
            QCOMPARE(outcome.status, 1);
            VERIFY_CONTAINS(outcome.errors, "labels are kept in such a file");
        }
        QCOMPARE(readBytes(path("scans/glyphscope.sqlite")), labels);
    }

    void aSecondRunOnOneOutputIsRefused() {
        QProcess first;
        first.setWorkingDirectory(folder_->path());
        const QStringList forEver(5000, "scans/a.png");
        first.start(programFolder() + "/glyphscope-cli",
                    kReader + forEver + QString("--format jsonl --output r.jsonl --threads 1").split(' '));
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(path("r.jsonl")), 300'000);
        const Outcome second = ocr("scans/b.png --format jsonl --output ./r.jsonl --resume");
        first.kill();
        first.waitForFinished();
        QCOMPARE(second.status, 1);
        VERIFY_CONTAINS(second.errors, "another run is writing it");
        QCOMPARE(ocr("scans/b.png --format jsonl --output r.jsonl --resume").status, 0);
    }

    void saysWhichPagesAFileLacks() {
        writeBytes(path("two.pdf"), pdfWith({"One page", "Two pages"}, "/MediaBox [120 370 400 440]"));
        const Outcome beyond = ocr("two.pdf --pages 1,5,7-");
        QCOMPARE(beyond.out, "One page\n");
        VERIFY_CONTAINS(beyond.errors, "two.pdf: there is no page 5, 7-; it has 2");
        QCOMPARE(beyond.status, 1);
        const Outcome partly = ocr("two.pdf scans --pages 1-4");
        QCOMPARE(partly.errors, "glyphscope-cli: two.pdf: there is no page 3-4; it has 2\n");
        QCOMPARE(partly.status, 0);
        QCOMPARE(ocr("two.pdf --pages 2-").errors, "");
        VERIFY_CONTAINS(ocr("two.pdf scans --pages 2").errors, "b.png: there is no page 2");
        writeBytes(path("cut.pdf"), "%PDF-1.4 and no more");
        VERIFY_CONTAINS(ocr("cut.pdf --pages 2").errors,
                        QRegularExpression("^[^\n]*cut.pdf: the PDF is damaged[^\n]*$"));
    }

    void takesNamesThatAreNotUtf8() {
        const QByteArray name = "M\xFCller.png";
        QVERIFY(std::rename(qPrintable(path("scans/a.png")), folder_->path().toUtf8() + '/' + name) == 0);
        QCOMPARE(cli(kReader + QStringList{"-"}, folder_->path(), name + '\n').out, "First scan\n");
        for (int run = 0; run < 2; ++run) {
            QCOMPARE(inShell(R"(exec "$@" M*.png)", "--format jsonl --output r.jsonl --resume").status, 0);
            QCOMPARE(fieldOfEach(readBytes(path("r.jsonl")), "text"), {"First scan"});
        }
        QVERIFY(std::remove(folder_->path().toUtf8() + '/' + name) == 0); // Qt could not.
    }

    void saysThatANameDoesNotChooseTheFormat() {
        VERIFY_CONTAINS(ocr("scans --output contract.docx").errors, "contract.docx: it gets plain text");
        QCOMPARE(ocr("scans --output contract.txt").errors, "");
    }

private:
    QString path(const QString& name) const { return folder_->filePath(name); }
    Outcome ocr(const QString& arguments) const { return cli(kReader + arguments.split(' '), folder_->path()); }
    /// No file can grow past this many blocks.
    Outcome ocrWithRoom(int blocks, const QString& arguments) const {
        return inShell(QString(R"(trap '' XFSZ; ulimit -f %1; exec "$@")").arg(blocks), arguments);
    }
    /// The script's arguments are the whole command.
    Outcome inShell(const QString& script, const QString& arguments) const {
        QProcess shell;
        shell.setWorkingDirectory(folder_->path());
        shell.start("sh", QStringList{"-c", script, "sh", programFolder() + "/glyphscope-cli"} + kReader +
                              arguments.split(' '));
        shell.waitForFinished(-1);
        return {shell.exitCode(), shell.readAllStandardOutput(), shell.readAllStandardError()};
    }

    std::unique_ptr<QTemporaryDir> folder_;
};

const Suite<CliOutputsTest> kSuite("cli_outputs", Application::Window);

} // namespace glyphscope::test::cli_outputs_test

#include "cli_outputs_test.moc"
