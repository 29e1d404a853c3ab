#include "gui/document/block_layer.h"
#include "gui/document/document_panel.h"
#include "gui/document/document_preview.h"
#include "tests/gui/labelling_desk.h"
#include "tests/support/command_line.h"
#include "tests/support/environment.h"
#include "tests/support/hub_server.h"
#include "tests/support/painted_page.h"
#include "tests/support/suite.h"

#include <QClipboard>
#include <QMenu>
#include <QMimeData>
#include <QSettings>
#include <QTimer>

namespace glyphscope::test::window_blocks_test {

using namespace gui;

/// A window on a page whose table the rules get wrong: two rows are ruled as one, and a stray rule parts a name.
class BlockDesk : public Desk {
public:
    explicit BlockDesk(const LabelledFolder& folder) : Desk(folder, Pencil::Off) { keys("Ctrl+4"); }

    static void addPage(const LabelledFolder& folder) {
        PaintedPage page({600, 360});
        page.addLine({40, 50}, "Depths of the berths");
        page.addRows(80, {50, 150, 300, 440},
                     {"Berth||Spring|Autumn", "North|pier|Deep|Deep", "South|pier|Shallow|Dry", "East|quay|4.50|007"});
        page.addGrid({40, 140, 290, 430, 560}, {80, 112, 176, 208});
        page.addLine({40, 270}, "Measured in calm weather.");
        page.saveAsPdf(folder.path("berths.pdf"));
    }

    /// From the page's points to its pixels.
    static QPointF at(double x, double y) { return QPointF(x, y) * 200 / 72; }
    ShownDocument& document() { return find<DocumentPanel>().document(); }
    bool waitForBlocks() {
        return waitFor([this] { return document().layout() != nullptr; });
    }

    void chooseFromMenuAt(QPointF place, const QString& command) {
        auto& layer = find<BlockLayer>();
        const QPoint position = find<Canvas>().viewport().toWidget().map(place).toPoint();
        QTimer::singleShot(0, &layer, [&] {
            auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
            QTest::mouseClick(menu, Qt::LeftButton, {},
                              menu->actionGeometry(window().findChild<QAction*>(command)).center());
            menu->close();
        });
        QContextMenuEvent event(QContextMenuEvent::Mouse, position, layer.mapToGlobal(position));
        QApplication::sendEvent(&layer, &event);
        window().activateWindow();
        QVERIFY(waitFor([] { return QApplication::focusWidget() != nullptr; }));
    }

    QString copied() {
        keys("Ctrl+C");
        return QGuiApplication::clipboard()->text();
    }
};

class WindowBlocksTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        keepUserFilesIn(home_.path());
        QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        hub_.behaviour = HubServer::Behaviour::Refuse;
    }

    void init() { QSettings().clear(); }

    void aCorrectedTableIsSavedAndExported() {
        const LabelledFolder folder;
        BlockDesk::addPage(folder);
        const QString right = "| Berth | Spring | Autumn |\n|---|---|---|\n| North pier | Deep | Deep |\n| South pier "
                              "| Shallow | dry as sand |\n| East quay | 4.50 | 007 |\n";
        {
            BlockDesk ui(folder);
            QVERIFY(ui.waitForBlocks());
            ui.tap(BlockDesk::at(380, 96));
            QCOMPARE(
                ui.copied(),
                "Berth\t\tSpring\tAutumn\nNorth South\tpier pier\tDeep Shallow\tDeep Dry\nEast\tquay\t4.50\t'007\n");
            QVERIFY(QGuiApplication::clipboard()->mimeData()->html().contains("<td>4.50</td>"));

            ui.chooseFromMenuAt(BlockDesk::at(400, 168), "addRowLine");
            ui.drag(BlockDesk::at(400, 168), BlockDesk::at(400, 144));
            ui.tap(BlockDesk::at(140, 128));
            ui.keys("Del");
            ui.drag(BlockDesk::at(380, 96), BlockDesk::at(530, 96));
            ui.keys("Ctrl+G");
            QVERIFY(ui.copied().startsWith("Berth\tSpring Autumn\t\n"));
            ui.keys("Ctrl+Shift+G");
            ui.tap(BlockDesk::at(530, 160));
            ui.keys("Return");
            Desk::type("dry as sand");
            ui.answerDialog(QKeySequence::Save, folder.outside("berths.md")); // With the cell still open.
            QVERIFY(Desk::waitFor([&] { return QFile::exists(folder.outside("berths.md")); }));
            VERIFY_CONTAINS(readBytes(folder.outside("berths.md")), right.toUtf8());
            QVERIFY(ui.labeller().suggestions().empty() && ui.window().close());
        }
        VERIFY_CONTAINS(cli({"ocr", "--model", "tessdata:eng", "--format", "markdown", folder.path()}).out, right);
        QCOMPARE(
            cli({"export", folder.path(), "--to", "pubtabnet", "--include", "edited", folder.outside("set")}).status,
            0);
        QCOMPARE(readBytes(folder.outside("set/PubTabNet.jsonl")).count("</td>"), 12);

        BlockDesk again(folder);
        QVERIFY(again.waitForBlocks());
        again.tap(BlockDesk::at(530, 96));
        again.keys("Ctrl+Z");
        QTRY_VERIFY(again.copied().contains("Shallow\tDry\n"));
    }

    void blocksAreRedrawnReorderedAndRenamed() {
        const LabelledFolder folder;
        BlockDesk::addPage(folder);
        BlockDesk ui(folder);
        QVERIFY(ui.waitForBlocks());
        QTest::mouseClick(ui.find<DocumentPreview>().viewport(), Qt::LeftButton, {}, {30, 22});
        QCOMPARE(ui.document().selection().block, 0);
        ui.window().findChild<QAction*>("blockLater")->trigger();
        ui.document().setKind(BlockKind::Heading, 2);
        ui.tap(BlockDesk::at(100, 264));
        ui.keys("Ctrl+Up");
        ui.tap(BlockDesk::at(580, 340));
        QVERIFY2(ui.copied().endsWith("|\n\nMeasured in calm weather.\n\n## Depths of the berths\n"),
                 qPrintable(ui.copied()));

        ui.drag(BlockDesk::at(580, 300), BlockDesk::at(20, 70));
        QCOMPARE(ui.document().contents().size(), 2);
        QVERIFY(ui.copied().startsWith("Berth Spring Autumn North pier"));
        ui.keys("Del");
        QVERIFY(ui.find<DocumentPreview>().toPlainText().contains("Shallow"));
        ui.window().findChild<QAction*>("findBlocks")->trigger();
        QVERIFY(ui.waitForBlocks() && !ui.document().hasOwnLayout() && ui.document().contents().size() == 3);

        ui.keys("Ctrl+J");
        QVERIFY(ui.labeller().isOn() && !ui.find<BlockLayer>().isVisible());
    }

    void aMissingModelLeavesTheRules() {
        const LabelledFolder folder;
        BlockDesk::addPage(folder);
        QSettings().setValue("document/tableModel", "SLANet-plus");
        BlockDesk ui(folder);
        QVERIFY(ui.waitForBlocks());
        VERIFY_CONTAINS(ui.notice(), "SLANet-plus is not used");
        QCOMPARE(ui.document().contents().size(), 3);
    }

private:
    QTemporaryDir home_;
    HubServer hub_;
};

const Suite<WindowBlocksTest> kSuite("window_blocks", Application::Window);

} // namespace glyphscope::test::window_blocks_test

#include "window_blocks_test.moc"
