#pragma once

#include <QCoreApplication>
#include <QKeySequence>

class QAction;
class QActionGroup;
class QMainWindow;
class QMenu;

namespace glyphscope {
enum class Task;
} // namespace glyphscope

namespace glyphscope::gui {

class ToolBar;

/// `id` names it in the settings, where its keys may be changed.
QAction* addCommand(QMenu* menu, const QString& id, const QString& text, const QList<QKeySequence>& keys = {},
                    const char* iconName = nullptr);

/// The window's commands, with their captions, icons and keys, laid out in its menus. What they do is wired elsewhere.
struct Actions {
    Q_DECLARE_TR_FUNCTIONS(Actions)

public:
    explicit Actions(QMainWindow& window);

    /// The pickers go between the commands for opening and for reading.
    void fill(ToolBar& toolBar, QWidget* modelPicker, QWidget* backendPicker) const;

    /// Names the toolbar's commands for what the model does.
    void nameFor(Task task) const;

    QMenu* edit;
    QMenu* labels;
    QMenu* blocks;
    QMenu* documentModels;
    QAction* openImages;
    QAction* openFolder;
    QAction* openSample;
    QAction* withSubfolders;
    QAction* pasteImage;
    QAction* capture;
    QAction* copyCaptures;
    QMenu* recent;
    QAction* saveText;
    QAction* saveAllText;
    QAction* saveSelected;
    QAction* close;
    QAction* copy;
    QAction* copyParagraphs;
    QAction* copyLayout;
    QAction* copyDocument;
    QAction* selectAll;
    QAction* find;
    QAction* replace;
    QAction* read;
    QAction* readAll;
    QAction* readSelected;
    QAction* readPart;
    QAction* pause;
    QAction* stop;
    QAction* models;
    QAction* openModel;
    QAction* openModelFolder;
    QAction* pairStages;
    QAction* showSettings;
    QAction* showDevices;
    QAction* showProfile;
    QAction* previous;
    QAction* next;
    QAction* search;
    QAction* zoomIn;
    QAction* zoomOut;
    QAction* fit;
    QAction* actualSize;
    QAction* turnPageLeft;
    QAction* turnPageRight;
    QAction* showUpright;
    QAction* showBoxes;
    QAction* showText;
    QAction* showFields;
    QAction* showDocument;
    QActionGroup* themes; ///< In the order of Theme.
    QAction* toggleTheme;
    QAction* showManual;
    QAction* showKeys;
    QAction* copyDiagnostics;
    QActionGroup* languages; ///< Each has its code as its data.
    QAction* about;
};

} // namespace glyphscope::gui
