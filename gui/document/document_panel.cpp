#include "gui/document/document_panel.h"

#include "gui/commands/actions.h"
#include "gui/document/block_layer.h"
#include "gui/document/cell_grid.h"
#include "gui/document/document_clipboard.h"
#include "gui/document/document_preview.h"
#include "gui/document/structure_menu.h"
#include "gui/state/workbench.h"
#include "gui/widgets/icons.h"
#include "gui/widgets/notices/notice_bar.h"
#include "gui/widgets/plain_text.h"

#include <QBoxLayout>
#include <QMenu>
#include <QPushButton>
#include <QSplitter>
#include <QToolButton>

namespace glyphscope::gui {

namespace {

void addToolButtons(QBoxLayout& row, const QList<QAction*>& actions) {
    for (QAction* action : actions) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setIconSize({18, 18});
        button->setFocusPolicy(Qt::TabFocus);
        row.addWidget(button);
    }
}

} // namespace

DocumentPanel::DocumentPanel(FolderEditor& editor, Canvas& canvas, const Actions& actions, NoticeBar& notice)
    : document_(editor), commands_(document_, *actions.blocks), layer_(new BlockLayer(canvas, document_, commands_)),
      kind_(new QPushButton), hint_(plainLabel({}, "muted")), views_(new QSplitter(Qt::Vertical)), table_(new QWidget) {
    setObjectName("panel");
    setAttribute(Qt::WA_StyledBackground);
    fillStructureMenu(*actions.documentModels, document_.workbench().documents());
    kind_->setMenu(commands_.kinds);
    kind_->setAccessibleName(tr("Kind of block"));
    kind_->setMinimumWidth(60);
    hint_->setWordWrap(true);
    hint_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    hint_->setContentsMargins(12, 0, 12, 4);

    auto* models = new QToolButton;
    models->setIcon(icon("models"));
    models->setIconSize({18, 18});
    models->setText(tr("Models for blocks and tables"));
    models->setToolTip(models->text());
    connect(models, &QToolButton::clicked, this,
            [models, menu = actions.documentModels] { menu->popup(models->mapToGlobal(models->rect().bottomLeft())); });
    auto* top = new QHBoxLayout;
    top->setContentsMargins(12, 8, 8, 4);
    top->setSpacing(0);
    top->addWidget(kind_, 1);
    top->addSpacing(6);
    addToolButtons(*top,
                   {commands_.moveEarlier, commands_.moveLater, commands_.remove, actions.copy, actions.saveText});
    top->addWidget(models);

    auto* preview = new DocumentPreview(document_, commands_);
    auto* cells = new CellGrid(document_, commands_);
    auto* tools = new QHBoxLayout;
    tools->setSpacing(0);
    addToolButtons(*tools,
                   {commands_.addRowLine, commands_.addColumnLine, commands_.removeRowLine, commands_.removeColumnLine,
                    commands_.mergeCells, commands_.splitCells, commands_.endHeader});
    tools->addStretch();
    auto* lower = new QVBoxLayout(table_);
    lower->setContentsMargins(8, 4, 8, 8);
    lower->setSpacing(4);
    lower->addLayout(tools);
    lower->addWidget(cells);
    views_->addWidget(preview);
    views_->addWidget(table_);
    views_->setHandleWidth(1);
    views_->setChildrenCollapsible(false);
    views_->setSizes({240, 360});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(top);
    column->addWidget(hint_);
    column->addWidget(views_, 1);

    connect(preview, &DocumentPreview::picked, layer_, &BlockLayer::revealSelection);
    connect(cells, &CellGrid::picked, layer_, &BlockLayer::revealSelection);
    connect(layer_, &BlockLayer::cellActivated, cells, &CellGrid::editSelectedCell);
    connect(&document_, &ShownDocument::statusChanged, this, &DocumentPanel::refresh);
    connect(&document_, &ShownDocument::selectionChanged, this, &DocumentPanel::refresh);
    connect(&document_, &ShownDocument::warned, &notice,
            [&notice](const QString& message) { notice.present({message}); });
    refresh();
}

// The views refer to the members.
DocumentPanel::~DocumentPanel() {
    document_.disconnect();
    delete layer_;
    delete views_;
}

void DocumentPanel::showEvent(QShowEvent* /*event*/) {
    document_.setActive(true);
    layer_->show();
}

void DocumentPanel::hideEvent(QHideEvent* /*event*/) {
    Q_EMIT document_.aboutToChange();
    wantsCopy_ = false;
    document_.setActive(false);
    if (!layer_.isNull()) {
        layer_->hide();
    }
}

void DocumentPanel::copy(bool takesPage) {
    Q_EMIT document_.aboutToChange();
    wantsCopy_ = document_.layout() == nullptr;
    if (!wantsCopy_) {
        Q_EMIT copied(copyDocument(document_, takesPage));
    }
}

void DocumentPanel::refresh() {
    const BlockContent* selected = document_.selected();
    int level = selected != nullptr ? selected->block.level : 0;
    for (const DocumentPart& part : selected != nullptr && selected->block.kind == BlockKind::Heading
                                        ? document_.parts(false)
                                        : std::vector<DocumentPart>()) {
        level = part.block == selected->index ? part.level : level;
    }
    kind_->setText(selected != nullptr ? titleOfKind(selected->block.kind, level) : tr("No block"));
    kind_->setEnabled(selected != nullptr && document_.canEdit());
    table_->setVisible(document_.grid() != nullptr);
    QString hint = tr("Click a block to correct it. Drag beside the blocks, or with Shift, to draw one.");
    if (document_.grid() != nullptr) {
        hint = tr("Drag a line to move it, or over cells to select them. A right click adds a line there.");
    }
    if (!document_.canEdit()) {
        hint = document_.layout() != nullptr
                   ? tr("The blocks cannot be changed, since this image's labels are not its text.")
                   : QString();
    }
    hint_->setText(document_.status().isEmpty() ? hint : document_.status());
    if (wantsCopy_ && document_.layout() != nullptr) {
        copy(true);
    }
}

} // namespace glyphscope::gui
