#include "gui/models/model_picker.h"

#include "core/models/model_store.h"
#include "core/models/saved_models.h"
#include "gui/jobs/task_words.h"
#include "gui/widgets/plain_text.h"
#include "gui/widgets/progress.h"

#include <QAbstractItemView>
#include <QAction>
#include <QDir>
#include <QSettings>
#include <QStandardItemModel>
#include <QStylePainter>
#include <QStyledItemDelegate>

namespace glyphscope::gui {
namespace {

constexpr auto kChosenKey = "model/chosen";
constexpr auto kFoldersKey = "model/folders";
constexpr qsizetype kMostFolders = 8;
constexpr int kCommandRole = Qt::UserRole + 1;

} // namespace

QString shortModelName(const QString& path) {
    const QFileInfo file(path);
    static const QStringList kCommonNames{"__model__", "best", "config", "inference", "last", "model", "params"};
    return kCommonNames.contains(file.baseName(), Qt::CaseInsensitive) ? file.dir().dirName() + '/' + file.fileName()
                                                                       : file.fileName();
}

ModelPicker::ModelPicker(const ModelStore& store) : store_(store), chosen_(QSettings().value(kChosenKey).toString()) {
    setAccessibleName(tr("Model"));
    setToolTip(tr("The model that reads text, finds objects or classifies"));
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(22);
    setMaxVisibleItems(24);
    setItemDelegate(new QStyledItemDelegate(this)); // The default one ignores the style sheet.
    setFocusPolicy(Qt::TabFocus);
    connect(this, &QComboBox::activated, this, [this](int index) {
        if (const QVariant command = itemData(index, kCommandRole); command.isValid()) {
            setCurrentIndex(findData(chosen_));
            commands_[command.toInt()]->trigger();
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

void ModelPicker::setCommands(const QList<QAction*>& commands) {
    commands_ = commands;
    refresh();
}

void ModelPicker::addHeading(const QString& title) {
    addItem(title);
    QStandardItem* heading = static_cast<QStandardItemModel*>(model())->item(count() - 1);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.85);
    small.setBold(true);
    heading->setFont(small);
    heading->setFlags(Qt::NoItemFlags);
}

void ModelPicker::addCatalogue(Task task) {
    bool isDefault = true;
    for (const ModelEntry& entry : store_.entries()) {
        if (entry.task != task ||
            (!isDefault && entry.state == ModelEntry::State::Available && entry.name != chosen_)) {
            continue;
        }
        if (isDefault && !readsText(task)) {
            addHeading(wordsFor(task).purpose);
        }
        isDefault = false;
        const bool missing = entry.state == ModelEntry::State::Available || entry.state == ModelEntry::State::Partial;
        addItem(missing ? tr("%1 (%2 download)").arg(entry.title, Progress::sizeText(entry.bytes)) : entry.title,
                entry.name);
    }
}

// A combo box cuts a long name in the middle of a letter.
void ModelPicker::paintEvent(QPaintEvent* /*event*/) {
    QStyleOptionComboBox option;
    initStyleOption(&option);
    const QRect field = style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
    option.currentText = fontMetrics().elidedText(option.currentText, Qt::ElideRight, field.width());
    QStylePainter painter(this);
    painter.drawComplexControl(QStyle::CC_ComboBox, option);
    painter.drawControl(QStyle::CE_ComboBoxLabel, option);
}

void ModelPicker::addOwnModels() {
    bool isFirst = true;
    for (const QString& own : pairingNames() + QSettings().value(kFoldersKey).toStringList() + QStringList{chosen_}) {
        if (findData(own) >= 0) {
            continue;
        }
        if (isFirst) {
            isFirst = false;
            addHeading(tr("Your models"));
        }
        addItem(QDir::isAbsolutePath(own) ? shortModelName(own) : own, own);
        setItemData(count() - 1, plainToolTip(own), Qt::ToolTipRole);
    }
}

void ModelPicker::refresh(const QString& automatic) {
    clear();
    addHeading(wordsFor(Task::Text).purpose);
    addItem(tr("Automatic"), QStringLiteral(""));
    for (const TaskInfo& info : allTasks()) {
        if (!needsPrompts(info.task)) {
            addCatalogue(info.task);
        }
    }
    addOwnModels();
    addHeading(tr("Others"));
    for (int index = 0; index < commands_.size(); ++index) {
        addItem(commands_[index]->iconText());
        setItemData(count() - 1, index, kCommandRole);
    }
    if (!automatic.isEmpty()) {
        setItemText(1, tr("Automatic: %1").arg(titleOf(automatic)));
    }
    setCurrentIndex(std::max(findData(chosen_), 1));
    view()->setMinimumWidth(std::min(view()->sizeHintForColumn(0) + 24, 480));
}

QString ModelPicker::titleOf(const QString& model) const {
    return itemText(findData(model));
}

} // namespace glyphscope::gui
