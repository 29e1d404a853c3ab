#pragma once

#include "gui/actions.h"
#include "gui/workbench.h"

#include <QMainWindow>

class QLabel;
class QSplitter;
class QStackedWidget;

namespace glyphscope::gui {

class Canvas;
class ModelManager;
class ModelPicker;
class NoticeBar;
class ProgressStrip;
class WelcomePage;

/// Puts the views around a Workbench, and connects the commands to it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    static constexpr auto kSamplePath = ":/sample/sample.png";

    /// `store` must outlive the window.
    MainWindow(const ModelStore& store, const std::filesystem::path& pluginFolder);
    ~MainWindow() override;

    Workbench& workbench() { return workbench_; }
    void open(const QStringList& paths);
    void chooseModel(const QString& model);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void buildLayout();
    void connectFileActions();
    void connectViewActions();
    void connectModels();
    void restoreSettings();
    void refresh();
    void fillRecentMenu();
    void announceModel(const QString& model, const QString& standInReason);
    void copyText();
    void saveText(const std::vector<Page>& pages);

    const ModelStore& store_;
    Workbench workbench_;
    Actions actions_;
    QStackedWidget* pages_;
    WelcomePage* welcome_;
    QSplitter* splitter_;
    Canvas* canvas_;
    NoticeBar* notice_;
    ModelPicker* picker_;
    ModelManager* manager_;
    ProgressStrip* progress_;
    QLabel* summary_;
    QString announcedModel_;
};

} // namespace glyphscope::gui
