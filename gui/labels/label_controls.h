#pragma once

#include "core/labels/formats/formats.h"
#include "gui/labels/editing/folder_editor.h"
#include "gui/labels/objects/find_commands.h"
#include "gui/labels/objects/object_commands.h"
#include "gui/labels/objects/outline_commands.h"
#include "gui/labels/review_commands.h"
#include "gui/labels/shape_commands.h"
#include "gui/labels/storage_notices.h"

#include <QPointer>

class QDialog;
class QLabel;
class QMainWindow;

namespace glyphscope::gui {

class FolderSearch;
class ImagePanel;
class ShapePanel;
class ToolOptions;

/// Labelling in the window: makes its views and connects its commands. The window lays the views out, and must
/// delete them first.
class LabelControls : public QObject {
    Q_OBJECT

public:
    LabelControls(QMainWindow& window, Workbench& workbench, const Actions& actions, Canvas& canvas, ImagePanel& images,
                  NoticeBar& notice);
    ~LabelControls() override;

    Labeller& labeller() { return labeller_; }
    FolderEditor& editor() { return editor_; }
    const LabelActions& actions() const { return actions_; }
    LabelLayer& layer() const { return *layer_; }
    ShapePanel& panel() const { return *panel_; }
    /// Turns labelling on, and selects a shape of an image.
    void showShape(const Item& item, qint64 shape);
    /// Returns once the outlines that a person has finished are there or discarded; false if they would rather go on.
    bool waitForOutlines();

Q_SIGNALS:
    void modelWanted(const QString& name);

private:
    void connectTools();
    void connectFolder(ImagePanel& images);
    void refresh();
    void showHint();
    void editSelected();

    void offerFolderLabels();
    void selectFinds();

    /// Replaces the one before.
    void present(QDialog* dialog);
    void showImport();

    QMainWindow& window_;
    Workbench& workbench_;
    Canvas& canvas_;
    NoticeBar& notice_;
    Labeller labeller_;
    FolderEditor editor_{labeller_};
    LabelActions actions_;
    LabelLayer* layer_;
    ShapeCommands shapeCommands_;
    ReviewCommands reviewCommands_;
    StorageNotices storageNotices_;
    ToolOptions* options_;
    ObjectCommands objectCommands_;
    OutlineCommands outlineCommands_;
    FindCommands findCommands_;
    ShapePanel* panel_;
    FolderSearch* search_;
    QLabel* hint_;
    QPointer<QDialog> dialog_;
    bool hasOfferedLabels_ = false;
    bool hasSelectedFinds_ = false;
    std::optional<LabelSource> found_;
    Ticket finding_;
};

} // namespace glyphscope::gui
