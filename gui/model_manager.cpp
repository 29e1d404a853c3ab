#include "gui/model_manager.h"

#include "gui/model_card.h"
#include "gui/plain_text.h"
#include "gui/recent_items.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QPushButton>
#include <QScrollArea>

namespace glyphscope::gui {

ModelManager::ModelManager(const ModelStore& store, QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Models"));
    resize(600, 420);

    auto* cards = new QWidget;
    auto* stack = new QVBoxLayout(cards);
    stack->setContentsMargins({});
    for (const ModelEntry& entry : store.entries()) {
        auto* card = new ModelCard(store, entry);
        connect(card, &ModelCard::installedChanged, this, &ModelManager::installedChanged);
        stack->addWidget(card);
    }
    stack->addStretch();
    auto* scroller = new QScrollArea;
    scroller->setWidget(cards);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);

    QLabel* note = plainLabel(tr("Downloads come from Hugging Face and are kept in %1. For more Tesseract languages, "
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
    column->addWidget(scroller, 1);
    column->addWidget(note);
    column->addWidget(buttons);
}

void ModelManager::download(const QString& name) {
    show();
    for (ModelCard* card : findChildren<ModelCard*>()) {
        if (card->name() == name) {
            card->download();
        }
    }
}

} // namespace glyphscope::gui
