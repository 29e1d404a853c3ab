#include "gui/actions.h"

#include "gui/icons.h"
#include "gui/plain_text.h"
#include "gui/task_words.h"

#include <QActionGroup>
#include <QMainWindow>
#include <QMenuBar>
#include <QToolBar>
#include <QToolButton>

namespace glyphscope::gui {
namespace {

QAction* add(QMenu* menu, const QString& text, const QList<QKeySequence>& keys = {}, const char* iconName = nullptr) {
    QAction* action = menu->addAction(text);
    action->setShortcuts(keys);
    if (iconName != nullptr) {
        action->setIcon(icon(iconName));
    }
    action->setIconVisibleInMenu(false);
    if (!keys.isEmpty()) {
        action->setToolTip(QStringLiteral("%1 (%2)").arg(action->iconText().remove(u'…'),
                                                         keys.front().toString(QKeySequence::NativeText)));
    }
    return action;
}

} // namespace

Actions::Actions(QMainWindow& window) {
    QMenu* file = window.menuBar()->addMenu(tr("&File"));
    openImages = add(file, tr("&Open images…"), {QKeySequence::Open}, "image");
    openFolder = add(file, tr("Open &folder…"), {tr("Ctrl+Shift+O")}, "folder");
    recent = file->addMenu(tr("Open &recent"));
    openSample = add(file, tr("Open the sam&ple page"));
    file->addSeparator();
    saveText = add(file, tr("&Save results…"), {QKeySequence::Save}, "save");
    saveAllText = add(file, tr("Save results of &all images…"), {tr("Ctrl+Shift+S")});
    file->addSeparator();
    close = add(file, tr("&Close"), {tr("Ctrl+W")});
    QObject::connect(add(file, tr("&Quit"), {tr("Ctrl+Q")}), &QAction::triggered, &window, &QWidget::close);

    QMenu* edit = window.menuBar()->addMenu(tr("&Edit"));
    copy = add(edit, tr("&Copy"), {QKeySequence::Copy}, "copy");
    selectAll = add(edit, tr("Select &all"), {QKeySequence::SelectAll});

    QMenu* reading = window.menuBar()->addMenu(tr("&Model"));
    read = add(reading, tr("&Run on this image"), {tr("Ctrl+R"), tr("F5")}, "read");
    readAll = add(reading, tr("Run on &all images"), {tr("Ctrl+Shift+R")}, "read-all");
    stop = add(reading, tr("&Stop"), {QKeySequence::Cancel}, "stop");
    reading->addSeparator();
    models = add(reading, tr("&More models…"), {tr("Ctrl+M")}, "models");
    openModel = add(reading, tr("Open a model &file…"));
    openModelFolder = add(reading, tr("Open a model f&older…"));
    pairStages = add(reading, tr("&Pair text stages…"));
    reading->addSeparator();
    showSettings = add(reading, tr("Se&ttings"), {tr("Ctrl+,")}, "settings");
    showSettings->setCheckable(true);
    showDevices = add(reading, tr("&Devices…"));

    QMenu* view = window.menuBar()->addMenu(tr("&View"));
    previous = add(view, tr("&Previous image"), {tr("PgUp"), tr("Alt+Left")});
    next = add(view, tr("&Next image"), {tr("PgDown"), tr("Alt+Right")});
    view->addSeparator();
    zoomIn = add(view, tr("Zoom &in"), {tr("Ctrl++"), tr("Ctrl+=")}, "zoom-in");
    zoomOut = add(view, tr("Zoom &out"), {tr("Ctrl+-")}, "zoom-out");
    fit = add(view, tr("&Fit to window"), {tr("Ctrl+0")}, "fit");
    actualSize = add(view, tr("&Actual size"), {tr("Ctrl+1")});
    view->addSeparator();
    showBoxes = add(view, tr("Show &boxes"), {tr("Ctrl+B")}, "boxes");
    showBoxes->setCheckable(true);
    showBoxes->setChecked(true);
    showProfile = add(view, tr("Time and &memory"), {tr("Ctrl+T")}, "profile");
    showProfile->setCheckable(true);
    QMenu* theme = view->addMenu(tr("&Theme"));
    themes = new QActionGroup(&window);
    for (const QString& name : {tr("As the &desktop"), tr("&Light"), tr("Dar&k")}) {
        themes->addAction(add(theme, name))->setCheckable(true);
    }
    toggleTheme = new QAction(icon("theme"), tr("Switch between light and dark"), &window);

    about = add(window.menuBar()->addMenu(tr("&Help")), tr("&About Glyphscope"));
}

void Actions::fill(QToolBar& toolBar, QWidget* modelPicker, QWidget* backendPicker) const {
    const auto addWithCaption = [&](QAction* action, const QString& caption) {
        action->setIconText(caption);
        toolBar.addAction(action);
        qobject_cast<QToolButton*>(toolBar.widgetForAction(action))->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    };
    addWithCaption(openImages, tr("Open"));
    addWithCaption(openFolder, tr("Folder"));
    toolBar.addSeparator();
    QLabel* caption = plainLabel(tr("Model"), "muted");
    caption->setMargin(4);
    toolBar.addWidget(caption);
    toolBar.addWidget(modelPicker);
    toolBar.addActions({models, showSettings});
    toolBar.addSeparator();
    toolBar.addWidget(backendPicker);
    toolBar.addAction(showProfile);
    toolBar.addSeparator();
    addWithCaption(read, tr("Read"));
    addWithCaption(readAll, tr("Read all"));
    toolBar.addAction(stop);
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    toolBar.addWidget(gap);
    toolBar.addActions({zoomOut, zoomIn, fit, showBoxes});
    toolBar.addSeparator();
    toolBar.addAction(toggleTheme);
}

void Actions::nameFor(Task task) const {
    read->setIconText(wordsFor(task).verb);
    readAll->setIconText(wordsFor(task).verbAll);
}

} // namespace glyphscope::gui
