#include "gui/state/folder/page_snapshot.h"

#include "core/labels/predictions.h"
#include "gui/state/workbench.h"

namespace glyphscope::gui {

namespace {

PageSnapshot snapshotWithoutLabels(Workbench& workbench, int row) {
    const Page& page = workbench.images().items().pages()[row];
    const OpenLabels* openLabels = workbench.images().storeSync().openLabels();
    PageSnapshot snapshot;
    snapshot.item = page.item;
    snapshot.result = page.result;
    snapshot.turn = page.chosenTurn;
    snapshot.hasStoredResult = page.storedCount >= 0;
    snapshot.store = openLabels != nullptr ? openLabels->storeOf(page.item) : nullptr;
    snapshot.model = workbench.model().summary().model;
    snapshot.threshold = workbench.images().items().filter().threshold;
    snapshot.form = workbench.forms().formOf(page.item);
    return snapshot;
}

} // namespace

bool standForLines(const ImageLabels& labels, bool isRead) {
    return labels.state >= (isRead ? LabelState::Edited : LabelState::Predicted) && hasLabelsFor(labels, Task::Text);
}

std::optional<PageResult> PageSnapshot::prediction() const {
    std::optional<PageResult> page = result;
    if (const std::optional<Prediction> stored =
            !page && hasStoredResult && store ? store->predictionOf(item, model) : std::nullopt) {
        page = stored->result;
    }
    if (page && form) {
        page->regions = form->linesToKeep(*page);
    }
    return page;
}

ImageLabels PageSnapshot::ownLabels() const {
    if (knownLabels) {
        return *knownLabels;
    }
    return store ? store->labelsOf(item) : ImageLabels();
}

ImageLabels PageSnapshot::labelsToEdit() const {
    ImageLabels own = ownLabels();
    const std::optional<PageResult> page = own.state == LabelState::New && store ? prediction() : std::nullopt;
    if (!page || classifiesImages(page->task)) {
        return own;
    }
    return labelsFrom(store->classSet().mapped(annotationsOf(*page, threshold)), page->size);
}

std::optional<PageText> PageSnapshot::text() const {
    const std::optional<PageResult> page = prediction();
    const bool isRead = page && readsText(page->task);
    const PageResult predicted = page.value_or(PageResult());
    const ImageLabels own = ownLabels();
    if (standForLines(own, isRead)) {
        return PageText{LabelledText(own, predicted), own.size};
    }
    if (!isRead) {
        return std::nullopt;
    }
    return PageText{LabelledText(labelsFrom(annotationsOf(predicted, 0), predicted.size), predicted), predicted.size,
                    own.state < LabelState::Edited};
}

PageSnapshot snapshotOf(Workbench& workbench, int row) {
    PageSnapshot snapshot = snapshotWithoutLabels(workbench, row);
    if (OpenLabels* openLabels = workbench.images().storeSync().openLabels()) {
        snapshot.knownLabels = openLabels->documentOf(snapshot.item).labels();
    }
    return snapshot;
}

std::map<int, PageSnapshot> snapshotsOf(Workbench& workbench, const std::function<bool(int)>& wanted) {
    QHash<std::pair<QString, int>, ImageLabels> unsaved;
    if (const OpenLabels* openLabels = workbench.images().storeSync().openLabels()) {
        for (const std::pair<Item, ImageLabels>& each : openLabels->unsaved()) {
            unsaved.insert({each.first.path, each.first.page}, each.second);
        }
    }
    std::map<int, PageSnapshot> all;
    for (int row = 0; row < workbench.images().items().rowCount(); ++row) {
        if (!wanted(row)) {
            continue;
        }
        PageSnapshot& snapshot = all.emplace(row, snapshotWithoutLabels(workbench, row)).first->second;
        if (const auto held = unsaved.constFind({snapshot.item.path, snapshot.item.page}); held != unsaved.constEnd()) {
            snapshot.knownLabels = *held;
        }
    }
    return all;
}

} // namespace glyphscope::gui
