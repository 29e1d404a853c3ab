#include "gui/commands/actions.h"

#include "gui/commands/language.h"
#include "gui/jobs/task_words.h"
#include "gui/widgets/icons.h"
#include "gui/widgets/plain_text.h"
#include "gui/widgets/tool_bar.h"

#include <QActionGroup>
#include <QMainWindow>
#include <QMenuBar>

namespace glyphscope::gui {
QAction* addCommand(QMenu* menu, const QString& id, const QString& text, const QList<QKeySequence>& keys,
                    const char* iconName) {
    QAction* action = menu->addAction(text);
    action->setObjectName(id);
    action->setShortcuts(keys);
    if (iconName != nullptr) {
        action->setIcon(icon(iconName));
    }
    action->setIconVisibleInMenu(false);
    return action;
}

Actions::Actions(QMainWindow& window) {
    QMenu* file = window.menuBar()->addMenu(tr("&File"));
    openImages = addCommand(file, "openImages", tr("&Open images or PDFs…"), {QKeySequence::Open}, "image");
    openFolder = addCommand(file, "openFolder", tr("Open &folder…"), {tr("Ctrl+Shift+O"), tr("Ctrl+U")}, "folder");
    withSubfolders = addCommand(file, "withSubfolders", tr("Include su&bfolders"));
    withSubfolders->setCheckable(true);
    recent = file->addMenu(tr("Open &recent"));
    openSample = addCommand(file, "openSample", tr("Open the sam&ple page"));
    file->addSeparator();
    pasteImage = addCommand(file, "pasteImage", tr("Paste an &image"), {tr("Ctrl+Shift+V")});
    capture = addCommand(file, "capture", tr("Capture part of the scree&n"), {tr("Ctrl+Shift+C")}, "capture");
    copyCaptures = addCommand(file, "copyCaptures", tr("Copy a capture's &text at once"));
    copyCaptures->setCheckable(true);
    file->addSeparator();
    saveText = addCommand(file, "saveText", tr("&Save results…"), {QKeySequence::Save}, "save");
    saveAllText = addCommand(file, "saveAllText", tr("Save results of &all images…"), {tr("Ctrl+Shift+S")});
    saveSelected = addCommand(file, "saveSelected", tr("Save results of the se&lected images…"));
    file->addSeparator();
    close = addCommand(file, "close", tr("&Close"), {tr("Ctrl+W")});
    QObject::connect(addCommand(file, "quit", tr("&Quit"), {tr("Ctrl+Q")}), &QAction::triggered, &window,
                     &QWidget::close);

    edit = window.menuBar()->addMenu(tr("&Edit"));
    copy = addCommand(edit, "copy", tr("&Copy"), {QKeySequence::Copy}, "copy");
    copyParagraphs = addCommand(edit, "copyParagraphs", tr("Copy as paragrap&hs"));
    copyLayout = addCommand(edit, "copyLayout", tr("Copy with the la&yout"));
    copyDocument = addCommand(edit, "copyDocument", tr("Copy as a d&ocument"));
    selectAll = addCommand(edit, "selectAll", tr("Select &all"), {QKeySequence::SelectAll});
    edit->addSeparator();
    find = addCommand(edit, "find", tr("F&ind in the folder"), {tr("Ctrl+F"), tr("Ctrl+Shift+F")});
    replace = addCommand(edit, "replace", tr("Find and re&place"), {tr("Ctrl+H"), tr("Ctrl+Shift+H")});

    labels = window.menuBar()->addMenu(tr("&Labels"));
    blocks = window.menuBar()->addMenu(tr("&Blocks"));

    QMenu* reading = window.menuBar()->addMenu(tr("&Model"));
    read = addCommand(reading, "read", tr("&Run on this image"), {tr("Ctrl+R"), tr("F5")}, "read");
    readAll = addCommand(reading, "readAll", tr("Run on &all images"), {tr("Ctrl+Shift+R")}, "read-all");
    readSelected = addCommand(reading, "readSelected", tr("Run on the se&lected images"));
    readPart = addCommand(reading, "readPart", tr("Run on a part of the &image"), {tr("Ctrl+Alt+R")}, "part");
    pause = addCommand(reading, "pause", tr("Pa&use or resume"), {tr("Ctrl+Shift+P")});
    stop = addCommand(reading, "stop", tr("&Stop"), {QKeySequence::Cancel}, "stop");
    reading->addSeparator();
    models = addCommand(reading, "models", tr("&More models…"), {tr("Ctrl+M")}, "models");
    openModel = addCommand(reading, "openModel", tr("Open a model &file…"));
    openModelFolder = addCommand(reading, "openModelFolder", tr("Open a model f&older…"));
    pairStages = addCommand(reading, "pairStages", tr("&Pair text stages…"));
    documentModels = reading->addMenu(tr("For do&cuments"));
    reading->addSeparator();
    showSettings = addCommand(reading, "showSettings", tr("Se&ttings"), {tr("Ctrl+,")}, "settings");
    showSettings->setCheckable(true);
    showDevices = addCommand(reading, "showDevices", tr("&Devices…"));

    QMenu* view = window.menuBar()->addMenu(tr("&View"));
    previous = addCommand(view, "previous", tr("&Previous image"), {tr("PgUp"), tr("A"), tr("Alt+Left")});
    next = addCommand(view, "next", tr("&Next image"), {tr("PgDown"), tr("D"), tr("Alt+Right")});
    search = addCommand(view, "search", tr("&Search the folder"), {tr("F3"), tr("/")});
    view->addSeparator();
    zoomIn = addCommand(view, "zoomIn", tr("Zoom &in"), {tr("Ctrl++"), tr("Ctrl+=")}, "zoom-in");
    zoomOut = addCommand(view, "zoomOut", tr("Zoom &out"), {tr("Ctrl+-")}, "zoom-out");
    fit = addCommand(view, "fit", tr("&Fit to window"), {tr("Ctrl+0")}, "fit");
    actualSize = addCommand(view, "actualSize", tr("&Actual size"), {tr("Ctrl+1")});
    view->addSeparator();
    turnPageLeft = addCommand(view, "turnPageLeft", tr("Turn the page l&eft"), {tr("Ctrl+[")}, "turn-left");
    turnPageRight = addCommand(view, "turnPageRight", tr("Turn the page &right"), {tr("Ctrl+]")}, "turn-right");
    showUpright = addCommand(view, "showUpright", tr("Show pages &upright"));
    showUpright->setCheckable(true);
    view->addSeparator();
    showText = addCommand(view, "showText", tr("Te&xt in paragraphs"), {tr("Ctrl+2")});
    showFields = addCommand(view, "showFields", tr("Fiel&ds of a form"), {tr("Ctrl+3")});
    showDocument = addCommand(view, "showDocument", tr("Page as a do&cument"), {tr("Ctrl+4")});
    showBoxes = addCommand(view, "showBoxes", tr("Show &boxes"), {tr("Ctrl+B")}, "boxes");
    showBoxes->setCheckable(true);
    showBoxes->setChecked(true);
    showProfile = addCommand(view, "showProfile", tr("Time and &memory"), {tr("Ctrl+T")}, "profile");
    showProfile->setCheckable(true);
    QMenu* theme = view->addMenu(tr("&Theme"));
    themes = new QActionGroup(&window);
    for (const QString& name : {tr("As the &desktop"), tr("&Light"), tr("Dar&k")}) {
        themes->addAction(theme->addAction(name))->setCheckable(true);
    }
    QMenu* language = view->addMenu(tr("&Language"));
    languages = new QActionGroup(&window);
    for (const auto& [code, title] : gui::languages()) {
        QAction* choice = languages->addAction(language->addAction(title));
        choice->setData(code);
        choice->setCheckable(true);
        choice->setChecked(code == chosenLanguage());
    }
    toggleTheme = new QAction(icon("theme"), tr("Switch between light and dark"), &window);

    QMenu* help = window.menuBar()->addMenu(tr("&Help"));
    showManual = addCommand(help, "showManual", tr("&Manual"), {tr("Shift+F1")});
    showKeys = addCommand(help, "showKeys", tr("&Keyboard shortcuts…"), {tr("F1"), tr("?")}, "keys");
    copyDiagnostics = addCommand(help, "copyDiagnostics", tr("Copy &diagnostics"));
    about = addCommand(help, "about", tr("&About Glyphscope"));
}

void Actions::fill(ToolBar& toolBar, QWidget* modelPicker, QWidget* backendPicker) const {
    toolBar.addWithCaption(openImages, tr("Open"));
    toolBar.addWithCaption(openFolder, tr("Folder"));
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
    toolBar.addWithCaption(read, tr("Read"));
    toolBar.addWithCaption(readAll, tr("Read all"));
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
