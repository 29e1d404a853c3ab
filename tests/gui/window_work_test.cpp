// A person's work is never lost, and never quietly left out of what is shown, copied or saved.

#include "core/labels/database.h"
#include "gui/labels/shape_panel.h"
#include "gui/results/result_panel.h"
#include "tests/gui/labelling_desk.h"
#include "tests/support/colour_models.h"
#include "tests/support/environment.h"
#include "tests/support/pdf_files.h"
#include "tests/support/suite.h"

#include <QAction>
#include <QClipboard>
#include <QDir>
#include <QJsonArray>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QSettings>

namespace glyphscope::test::window_work_test {

using namespace gui;

QString noticesOf(WindowDriver& ui) {
    QStringList texts;
    for (const NoticeBar* bar : ui.window().findChildren<NoticeBar*>()) {
        texts << (bar->isVisible() ? bar->text() : QString());
    }
    return texts.join('\n');
}

void trigger(WindowDriver& ui, const char* action) {
    ui.window().findChild<QAction*>(action)->trigger();
}

class WindowWorkTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        keepUserFilesIn(home_.path());
        QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    }

    void init() {
        QSettings().clear();
        QSettings().setValue("model/chosen", "tessdata:eng");
    }

    void correctionsStayWhenThePencilIsOff() {
        const LabelledFolder folder;
        addPages(folder, 1);
        Desk ui(folder);
        ui.keys("Return");
        Desk::type("-A");
        ui.keys("Ctrl+Return Ctrl+J");
        QVERIFY(!ui.labeller().isOn());
        QCOMPARE(ui.shownLines(), QStringList({"Invoice number 2041-A", "Thank you"}));
        ui.keys("Ctrl+C");
        QCOMPARE(QGuiApplication::clipboard()->text(), "Invoice number 2041-A\nThank you");
        trigger(ui, "copyParagraphs");
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "2041-A");
        ui.answerDialog(QKeySequence::Save, folder.outside("page.txt"));
        QCOMPARE(readBytes(folder.outside("page.txt")), "Invoice number 2041-A\nThank you\n");
    }

    void aTypedWordDoesLittleHarm() {
        const LabelledFolder folder;
        addPages(folder, 2);
        Desk ui(folder);
        const QListView& list = ui.find<ShapePanel>().list();
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualRect(list.model()->index(1, 0)).center());
        ui.keys("Return");
        Desk::type("Ergle");
        ui.keys("Return");
        QCOMPARE(ui.captions(), QStringList({"Invoice number 2041", "Ergle"}));

        ui.keys("Shift+E Shift+Y Shift+N Shift+R");
        QCOMPARE(ui.bench().images().currentRow(), 0);
        QVERIFY(ui.labeller().labels().state == LabelState::Edited && ui.shapes().size() == 2);
        for (const char* name : {"confirm", "confirmEmpty", "acceptAll", "rejectAll", "recognise", "carryOver"}) {
            for (const QKeySequence& key : ui.window().findChild<QAction*>(name)->shortcuts()) {
                QVERIFY2(key[0].keyboardModifiers().testFlag(Qt::ControlModifier), name);
            }
        }
        ui.keys("Ctrl+Shift+Del");
        QVERIFY(folder.labelsOf("1.png").state == LabelState::Confirmed && folder.labelsOf("1.png").shapes.isEmpty());
    }

    void aHiddenClassStaysInTheLabels() {
        const LabelledFolder folder;
        QVERIFY(squaresImage().save(folder.path("a.png")));
        QSettings().setValue("model/chosen", writeSquareDetector(folder.outside("model")));
        Desk ui(folder);
        ui.keys("Ctrl+J");
        ui.bench().view().setHiddenClasses({"red"});
        QCOMPARE(ui.shownLines(), {"<b>blue"});
        ui.keys("Ctrl+J Tab Right R");
        ui.labeller().selection().clear();
        ui.labeller().chooseClass("<b>blue");
        ui.drag({2, 100}, {20, 120});
        QCOMPARE(ui.shapes().size(), 2);
        QCOMPARE(folder.labelsOf("a.png").shapes.size(), 4);
        ui.answerDialog(QKeySequence::Save, folder.outside("a.jsonl"));
        QCOMPARE(readBytes(folder.outside("a.jsonl")).count(R"("label":"<b>blue","class":1)"), 2);
    }

    void shapesFromThePreviousImageAreReadAnew() {
        const LabelledFolder folder;
        addPages(folder, 2);
        folder.confirm("1.png", {boxOf({44, 48, 290, 36}, "Invoice number 2041", "heading")});
        folder.confirm("2.png", {});
        Desk ui(folder);
        ui.keys("D");
        QVERIFY(Desk::waitFor([&] { return ui.labeller().canEdit(); }));
        ui.keys("Ctrl+P");
        QCOMPARE(folder.labelsOf("2.png").shapes.value(0).text, "");
        QVERIFY(Desk::waitFor([&] { return ui.shapes().value(0).hasScore(); }));
        QCOMPARE(spelt(ui.shapes()), spelt({boxOf({44, 48, 290, 36}, "Invoice number 2042", "heading")}));
        ui.keys("Ctrl+Z");
        QVERIFY(ui.shapes().isEmpty());
    }

    void undoTakesOneBoxWithItsOwnTextEvenAfterClosing() {
        const LabelledFolder folder;
        addPages(folder, 1);
        folder.confirm("1.png", {});
        {
            Desk ui(folder);
            ui.labeller().addDrawn(boxOf({44, 48, 290, 36}, {})); // No event is handled between the two.
            ui.labeller().addDrawn(boxOf({44, 96, 150, 36}, {}));
            QVERIFY(Desk::waitFor([&] { return ui.captions().value(1) == "Thank you"; }));
            ui.keys("Ctrl+Z");
            QCOMPARE(ui.captions(), {"Invoice number 2041"});
            QVERIFY(ui.window().close());
        }
        Desk ui(folder);
        ui.keys("Ctrl+Y");
        QCOMPARE(ui.captions(), QStringList({"Invoice number 2041", "Thank you"}));
        ui.keys("Ctrl+Z Ctrl+Z");
        QVERIFY(folder.labelsOf("1.png").shapes.isEmpty());
    }

    void setsAsideTheFileThatIsDamaged() {
        const LabelledFolder sound;
        const LabelledFolder damaged;
        sound.confirm(sound.addImage("a.png").fileName(), {boxOf({0, 0, 50, 50}, "mine")});
        damaged.addImage("b.png");
        writeBytes(damaged.path(LabelStore::kFileName), QByteArray(5000, 'x'));
        WindowDriver ui;
        ui.window().open({sound.path(), damaged.path()});
        QVERIFY(ui.waitUntilIdle() && ui.click("Set it aside") && ui.waitUntilIdle());
        QCOMPARE(sound.labelsOf("a.png").shapes.size(), 1);
        QCOMPARE(QDir(damaged.path()).entryList({"*.damaged-*"}).size(), 1);
    }

    void aRowThatIsNotJsonIsNamedWhereverItIsNeeded() {
        const LabelledFolder folder;
        addPages(folder, 2);
        folder.confirm("1.png", {boxOf({0, 0, 50, 50}, "mine")});
        Database(folder.path(LabelStore::kFileName)).run("UPDATE labels SET sheet = 'junk'");
        Desk ui(folder);
        trigger(ui, "copyParagraphs");
        VERIFY_CONTAINS(noticesOf(ui), QRegularExpression("Nothing was copied.*the labels of 1.png are damaged"));
        ui.keys("Ctrl+J");
        VERIFY_CONTAINS(ui.find<ResultPanel>().findChild<QLabel*>("problem")->text(), "are damaged");
        ui.answerDialog(QKeySequence("Ctrl+Shift+S"), folder.outside("all.txt"));
        VERIFY_CONTAINS(noticesOf(ui), "The results were not saved.");
        QVERIFY(!QFile::exists(folder.outside("all.txt")));
    }

    void aPdfHoldsOnlyWhatCanBeRead() {
        const LabelledFolder folder;
        addPages(folder, 1);
        Annotations shapes{boxOf({44, 48, 290, 36}, "Invoice", "heading"), boxOf({44, 96, 150, 36}, "garbage"),
                           boxOf({0, 0, 40, 40}, {}, "logo")};
        shapes[1].isUnreadable = true;
        folder.confirm("1.png", shapes);
        Desk ui(folder);
        ui.answerDialog(QKeySequence::Save, folder.outside("page.pdf"));
        QVERIFY(Desk::waitFor([&] { return noticesOf(ui).contains("unreadable or have no text: 2"); }));
        QCOMPARE(outputOf("pdftotext", {folder.outside("page.pdf"), "-"}).simplified(), "Invoice");
        ui.answerDialog(QKeySequence::Save, folder.outside("page.csv"));
        VERIFY_CONTAINS(readBytes(folder.outside("page.csv")),
                        QRegularExpression("y4,label\r\n.*\"Invoice\".*\"heading\""));
    }

    void neitherASecondSaveNorClosingStopsAPdf() {
        const LabelledFolder folder;
        folder.confirm(folder.addImage("a.png", {6000, 6000}).fileName(), {boxOf({0, 0, 500, 90}, "Large")});
        QSettings().setValue("model/chosen", folder.outside("no model"));
        Desk ui(folder);
        ui.answerDialog(QKeySequence::Save, folder.outside("first.pdf"));
        ui.answerDialog(QKeySequence::Save, folder.outside("second.txt"));
        ui.answerDialog(QKeySequence::Save, folder.outside("third.pdf"));
        QVERIFY(ui.window().close());
        for (const char* name : {"first.pdf", "third.pdf"}) {
            QCOMPARE(outputOf("pdftotext", {folder.outside(name), "-"}).simplified(), "Large");
        }
    }

    void aNameThatPromisesAnotherFormatIsRefused() {
        const LabelledFolder folder;
        addPages(folder, 2);
        Desk ui(folder);
        for (const QString name : {"contract.doc", "contract.XLS", "contract.rtf", "contract.png"}) {
            ui.answerDialog(QKeySequence("Ctrl+Shift+S"), folder.outside(name));
            VERIFY_CONTAINS(noticesOf(ui), name + ": these results cannot be written as");
            QVERIFY(!QFile::exists(folder.outside(name)));
        }
        ui.answerDialog(QKeySequence::Save, folder.outside("contract.final"));
        QVERIFY(readBytes(folder.outside("contract.final")).startsWith("Invoice"));
        ui.answerDialog(QKeySequence::Save, folder.outside("contract.xhtml"));
        QVERIFY(readBytes(folder.outside("contract.xhtml")).startsWith("<?xml"));
        ui.answerDialog(QKeySequence::Save, folder.outside("contract.html"));
        QVERIFY(Desk::waitFor([&] { return QFile::exists(folder.outside("contract.html")); }));
        VERIFY_CONTAINS(readBytes(folder.outside("contract.html")), "Invoice number 2041");
    }

    void theEditorOffersOtherReadings() {
        const LabelledFolder folder;
        addPages(folder, 1);
        Desk ui(folder);
        Annotation line = ui.shapes().at(1);
        line.text = "Thank yon & yonder";
        line.alternatives = {{"yon", QJsonArray{"you", "y&n"}}, {"gone", QJsonArray{"done"}}};
        ui.labeller().replace("typing", {line});
        ui.find<LabelLayer>().goTo(1, true);
        QVERIFY(ui.button("y&&n") != nullptr && ui.button("done") == nullptr);
        ui.keys("Alt+2");
        QVERIFY(ui.click("you") && ui.button("yon") != nullptr);
        ui.keys("Return");
        QCOMPARE(folder.labelsOf("1.png").shapes.at(1).text, "Thank you & yonder");
    }

    void theSettingsHoldTheAllowedCharacters() {
        const LabelledFolder folder;
        addPages(folder, 1);
        Desk ui(folder);
        ui.keys("Ctrl+,");
        auto& field = ui.find<QLineEdit>("allow");
        for (const QString allowed : {"0124", ""}) {
            field.setFocus();
            field.setText(allowed);
            QTest::keyClick(&field, Qt::Key_Return);
            QVERIFY(ui.waitUntilIdle());

            QCOMPARE(ui.bench().model().traits().readerOptions.allowed, allowed.toStdString());
            QCOMPARE(ui.shownLines().contains("Thank you"), allowed.isEmpty());
        }
    }

    void aStoredWarningShowsInBothModes() {
        const LabelledFolder folder;
        addPages(folder, 1);
        Desk ui(folder);
        PageResult result = ui.bench().images().currentPage()->result.value_or(PageResult{});
        result.warnings << "<b>7 boxes were left out";
        ui.bench().images().items().setOutcome(0, result, {});
        ui.bench().images().storeSync().keep(0);
        QVERIFY(ui.bench().images().close());
        ui.drop(folder.path());
        QVERIFY(ui.waitUntilIdle());
        for (const Panel* panel : QList<Panel*>{&ui.find<ResultPanel>(), &ui.find<ShapePanel>()}) {
            const auto* warning = panel->findChild<QLabel*>("problem");
            QVERIFY(warning->isVisible());
            QCOMPARE(warning->text(), "<b>7 boxes were left out");
            trigger(ui, "labelling");
        }
    }

private:
    QTemporaryDir home_;
};

const Suite<WindowWorkTest> kSuite("window_work", Application::Window);

} // namespace glyphscope::test::window_work_test

#include "window_work_test.moc"
