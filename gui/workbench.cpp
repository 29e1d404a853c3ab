#include "gui/workbench.h"

#include "core/workspace/image_loader.h"

namespace glyphscope::gui {

Workbench::Workbench(const ModelStore& store, const std::filesystem::path& pluginFolder)
    : engine_(store, pluginFolder) {}

std::optional<Progress> Workbench::progress() const {
    if (listing_.isHeld()) {
        return Progress{tr("Looking for images")};
    }
    if (!reading_.isHeld()) {
        return decoding_.isHeld() && wantsCurrent_ ? std::optional(Progress{tr("Opening the image")}) : std::nullopt;
    }
    if (!batchRow_ || !modelIsReady_) {
        return readingProgress_;
    }
    const double share = readingRow_ == *batchRow_ ? std::max(readingProgress_.share, 0.0) : 0;
    return Progress{tr("Reading %L1 of %L2").arg(*batchRow_ + 1).arg(items_.rowCount()),
                    (*batchRow_ + share) / items_.rowCount()};
}

void Workbench::open(const QStringList& paths) {
    const auto list = [paths](const JobLink& link) {
        std::vector<Item> found;
        for (const QString& path : paths) {
            std::ranges::move(itemsAt(path, link.stop()), std::back_inserter(found));
        }
        if (found.empty()) {
            failOn(paths.join(", "), ErrorKind::BadInput, tr("there are no images in this folder"));
        }
        return found;
    };
    const auto adopt = [this, paths](const std::vector<Item>& found) {
        close();
        items_.setItems(found);
        Q_EMIT opened(paths);
        show(0);
    };
    listing_ = files_.start(list, adopt, [this](const QString& message) {
        listing_ = {};
        Q_EMIT openFailed(message);
        Q_EMIT changed();
    });
    Q_EMIT changed();
}

void Workbench::close() {
    decoding_ = {};
    currentRow_ = -1;
    items_.setItems({});
    picture_ = {};
    Q_EMIT pictureChanged();
    cancel();
}

void Workbench::show(int row) {
    if (row == currentRow_ || row < 0 || row >= items_.rowCount()) {
        return;
    }
    if (readingRow_ != batchRow_ && readingRow_ != row) {
        reading_ = {};
    }
    currentRow_ = row;
    picture_ = {};
    Q_EMIT pictureChanged();
    decodeCurrent();
}

void Workbench::setModel(const QString& model) {
    model_ = model;
    ++modelChoice_;
    reading_ = {};
    batchRow_.reset();
    items_.clearOutcomes();
    if (currentPage() != nullptr) {
        decodeCurrent();
    }
}

void Workbench::readCurrent() {
    if (currentPage() == nullptr) {
        return;
    }
    if (readingRow_ == currentRow_) {
        reading_ = {};
    }
    items_.setOutcome(currentRow_, std::nullopt, {});
    decodeCurrent();
}

void Workbench::readAll() {
    batchRow_ = 0;
    advance();
}

void Workbench::cancel() {
    listing_ = {};
    reading_ = {};
    batchRow_.reset();
    wantsCurrent_ = false;
    advance();
}

void Workbench::decodeCurrent() {
    const auto present = [this](const Picture& picture) {
        decoding_ = {};
        picture_ = picture;
        Q_EMIT pictureChanged();
        advance();
    };
    decoding_ = files_.start([item = currentPage()->item](const JobLink&) { return Picture(loadImage(item)); }, present,
                             [this, present](const QString& message) {
                                 items_.setOutcome(currentRow_, std::nullopt, message);
                                 present({});
                             });
    wantsCurrent_ = true;
    advance();
}

void Workbench::settle(int row, std::optional<PageResult> result, const QString& error) {
    reading_ = {};
    items_.setOutcome(row, std::move(result), error);
    advance();
}

// Starts whatever is next, and brings the lines in view up to date.
void Workbench::advance() {
    const Page* current = currentPage();
    wantsCurrent_ = wantsCurrent_ && current != nullptr && !current->isSettled();
    while (batchRow_ && *batchRow_ < items_.rowCount() && items_.pages()[*batchRow_].isSettled()) {
        ++*batchRow_;
    }
    if (batchRow_ >= items_.rowCount()) {
        batchRow_.reset();
    }

    if (!reading_.isHeld()) {
        if (wantsCurrent_ && !decoding_.isHeld()) {
            startReading(currentRow_);
        } else if (!wantsCurrent_ && batchRow_) {
            startReading(*batchRow_);
        }
    }
    lines_.setLines(current != nullptr && current->result ? current->result->lines : std::vector<TextLine>());
    Q_EMIT changed();
}

void Workbench::startReading(int row) {
    readingRow_ = row;
    readingProgress_ = {tr("Reading")};
    modelIsReady_ = false;
    ReadListener listener;
    listener.progress = [this](const Progress& progress) {
        readingProgress_ = progress;
        Q_EMIT changed();
    };
    listener.modelReady = [this](const QString& model, const QString& standInReason) {
        modelIsReady_ = true;
        Q_EMIT modelReady(model, standInReason);
    };
    listener.done = [this, row](const PageResult& result) { settle(row, result, {}); };
    listener.failed = [this, row](const QString& message) {
        if (modelIsReady_) {
            settle(row, std::nullopt, message);
            return;
        }
        cancel();
        Q_EMIT modelFailed(message);
    };
    const bool isDecoded = row == currentRow_ && !decoding_.isHeld();
    reading_ = engine_.read({items_.pages()[row].item, isDecoded ? picture_.image() : QImage(), model_, modelChoice_},
                            listener);
}

} // namespace glyphscope::gui
