#include "gui/labels/review_commands.h"

#include "core/labels/outlines.h"
#include "gui/canvas/canvas.h"
#include "gui/labels/editing/folder_editor.h"
#include "gui/labels/editing/line_editor.h"
#include "gui/labels/tools/label_layer.h"
#include "gui/state/folder/page_snapshot.h"

#include <QAction>

namespace glyphscope::gui {

ReviewCommands::ReviewCommands(FolderEditor& editor, LabelLayer& layer, Canvas& canvas, const LabelActions& actions)
    : editor_(editor), labeller_(editor.labeller()), workbench_(editor.workbench()), layer_(layer), canvas_(canvas),
      actions_(actions) {
    const auto on = [this](QAction* action, const std::function<void()>& command) {
        connect(action, &QAction::triggered, this, [this, command] {
            layer_.editor().finish();
            command();
        });
    };
    on(actions.confirm, [this] { confirm(false); });
    on(actions.confirmEmpty, [this] { confirm(true); });
    on(actions.reopen,
       [this] { labeller_.edit(tr("withdrawing"), [](ImageLabels& labels) { labels.state = LabelState::Edited; }); });
    on(actions.confirmSelected, [this] { setStateOfSelected(LabelState::Confirmed); });
    on(actions.reopenSelected, [this] { setStateOfSelected(LabelState::Edited); });
    on(actions.discardSelected, [this] { setStateOfSelected(LabelState::New); });
    on(actions.nextUnconfirmed, [this] { showUnconfirmed(1); });
    on(actions.previousUnconfirmed, [this] { showUnconfirmed(-1); });
    on(actions.leastCertain, [this] { showLeastCertain(); });
    on(actions.nextDifference, [this] { showSuggestion(labeller_.suggestionInView() + 1); });
    on(actions.accept, [this] { resolveSuggestions(true, false); });
    on(actions.reject, [this] { resolveSuggestions(false, false); });
    on(actions.acceptAll, [this] { resolveSuggestions(true, true); });
    on(actions.rejectAll, [this] { resolveSuggestions(false, true); });
    actions.confirm->setAutoRepeat(false);
    actions.confirmEmpty->setAutoRepeat(false);
    connect(&labeller_, &Labeller::changed, this, &ReviewCommands::refresh);
    connect(&labeller_, &Labeller::toolChanged, this, &ReviewCommands::refresh);
    connect(&workbench_.view(), &ResultView::changed, this, &ReviewCommands::refresh);
    connect(&workbench_.images(), &OpenImages::aboutToLeave, this, [this] { visited_ = {}; });
    refresh();
}

void ReviewCommands::refresh() {
    const LabelActions& all = actions_;
    const bool canEdit = labeller_.canEdit();
    const LabelState state = labeller_.labels().state;
    // A quick hand must not confirm an image as empty while the model is still reading it.
    all.confirm->setEnabled(canEdit && (state != LabelState::New || layer_.tool().hasFinished()));
    all.confirmEmpty->setEnabled(canEdit);
    all.reopen->setEnabled(canEdit && state == LabelState::Confirmed);
    for (QAction* action : {all.confirmSelected, all.reopenSelected, all.discardSelected}) {
        action->setEnabled(workbench_.images().currentPage() != nullptr);
    }
    all.nextUnconfirmed->setEnabled(workbench_.images().items().rowCount() > 1);
    all.previousUnconfirmed->setEnabled(workbench_.images().items().rowCount() > 1);
    all.leastCertain->setEnabled(std::ranges::any_of(labeller_.labels().shapes, &Annotation::hasScore));
    for (QAction* action : {all.nextDifference, all.accept, all.reject, all.acceptAll, all.rejectAll}) {
        action->setEnabled(canEdit && !labeller_.suggestions().empty());
    }
}

void ReviewCommands::setStateOfSelected(LabelState state) {
    const std::vector<int> rows = workbench_.images().selectedRows();
    const bool confirms = state == LabelState::Confirmed;
    std::size_t changed = 0;
    std::size_t bare = 0;
    const auto fill = [&](FolderEdit& edit) {
        for (const int row : rows) {
            const PageSnapshot page = snapshotOf(workbench_, row);
            ImageLabels labels = confirms ? page.labelsToEdit() : page.ownLabels();
            bare += confirms && labels.state == LabelState::New ? 1 : 0;
            if (labels.state != LabelState::New && labels.state != state &&
                (state != LabelState::Edited || labels.state == LabelState::Confirmed)) {
                labels.state = state;
                edit.labels.emplace_back(page.item, state == LabelState::New ? ImageLabels() : labels);
            }
        }
        changed = edit.labels.size();
    };
    const QString name = confirms ? tr("confirming") : state == LabelState::New ? tr("discarding") : tr("withdrawing");
    if (editor_.applyToMany(name, rows, fill)) {
        Q_EMIT reported(tr("Changed %L1 of %L2 images.").arg(changed).arg(rows.size()) +
                        (bare > 0 ? ' ' + tr("%L1 have no result and no labels to confirm.").arg(bare) : QString()));
    }
}

void ReviewCommands::confirm(bool empties) {
    if (!empties && layer_.tool().awaitedCount() > 0) {
        Q_EMIT reported(tr("Not confirmed: some outlines are still to come."));
        return;
    }
    if (!empties && labeller_.labels().state == LabelState::New && !layer_.tool().hasFinished()) {
        return; // The outline that it was enabled for has been dropped.
    }
    if (empties && labeller_.hiddenCount() > 0) {
        workbench_.view().setHiddenClasses({});
    }
    labeller_.edit(tr("confirming"), [empties](ImageLabels& labels) {
        labels.state = LabelState::Confirmed;
        labels.shapes = empties ? Annotations() : labels.shapes;
    });
    showUnconfirmed(1);
}

void ReviewCommands::showUnconfirmed(int step) {
    const ItemListModel& items = workbench_.images().items();
    const auto isOpen = [](const Page& page) { return page.state() != LabelState::Confirmed; };
    int row = items.neighbourOf(workbench_.images().currentRow(), step, isOpen);
    row = row >= 0 ? row : items.neighbourOf(step > 0 ? -1 : items.rowCount(), step, isOpen);
    if (row < 0 && std::ranges::none_of(items.pages(), isOpen)) {
        Q_EMIT allConfirmed();
    }
    workbench_.images().show(row >= 0 ? row : items.neighbourOf(workbench_.images().currentRow(), step));
}

void ReviewCommands::showLeastCertain() {
    const Annotations& shapes = labeller_.labels().shapes;
    std::vector<std::pair<double, int>> ranked;
    for (int row = 0; row < shapes.size(); ++row) {
        if (shapes[row].hasScore() && !shapes[row].isUnreadable) {
            ranked.emplace_back(shapes[row].score, row);
        }
    }
    std::ranges::sort(ranked);
    const auto next = std::ranges::upper_bound(ranked, visited_); // Correcting a line takes it out of the ranking.
    if (!ranked.empty()) {
        visited_ = next != ranked.end() ? *next : ranked.front();
        layer_.goTo(visited_.second, false);
    }
}

void ReviewCommands::showSuggestion(qsizetype place) {
    labeller_.viewSuggestion(place);
    if (labeller_.suggestionInView() >= 0) {
        labeller_.selection().clear();
        canvas_.reveal(labeller_.suggestions()[labeller_.suggestionInView()].place().geometry.bounds());
    }
}

void ReviewCommands::resolveSuggestions(bool accepts, bool all) {
    const qsizetype place = labeller_.suggestionInView();
    if (all || place >= 0) { // One that has not been seen is shown first.
        const std::vector<Suggestion> chosen =
            all ? labeller_.suggestions() : std::vector{labeller_.suggestions()[place]};
        labeller_.edit(accepts ? tr("accepting") : tr("rejecting"), [&](ImageLabels& labels) {
            for (const Suggestion& suggestion : chosen) {
                resolve(labels, suggestion, accepts);
            }
        });
    }
    showSuggestion(std::max<qsizetype>(place, 0));
}

} // namespace glyphscope::gui
