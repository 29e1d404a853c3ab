#include "gui/labels/editing/folder_editor.h"

#include "gui/labels/editing/labeller.h"

#include <QCursor>
#include <QGuiApplication>
#include <QScopeGuard>

namespace glyphscope::gui {

FolderEditor::FolderEditor(Labeller& labeller) : labeller_(labeller), workbench_(labeller.workbench()) {}

bool FolderEditor::attempt(const std::vector<Item>& claimed,
                           const std::function<std::vector<Item>(OpenLabels&)>& change) {
    StoreSync& storeSync = workbench_.images().storeSync();
    try {
        if (storeSync.openLabels() == nullptr) {
            fail(ErrorKind::Storage, "the folder's labels are still being opened");
        }
        for (const Item& item : claimed) {
            if (!storeSync.openLabels()->storeOf(item)->isClaimed()) {
                storeSync.claim(item);
            }
        }
        labeller_.afterChange(change(*storeSync.openLabels()));
        return true;
    } catch (const Error& error) {
        Q_EMIT labeller_.storageFailed(error);
        return false;
    }
}

bool FolderEditor::apply(const Item& item, const QString& name, const ImageLabels& labels) {
    return attempt({item}, [&](OpenLabels& openLabels) {
        openLabels.apply(item, name, labels);
        return std::vector{item};
    });
}

bool FolderEditor::applyToMany(const QString& name, const std::vector<int>& rows,
                               const std::function<void(FolderEdit&)>& fill) {
    Q_EMIT labeller_.aboutToEdit();
    QGuiApplication::setOverrideCursor(Qt::WaitCursor);
    const auto restore = qScopeGuard(QGuiApplication::restoreOverrideCursor);
    std::vector<Item> items(rows.size());
    std::ranges::transform(rows, items.begin(),
                           [this](int row) { return workbench_.images().items().pages()[row].item; });
    return attempt(items, [&](OpenLabels& openLabels) {
        FolderEdit edit{name};
        fill(edit);
        std::vector<Item> changed(edit.labels.size());
        std::ranges::transform(edit.labels, changed.begin(), [](const auto& each) { return each.first; });
        openLabels.apply(std::move(edit));
        return changed;
    });
}

QString FolderEditor::nameOfStep(QString (OpenLabels::*name)(const Item&)) const {
    OpenLabels* openLabels = workbench_.images().storeSync().openLabels();
    const Page* page = workbench_.images().currentPage();
    try {
        return openLabels != nullptr && page != nullptr && openLabels->storeOf(page->item)->isClaimed()
                   ? (openLabels->*name)(page->item)
                   : QString();
    } catch (const Error&) {
        return {}; // The view says that its labels are damaged.
    }
}

QString FolderEditor::undoName() const {
    return nameOfStep(&OpenLabels::undoName);
}

QString FolderEditor::redoName() const {
    return nameOfStep(&OpenLabels::redoName);
}

void FolderEditor::step(OpenLabels::Stepped (OpenLabels::*direction)(const Item&), const QString& refusal) {
    OpenLabels::Stepped stepped;
    attempt({}, [&](OpenLabels& openLabels) {
        stepped = (openLabels.*direction)(workbench_.images().currentPage()->item);
        return stepped.changed;
    });
    if (stepped.obstacle) {
        workbench_.images().show(workbench_.images().items().rowOf(*stepped.obstacle));
        Q_EMIT blocked(refusal.arg(stepped.obstacle->shortName()));
    }
}

void FolderEditor::undo() {
    Q_EMIT labeller_.aboutToEdit();
    if (!undoName().isEmpty()) {
        step(&OpenLabels::undo, tr("%1 was changed later. Undo that first, and then the change to the folder."));
    }
}

void FolderEditor::redo() {
    Q_EMIT labeller_.aboutToEdit();
    if (!redoName().isEmpty()) {
        step(&OpenLabels::redo, tr("%1 has an earlier change to redo first."));
    }
}

} // namespace glyphscope::gui
