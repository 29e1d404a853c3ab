#pragma once

#include "gui/commands/actions.h"
#include "gui/state/workbench.h"

#include <QMainWindow>

#include <span>

class QLabel;
class QPushButton;
class QSplitter;
class QStackedWidget;

namespace glyphscope::gui {

class BackendControls;
class Canvas;
class DocumentPanel;
class ImagePanel;
class ImageSources;
class Keymap;
class LabelControls;
class Labeller;
class ModelControls;
class NoticeBar;
class ProfileDocks;
class Profiler;
class ProgressStrip;
class ResultSaver;
class TextTabs;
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
    Profiler& profiler();
    Labeller& labeller();
    void open(const QStringList& paths);
    /// Takes images and models alike, as a drop does.
    void accept(const QStringList& paths);
    void chooseModel(const QString& model);
    void capture() const;

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void connectSources();
    void buildLayout();
    QWidget* buildViews();
    void connectFileActions();
    void connectViewActions();
    void connectRunActions();
    void restoreSettings();
    void refresh();
    void showProgress();
    void showSummary();
    void fillRecentMenu();

    void copyText();
    void copyPage(QString (*arrange)(std::span<const Region>));
    void saveText(const std::vector<int>& rows);

    Workbench workbench_;
    Actions actions_;
    QStackedWidget* pages_;
    WelcomePage* welcome_;
    QSplitter* splitter_;
    Canvas* canvas_;
    NoticeBar* notice_;
    std::unique_ptr<ModelControls> models_;
    std::unique_ptr<BackendControls> backends_;
    ProgressStrip* progress_;
    QLabel* summary_;
    QPushButton* cost_;
    std::unique_ptr<ProfileDocks> profile_;
    ImagePanel* images_;
    NoticeBar* labelNotice_; ///< Apart, so that news about a model never hides that a change was not saved.
    QStackedWidget* lists_;
    TextTabs* tabs_ = nullptr;
    DocumentPanel* document_ = nullptr;
    std::unique_ptr<LabelControls> labels_;
    std::unique_ptr<ImageSources> sources_;
    std::unique_ptr<ResultSaver> saver_;
    std::unique_ptr<Keymap> keymap_;
};

} // namespace glyphscope::gui
