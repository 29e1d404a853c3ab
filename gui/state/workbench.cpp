#include "gui/state/workbench.h"

namespace glyphscope::gui {

Workbench::Workbench(const ModelStore& store, const std::filesystem::path& pluginFolder)
    : model_(store, pluginFolder), documents_(store, model_), outliner_(store, pluginFolder, images_, model_) {
    connect(&outliner_, &Outliner::changed, this, &Workbench::progressed);
    connect(&images_, &OpenImages::listingChanged, this, &Workbench::progressed);
    connect(&images_.storeSync(), &StoreSync::stored, this, &Workbench::progressed);
    connect(&model_, &ActiveModel::progressed, this, &Workbench::progressed);
    connect(&queue_, &ReadQueue::progressed, this, &Workbench::progressed);
}

std::optional<Progress> Workbench::progress() {
    if (images_.isListing()) {
        return Progress{tr("Looking for images")};
    }
    if (std::optional<Progress> outlining = outliner_.progress()) {
        return outlining;
    }
    if (model_.progress() && !queue_.isReading()) {
        return model_.progress();
    }
    if (std::optional<Progress> reading = queue_.progress()) {
        return reading;
    }
    if (images_.isDecoding() && queue_.isAboutToRead()) {
        return Progress{tr("Opening the image")};
    }
    if (images_.storeSync().isOpening()) {
        return Progress{tr("Opening the labels")};
    }
    return images_.storeSync().isStoring() ? std::optional(Progress{tr("Saving")}) : std::nullopt;
}

void Workbench::cancel() {
    model_.cancel();
    images_.stopListing();
    queue_.cancel();
    outliner_.cancel();
}

void Workbench::setLabelling(bool isLabelling) {
    view_.setLabelling(isLabelling);
    queue_.setReadsAhead(isLabelling);
}

} // namespace glyphscope::gui
