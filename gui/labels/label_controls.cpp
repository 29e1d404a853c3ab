#include "gui/labels/label_controls.h"

#include "core/labels/outlines.h"
#include "gui/canvas/canvas.h"
#include "gui/images/image_panel.h"
#include "gui/labels/editing/line_editor.h"
#include "gui/labels/folder_search.h"
#include "gui/labels/objects/tool_options.h"
#include "gui/labels/shape_panel.h"
#include "gui/labels/tools/label_layer.h"
#include "gui/labels/transfer/transfer_dialog.h"
#include "gui/widgets/elided_label.h"
#include "gui/widgets/notices/notice_bar.h"
#include "gui/widgets/plain_text.h"

#include <QActionGroup>
#include <QGuiApplication>
#include <QListView>
#include <QMainWindow>
#include <QMessageBox>
#include <QStatusBar>

namespace glyphscope::gui {

namespace {

QString offerOf(const LabelSource& source) {
    return LabelControls::tr("This folder has labels in the format of %1.")
        .arg(LabelControls::tr(source.format->title));
}

} // namespace

LabelControls::LabelControls(QMainWindow& window, Workbench& workbench, const Actions& actions, Canvas& canvas,
                             ImagePanel& images, NoticeBar& notice)
    : window_(window), workbench_(workbench), canvas_(canvas), notice_(notice), labeller_(workbench), actions_(actions),
      layer_(new LabelLayer(labeller_, canvas)), shapeCommands_(editor_, *layer_, actions_),
      reviewCommands_(editor_, *layer_, canvas, actions_), storageNotices_(labeller_, notice, window),
      options_(new ToolOptions(labeller_, *layer_, actions_)), objectCommands_(labeller_, *layer_, actions_),
      outlineCommands_(editor_, actions_, notice), findCommands_(labeller_, actions_, notice, window),
      panel_(new ShapePanel(labeller_, actions_, options_)), search_(new FolderSearch(workbench)),
      hint_(new ElidedLabel) {
    hint_->setContentsMargins(8, 0, 8, 0);
    window.statusBar()->addWidget(hint_, 1);
    actions_.attachTo(*layer_);
    connectTools();
    connectFolder(images);
    connect(&labeller_, &Labeller::changed, this, &LabelControls::refresh);
    connect(&workbench.view(), &ResultView::changed, this, &LabelControls::refresh);
    refresh();
}

LabelControls::~LabelControls() {
    delete dialog_;
}

void LabelControls::connectTools() {
    connect(actions_.labelling, &QAction::triggered, this, [this](bool isOn) {
        labeller_.setOn(isOn);
        actions_.select->setChecked(isOn);
        layer_->setTool(allTools().front());
        canvas_.setFocus();
        showHint();
    });
    connect(actions_.toolGroup, &QActionGroup::triggered, this, [this](QAction* tool) {
        if (!labeller_.isOn()) {
            labeller_.setOn(true);
        }
        tool->setChecked(true);
        layer_->setTool(allTools()[actions_.toolGroup->actions().indexOf(tool)]);
        canvas_.setFocus();
        showHint();
        Q_EMIT labeller_.changed();
    });
    connect(layer_, &LabelLayer::drawingEnded, actions_.select, &QAction::trigger);
    connect(layer_, &LabelLayer::editRequested, this, &LabelControls::editSelected);
    connect(actions_.editText, &QAction::triggered, this, &LabelControls::editSelected);

    for (int digit = 0; digit < actions_.digits.size(); ++digit) {
        connect(actions_.digits[digit], &QAction::triggered, this,
                [this, digit] { labeller_.chooseClass(labeller_.classes().value(digit - 1)); });
    }
    connect(panel_, &ShapePanel::classChosen, this, [this] { canvas_.setFocus(); });
    connect(options_, &ToolOptions::chosen, this, [this] { canvas_.setFocus(); });
    connect(&findCommands_, &FindCommands::modelWanted, this, &LabelControls::modelWanted);
    connect(&panel_->list(), &QListView::clicked, this, [this](const QModelIndex& row) {
        if (QGuiApplication::keyboardModifiers() == Qt::NoModifier) {
            layer_->goTo(row.row(), true);
            layer_->editor().expectOpeningEnter();
        }
    });
    connect(&labeller_.selection(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& row) {
        if (row.isValid() && panel_->list().hasFocus()) {
            canvas_.reveal(labeller_.shapes().shapes()[row.row()].geometry.bounds());
        }
    });
}

void LabelControls::connectFolder(ImagePanel& images) {
    images.addControls(search_);
    connect(actions_.general.search, &QAction::triggered, search_, qOverload<>(&QWidget::setFocus));
    connect(search_, &FolderSearch::searched, &images, &ImagePanel::relist);
    connect(search_, &FolderSearch::searched, this, [this] {
        hasSelectedFinds_ = false;
        selectFinds();
    });
    connect(search_, &FolderSearch::submitted, this, [this] { canvas_.setFocus(); });
    connect(search_, &FolderSearch::failed, this, [this](const QString& message) { notice_.present({message}); });
    connect(&workbench_.images(), &OpenImages::aboutToLeave, this, [this] { hasSelectedFinds_ = false; });
    connect(&workbench_.images().items(), &QAbstractItemModel::modelAboutToBeReset, this, [this] {
        delete dialog_;
        finding_ = {};
        found_.reset();
        hasOfferedLabels_ = false;
        notice_.hide();
    });
    connect(&workbench_.images().storeSync(), &StoreSync::opened, this, &LabelControls::offerFolderLabels);
    connect(actions_.importLabels, &QAction::triggered, this, &LabelControls::showImport);
    connect(actions_.exportLabels, &QAction::triggered, this, [this] {
        layer_->editor().finish();
        present(makeExportDialog(workbench_, labeller_.drawingClass().isEmpty(), &window_));
    });
    const auto tell = [this](const QString& message) { notice_.present({message, false}); };
    connect(&editor_, &FolderEditor::blocked, this, tell);
    connect(&reviewCommands_, &ReviewCommands::reported, this, tell);
    connect(&reviewCommands_, &ReviewCommands::allConfirmed, this, [this] {
        if (actions_.exportLabels->isEnabled()) {
            notice_.present({tr("Every image is confirmed."), false, {}, tr("Export…"), [this] {
                                 notice_.hide();
                                 actions_.exportLabels->trigger();
                             }});
        }
    });
}

void LabelControls::refresh() {
    const Page* page = workbench_.images().currentPage();
    const bool hasFolder =
        page != nullptr && workbench_.images().storeSync().openLabels() != nullptr && !page->item.path.startsWith(':');
    actions_.labelling->setEnabled(page != nullptr);
    actions_.labelling->setChecked(labeller_.isOn());
    actions_.toolGroup->setEnabled(page != nullptr);
    actions_.general.search->setEnabled(workbench_.images().items().rowCount() > 1);
    actions_.editClasses->setEnabled(page != nullptr && workbench_.images().storeSync().openLabels() != nullptr);
    for (qsizetype digit = 0; digit < actions_.digits.size(); ++digit) {
        actions_.digits[digit]->setEnabled(labeller_.canEdit() && digit <= labeller_.classes().size() &&
                                           !ClassSet::isGap(labeller_.classes().value(digit - 1)));
    }
    for (QAction* action : {actions_.importLabels, actions_.exportLabels, actions_.showQuality}) {
        action->setEnabled(hasFolder);
    }
    if (QAction* tool = actions_.toolGroup->checkedAction(); tool != nullptr && !labeller_.isOn()) {
        tool->setChecked(false);
        layer_->setTool(allTools().front());
        showHint();
    } else if (tool == nullptr && labeller_.isOn()) {
        actions_.select->setChecked(true);
        showHint();
    }
    selectFinds();
}

void LabelControls::showHint() {
    const bool isSample =
        workbench_.images().currentPage() != nullptr && workbench_.images().currentPage()->item.path.startsWith(':');
    QString hint = tr(layer_->toolInfo().hint);
    if (layer_->tool().draws()) {
        hint += ' ' + tr("Esc stops drawing.");
    } else if (isSample) {
        hint = tr("Try it out: the sample's labels are not saved.");
    }
    hint_->setText(labeller_.isOn() ? hint : QString());
    hint_->setToolTip(labeller_.isOn() ? plainToolTip(hint) : QString());
}

void LabelControls::editSelected() {
    labeller_.takeOverSelection();
    if (layer_->tool().finish()) {
        return;
    }
    if (const Annotation shape = labeller_.selected().value(0); shape.id == 0) {
        layer_->step(1, true);
    } else if (shape.isText() || !shape.text.isEmpty()) {
        layer_->goTo(labeller_.rowOf(shape.id), true);
    } else {
        panel_->focusClass();
    }
}

void LabelControls::offerFolderLabels() {
    const Page* page = workbench_.images().currentPage();
    const OpenLabels* openLabels = workbench_.images().storeSync().openLabels();
    if (page == nullptr || openLabels == nullptr) {
        return;
    }
    const bool hasLabels = std::ranges::any_of(workbench_.images().items().pages(),
                                               [](const Page& each) { return each.labels.state != LabelState::New; });
    if (hasLabels && !labeller_.isOn()) {
        actions_.select->trigger();
    }
    const bool hadOffered = hasOfferedLabels_;
    hasOfferedLabels_ = true;
    if (hadOffered || openLabels->storageError() || page->item.path.startsWith(':')) {
        return;
    }
    const auto offer =
        [this, isNew = !openLabels->storeOf(page->item)->hasLabels()](const std::optional<LabelSource>& source) {
            found_ = source;
            if (source && isNew) {
                notice_.present({offerOf(*source), false, source->path, tr("Import…"),
                                 [this] { actions_.importLabels->trigger(); }});
            }
        };
    finding_ = workbench_.images().storeSync().worker().start(
        [folder = page->item.folder()](const JobLink&) { return findLabelsFor(folder); }, offer, [](const QString&) {});
}

void LabelControls::selectFinds() {
    const LabelQuery& query = search_->query();
    const std::vector<Region>& results = workbench_.view().regions().regions();
    if (hasSelectedFinds_ || !query.asksForShapes() || workbench_.images().picture().isNull() ||
        (labeller_.isOn() ? labeller_.labels().shapes.isEmpty() : results.empty())) {
        return;
    }
    hasSelectedFinds_ = true;
    Labeller::Ids ids;
    for (const Annotation& shape : labeller_.labels().shapes) {
        ids += query.finds(shape) ? QList{shape.id} : Labeller::Ids();
    }
    labeller_.select(ids);
    workbench_.view().selectedRegions().clear();
    for (int row = 0; row < std::ssize(results); ++row) {
        if (query.finds(annotationOf(results[row], 0))) {
            workbench_.view().selectedRegions().select(workbench_.view().regions().index(row),
                                                       QItemSelectionModel::Select);
        }
    }
}

void LabelControls::showShape(const Item& item, qint64 shape) {
    workbench_.images().show(workbench_.images().items().rowOf(item));
    if (!labeller_.isOn()) {
        actions_.select->trigger();
    }
    layer_->goTo(labeller_.rowOf(shape), false);
}

bool LabelControls::waitForOutlines() {
    const auto haveAllCome = [this] { return layer_->tool().awaitedCount() == 0; };
    if (haveAllCome()) {
        return true;
    }
    QMessageBox question(QMessageBox::NoIcon, tr("Outlines"),
                         tr("Some outlines are still to come. The window closes once they are saved."),
                         QMessageBox::Cancel | QMessageBox::Discard, &window_);
    question.setDefaultButton(QMessageBox::Cancel);
    connect(&labeller_, &Labeller::toolChanged, &question, [&] {
        if (haveAllCome()) {
            question.accept();
        }
    });
    return question.exec() == QMessageBox::Discard || haveAllCome();
}

void LabelControls::present(QDialog* dialog) {
    delete dialog_;
    dialog_ = dialog;
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

void LabelControls::showImport() {
    if (found_ && notice_.text() == offerOf(*found_)) {
        notice_.hide();
    }
    layer_->editor().finish();
    QDialog* dialog = makeImportDialog(workbench_, found_, &window_);
    // One that is stopped may have saved just before.
    connect(dialog, &QDialog::finished, &workbench_.images().storeSync(), &StoreSync::reload);
    present(dialog);
}

} // namespace glyphscope::gui
