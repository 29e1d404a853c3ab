#include "core/import/npy.h"
#include "tests/support/colour_models.h"
#include "tests/support/command_line.h"
#include "tests/support/engine/tensors.h"
#include "tests/support/environment.h"
#include "tests/support/hub_server.h"
#include "tests/support/suite.h"
#include "tests/support/text_images.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

namespace glyphscope::test::cli_test {

class CliTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        qputenv("XDG_DATA_HOME", folder_.filePath("data").toUtf8());
        QVERIFY(renderText({"Invoice number 2041", "Thank you"}).save(image_));
    }

    void init() {
        hub_.behaviour = HubServer::Behaviour::Refuse;
        qunsetenv("OCL_ICD_VENDORS");
        qputenv("GLYPHSCOPE_SYSTEM_ROOT", folder_.filePath("a machine with no GPU").toUtf8());
    }

    void importsResultsAndExportsThem() {
        const QTemporaryDir home;
        writeBytes(home.filePath("页 s/a.png"), readBytes(image_));
        const auto run = [&](const QString& line) { return cli(line.split('|'), home.path()); };
        QCOMPARE(run("ocr|页 s|--format|jsonl|--output|r.jsonl").status, 0);
        QCOMPARE(run("import|页 s|--from|jsonl|r.jsonl").out, "Imported 1 image with 2 shapes\n");
        VERIFY_CONTAINS(run("export|页 s|--to|icdar|out").errors, "no image is confirmed");
        QCOMPARE(run("export|页 s|--to|icdar|out|--include|predicted").status, 0);
        VERIFY_CONTAINS(readBytes(home.filePath("out/gt_a.txt")), ",Thank you\n");

        writeBytes(home.filePath("out/gt_a.txt"), "oops\n1,1,9,1,9,9,1,9,mine\n");
        VERIFY_CONTAINS(run("export|页 s|--to|icdar|out|--include|predicted").errors, "--overwrite allows it");
        const Outcome partly = run("import|页 s|--from|icdar|out");
        QCOMPARE(partly.status, 1);
        VERIFY_CONTAINS(partly.errors, "gt_a.txt: line 1: ");
        VERIFY_CONTAINS(run("export|页 s|--to|icdar|out|--overwrite").errors, "no image is confirmed");
        writeBytes(home.filePath("out/gt_a.txt"), "1, 1,9,1,9,9,1,9,mine\n");
        QCOMPARE(run("import|页 s|--from|icdar|out").status, 0);
        QCOMPARE(run("export|页 s|--to|icdar|out|--overwrite").status, 0);
        QCOMPARE(readBytes(home.filePath("out/gt_a.txt")), "1,1,9,1,9,9,1,9,mine\n");
        for (const char* line : {"export|页 s|out", "export|页 s|--to|csv|out", "import|页 s|--from|voc",
                                 "export|页 s|--to|voc|x|--validation|nan"}) {
            QCOMPARE(run(line).status, 2);
        }
    }

    void saysInOneLineThatTesseractStandsIn() {
        const Outcome outcome = cli({"ocr", image_});
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.out, kText);
        QCOMPARE(outcome.errors.count('\n'), 1);
        VERIFY_CONTAINS(outcome.errors, QRegularExpression("Tesseract.*models download PP-OCRv6-small"));
    }

    void repeatsAndPrintsTheCosts() {
        const QString csv = folder_.filePath("costs.csv");
        const Outcome outcome =
            cli({"ocr", "--model", "tessdata:eng", "--repeat", "4", "--profile-table", "--profile-csv", csv,
                 "--group-by", "type", "--on-cpu", "pool", "--no-fusion", image_});
        QCOMPARE(outcome.out, kText);
        VERIFY_CONTAINS(
            outcome.errors,
            QRegularExpression(R"(onednn: [\d.]+ ms, first run; .* median of 3 warm runs .* peak memory \d)"));
        VERIFY_CONTAINS(outcome.errors, QRegularExpression(R"(\nLstm +[\d.]+ .*%[^$]*\nTanh[^$]*\nDecoding)"));
        VERIFY_CONTAINS(readBytes(csv), "\r\n\"Lstm\",");
        QCOMPARE(cli({"ocr", "--on-cpu", "Cnov", image_}).status, 2);
        QCOMPARE(cli({"ocr", "--model", "tessdata:eng", "--profile-csv", image_, image_}).status, 1);
    }

    void comparesTwoBackends() {
        qputenv("OCL_ICD_VENDORS", "pocl.icd");
        const QStringList both{"compare", "--model",   "tessdata:eng", "--backend",
                               "opencl",  "--against", "onednn",       image_};
        const Outcome same = cli(both);
        QCOMPARE(same.status, 0);
        VERIFY_CONTAINS(same.out, QRegularExpression(R"(results are the same.\nAll \d+ operators agree)"));
        VERIFY_CONTAINS(cli(both + QStringList{"--precision", "f16", "--tolerance", "0.00002"}).out,
                        "The first operator to differ is Conv ");
        QCOMPARE(cli(both + QStringList{"--tolerance", "none"}).status, 2);
        QCOMPARE(cli({"compare", "--model", "tessdata:eng", "--against", "cuda:99", image_}).status, 1);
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
        row("models list", 0, "PP-DocLayoutV3 +not downloaded +130.5 MB +layout(.|\n)*SLANet-plus .* table ");
        row("models", 0, "PP-OCRv6-small +not downloaded(.|\n)*tessdata:eng +system");
        row("", 2, "name a command");
        row("read a.png", 2, "no command 'read'");
        row("ocr", 2, "name an image");
        row("ocr --colour a.png", 2, "colour");
        row("ocr --threads 0 a.png", 2, "--threads takes a count");
        row("ocr --threshold nan a.png", 2, "--threshold takes a number");
        row("ocr --format xml a.png", 2, "--format takes text or .*jsonl");
        row("ocr --backend abacus a.png", 2, "no backend 'abacus'");
        row("run --model m.onnx", 2, "--input is required");
        row("models remove", 2, "remove NAME");
        row("detect --nms soft a.png", 2, "--nms takes none or iou or greedy or diou");
        row("inspect", 2, "name one model");
        row("inspect tessdata:eng", 0, "Format +Tesseract(.|\n)*Lstm");
        row("detect --model tessdata:eng a.png", 1, "only reads text");
        row("classify a.png", 1, "ResNet-50 could not be downloaded.*403");
        row("ocr --backend cuda:99 a.png", 1, "backend cuda:99 cannot run: .+");
        row("ocr --backend onednn --precision f16 a.png", 1, "backend onednn has no f16");
        row("ocr --device-memory 0 a.png", 2, "--device-memory takes a count");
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

    void survivesDriversThatCrashOrHang() {
        const QTemporaryDir drivers;
        QVERIFY(QFile::copy("/etc/OpenCL/vendors/pocl.icd", drivers.filePath("pocl.icd")));
        for (const QString name : {"crashing", "hanging"}) {
            QVERIFY(QFile::copy(qEnvironmentVariable("GLYPHSCOPE_FAULTY_DRIVER"), drivers.filePath(name + ".so")));
        }
        for (const QString name : {"crashing", "hanging", "missing"}) {
            writeBytes(drivers.filePath(name + ".icd"), drivers.filePath(name + ".so\n").toUtf8());
        }
        qputenv("OCL_ICD_VENDORS", drivers.path().toUtf8());
        qputenv("GLYPHSCOPE_PROBE_SECONDS", "8");
        const Outcome listed = cli({"devices"});
        QCOMPARE(listed.status, 0);
        for (const char* part : {"crashing.so crashed", "hanging.so did not answer within 8 s",
                                 "missing.so: cannot open", "opencl +usable", "Address bits: 64"}) {
            VERIFY_CONTAINS(listed.out, QRegularExpression(part));
        }
        QFile::remove(drivers.filePath("hanging.icd"));
        QCOMPARE(cli({"ocr", "--model", "tessdata:eng", "--backend", "opencl", image_}).out, kText);
        QFile::remove(drivers.filePath("pocl.icd"));
        VERIFY_CONTAINS(cli({"ocr", "--backend", "opencl", image_}).errors,
                        QRegularExpression("opencl cannot run: .*crashing.so crashed.*remove"));
        QCOMPARE(cli({"ocr", "--model", "tessdata:eng", image_}).out, kText);
        qunsetenv("GLYPHSCOPE_PROBE_SECONDS");
    }

    void tellsWhatEachCardLacks() {
        const QTemporaryDir root;
        const auto addCard = [&](const QString& vendor, const QString& driver) {
            const QString card = root.filePath("sys/bus/pci/devices/" + vendor);
            writeBytes(card + "/vendor", vendor.toUtf8() + '\n');
            writeBytes(card + "/class", "0x030000\n");
            writeBytes(card + "/drm/renderD" + driver + "/dev", "");
            QFile::link("../drivers/" + driver, card + "/driver");
            return writeBytes(root.filePath("dev/dri/renderD" + driver), "");
        };
        addCard("0x8086", "i915");
        addCard("0x10de", "nouveau");
        QVERIFY(QFile::setPermissions(addCard("0x1002", "amdgpu"), QFile::ReadOwner));
        qputenv("GLYPHSCOPE_SYSTEM_ROOT", root.path().toUtf8());
        qputenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd");
        qputenv("CUDA_VISIBLE_DEVICES", "");
        const QString listed = cli({"devices"}).out;
        for (const char* part : {"Intel card\n.*intel-opencl-icd", "NVIDIA card\n.*nvidia-driver",
                                 "AMD card\n.*renderDamdgpu: join the group"}) {
            VERIFY_CONTAINS(listed, QRegularExpression(part));
        }
        VERIFY_CONTAINS(cli({"ocr", "--model", "tessdata:eng", "--format", "jsonl", image_}).out,
                        R"("backend":"onednn")"); // Never PoCL.
    }

    void anImagePastTheMemoryCapDoesNotStopTheNext() {
        const QString wide = folder_.filePath("wide.png");
        QVERIFY(renderText({QString("A very long line. ").repeated(25)}).save(wide));
        const QString trace = folder_.filePath("gpu.json");
        const Outcome outcome = cli({"ocr", "--model", "tessdata:eng", "--backend", "opencl", "--device-memory", "10",
                                     "--precision", "f16", "--format", "jsonl", "--profile", trace, wide, image_});
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(
            outcome.errors,
            QRegularExpression("wide.png: .*opencl .* is out of memory: .* requested, .* free of the 10.0 MiB cap"));
        VERIFY_CONTAINS(outcome.out, QRegularExpression(R"("backend":"opencl".*"precision":"f16".*Thank you)"));
        VERIFY_CONTAINS(readBytes(trace), R"("type":"Lstm","backend":"opencl")");
    }

    void detectsAndClassifies() {
        const QString cfg = writeSquareDetector(folder_.filePath("detector"));
        const QString squares = folder_.filePath("squares.png");
        QVERIFY(squaresImage().save(squares));
        const Outcome found = cli({"detect", "--model", cfg, "--format", "jsonl", "--threshold", "0.7", squares});
        QCOMPARE(found.errors, "");
        const QJsonArray regions = QJsonDocument::fromJson(found.out.toUtf8())["regions"].toArray();
        QCOMPARE(regions.size(), 2);
        QCOMPARE(regions[1].toObject()["label"], "<b>blue");
        QCOMPARE(regions[1].toObject()["points"].toArray()[2], QJsonArray({96, 64}));

        const QString classifier = writeBytes(folder_.filePath("classifier/a.onnx"), channelClassifier());
        const Outcome classes =
            cli({"classify", "--model", classifier, "--top", "1", "--mean", "0", "--std", "1", squares});
        VERIFY_CONTAINS(classes.out, QRegularExpression("^class 0\\s+0.3\\d+\n$"));
        VERIFY_CONTAINS(classes.errors, QRegularExpression("assuming .*--channels rgb.*\n.*--names gives a list"));
        VERIFY_CONTAINS(cli({"detect", "--model", classifier, squares}).errors,
                        "found no object detector there, but a classifier");
    }

    // Darknet prints the same three figures.
    void inspectsACfgWithoutWeights() {
        SKIP_WITHOUT_DATA();
        const Outcome outcome = cli({"inspect", dataPath("data/models/darknet/cfg/yolov4-tiny.cfg")});
        VERIFY_CONTAINS(outcome.out, QRegularExpression("1x32x208x208 +992 +0.075\n.* 0.399\n.* 0.797\n"));
        VERIFY_CONTAINS(outcome.out, QRegularExpression("Format +Darknet(.|\n)*19 x Conv.*LeakyRelu fused into Conv"));
    }

    void aConfigFileAndFlagsGiveTheSameText_data() {
        QTest::addColumn<QString>("detector");
        QTest::newRow("v2.0") << "ch_ppocr_mobile_v2.0_det";
        QTest::newRow("v3") << "ch_PP-OCRv3_det";
    }

    void aConfigFileAndFlagsGiveTheSameText() {
        SKIP_WITHOUT_DATA();
        QFETCH(const QString, detector);
        const QTemporaryDir here;
        const QString models = dataPath("data/models/paddle2/");
        QVERIFY(QFile::link(models, folder_.filePath(detector)));
        const QString config = writeBytes(
            folder_.filePath("config.txt"),
            QString("use_gpu 1\ngpu_id 99\nvisualize 1\ndet_model_dir %1/%1\nrec_model_dir %1/en_mobile_rec_97\n"
                    "char_list_file %1/dicts/en_dict.txt\ndet_db_unclip_ratio 1.8\n")
                .arg(detector)
                .toUtf8());
        const QString image = dataPath("data/images/varied/en.jpg");
        const Outcome configured = cli({"ocr", "--config", config, "--verbose", image}, here.path());
        const Outcome flagged = cli({"ocr", "--det", models + detector, "--rec", models + "en_mobile_rec_97", "--dict",
                                     models + "dicts/en_dict.txt", "--unclip-ratio", "1.8", image});
        VERIFY_CONTAINS(configured.out, "shot type analysis");
        QCOMPARE(configured.out, flagged.out);
        VERIFY_CONTAINS(configured.errors,
                        QRegularExpression("use_gpu is 1.*running on the CPU(.|\n)*unclip-ratio +1.8"));
        QCOMPARE(QImage(here.filePath("ocr_vis.png")).size(), QImage(image).size());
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

const Suite<CliTest> kSuite("cli", Application::Window);

} // namespace glyphscope::test::cli_test

#include "cli_test.moc"
