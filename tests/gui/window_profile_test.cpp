#include "core/models/saved_models.h"
#include "gui/canvas/canvas.h"
#include "gui/profile/chart.h"
#include "gui/profile/profile_view.h"
#include "gui/profile/table_model.h"
#include "gui/profile/table_view.h"
#include "tests/gui/window_driver.h"
#include "tests/support/environment.h"
#include "tests/support/suite.h"
#include "tests/support/text_images.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSettings>
#include <QStatusBar>
#include <QTabBar>
#include <QTemporaryDir>
#include <QTest>
#include <QToolButton>

namespace glyphscope::test::window_profile_test {

using namespace gui;

/// A window with a result and its profile open. Every table is under a model tester.
class ProfileDriver : public WindowDriver {
public:
    explicit ProfileDriver(const QString& path) {
        window().resize(1366, 768);
        for (TableView* table : window().findChildren<TableView*>()) {
            new QAbstractItemModelTester(table->model(), table);
            new QAbstractItemModelTester(table->findChild<gui::TableModel*>(), table);
        }
        drop(path);
        if (!resolve() || !click(window().statusBar()->findChild<QPushButton*>("link")->text())) {
            qFatal("the status bar shows no cost");
        }
    }

    Profiler& profiler() { return window().profiler(); }

    [[nodiscard]] bool resolve() {
        return QTest::qWaitFor(
            [this] { return !bench().progress() && !profiler().progress() && !profiler().backends().empty(); },
            kPatience);
    }

    /// Clicks its tab.
    ProfileView& view(const QString& key) {
        QCoreApplication::processEvents();
        auto& view = find<ProfileView>(key);
        for (QTabBar* bar : window().findChildren<QTabBar*>(Qt::FindDirectChildrenOnly)) {
            for (int tab = 0; bar->isVisible() && tab < bar->count(); ++tab) {
                if (bar->tabText(tab) == view.windowTitle()) {
                    QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(tab).center());
                }
            }
        }
        QCoreApplication::processEvents();
        return view;
    }

    template <typename Widget>
    Widget& part(const QString& key, const QString& name) {
        const QList<QWidget*> all = view(key).findChildren<QWidget*>();
        return dynamic_cast<Widget&>(**std::ranges::find(all, name, &QWidget::accessibleName));
    }
};

QStringList columnOf(const TableView& table, int column) {
    QStringList texts;
    for (int row = 0; row < table.model()->rowCount(); ++row) {
        texts << table.model()->index(row, column).data().toString();
    }
    return texts;
}

QString selectedIn(const TableView& table) {
    return table.selectionModel()->selectedRows().value(0).data().toString();
}

void clickRow(TableView& table, int row) {
    table.scrollTo(table.model()->index(row, 0));
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(table.model()->index(row, 0)).center());
}

class WindowProfileTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        keepUserFilesIn(home_.path());
        writeBytes(home_.filePath("pages/notes"), "");
        for (int page = 0; page < 15; ++page) {
            QVERIFY(renderText({"Dear reader"}).save(home_.filePath("pages/%1.png").arg(page)));
        }
    }

    void init() {
        QSettings().clear();
        QFile::remove(home_.filePath("pages/") + LabelStore::kFileName);
        QSettings("glyphscope", "glyphscope").clear();
        QSettings().setValue("model/chosen", "tessdata:eng");
    }

    void anOperatorSelectedInOneViewIsSelectedInAll() {
        ProfileDriver ui(page_);
        auto& operators = ui.part<TableView>("operators", "Operators");
        QTest::keyClicks(&ui.part<QLineEdit>("operators", "Filter"), "lstm");
        QCOMPARE(columnOf(operators, 1), QStringList(4, "Lstm"));
        clickRow(operators, 2);
        const QString name = selectedIn(operators);
        QCOMPARE(selectedIn(ui.part<TableView>("model", "Layers")), name);
        VERIFY_CONTAINS(selectedIn(ui.part<TableView>("memory", "Live tensors")), name);

        for (const auto& [key, title] :
             {std::pair("timeline", "Timeline"), {"memory", "Memory by step"}, {"model", "Graph"}}) {
            auto& chart = ui.part<Chart>(key, title);
            std::set<OperatorId> hit;
            for (int spot = 0; spot < 400; ++spot) {
                QTest::mouseClick(&chart, Qt::LeftButton, {},
                                  {chart.width() * (spot % 40) / 40, 30 + (chart.height() - 30) * (spot / 40) / 10});
                hit.insert(ui.profiler().selected());
            }
            QVERIFY2(hit.size() >= 3, title);
            QTest::keyClicks(&chart, "+++-");
            QTest::keyClick(&chart, Qt::Key_Right);
            chart.repaint();
        }
    }

    void groupsAndBenchmarks() {
        ProfileDriver ui(page_);
        QVERIFY(ui.profiler().costs().isFirst && ui.profiler().firstCosts() == nullptr);
        const QStringList stages = columnOf(ui.part<TableView>("stages", "Stages"), 0);
        QCOMPARE(stages.join('|'),
                 "Decoding|Pre-processing|Network: eng.traineddata|Post-processing|Planning and compiling|Other");
        QVERIFY(ui.click("Benchmark") && ui.resolve());
        QVERIFY(ui.profiler().costs().rounds == 10 && ui.profiler().firstCosts() != nullptr);

        QTest::keyClick(&ui.part<QComboBox>("operators", "Grouping"), Qt::Key_Down);
        const QAbstractItemModel& groups = *ui.part<TableView>("operators", "Operators").model();
        QCOMPARE(groups.rowCount(groups.match(groups.index(0, 0), Qt::DisplayRole, "Lstm").value(0)), 4);
    }

    void showsTheInputAndAnOutputOverTheImage() {
        ProfileDriver ui(page_);
        const Overlay& overlay = ui.find<Canvas>().overlay();
        auto& look = ui.part<QComboBox>("model", "Shown on the image");
        QTest::keyClick(&look, Qt::Key_Down);
        QVERIFY(ui.resolve());
        QCOMPARE(overlay.caption.value(1), "min -1 · max 1 · 0 NaN");
        QCOMPARE(overlay.patches.size(), 1U);

        auto& layers = ui.part<TableView>("model", "Layers");
        clickRow(layers, static_cast<int>(columnOf(layers, 1).indexOf("Conv")));
        QTest::keyClick(&look, Qt::Key_Down);
        QVERIFY(ui.resolve() && !overlay.hottest.isEmpty());
        VERIFY_CONTAINS(overlay.caption.join('|'), QRegularExpression("^Conv .*16 channels"));
        ui.find<Canvas>().repaint();
        ui.press({Qt::CTRL | Qt::Key_T});
        QVERIFY(overlay.patches.empty() && !ui.find<ProfileView>("model").isVisible());
    }

    void comparesAndRemembersARemedyForThatDevice() {
        {
            ProfileDriver ui(page_);
            VERIFY_CONTAINS(ui.part<QComboBox>("compare", "The other backend").currentText(), "OpenCL");
            QVERIFY(ui.click("Compare with") && ui.resolve());
            auto& table = ui.part<TableView>("compare", "Operators on both");
            VERIFY_CONTAINS(ui.profiler().comparison().value_or(Comparison()).verdict(), "operators agree");
            clickRow(table, static_cast<int>(columnOf(table, 1).indexOf("Lstm")));
            QVERIFY(ui.click("Move Lstm to the CPU") && ui.resolve());
            QVERIFY(ui.button("Move Lstm back") != nullptr);
            QVERIFY(savedTuning("onednn") == Tuning());
        }
        QSettings().setValue("backend/name", "opencl");
        ProfileDriver ui(page_);
        auto& operators = ui.part<TableView>("operators", "Operators");
        QTest::keyClicks(&ui.part<QLineEdit>("operators", "Filter"), "you have moved");
        QCOMPARE(columnOf(operators, 1), QStringList(4, "Lstm"));
        ui.view("compare");
        QVERIFY(ui.click("Move Lstm back") && ui.resolve());
        QCOMPARE(columnOf(ui.part<TableView>("operators", "Operators"), 1), {});
        QCOMPARE(ui.shownLines(), {"Dear reader"});
    }

    void exportsWhatIsShown() {
        ProfileDriver ui(page_);
        const QList<QAction*> exports = ui.view("stages").findChild<QToolButton*>()->defaultAction()->menu()->actions();
        for (QAction* action : exports) {
            action->setShortcut(Qt::Key_F9);
            ui.window().addAction(action);
            ui.answerDialog(Qt::Key_F9, home_.filePath("profile"));
            action->setShortcut({});
        }
        VERIFY_CONTAINS(readBytes(home_.filePath("profile.json")), R"("cat":"op")");
        VERIFY_CONTAINS(readBytes(home_.filePath("profile.csv")), R"("Lstm","eng.traineddata")");
    }

    void aBatchKeepsOnlyItsLatestReports() {
        ProfileDriver ui(home_.filePath("pages"));
        ui.view("memory");
        ui.bench().queue().readAll();
        QVERIFY(ui.resolve() && ui.profiler().jobs().size() == 1);
        ui.bench().images().show(1);
        QVERIFY(ui.resolve() && ui.profiler().jobs().empty() && ui.shownLines().size() == 1);
        QVERIFY(ui.click("Run this image again") && ui.resolve());
        QCOMPARE(ui.profiler().jobs().size(), 1U);
    }

    void leavingTheImageStopsItsBenchmark() {
        ProfileDriver ui(home_.filePath("pages"));
        ui.profiler().benchmark(1'000'000);
        QVERIFY(ui.profiler().progress());
        ui.press(Qt::Key_PageDown);
        QVERIFY(ui.resolve() && ui.profiler().jobs().size() == 1);
    }

private:
    QTemporaryDir home_;
    QString page_ = home_.filePath("pages/0.png");
};

const Suite<WindowProfileTest> kSuite("window_profile", Application::Window);

} // namespace glyphscope::test::window_profile_test

#include "window_profile_test.moc"
