#include "core/labels/groups.h"

#include "gui/labels/shape_panel.h"
#include "gui/widgets/notices/notice_bar.h"
#include "tests/gui/labelling_desk.h"
#include "tests/support/colour_models.h"
#include "tests/support/environment.h"
#include "tests/support/hub_server.h"
#include "tests/support/suite.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPainter>
#include <QPlainTextEdit>
#include <QSettings>
#include <QTimer>

namespace glyphscope::test::window_objects_test {

using namespace gui;

/// Finishes an object. No event is handled, so its outline is still to come.
void outlineAhead(Desk& ui, QPointF place) {
    Tool& tool = ui.find<LabelLayer>().tool();
    tool.press({place});
    tool.release({place});
    tool.finish();
}

class WindowObjectsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        keepUserFilesIn(home_.path());
        hub_.behaviour = HubServer::Behaviour::Refuse;
    }

    void init() {
        QSettings().clear();
        QSettings().setValue("model/chosen", writeSquareDetector(home_.filePath("model")));
        QSettings().setValue("outlines/model", writeDiscOutliner(home_.filePath("discs")));
        folder_ = std::make_unique<LabelledFolder>();
        QImage black(256, 256, QImage::Format_RGB32);
        black.fill(Qt::black);
        for (const char* name : {"1.png", "2.png"}) {
            black.save(folder_->path(name));
        }
    }

    void clicksBecomeAnOutline() {
        Desk ui(*folder_);
        ui.keys("I");
        ui.tap({100, 100}); // Before the model is there.
        ui.keys("C Return");
        QVERIFY(Desk::waitFor([&] { return ui.shapes().size() == 1; }));
        QVERIFY(ui.shapes()[0].geometry.is<PolygonShape>());
        QCOMPARE_LE(std::abs(ui.shapes()[0].geometry.bounds().width() - 32), 5);

        ui.labeller().changeToolSettings([](ToolSettings& tools) { tools.outlineForm = OutlineForm::Mask; });
        ui.tap({180, 180});
        ui.drag({220, 180}, {220, 180}, Qt::ShiftModifier);
        ui.keys("Return");
        QVERIFY(Desk::waitFor([&] { return ui.shapes().size() == 2; }));
        const Mask mask = ui.shapes()[1].geometry.pixels();
        QVERIFY(ui.shapes()[1].geometry.is<MaskShape>() && mask.contains({160, 180}) && !mask.contains({200, 180}));

        ui.tap({40, 200});
        ui.keys("Esc Ctrl+Z");
        QCOMPARE(ui.shapes().size(), 1);
        ui.press(QKeySequence::Redo);
        QVERIFY(Desk::waitFor([&] { return folder_->labelsOf("1.png").shapes.value(1).geometry.pixels() == mask; }));
    }

    void objectsThatAreClickedAheadOfTheModelAllCome() {
        Desk ui(*folder_);
        ui.keys("I");
        // No event is handled in between, so no answer can come.
        Tool& tool = ui.find<LabelLayer>().tool();
        const QList<std::pair<QString, QPointF>> objects{{"plum", {50, 50}}, {"pear", {200, 60}}, {"fig", {120, 190}}};
        for (const auto& [name, place] : objects) {
            ui.labeller().chooseClass(name);
            tool.press({place});
            tool.release({place});
            QVERIFY(tool.finish());
        }
        QVERIFY(tool.takeBackStep());
        QVERIFY(Desk::waitFor([&] { return ui.shapes().size() == 2; }));
        QVERIFY(!tool.cancel());
        for (const int index : {0, 1}) {
            QCOMPARE(ui.shapes()[index].label, objects[index].first);
            QVERIFY(ui.shapes()[index].geometry.bounds().contains(objects[index].second));
        }
    }

    void anOutlineThatIsStillToComeIsNotLostInSilence() {
        Desk ui(*folder_);
        ui.keys("I");
        outlineAhead(ui, {50, 50});
        QVERIFY(Desk::waitFor([&] { return ui.shapes().size() == 1; }));
        auto& confirm = ui.find<QAction>("confirm");
        QVERIFY(confirm.isEnabled());
        outlineAhead(ui, {200, 60});
        OpenImages& images = ui.bench().images();
        confirm.trigger();
        QCOMPARE(images.currentRow(), 0);
        QVERIFY(ui.labeller().labels().state != LabelState::Confirmed);
        images.show(1);
        QVERIFY(std::ranges::any_of(ui.window().findChildren<NoticeBar*>(), [](const NoticeBar* bar) {
            return bar->isVisible() && bar->text().endsWith("were not kept: 1");
        }));
    }

    void theWindowClosesOnceItsOutlinesAreSaved() {
        Desk ui(*folder_);
        ui.keys("I");
        outlineAhead(ui, {50, 50});
        outlineAhead(ui, {200, 60});
        QVERIFY(ui.window().close());
        QCOMPARE(folder_->labelsOf("1.png").shapes.size(), 2);
    }

    void aModelThatFailsLeavesTheChoiceToClose() {
        QSettings().setValue("outlines/model", home_.filePath("missing"));
        Desk ui(*folder_);
        ui.keys("I");
        outlineAhead(ui, {50, 50});
        const auto closesAfter = [&](QMessageBox::StandardButton answer) {
            QTimer::singleShot(0, [answer] {
                qobject_cast<QMessageBox*>(QApplication::activeModalWidget())->button(answer)->click();
            });
            return ui.window().close();
        };
        QVERIFY(!closesAfter(QMessageBox::Cancel));
        QCOMPARE(ui.find<LabelLayer>().tool().awaitedCount(), 1);
        QVERIFY(closesAfter(QMessageBox::Discard));
    }

    void aReadersWarningIsNotShownAboveObjects() {
        QSettings().setValue("model/chosen", "tessdata:eng");
        QImage square(256, 256, QImage::Format_RGB32);
        square.fill(Qt::white);
        QPainter(&square).fillRect(40, 40, 170, 170, Qt::black);
        square.save(folder_->path("1.png"));
        Desk ui(*folder_);
        const auto warns = [&] {
            return std::ranges::any_of(ui.find<ShapePanel>().findChildren<QLabel*>(), [](const QLabel* label) {
                return label->isVisible() && label->text().contains("no text could be read");
            });
        };
        QVERIFY(Desk::waitFor(warns));
        ui.keys("I");
        QVERIFY(!warns());
        outlineAhead(ui, {100, 100});
        QVERIFY(Desk::waitFor([&] { return ui.shapes().size() == 1; }));
        ui.keys("Esc");
        QVERIFY(!ui.labeller().labelsObjects() && !warns());
    }

    void anOutlineOfTwoPartsIsOneObject() {
        Desk ui(*folder_);
        ui.keys("I");
        QVERIFY(Desk::waitFor([&] { return ui.bench().outliner().isReady(); }));
        ui.drag({60, 60}, {190, 190});
        ui.keys("Return");
        QVERIFY(Desk::waitFor([&] { return ui.shapes().size() == 2; }));
        QCOMPARE(objectsOf(ui.shapes()).size(), 1);
    }

    void anOutlineInViewIsKeptOnLeavingTheImage() {
        Desk ui(*folder_);
        ui.keys("I");
        QVERIFY(Desk::waitFor([&] { return ui.bench().outliner().isReady(); }));
        ui.tap({100, 100});
        QVERIFY(Desk::waitFor([&] { return ui.find<LabelLayer>().tool().hasFinished(); }));
        ui.keys("D");
        QCOMPARE(ui.bench().images().currentRow(), 1);
        QCOMPARE(folder_->labelsOf("1.png").shapes.size(), 1);
        QVERIFY(Desk::waitFor([&] { return ui.bench().outliner().isReady(); }));
        ui.tap({100, 100});
        QVERIFY(Desk::waitFor([&] { return ui.find<LabelLayer>().tool().hasFinished(); }));
        ui.keys("Ctrl+Return");
        QVERIFY(folder_->labelsOf("2.png").state == LabelState::Confirmed);
        QCOMPARE(folder_->labelsOf("2.png").shapes.size(), 1);
    }

    void aModelThatCannotBeHadIsSaid() {
        QSettings().remove("outlines/model");
        Desk ui(*folder_);
        ui.keys("I");
        QVERIFY(Desk::waitFor([&] { return ui.button("Choose another model") != nullptr; }));
        QVERIFY(ui.shapes().isEmpty());
    }

    void allBoxesBecomeOutlinesInOneStep() {
        for (const char* name : {"1.png", "2.png"}) {
            folder_->confirm(name, {boxOf({100, 100, 20, 20}, {}, "cat"), boxOf({0, 0, 50, 10}, "a line")});
        }
        Desk ui(*folder_);
        ui.find<QAction>("outlineFolder").trigger();
        QVERIFY(Desk::waitFor([&] { return folder_->labelsOf("2.png").shapes.at(0).geometry.is<PolygonShape>(); }));
        QCOMPARE(ui.captions(), QStringList({"cat", "a line"}));
        QVERIFY(ui.shapes()[1].geometry.is<RectangleShape>());
        QVERIFY(folder_->labelsOf("2.png").state == LabelState::Edited);
        ui.press(QKeySequence::Undo);
        QVERIFY(Desk::waitFor([&] { return folder_->labelsOf("2.png").state == LabelState::Confirmed; }));
        QVERIFY(folder_->labelsOf("2.png").shapes.at(0).geometry.is<RectangleShape>());
    }

    void paintsAndErasesAMask() {
        Desk ui(*folder_);
        ui.keys("B");
        ui.drag({30, 100}, {200, 100});
        ui.drag({30, 200}, {300, 200});
        ui.keys("E");
        ui.drag({100, 80}, {100, 120});
        QCOMPARE(ui.shapes().size(), 1);
        const Mask mask = ui.shapes()[0].geometry.pixels();
        QVERIFY(mask.contains({50, 100}) && !mask.contains({100, 100}) && mask.contains({100, 200}));
        QCOMPARE(mask.rings().size(), 3U);
        QCOMPARE(mask.bounds().right, 256);
        ui.keys("Ctrl+Z");
        QVERIFY(ui.shapes()[0].geometry.pixels().contains({100, 100}));
    }

    void keyPointsFollowTheirNames() {
        Desk ui(*folder_);
        ui.keys("K");
        ui.tap({10, 10});
        nameThePoints(ui, "head\nneck\ntail");
        ui.tap({50, 50});
        ui.keys("C");
        ui.drag({150, 90}, {150, 90}, Qt::ShiftModifier);
        const auto visibilities = [&] {
            QList<int> all;
            for (const KeyPoint& point : keyPointsAmong(ui.shapes())->keyPoints) {
                all << static_cast<int>(point.visibility);
            }
            return all;
        };
        QCOMPARE(ui.shapes().size(), 1);
        QCOMPARE(visibilities(), QList({2, 0, 1}));
        QVERIFY(ui.click("3 points…"));
        nameThePoints(ui, "tail\nneck\nhead");
        QVERIFY(Desk::waitFor([&] { return visibilities() == QList({1, 0, 2}); }));
        ui.press(QKeySequence::Undo);
        QCOMPARE(visibilities(), QList({2, 0, 1}));
    }

    void linksAQuestionToItsAnswer() {
        folder_->confirm("1.png", {boxOf({10, 10, 60, 20}, "Name:"), boxOf({120, 10, 60, 20}, "甲")});
        Desk ui(*folder_);
        ui.keys("J");
        ui.drag({40, 20}, {150, 20});
        QCOMPARE(ui.shapes()[0].links, {ui.shapes()[1].id});
        QCOMPARE(ui.shapes()[0].keyClass + ui.shapes()[1].keyClass, "questionanswer");
        ui.labeller().select({ui.shapes()[1].id});
        ui.keys("Del");
        QVERIFY(linksAmong(ui.shapes()).empty());
        ui.keys("Ctrl+Z");
        QCOMPARE(linksAmong(ui.shapes()).size(), 1U);
    }

    void wordsPreLabelTheFolder() {
        QSettings().setValue("model/chosen", sourcePath("tests/fixtures/prompted/owl_vit"));
        Desk ui(*folder_, Pencil::Off);
        ui.keys("Ctrl+Shift+I");
        QTest::keyClicks(&ui.find<QLineEdit>("findWords"), "<b>cat");
        QVERIFY(ui.click("Find in all images"));
        QVERIFY(Desk::waitFor([&] {
            const std::optional<PageResult>& second = ui.bench().images().items().pages()[1].result;
            return second && !second->regions.empty() && second->regions.front().label == "<b>cat";
        }));
        QVERIFY(folder_->labelsOf("2.png").shapes.isEmpty());
    }

private:
    static void nameThePoints(Desk& ui, const QString& names) {
        QVERIFY(Desk::waitFor([&] { return ui.button("A person, as in COCO") != nullptr; }));
        ui.button("A person, as in COCO")->window()->findChild<QPlainTextEdit*>()->setPlainText(names);
        QVERIFY(ui.click("Save"));
        ui.window().activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&ui.window()));
    }

    QTemporaryDir home_;
    HubServer hub_;
    std::unique_ptr<LabelledFolder> folder_;
};

const Suite<WindowObjectsTest> kSuite("window_objects", Application::Window);

} // namespace glyphscope::test::window_objects_test

#include "window_objects_test.moc"
