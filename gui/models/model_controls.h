#pragma once

#include "core/models/model_choice.h"

#include <QObject>

namespace glyphscope {
class ModelStore;
} // namespace glyphscope

namespace glyphscope::gui {

struct Actions;
class ActiveModel;
class ModelManager;
class ModelPicker;
class NoticeBar;
class PairingDialog;
class Workbench;

/// All the ways to choose a model, and the notices about it.
class ModelControls : public QObject {
    Q_OBJECT

public:
    /// Its dialogs belong to `window`.
    ModelControls(const ModelStore& store, Workbench& workbench, const Actions& actions, NoticeBar& notice,
                  QWidget* window);

    /// For the toolbar, which takes it over.
    ModelPicker* picker() const { return picker_; }

private:
    void connectCommands(const Actions& actions, QWidget* window);
    void useChosen(const QString& name);
    void useDropped(ModelChoice parts);
    void editPairing();
    void announce();
    /// For a model that turns out to need points and boxes. The one before it comes back.
    void handToOutliner(const QString& name);
    void reportFailure(const QString& message);

    const ModelStore& store_;
    Workbench& workbench_;
    ActiveModel& model_;
    NoticeBar& notice_;
    ModelPicker* picker_;
    ModelManager* manager_;
    PairingDialog* pairing_;
    ModelChoice droppedParts_; ///< For the model that is about to be chosen.
    QString formerName_;
    bool wasReplaced_ = false;
};

} // namespace glyphscope::gui
