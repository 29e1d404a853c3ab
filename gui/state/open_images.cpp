#include "gui/state/open_images.h"

#include "core/input/image_loader.h"
#include "core/models/dropped_files.h"
#include "gui/widgets/log.h"

namespace glyphscope::gui {

void OpenImages::open(const QStringList& paths, const QString& first) {
    const auto list = [paths, goesDeep = opensSubfolders_, source = pdfSource_](const JobLink& link) {
        std::vector<Item> found;
        for (const QString& path : paths) {
            const std::vector<Item> own = goesDeep ? std::vector<Item>() : itemsAt(path, link.stop(), source);
            std::ranges::copy(own.empty() ? itemsBelow(path, link.stop(), source) : own, std::back_inserter(found));
        }
        if (found.empty()) {
            failOn(paths.join(", "), ErrorKind::BadInput, tr("there are no images in this folder"));
        }
        return found;
    };
    const auto adopt = [this, paths, first](const std::vector<Item>& found) {
        stopListing();
        if (!close()) {
            return;
        }
        items_.setItems(found);
        storeSync_.open(found);
        show(static_cast<int>((std::ranges::find(found, first, &Item::path) - found.begin()) % std::ssize(found)));
        Q_EMIT opened(paths);
    };
    listing_ = files_.start(list, adopt, [this](const QString& message) { failListing(message); });
    Q_EMIT listingChanged();
}

void OpenImages::accept(const QStringList& paths) {
    const auto sort = [paths](const JobLink&) { return sortDroppedFiles(paths); };
    const auto use = [this](const DroppedFiles& sorted) {
        stopListing();
        if (sorted.model != ModelChoice()) {
            Q_EMIT modelDropped(sorted.model);
        }
        const QStringList images = sorted.images.isEmpty() && currentPage() == nullptr ? sorted.samples : sorted.images;
        if (!images.isEmpty()) {
            open(images);
        }
    };
    listing_ = files_.start(sort, use, [this](const QString& message) { failListing(message); });
    Q_EMIT listingChanged();
}

void OpenImages::append(const QString& path) {
    if (currentPage() == nullptr) {
        open({path});
        return;
    }
    const Item item{path};
    storeSync_.add(item);
    items_.append(item);
    show(items_.rowCount() - 1);
}

std::vector<int> OpenImages::selectedRows() const {
    if (selectedRows_.size() > 1) {
        return selectedRows_;
    }
    return currentRow_ >= 0 ? std::vector{currentRow_} : std::vector<int>();
}

void OpenImages::failListing(const QString& message) {
    stopListing();
    Q_EMIT openFailed(message);
}

bool OpenImages::close() {
    Q_EMIT aboutToLeave();
    Q_EMIT aboutToClose();
    if (!storeSync_.close()) {
        return false;
    }
    listing_ = {};
    decoding_ = {};
    Q_EMIT closing();
    currentRow_ = -1;
    selectedRows_.clear();
    items_.setItems({});
    picture_ = {};
    Q_EMIT pictureChanged();
    Q_EMIT closed();
    return true;
}

void OpenImages::show(int row) {
    if (row == currentRow_ || row < 0 || row >= items_.rowCount()) {
        return;
    }
    Q_EMIT aboutToLeave();
    currentRow_ = row;
    Q_EMIT moved();
    picture_ = {};
    Q_EMIT pictureChanged();
    decodeCurrent();
}

void OpenImages::decodeCurrent() {
    const auto present = [this](const Picture& picture) {
        decoding_ = {};
        picture_ = picture;
        Q_EMIT pictureChanged();
        Q_EMIT decodingEnded();
    };
    decoding_ = files_.start(
        [item = currentPage()->item](const JobLink&) {
            const Clock::time_point start = Clock::now();
            const QImage image = loadImage(item);
            return Picture(image, Clock::now() - start);
        },
        present,
        [this, present](const QString& message) {
            addToLog(message);
            items_.setOutcome(currentRow_, std::nullopt, message);
            present({});
        });
    Q_EMIT decodingBegan();
}

void OpenImages::stopListing() {
    listing_ = {};
    Q_EMIT listingChanged();
}

} // namespace glyphscope::gui
