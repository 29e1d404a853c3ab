#include "gui/models/model_manager.h"

#include "gui/jobs/task_words.h"
#include "gui/models/model_card.h"
#include "gui/widgets/plain_text.h"
#include "gui/widgets/recent_items.h"
#include "gui/widgets/screen_fit.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QPushButton>
#include <QScrollArea>
#include <QTabWidget>

namespace glyphscope::gui {

namespace {

/// Returns the column for its cards, which ends in a stretch.
QBoxLayout& addListTab(QTabWidget& tabs, const QString& title) {
    auto* cards = new QWidget;
    auto* stack = new QVBoxLayout(cards);
    stack->setContentsMargins(0, 10, 4, 0);
    stack->addStretch();
    auto* scroller = new QScrollArea;
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidget(cards);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    tabs.addTab(scroller, title);
    return *stack;
}

} // namespace

ModelManager::ModelManager(const ModelStore& store, QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Models"));
    resizeWithinScreen(*this, {640, 560});

    auto* tabs = new QTabWidget;
    for (const TaskInfo& info : allTasks()) {
        std::vector<ModelEntry> entries = store.entries();
        std::erase_if(entries, [&](const ModelEntry& entry) { return entry.task != info.task; });
        addCards(addListTab(*tabs, wordsFor(info.task).purpose), store, entries,
                 [this, task = info.task](const QString& name) {
                     Q_EMIT needsPrompts(task) ? chosenForOutlines(name) : chosen(name);
                 });
    }
    QBoxLayout& documents = addListTab(*tabs, tr("Blocks and tables"));
    for (const StructureRole role : {StructureRole::Table, StructureRole::Layout}) {
        std::vector<ModelEntry> entries = store.entries(role);
        for (ModelEntry& entry : entries) {
            entry.description = (entry.isTried ? tr("%1. Recommended.") : tr("%1. Not tested with these files."))
                                    .arg(entry.description);
        }
        addCards(documents, store, entries,
                 [this, role](const QString& name) { Q_EMIT chosenForDocuments(role, name); });
    }

    QLabel* note =
        plainLabel(tr("Downloads come from Hugging Face or GitHub, and are kept in %1. For more Tesseract languages, "
                      "install their system packages and restart Glyphscope.")
                       .arg(displayPath(store.folder())),
                   "muted");
    note->setWordWrap(true);
    auto* buttons = new QDialogButtonBox;
    buttons->addButton(tr("Close"), QDialogButtonBox::RejectRole)->setDefault(true);
    connect(buttons->addButton(tr("Use a folder…"), QDialogButtonBox::ResetRole), &QPushButton::clicked, this, [this] {
        close();
        Q_EMIT folderRequested();
    });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(16, 16, 16, 16);
    column->setSpacing(12);
    column->addWidget(tabs, 1);
    column->addWidget(note);
    column->addWidget(buttons);
}

void ModelManager::addCards(QBoxLayout& stack, const ModelStore& store, const std::vector<ModelEntry>& entries,
                            const std::function<void(const QString&)>& use) {
    for (const ModelEntry& entry : entries) {
        auto* card = new ModelCard(store, entry);
        connect(card, &ModelCard::installedChanged, this, &ModelManager::installedChanged);
        connect(card, &ModelCard::chosen, this, &QWidget::close);
        connect(card, &ModelCard::chosen, this, use);
        stack.insertWidget(stack.count() - 1, card);
    }
}

void ModelManager::present(Task task) {
    findChild<QTabWidget*>()->setCurrentIndex(static_cast<int>(task));
    show();
}

void ModelManager::download(const QString& name) {
    present(Task::Text);
    for (ModelCard* card : findChildren<ModelCard*>()) {
        if (card->name() == name) {
            card->download();
        }
    }
}

} // namespace glyphscope::gui
