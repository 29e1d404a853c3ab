#include "gui/main_window.h"

#include "core/models/model_store.h"
#include "core/results/page_text.h"
#include "gui/canvas/canvas.h"
#include "gui/classes/class_dialog.h"
#include "gui/classes/skeleton_dialog.h"
#include "gui/commands/keymap.h"
#include "gui/commands/shortcut_sheet.h"
#include "gui/devices/backend_controls.h"
#include "gui/devices/backend_picker.h"
#include "gui/document/document_panel.h"
#include "gui/fields/zone_panel.h"
#include "gui/folder_dialogs.h"
#include "gui/help/help_commands.h"
#include "gui/images/image_panel.h"
#include "gui/images/image_sources.h"
#include "gui/images/page_commands.h"
#include "gui/images/welcome_page.h"
#include "gui/jobs/task_words.h"
#include "gui/labels/label_controls.h"
#include "gui/labels/shape_panel.h"
#include "gui/labels/tools/label_layer.h"
#include "gui/models/model_controls.h"
#include "gui/models/model_picker.h"
#include "gui/models/model_questions.h"
#include "gui/models/settings_panel.h"
#include "gui/profile/profile_docks.h"
#include "gui/quality/quality_dialog.h"
#include "gui/results/result_panel.h"
#include "gui/results/result_saver.h"
#include "gui/text/text_tabs.h"
#include "gui/widgets/file_dialogs.h"
#include "gui/widgets/focus_ring.h"
#include "gui/widgets/icons.h"
#include "gui/widgets/notices/notice_bar.h"
#include "gui/widgets/notices/notice_stack.h"
#include "gui/widgets/plain_text.h"
#include "gui/widgets/progress_strip.h"
#include "gui/widgets/recent_items.h"
#include "gui/widgets/screen_fit.h"
#include "gui/widgets/tool_bar.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QClipboard>
#include <QDropEvent>
#include <QGuiApplication>
#include <QListView>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>

#include <numeric>

namespace glyphscope::gui {
namespace {

constexpr auto kGeometryKey = "window/geometry";
constexpr auto kColumnsKey = "window/columns";
constexpr auto kThemeKey = "window/theme";
constexpr int kMessageMilliseconds = 4000;

void reportUnread(NoticeBar& notice, Workbench& workbench) {
    const std::vector<Page>& pages = workbench.images().items().pages();
    QList<int> rows;
    for (int row = 0; row < std::ssize(pages); ++row) {
        if (!pages[row].error.isEmpty()) {
            rows.append(row);
        }
    }
    if (!rows.isEmpty()) {
        notice.present({MainWindow::tr("%L1 of %L2 images could not be read.").arg(rows.size()).arg(pages.size()),
                        true,
                        {},
                        MainWindow::tr("Show the next one"),
                        [&workbench, rows] {
                            const qsizetype next =
                                std::ranges::upper_bound(rows, workbench.images().currentRow()) - rows.begin();
                            workbench.images().show(rows[next % rows.size()]);
                        }});
    }
}

} // namespace

MainWindow::MainWindow(const ModelStore& store, const std::filesystem::path& pluginFolder)
    : workbench_(store, pluginFolder), actions_(*this), pages_(new QStackedWidget), welcome_(new WelcomePage(actions_)),
      splitter_(new QSplitter), canvas_(new Canvas(workbench_.view().regions(), workbench_.view().selectedRegions())),
      notice_(new NoticeBar), models_(std::make_unique<ModelControls>(store, workbench_, actions_, *notice_, this)),
      backends_(
          std::make_unique<BackendControls>(workbench_.model(), pluginFolder, actions_.showDevices, *notice_, this)),
      progress_(new ProgressStrip), summary_(plainLabel()), cost_(new QPushButton),
      images_(new ImagePanel(workbench_.images())), labelNotice_(new NoticeBar), lists_(new QStackedWidget),
      labels_(std::make_unique<LabelControls>(*this, workbench_, actions_, *canvas_, *images_, *labelNotice_)),
      sources_(std::make_unique<ImageSources>(*this, workbench_, actions_, *canvas_, *notice_)),
      saver_(std::make_unique<ResultSaver>(*this, workbench_, *notice_)), keymap_(std::make_unique<Keymap>(*this)) {
    setWindowIcon(applicationIcon());
    setAcceptDrops(true);
    buildLayout();
    profile_ = std::make_unique<ProfileDocks>(*this, workbench_, actions_.showProfile, *canvas_, *notice_);
    connectFileActions();
    connectSources();
    connectHelpCommands(*this, actions_, workbench_.model(), *backends_, *notice_);
    connectPageCommands(*this, workbench_, actions_, *canvas_, *labelNotice_);
    connectFolderDialogs(*this, *labels_, *canvas_);
    connectViewActions();
    connectRunActions();
    showFocusRing(*this);
    // It follows the workbench.
    connect(&profiler(), &Profiler::changed, this, &MainWindow::refresh);
    connect(&labeller(), &Labeller::changed, this, &MainWindow::refresh);
    connect(tabs_, &QTabWidget::currentChanged, this, &MainWindow::refresh);
    connect(&workbench_, &Workbench::progressed, this, &MainWindow::showProgress);
    restoreSettings();
    refresh();
    welcome_->setFocus(); // On the model picker, an arrow key would start a download.
}

// The views refer to the workbench, which as a member would go before them.
MainWindow::~MainWindow() {
    Q_EMIT workbench_.images().aboutToLeave();
    profile_.reset();
    delete findChild<ModelQuestions*>();
    delete findChild<ClassDialog*>();
    delete findChild<SkeletonDialog*>();
    delete findChild<QualityDialog*>();
    delete tabs_;
    delete takeCentralWidget();
}

Profiler& MainWindow::profiler() {
    return profile_->profiler();
}

Labeller& MainWindow::labeller() {
    return labels_->labeller();
}

void MainWindow::open(const QStringList& paths) {
    if (!paths.isEmpty()) {
        workbench_.images().open(paths);
    }
}

void MainWindow::accept(const QStringList& paths) {
    if (!paths.isEmpty()) {
        workbench_.images().accept(paths);
    }
}

void MainWindow::chooseModel(const QString& model) {
    models_->picker()->choose(model);
}

void MainWindow::capture() const {
    actions_.capture->trigger();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!labels_->waitForOutlines() || !saver_->waitUntilSaved() || !workbench_.images().close()) {
        event->ignore();
        return;
    }
    workbench_.cancel();
    profiler().cancel();
    QSettings settings;
    settings.setValue(kGeometryKey, saveGeometry());
    settings.setValue(kColumnsKey, splitter_->saveState());
    event->accept();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setDropAction(Qt::CopyAction); // After a move, the source would delete the files.
    event->setAccepted(!localFilesIn(*event->mimeData()).isEmpty());
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    accept(localFilesIn(*event->mimeData()));
}

QWidget* MainWindow::buildViews() {
    const LabelActions& edits = labels_->actions();
    images_->list().addActions({actions_.readSelected, actions_.saveSelected, actions_.turnPageLeft,
                                actions_.turnPageRight, edits.confirmSelected, edits.reopenSelected,
                                edits.discardSelected});
    auto* text = new ResultPanel(workbench_);
    text->addButton(actions_.copy);
    text->addButton(actions_.saveText);
    for (QWidget* view : std::initializer_list<QWidget*>{canvas_, &text->list()}) {
        view->addActions({actions_.copy, actions_.copyParagraphs, actions_.copyLayout, actions_.selectAll,
                          edits.editText, edits.turnTextLeft, edits.turnTextRight, edits.remove});
        view->setContextMenuPolicy(Qt::ActionsContextMenu);
    }
    splitter_->addWidget(images_);
    auto* middle = new QWidget;
    auto* row = new QHBoxLayout(middle);
    row->setContentsMargins({});
    row->setSpacing(0);
    row->addWidget(labels_->actions().makeToolStrip());
    row->addWidget(canvas_, 1);
    splitter_->addWidget(middle);
    lists_->addWidget(text);
    lists_->addWidget(&labels_->panel());
    connect(&text->list(), &QListView::doubleClicked, edits.editText, &QAction::trigger);
    connect(canvas_, &Canvas::activated, edits.editText, &QAction::trigger);
    auto* side = new QSplitter(Qt::Vertical);
    document_ = new DocumentPanel(labels_->editor(), *canvas_, actions_, *labelNotice_);
    tabs_ = new TextTabs(labels_->editor(), *canvas_, actions_, *labelNotice_, lists_,
                         new ZonePanel(labels_->editor(), *canvas_, *labelNotice_), document_);
    side->addWidget(tabs_);
    side->addWidget(new SettingsPanel(workbench_.model(), actions_.showSettings));
    side->setHandleWidth(1);
    side->setChildrenCollapsible(false);
    side->setSizes({280, 400});
    splitter_->addWidget(side);
    splitter_->setHandleWidth(1);
    splitter_->setChildrenCollapsible(false);
    splitter_->setStretchFactor(1, 1);
    return splitter_;
}

void MainWindow::buildLayout() {
    auto* toolBar = new ToolBar(tr("Toolbar"));
    addToolBar(toolBar);
    toolBar->setObjectName("toolbar");
    setContextMenuPolicy(Qt::NoContextMenu);
    actions_.fill(*toolBar, models_->picker(), backends_->picker());

    pages_->addWidget(welcome_);
    pages_->addWidget(buildViews());
    pages_->setMinimumHeight(40); // On a low screen, the profile needs nearly all of the window.
    new ModelQuestions(workbench_, this);

    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(pages_, 1);
    new NoticeStack(*centralWidget(), *canvas_, {notice_, sources_->offers(), labelNotice_});

    summary_->setContentsMargins(12, 0, 8, 0);
    cost_->setObjectName("link");
    cost_->setToolTip(tr("The memory is the most that the networks held at once, without the image and the "
                         "window.\nClick to see where it and the time went."));
    cost_->setCursor(Qt::PointingHandCursor);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->setFixedHeight(fontMetrics().height() + 16); // Or the image would jump whenever progress appears.
    statusBar()->addPermanentWidget(progress_);
    statusBar()->addPermanentWidget(cost_);
    statusBar()->addPermanentWidget(summary_);
}

void MainWindow::connectFileActions() {
    connect(actions_.openImages, &QAction::triggered, this, [this] { open(askForImages(this)); });
    connect(actions_.openFolder, &QAction::triggered, this, [this] { open(askForFolder(this)); });
    connect(actions_.openSample, &QAction::triggered, this, [this] { open({kSamplePath}); });
    connect(actions_.recent, &QMenu::aboutToShow, this, &MainWindow::fillRecentMenu);
    connect(welcome_, &WelcomePage::recentItemChosen, this, [this](const QString& path) { open({path}); });
    connect(actions_.close, &QAction::triggered, &workbench_.images(), &OpenImages::close);
    connect(actions_.saveText, &QAction::triggered, this, [this] { saveText({workbench_.images().currentRow()}); });
    connect(actions_.saveAllText, &QAction::triggered, this, [this] {
        std::vector<int> rows(workbench_.images().items().rowCount());
        std::iota(rows.begin(), rows.end(), 0);
        saveText(rows);
    });
    connect(actions_.saveSelected, &QAction::triggered, this, [this] { saveText(workbench_.images().selectedRows()); });
    connect(saver_.get(), &ResultSaver::changed, this, &MainWindow::refresh);
    connect(saver_.get(), &ResultSaver::saved, this, [this](const QString& path) {
        statusBar()->showMessage(tr("Saved %1").arg(displayPath(path)), kMessageMilliseconds);
    });
    connect(actions_.copy, &QAction::triggered, this, &MainWindow::copyText);
    connect(actions_.copyParagraphs, &QAction::triggered, this, [this] { copyPage(paragraphText); });
    connect(actions_.copyLayout, &QAction::triggered, this, [this] { copyPage(layoutText); });
    connect(actions_.copyDocument, &QAction::triggered, this, [this] {
        tabs_->setCurrentWidget(document_);
        document_->copy(true);
    });
    connect(document_, &DocumentPanel::copied, this,
            [this](const QString& summary) { statusBar()->showMessage(summary, kMessageMilliseconds); });
    connect(&workbench_.images(), &OpenImages::openFailed, this,
            [this](const QString& message) { notice_->present({message}); });
    connect(&workbench_.images(), &OpenImages::opened, this, [this](const QStringList& paths) {
        if (paths.front() != kSamplePath) {
            rememberRecentItem(paths.front());
        }
        welcome_->showRecentItems();
        images_->setVisible(workbench_.images().items().rowCount() > 1);
        canvas_->setFocus();
    });
    connect(&workbench_.images().items(), &QAbstractItemModel::rowsInserted, this, [this] {
        images_->show();
        canvas_->setFocus();
    });
}

void MainWindow::connectSources() {
    connect(labels_.get(), &LabelControls::modelWanted, this, &MainWindow::chooseModel);
    connect(labels_->actions().paste, &QAction::triggered, this, [this] {
        if (!labeller().isOn()) {
            sources_->paste();
        }
    });
    connect(&workbench_.queue(), &ReadQueue::partRequested, this, [this] { labeller().setOn(false); });
}

void MainWindow::connectViewActions() {
    constexpr double kZoomStep = 1.4;
    connect(actions_.previous, &QAction::triggered, this, [this] {
        workbench_.images().show(workbench_.images().items().neighbourOf(workbench_.images().currentRow(), -1));
    });
    connect(actions_.next, &QAction::triggered, this, [this] {
        workbench_.images().show(workbench_.images().items().neighbourOf(workbench_.images().currentRow(), 1));
    });
    connect(actions_.selectAll, &QAction::triggered, &findChild<ResultPanel*>()->list(), &QListView::selectAll);
    connect(actions_.zoomIn, &QAction::triggered, this, [this] { canvas_->zoomBy(kZoomStep); });
    connect(actions_.zoomOut, &QAction::triggered, this, [this] { canvas_->zoomBy(1 / kZoomStep); });
    connect(actions_.fit, &QAction::triggered, canvas_, &Canvas::fit);
    connect(actions_.actualSize, &QAction::triggered, canvas_, &Canvas::zoomToActualSize);
    connect(actions_.showBoxes, &QAction::toggled, this, &MainWindow::refresh);
    connect(actions_.showBoxes, &QAction::toggled, &labels_->layer(), &LabelLayer::setShapesVisible);
    connect(actions_.showKeys, &QAction::triggered, this, [this] { ShortcutSheet(*keymap_, *menuBar(), this).exec(); });
    connect(canvas_, &Canvas::zoomChanged, this, &MainWindow::refresh);
    connect(&workbench_.images(), &OpenImages::pictureChanged, this,
            [this] { canvas_->setPicture(workbench_.images().picture()); });
    connect(actions_.themes, &QActionGroup::triggered, this, [this](QAction* chosen) {
        const qsizetype index = actions_.themes->actions().indexOf(chosen);
        QSettings().setValue(kThemeKey, index);
        applyTheme(static_cast<Theme>(index));
    });
    connect(actions_.toggleTheme, &QAction::triggered, this,
            [this] { actions_.themes->actions()[static_cast<int>(isDark() ? Theme::Light : Theme::Dark)]->trigger(); });
}

void MainWindow::connectRunActions() {
    connect(actions_.read, &QAction::triggered, &workbench_.queue(), &ReadQueue::readCurrent);
    connect(actions_.readAll, &QAction::triggered, &workbench_.queue(), &ReadQueue::readAll);
    connect(actions_.stop, &QAction::triggered, &workbench_, &Workbench::cancel);
    connect(actions_.stop, &QAction::triggered, &profiler(), &Profiler::cancel);
    connect(actions_.stop, &QAction::triggered, saver_.get(), &ResultSaver::cancel);
    connect(progress_, &ProgressStrip::cancelled, actions_.stop, &QAction::trigger);
    connect(progress_, &ProgressStrip::pauseToggled, actions_.pause, &QAction::trigger);
    connect(actions_.pause, &QAction::triggered, this,
            [this] { workbench_.queue().setPaused(!workbench_.queue().isPaused()); });
    connect(&workbench_.queue(), &ReadQueue::batchEnded, this, [this] { reportUnread(*notice_, workbench_); });
    connect(&workbench_.queue(), &ReadQueue::failed, this,
            [this](const QString& message) { notice_->present({message}); });
    connect(cost_, &QPushButton::clicked, actions_.showProfile, &QAction::toggle);
    connect(backends_.get(), &BackendControls::listed, &profiler(), &Profiler::setBackends);
}

void MainWindow::restoreSettings() {
    const QSettings settings;
    const QList<QAction*> themes = actions_.themes->actions();
    themes.value(settings.value(kThemeKey).toInt(), themes.front())->trigger();
    const bool hasRoom = resizeWithinScreen(*this, {1280, 720});
    if (!restoreGeometry(settings.value(kGeometryKey).toByteArray()) && !hasRoom) {
        setWindowState(Qt::WindowMaximized);
    }
    splitter_->setSizes(hasRoom ? QList{230, 690, 360} : QList{190, width() / 2, width() * 3 / 10});
    splitter_->restoreState(settings.value(kColumnsKey).toByteArray());
    workbench_.model().choose(models_->picker()->chosen());
}

void MainWindow::refresh() {
    const Page* page = workbench_.images().currentPage();

    const int rows = workbench_.images().items().rowCount();
    pages_->setCurrentIndex(page != nullptr ? 1 : 0);
    showProgress();
    const bool isLabelling = labeller().isOn();
    lists_->setCurrentIndex(isLabelling ? 1 : 0);
    canvas_->setBoxesVisible(actions_.showBoxes->isChecked() && !isLabelling && tabs_->currentWidget() != document_);
    canvas_->setMessage(page != nullptr ? page->error : QString());
    setWindowTitle(page != nullptr ? plainTitle(page->item.shortName()) : QString());

    for (QAction* action : {actions_.close, actions_.read, actions_.showSettings, actions_.showProfile}) {
        action->setEnabled(page != nullptr);
    }
    for (QAction* action : {actions_.copy, actions_.selectAll, actions_.saveText}) {
        action->setEnabled(isLabelling ? !labeller().labels().shapes.isEmpty()
                                       : workbench_.view().regions().rowCount() > 0);
    }
    for (QAction* action : {actions_.zoomIn, actions_.zoomOut, actions_.fit, actions_.actualSize, actions_.showBoxes}) {
        action->setEnabled(page != nullptr);
    }
    for (QAction* action : {actions_.copyParagraphs, actions_.copyLayout, actions_.copyDocument}) {
        action->setEnabled(actions_.copy->isEnabled() && readsText(workbench_.view().regions().task()));
    }
    actions_.nameFor(workbench_.model().traits().task);
    actions_.readAll->setEnabled(rows > 1);
    actions_.saveAllText->setEnabled(rows > 1);

    actions_.previous->setEnabled(workbench_.images().currentRow() > 0);
    actions_.next->setEnabled(workbench_.images().currentRow() + 1 < rows);

    showSummary();
}

void MainWindow::showProgress() {
    std::optional<Progress> progress = saver_->progress();
    progress = progress ? progress : workbench_.progress();
    progress = progress ? progress : profiler().progress();
    progress_->setProgress(progress);
    actions_.pause->setEnabled(progress && progress->pausing != Progress::Pausing::Impossible);
    actions_.stop->setEnabled(progress.has_value());
}

void MainWindow::showSummary() {
    const Page* page = workbench_.images().currentPage();
    const QImage image = workbench_.images().picture().image();
    cost_->setVisible(page != nullptr && page->result);
    if (page != nullptr && page->result) {
        const PageResult& result = *page->result;
        const QString backend =
            result.precision == "f32" ? result.backend : result.backend + " (" + result.precision + ')';
        const QString time = timeText(result.milliseconds);
        cost_->setText(
            (result.peakBytes == 0
                 ? tr("Earlier, %1 on %2").arg(time, backend)
                 : tr("%1 on %2, %3 of weights and tensors").arg(time, backend, bytesText(result.peakBytes))) +
            (result.pagesInFlight > 1 ? tr(", one of %1 pages in flight").arg(result.pagesInFlight) : QString()));
    }
    QStringList facts;
    if (!image.isNull()) {
        facts << tr("%1 × %2 px").arg(image.width()).arg(image.height())
              << tr("%1%").arg(qRound(canvas_->viewport().zoom() * 100));
    }
    summary_->setText(facts.join("   ·   "));
}

void MainWindow::fillRecentMenu() {
    QMenu& menu = *actions_.recent;
    menu.clear();
    for (const QString& path : recentItems()) {
        menu.addAction(plainCaption(displayPath(path)), this, [this, path] { open({path}); });
    }
    const bool hasItems = !menu.isEmpty();
    menu.addSeparator();
    menu.addAction(tr("&Clear the list"), this,
                   [this] {
                       forgetRecentItems();
                       welcome_->showRecentItems();
                   })
        ->setEnabled(hasItems);
}

void MainWindow::copyPage(QString (*arrange)(std::span<const Region>)) {
    Q_EMIT labeller().aboutToEdit();
    try {
        const std::vector<Region> lines =
            workbench_.view().shownPage(workbench_.images().currentRow()).result.value_or(PageResult()).regions;
        QGuiApplication::clipboard()->setText(arrange(lines));
        statusBar()->showMessage(tr("Copied %1").arg(wordsFor(Task::Text).count(lines.size())), kMessageMilliseconds);
    } catch (const Error& error) {
        notice_->present({tr("Nothing was copied. %1").arg(describe(error))});
    }
}

void MainWindow::copyText() {
    if (labeller().isOn()) {
        return; // Shapes are copied with their texts.
    }
    if (tabs_->currentWidget() == document_) {
        document_->copy(false);
        return;
    }
    if (const QString words = tabs_->shown().selectedText(); !words.isEmpty()) {
        QGuiApplication::clipboard()->setText(words);
        statusBar()->showMessage(tr("Copied the selected words"), kMessageMilliseconds);
        return;
    }
    const QModelIndexList selected = workbench_.view().selectedRegions().selectedIndexes();
    QGuiApplication::clipboard()->setText(workbench_.view().regions().textOf(selected));
    const std::size_t count = selected.isEmpty() ? workbench_.view().regions().rowCount() : selected.size();
    statusBar()->showMessage(tr("Copied %1").arg(wordsFor(workbench_.view().regions().task()).count(count)),
                             kMessageMilliseconds);
}

void MainWindow::saveText(const std::vector<int>& rows) {
    Q_EMIT labeller().aboutToEdit();
    saver_->save(rows);
}

} // namespace glyphscope::gui
