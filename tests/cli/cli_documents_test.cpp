#include "tests/support/command_line.h"
#include "tests/support/environment.h"
#include "tests/support/painted_page.h"
#include "tests/support/pdf_files.h"
#include "tests/support/suite.h"
#include "tests/support/text_images.h"

#include <QDir>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

namespace glyphscope::test::cli_documents_test {

class CliDocumentsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init() { folder_ = std::make_unique<QTemporaryDir>(); }

    void recoversAReport_data() {
        QTest::addColumn<QString>("source");
        QTest::newRow("typed") << "use";
        QTest::newRow("scanned") << "ignore";
    }

    void recoversAReport() {
        QFETCH(const QString, source);
        SKIP_WITHOUT_MODELS();
        writeHarbourReport(path("report.pdf"));
        const Outcome run =
            cli({"ocr", "--model", modelFolder(), "--format", "markdown", "--pdf-text", source, path("report.pdf")});
        QCOMPARE(run.status, 0);
        for (const char* part :
             {"# Harbour report\n\nThe crews measured", "\n## Methods of the survey\n", "\n### Equipment on board\n",
              "\n- Echo sounder\n  - Checked each morning\n- Tide gauge\n",
              "\n1. Plan the route\n2. Record the depth\n\n## Results\n"}) {
            VERIFY_CONTAINS(run.out, part);
        }
        QString table = "| Berth | Cargo | Depth |\n|---|---|---|\n";
        for (int berth = 1; berth <= 24; ++berth) {
            table += QStringLiteral("| %1 | Timber | %2.50 |\n").arg(berth, 3, 10, QChar('0')).arg(20 + berth);
        }
        VERIFY_CONTAINS(run.out, table);
    }

    void takesOnlyTextThatThePageShows() {
        // No reader tells these from the letters that look the same.
        const QString exact = "Order lIl0O of the harbour office";
        const QByteArray box = "/MediaBox [100 330 560 470]";
        writeBytes(path("plain.pdf"), pdfWith({exact}, box));
        writeBytes(path("turned.pdf"), pdfWith({exact}, box + " /Rotate 90"));
        writeBytes(path("down.pdf"), pdfWith({exact}, "/MediaBox [100 20 220 440]", "0 -1 1 0"));
        for (const char* name : {"plain.pdf", "turned.pdf", "down.pdf"}) {
            QCOMPARE(ocr(QString(name) + " --format markdown").out, exact + '\n');
        }
        QCOMPARE(ocr("plain.pdf --pdf-text use").out, exact + '\n');
        QVERIFY(ocr("plain.pdf").out != exact + '\n');

        const QByteArray map =
            "1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfrange <41> <7A> <0044> endbfrange";
        writeBytes(path("garbled.pdf"), pageWith("(The harbour office opens early) Tj", "/ToUnicode 6 0 R", map));
        QCOMPARE(ocr("garbled.pdf --format markdown").out, "The harbour office opens early\n");
        writeBytes(path("hidden.pdf"), pageWith("(Shown words) Tj 3 Tr 0 -40 Td (Hidden words) Tj", {}, {}));
        QCOMPARE(ocr("hidden.pdf --format markdown").out, "Shown words\n");
    }

    void readsThePictureBesideTypedText() {
        QVERIFY(renderText({"Scanned words"}).save(path("scan.png")));
        QCOMPARE(ocr("scan.png --format pdf --output scan.pdf").status, 0);
        const QImage scan =
            renderText({"Scanned words"}).convertToFormat(QImage::Format_Grayscale8).copy(0, 0, 320, 120);
        const QByteArray picture =
            "BI /W 320 /H 120 /BPC 8 /CS /G /F /AHx ID " +
            QByteArray(reinterpret_cast<const char*>(scan.constBits()), scan.sizeInBytes()).toHex() + "> EI";
        writeBytes(path("mixed.pdf"),
                   pageWith("(Typed lIl0O words) Tj ET q 160 0 0 60 20 10 cm " + picture + " Q BT", {}, {}));
        const QString text = ocr("mixed.pdf --pdf-text use").out;
        QCOMPARE(text, "Typed lIl0O words\nScanned words\n");
        QCOMPARE(ocr("scan.pdf --format markdown").out, "Scanned words\n");
    }

    void eachInputGetsAFileAndItsPictures() {
        PaintedPage page({700, 500});
        page.addLine({60, 80}, "The pier at dawn", 26);
        page.addPhoto({60, 140, 400, 240});
        QVERIFY(QDir().mkpath(path("in")) && page.image().save(path("in/a (1).png")) &&
                page.image().save(path("in/b.png")));
        writeBytes(path("in/b.pdf"), pdfWith({"First page.", "Second page."}));
        writeBytes(path("in/c.png"), "junk");
        const Outcome run = ocr("in --format markdown --output out/");
        QCOMPARE(run.status, 1);
        QCOMPARE(QDir(path("out")).entryList(QDir::Files), QStringList({"a (1).md", "b_pdf.md", "b_png.md"}));
        QCOMPARE(readBytes(path("out/b_pdf.md")), "First page.\n\nSecond page.\n");
        const QByteArray markdown = readBytes(path("out/a (1).md"));
        const QString link =
            QRegularExpression(R"(!\[.*\]\((a%20%281%29_files/\w+\.jpg)\))").match(markdown).captured(1);
        QVERIFY2(std::abs(QImage(path("out/" + QByteArray::fromPercentEncoding(link.toUtf8()))).width() - 400) < 30,
                 markdown);

        QFile::remove(path("in/c.png"));
        QFile::remove(path("out/a (1).md"));
        QCOMPARE(ocr("in --format markdown --output out/ --resume").status, 0);
        QCOMPARE(readBytes(path("out/a (1).md")), markdown);
        VERIFY_CONTAINS(ocr("in/b.png --format html").out, "src=\"data:image/jpeg;base64,");
    }

    void saysWhatItCannotDo() {
        writeBytes(path("a.pdf"), pdfWith({"Plain words."}));
        writeBytes(path("broken.onnx"), "junk");
        const Outcome run = ocr("a.pdf a.pdf --format markdown --layout-model broken.onnx --table-model none");
        QVERIFY2(run.status == 0 && run.out.contains("Plain words.") &&
                     run.errors.count("broken.onnx is not used") == 1,
                 qPrintable(run.errors));
        VERIFY_CONTAINS(ocr("a.pdf --format xlsx --output a.xlsx").errors, "no table was found");
        QCOMPARE(ocr("a.pdf --table").status, 2);
        QCOMPARE(ocr("a.pdf --format docx --output a.pdf").status, 1);
        QCOMPARE(ocr("a.pdf --format html --pdf-text perhaps").status, 2);
    }

private:
    QString path(const QString& name) const { return folder_->filePath(name); }
    Outcome ocr(const QString& arguments) const {
        return cli(QStringList{"ocr", "--model", "tessdata:eng"} + arguments.split(' '), folder_->path());
    }

    static QByteArray pageWith(const QByteArray& text, const QByteArray& fontEntries, const QByteArray& map) {
        const QByteArray resources = "/Resources << /Font << /F 5 0 R >> >>";
        return pdfOfObjects(
            {"<< /Type /Catalog /Pages 2 0 R >>", "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
             "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 400 140] /Contents 4 0 R " + resources + " >>",
             pdfStream("BT /F 14 Tf 30 100 Td " + text + " ET"),
             "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica " + fontEntries + " >>", pdfStream(map)});
    }

    std::unique_ptr<QTemporaryDir> folder_;
};

const Suite<CliDocumentsTest> kSuite("cli_documents", Application::Window);

} // namespace glyphscope::test::cli_documents_test

#include "cli_documents_test.moc"
