#include "gui/model_picker.h"

#include "core/workspace/model_store.h"
#include "gui/plain_text.h"
#include "gui/progress.h"

#include <QFileDialog>
#include <QSettings>
#include <QStyledItemDelegate>

namespace glyphscope::gui {
namespace {

constexpr auto kChosenKey = "model/chosen";
constexpr auto kFoldersKey = "model/folders";
constexpr qsizetype kMostFolders = 5;

} // namespace

ModelPicker::ModelPicker(const ModelStore& store) : store_(store), chosen_(QSettings().value(kChosenKey).toString()) {
    setAccessibleName(tr("Model"));
    setToolTip(tr("The model that reads the text"));
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(22);
    setMaxVisibleItems(20);
    setItemDelegate(new QStyledItemDelegate(this)); // The default one ignores the style sheet.
    setFocusPolicy(Qt::TabFocus);
    connect(this, &QComboBox::activated, this, [this](int index) {
        if (!itemData(index).isValid()) {
            chooseFolder();
        } else if (itemData(index).toString() != chosen_) {
            choose(itemData(index).toString());
        }
    });
    refresh();
}

void ModelPicker::choose(const QString& model) {
    QSettings settings;
    settings.setValue(kChosenKey, chosen_ = model);
    if (QDir::isAbsolutePath(model)) {
        QStringList folders = QStringList{model} + settings.value(kFoldersKey).toStringList();
        folders.removeDuplicates();
        settings.setValue(kFoldersKey, folders.mid(0, kMostFolders));
    }
    refresh();
    Q_EMIT modelChosen(chosen_);
}

void ModelPicker::chooseFolder() {
    setCurrentIndex(findData(chosen_));
    const QString folder =
        QFileDialog::getExistingDirectory(this, tr("Choose a folder with a detector and a recogniser"));
    if (!folder.isEmpty()) {
        choose(folder);
    }
}

void ModelPicker::refresh(const QString& automatic) {
    clear();
    addItem(tr("Automatic"), QStringLiteral(""));
    for (const ModelEntry& entry : store_.entries()) {
        const bool missing = entry.state == ModelEntry::State::Available || entry.state == ModelEntry::State::Partial;
        addItem(missing ? tr("%1 (%2 download)").arg(entry.title, Progress::sizeText(entry.bytes)) : entry.title,
                entry.name);
    }
    for (const QString& own : QSettings().value(kFoldersKey).toStringList() + QStringList{chosen_}) {
        if (findData(own) >= 0) {
            continue;
        }
        addItem(QFileInfo(own).fileName(), own);
        setItemData(count() - 1, plainToolTip(own), Qt::ToolTipRole);
    }

    addItem(tr("From a folder…"));
    if (!automatic.isEmpty()) {
        setItemText(0, tr("Automatic: %1").arg(titleOf(automatic)));
    }
    setCurrentIndex(std::max(findData(chosen_), 0));
}

QString ModelPicker::titleOf(const QString& model) const {
    return itemText(findData(model));
}

} // namespace glyphscope::gui
