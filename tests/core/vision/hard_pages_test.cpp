#include "core/input/image_loader.h"
#include "core/models/model_loader.h"
#include "core/results/page_result.h"
#include "core/vision/pipeline/page_frame.h"
#include "tests/support/environment.h"
#include "tests/support/suite.h"
#include "tests/support/text_images.h"

#include <QDir>
#include <QPainter>

namespace glyphscope::test::hard_pages_test {

/// White paper, and a painter with letters of 22 pixels.
struct Sketch {
    Sketch(int width, int height, const char* family = "DejaVu Sans") : image(width, height, QImage::Format_RGB32) {
        image.fill(Qt::white);
        painter.begin(&image);
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        QFont font(family);
        font.setPixelSize(22);
        font.setStyleStrategy(QFont::NoSubpixelAntialias);
        painter.setFont(font);
    }

    QImage image;
    QPainter painter;
};

class HardPagesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        SKIP_WITHOUT_MODELS();
        reader_ = loadModel({modelFolder()}, {}, backendNamed("onednn"), {});
    }

    void aTableOfDigitsIsReadAnyWayUp() {
        const QList<QStringList> rows{
            {"Crate", "Left", "Right"}, {"Apples", "9", "66"}, {"Plums", "806", "1"}, {"Pears", "6", "98"}};
        for (const char* font : {"DejaVu Sans", "DejaVu Serif"}) {
            Sketch page(420, 220, font);
            QStringList cells;
            for (int row = 0; row < rows.size(); ++row) {
                for (int column = 0; column < 3; ++column) {
                    page.painter.drawRect(20 + 125 * column, 20 + 44 * row, 125, 44);
                    page.painter.drawText(40 + 125 * column, 50 + 44 * row, rows[row][column]);
                }
                cells += rows[row];
            }
            for (const int degrees : {0, 90, 180, 270}) {
                const std::vector<Region> lines = read(rotated(page.image, degrees));
                QCOMPARE(textsOf(lines), cells);
                QCOMPARE(textRotation(lines), degrees);
            }
        }
    }

    void aLongLineUpsideDownAmongOthersIsTurned() {
        const QStringList lines{
            "The ferry leaves the harbour at seven every morning", "Tickets are sold at the green kiosk by the gate",
            "Bicycles and dogs travel free of charge all year", "Return journeys end shortly before midnight"};
        for (int flipped = 0; flipped < lines.size(); ++flipped) {
            Sketch page(700, 900);
            for (int row = 0; row < lines.size(); ++row) {
                page.painter.resetTransform();
                page.painter.translate(350, 100 + 230 * row); // With blank bands between them.
                page.painter.rotate(row == flipped ? 180 : 0);
                page.painter.drawText(-300, 8, lines[row]);
            }
            QCOMPARE(textsOf(read(page.image)), lines);
        }
    }

    void linesThatSagAreStraightened() {
        const QStringList lines{"The tide turns an hour before noon, and the boats",
                                "come back along the channel one after the other,",
                                "while the gulls wait on the roof of the market."};
        const QImage flat = renderText(lines, 22);
        Sketch page(flat.width(), flat.height() + 60);
        for (int x = 0; x < flat.width(); ++x) {
            page.painter.drawImage(QPointF(x, 55 * std::pow(static_cast<double>(x) / flat.width(), 3)), flat,
                                   QRectF(x, 0, 1, flat.height()));
        }
        const std::vector<Region> found = read(page.image);
        QCOMPARE(textsOf(found), lines);
        QVERIFY(std::holds_alternative<PolygonOutline>(found[0].outline));
        QCOMPARE_GT(found[0].characters.back().box[0].y, found[0].characters.front().box[0].y + 25);
    }

    void loneSignsAndPageNumbersAreFound() {
        Sketch page(760, 230);
        page.painter.drawText(30, 45, "Lactose");
        page.painter.drawText(300, 45, "-");
        page.painter.drawText(30, 90, "Sucrose");
        page.painter.drawText(300, 90, "+");
        page.painter.drawText(30, 135, "Foreword " + QString(78, '.'));
        page.painter.drawText(715, 135, "7");
        page.painter.drawText(30, 180, "Afterword");
        QCOMPARE(textsOf(read(page.image)).join(' ').remove('.').simplified(),
                 "Lactose - Sucrose + Foreword 7 Afterword");
    }

    void blackLinesUnderAStampAreRead() {
        const QStringList lines{"Delivered to the Eastgate depot", "Order 7741 of 12 June 2029",
                                "Balance owing: 1,093.25 euros"};
        Sketch page(480, 240);
        for (int row = 0; row < lines.size(); ++row) {
            page.painter.drawText(40, 80 + 42 * row, lines[row]);
        }
        page.painter.setCompositionMode(QPainter::CompositionMode_Multiply);
        page.painter.setPen(QPen(QColor(220, 40, 40), 5));
        page.painter.setFont(QFont("DejaVu Sans", 36, QFont::Bold));
        page.painter.translate(90, 180);
        page.painter.rotate(-15);
        page.painter.drawRect(-12, -55, 310, 72);
        page.painter.drawText(0, 0, "CHECKED");
        const QStringList found = textsOf(read(page.image));
        for (const QString& line : lines) {
            QVERIFY2(found.contains(line), qPrintable(found.join('|')));
        }
    }

    void aHugeOrLetterSpacedWordIsOne() {
        QCOMPARE(textsOf(read(renderText({"SALE"}, 520).copy(900, 1050, 1700, 650))), {"SALE"});
        Sketch page(760, 120);
        QFont wide = page.painter.font();
        wide.setLetterSpacing(QFont::AbsoluteSpacing, 16);
        page.painter.setFont(wide);
        page.painter.drawText(30, 65, "TERMS OF SERVICE");
        QCOMPARE(textsOf(read(page.image)), {"TERMS OF SERVICE"});
    }

    void aPageWithInkAndNoTextSaysSo() {
        Sketch page(400, 400);
        QCOMPARE(readPage(reader_, {}, page.image, {}).warnings, QStringList());
        page.painter.fillRect(50, 100, 300, 9, Qt::black);
        QCOMPARE(readPage(reader_, {}, page.image, {}).warnings, {"it is not blank, but no text could be read in it"});
    }

    void onlyAllowedCharactersAreRead() {
        for (const QString& model : {modelFolder(), QString("tessdata:eng")}) {
            const auto readAllowing = [&](const QString& allowed) {
                const LoadedModel reader =
                    loadModel({.model = model, .allowed = allowed}, {}, backendNamed("onednn"), {});
                return textsOf(readPage(reader, {}, renderText({"4O7158 2093"}), {}).regions);
            };
            QCOMPARE(readAllowing("0123456789 "), {"407158 2093"});
            QCOMPARE(readAllowing("0123456789"), (QStringList{"407158", "2093"}));
            VERIFY_CONTAINS(errorOf([&] { readAllowing("12ក"); }), "the allowed character 'ក'");
        }
    }

    void theReportedPagesComeOutRight_data() {
        SKIP_WITHOUT_DATA();
        QTest::addColumn<QString>("stem");
        for (const QFileInfo& file : QDir(dataPath("cases/reports")).entryInfoList({"*.png"})) {
            QTest::newRow(qPrintable(file.baseName())) << file.dir().filePath(file.baseName());
        }
    }

    // How a row is cut into boxes does not matter, and neither do the dots of a leader.
    void theReportedPagesComeOutRight() {
        QFETCH(const QString, stem);
        const auto plain = [&](QString text) {
            text.remove(stem.contains("leaders") ? QRegularExpression("[.…·]") : QRegularExpression("\r"));
            return text.contains(QRegularExpression(R"(\p{Han})")) ? text.remove(QRegularExpression(R"(\s)"))
                                                                   : text.simplified();
        };
        QEXPECT_FAIL("greek", "in f32 the network gives a blank for the last letter of the first word", Continue);
        QEXPECT_FAIL("close-lines-chinese", "in f32 the network takes the numeral three for two", Continue);
        QCOMPARE(plain(textsOf(read(loadImage({stem + ".png"}))).join(' ')), plain(readBytes(stem + ".txt")));
    }

private:
    std::vector<Region> read(const QImage& image) const { return readPage(reader_, {}, image, {}).regions; }

    LoadedModel reader_;
};

const Suite<HardPagesTest> kSuite("hard_pages", Application::Window);

} // namespace glyphscope::test::hard_pages_test

#include "hard_pages_test.moc"
