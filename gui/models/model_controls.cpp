#include "gui/models/model_controls.h"

#include "core/models/model_store.h"
#include "gui/commands/actions.h"
#include "gui/models/model_manager.h"
#include "gui/models/model_picker.h"
#include "gui/models/pairing_dialog.h"
#include "gui/state/workbench.h"
#include "gui/widgets/file_dialogs.h"
#include "gui/widgets/notices/notice_bar.h"

#include <QAction>
#include <QFileInfo>

namespace glyphscope::gui {
namespace {

/// One that no other pairing has.
QString nameForPairing(const ModelChoice& parts) {
    const auto stem = [](const QString& path) { return shortModelName(path).section('/', 0, 0); };
    const QString plain =
        (parts.detector.isEmpty() ? QString() : stem(parts.detector) + " + ") + stem(parts.recogniser);
    QString name = plain;
    for (int number = 2; pairingNamed(name).value_or(parts) != parts; ++number) {
        name = plain + ' ' + QString::number(number);
    }
    return name;
}

} // namespace

ModelControls::ModelControls(const ModelStore& store, Workbench& workbench, const Actions& actions, NoticeBar& notice,
                             QWidget* window)
    : store_(store), workbench_(workbench), model_(workbench.model()), notice_(notice), picker_(new ModelPicker(store)),
      manager_(new ModelManager(store, window)), pairing_(new PairingDialog(store, window)) {
    connectCommands(actions, window);
    connect(picker_, &ModelPicker::modelChosen, this, &ModelControls::useChosen);
    connect(manager_, &ModelManager::chosen, picker_, &ModelPicker::choose);
    connect(manager_, &ModelManager::chosenForOutlines, &workbench_.outliner(), &Outliner::choose);
    connect(manager_, &ModelManager::chosenForDocuments, &workbench_.documents(), &DocumentSettings::setModel);
    connect(manager_, &ModelManager::installedChanged, this, [this](const QString& name, bool installed) {
        const bool replacesStandIn = installed && model_.name().isEmpty() && name == store_.defaultModel().name;
        replacesStandIn ? picker_->choose({}) : picker_->refresh();
    });
    connect(pairing_, &PairingDialog::saved, picker_, &ModelPicker::choose);
    connect(pairing_, &PairingDialog::removed, this, [this](const QString& name) {
        if (model_.name() == name) {
            picker_->choose({});
        }
        removePairing(name);
        picker_->refresh();
    });
    connect(&workbench.images(), &OpenImages::modelDropped, this, &ModelControls::useDropped);
    connect(&workbench.images(), &OpenImages::opened, this, [this] {
        notice_.hide();
        if (model_.isReady()) {
            announce();
        }
    });
    connect(&model_, &ActiveModel::ready, this, &ModelControls::announce);
    connect(&model_, &ActiveModel::failed, this, &ModelControls::reportFailure);
    connect(&model_, &ActiveModel::replacedOnDisk, this, [this] { wasReplaced_ = true; });
}

void ModelControls::connectCommands(const Actions& actions, QWidget* window) {
    picker_->setCommands({actions.models, actions.openModel, actions.openModelFolder, actions.pairStages});
    connect(actions.models, &QAction::triggered, this, [this] { manager_->present(model_.traits().task); });
    connect(manager_, &ModelManager::folderRequested, actions.openModelFolder, &QAction::trigger);
    connect(actions.pairStages, &QAction::triggered, this, &ModelControls::editPairing);
    connect(actions.openModel, &QAction::triggered, this, [this, window] {
        const QStringList files = askForFiles(window, "models", tr("Choose a model's files"));
        if (!files.isEmpty()) {
            workbench_.images().accept(files);
        }
    });
    connect(actions.openModelFolder, &QAction::triggered, this, [this, window] {
        const QString folder = askForDirectory(window, "models", tr("Choose a model's folder"));
        if (!folder.isEmpty()) {
            picker_->choose(folder);
        }
    });
}

void ModelControls::useChosen(const QString& name) {
    notice_.hide();
    wasReplaced_ = false;
    formerName_ = model_.name();
    model_.choose(name, std::exchange(droppedParts_, {}));
    if (!name.isEmpty()) {
        model_.load();
    }
}

void ModelControls::useDropped(ModelChoice parts) {
    if (parts.model.isEmpty() && !parts.recogniser.isEmpty()) {
        parts.names.clear();
        const QString name = nameForPairing(parts);
        savePairing(name, parts);
        picker_->choose(name);
    } else if (!parts.model.isEmpty()) {
        const QString name = std::exchange(parts.model, {});
        droppedParts_ = parts;
        picker_->choose(name);
    } else if (model_.name().isEmpty()) {
        notice_.present({tr("A list of names or characters needs its model. Drop them together.")});
    } else {
        parts.completeFrom(model_.saved().parts);
        model_.setParts(parts);
    }
}

void ModelControls::editPairing() {
    const QString usual = store_.defaultModel().name;
    const bool isOwn = QFileInfo::exists(model_.name()) && readsText(model_.traits().task);
    pairing_->edit(model_.name(), {.detector = usual, .recogniser = isOwn ? model_.name() : usual});
}

void ModelControls::announce() {
    const ModelSummary& loaded = model_.summary();
    if (needsPrompts(loaded.traits.task)) {
        QMetaObject::invokeMethod(
            this, [this, name = model_.name()] { handToOutliner(name); }, Qt::QueuedConnection);
        return;
    }
    picker_->refresh(model_.name().isEmpty() ? loaded.model : QString());
    const QString title = picker_->titleOf(loaded.model);
    const QString better = store_.defaultModel().name;
    if (!loaded.standInReason.isEmpty()) {
        notice_.present(
            {tr("Reading with %1, because the more accurate %2 could not be downloaded.").arg(title, better), false,
             loaded.standInReason, tr("Get %1").arg(better), [this, better] { manager_->download(better); }});
    } else if (wasReplaced_) {
        wasReplaced_ = false;
        notice_.present({tr("%1 changed on disk, and was loaded again.").arg(title), false});
    } else if (loaded.traits.lacksDetector && !pairingNamed(model_.name())) {
        notice_.present({tr("%1 is only a recogniser, so it reads single lines and plain pages.").arg(title),
                         false,
                         {},
                         tr("Pair with a detector"),
                         [this] { editPairing(); }});
    } else if (workbench_.images().currentPage() == nullptr) {
        notice_.present(
            {tr("%1 is ready: %2. Open an image to try it.").arg(title, tr(loaded.traits.kind.c_str())), false});
    } else {
        notice_.hide();
    }
}

void ModelControls::handToOutliner(const QString& name) {
    if (model_.name() == name) {
        picker_->choose(formerName_ == name ? QString() : formerName_);
    }
    workbench_.outliner().choose(name);
}

void ModelControls::reportFailure(const QString& message) {
    NoticeBar::Notice notice{
        .text = message, .remedy = tr("Choose another model"), .applyRemedy = [this] { picker_->showPopup(); }};
    if (model_.saved().parts != ModelChoice()) {
        notice.remedy = tr("Use only its own files");
        notice.applyRemedy = [this] { model_.setParts({}); };
    } else if (pairingNamed(model_.name())) {
        notice.remedy = tr("Edit the pairing");
        notice.applyRemedy = [this] { editPairing(); };
    }
    notice_.present(notice);
}

} // namespace glyphscope::gui
