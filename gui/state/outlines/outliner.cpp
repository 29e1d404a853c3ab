#include "gui/state/outlines/outliner.h"

#include "core/input/image_loader.h"
#include "core/input/image_view.h"
#include "core/models/model_store.h"
#include "gui/state/active_model.h"
#include "gui/state/open_images.h"

#include <QDateTime>
#include <QFileInfo>
#include <QSettings>

namespace glyphscope::gui {
namespace {

constexpr auto kOutlineModelKey = "outlines/model";
/// Of the cores, for an image that nobody waits for yet. Prompts get the rest meanwhile.
constexpr double kShareAhead = 0.75;

QString encodingKeyOf(const Item& item) {
    const QFileInfo file(item.path);
    return QStringLiteral("%1 %2 %3 ").arg(item.page).arg(file.size()).arg(file.lastModified().toMSecsSinceEpoch()) +
           item.path;
}

} // namespace

Outliner::Outliner(const ModelStore& store, std::filesystem::path pluginFolder, OpenImages& images,
                   const ActiveModel& pages)
    : store_(store), pluginFolder_(std::move(pluginFolder)), images_(images), preference_(pages.backendPreference()),
      model_(QSettings().value(kOutlineModelKey).toString()) {
    connect(&images, &OpenImages::moved, this, &Outliner::advance);
    connect(&images, &OpenImages::pictureChanged, this, &Outliner::advance);
    connect(&images, &OpenImages::closed, this, [this] {
        encoding_ = {};
        cache_.clear();
        failedKeys_.clear();
        advance();
    });
    connect(&pages, &ActiveModel::changed, this, [this, &pages] {
        if (preference_ != pages.backendPreference()) {
            preference_ = pages.backendPreference();
            unload();
        }
    });
}

void Outliner::choose(const QString& model) {
    model_ = model;
    QSettings().setValue(kOutlineModelKey, model);
    unload();
    Q_EMIT chosen();
}

void Outliner::unload() {
    loading_ = {};
    encoding_ = {};
    loaded_ = {};
    cache_.clear();
    failedKeys_.clear();
    isHalted_ = false;
    advance();
}

void Outliner::setWanted(bool isWanted) {
    if (isWanted || isWanted_) {
        isWanted_ = isWanted;
        isHalted_ = false;
        failedKeys_.clear();
        advance();
    }
}

void Outliner::cancel() {
    isHalted_ = progress().has_value();
    loading_ = {};
    encoding_ = {};
    Q_EMIT cancelled();
    Q_EMIT changed();
}

void Outliner::load() {
    isHalted_ = false;
    if (loaded_.pipeline) {
        advance();
    }
    if (loaded_.pipeline || loading_.isHeld()) {
        return;
    }
    const auto work = [this, model = model_, preference = preference_, avoidsGpu = avoidsGpu_](const JobLink& link) {
        const auto report = [&](qint64 done, qint64 total) {
            link.send([this, done, total] {
                loadingProgress_ =
                    done < total ? Progress::ofDownload(done, total) : Progress{tr("Loading the model for outlines")};
                Q_EMIT changed();
            });
        };
        BackendChoice choice;
        choice.pluginFolder = pluginFolder_;
        choice.stop = link.stop();
        choice.kinds = avoidsGpu ? BackendChoice::Kinds::CpuOnly : BackendChoice::Kinds::Any;
        LoadedModel loaded = loadModel({.model = model}, store_, openPreferredBackend(preference, choice),
                                       {link.stop(), report}, Task::Segmentation);
        if (dynamic_cast<Segmenter*>(loaded.pipeline.get()) == nullptr) {
            fail(ErrorKind::Unsupported, model.toStdString(),
                 ": it finds its own objects, and takes no clicks; choose it in the toolbar");
        }
        return loaded;
    };
    const auto done = [this](const LoadedModel& loaded) {
        loading_ = {};
        loaded_ = loaded;
        advance();
    };
    loadingProgress_ = {tr("Loading the model for outlines")};
    loading_ = encoder_.start(work, done, [this](const QString& message) {
        loading_ = {};
        isHalted_ = true;
        Q_EMIT failed(message);
        Q_EMIT changed();
    });
    Q_EMIT changed();
}

std::shared_ptr<Segmenter> Outliner::segmenter() const {
    return std::static_pointer_cast<Segmenter>(loaded_.pipeline);
}

std::optional<Progress> Outliner::progress() const {
    if (loading_.isHeld()) {
        return loadingProgress_;
    }
    return encoding_.isHeld() && !isReady() && !otherProgress_ ? Progress{tr("Preparing the image for outlines")}
                                                               : otherProgress_;
}

void Outliner::showProgress(const std::optional<Progress>& progress) {
    otherProgress_ = progress;
    Q_EMIT changed();
}

std::vector<int> Outliner::wantedRows() const {
    const std::size_t count = current_ ? std::min(kMostAhead + 1, cache_.roomFor(*current_)) : 1;
    std::vector<int> rows;
    for (int row = images_.currentRow(); row >= 0 && rows.size() < count; row = images_.items().neighbourOf(row, 1)) {
        rows.push_back(row);
    }
    return rows;
}

void Outliner::advance() {
    const auto keyOf = [this](int row) { return encodingKeyOf(images_.items().pages()[row].item); };
    const bool isShown = isWanted_ && images_.currentRow() >= 0 && !images_.picture().isNull();
    current_ = isShown ? cache_.find(keyOf(images_.currentRow())) : nullptr;
    if (current_ && QSize(current_->width, current_->height) != images_.picture().image().size()) {
        current_.reset();
    }
    if (!isWanted_) {
        encoding_ = {};
    } else if (!loaded_.pipeline && !isHalted_) {
        load();
    }
    for (const int row : isShown&& loaded_.pipeline && !isHalted_ ? wantedRows() : std::vector<int>()) {
        const QString key = keyOf(row);
        if ((row == images_.currentRow() ? isReady() : cache_.find(key) != nullptr) || failedKeys_.contains(key)) {
            continue;
        }
        if (!encoding_.isHeld() || encodingKey_ != key) {
            startEncoding(row, key);
        }
        break;
    }
    Q_EMIT changed();
}

void Outliner::startEncoding(int row, const QString& key) {
    const QImage shown = row == images_.currentRow() ? images_.picture().image() : QImage();
    const auto work = [model = segmenter(), backend = loaded_.runsOn, item = images_.items().pages()[row].item,
                       shown](const JobLink& link) {
        const QImage image = shown.isNull() ? loadImage(item) : shown;
        EncodingCache::Encoding encoding;
        withShareOfThreads(*backend, shown.isNull() ? kShareAhead : 1, [&] {
            encoding = std::make_shared<const ImageEncoding>(model->encode(viewOf(image), {.run = {link.stop()}}));
        });
        return encoding;
    };
    const auto done = [this, key](const EncodingCache::Encoding& encoding) {
        encoding_ = {};
        cache_.add(key, encoding);
        advance();
    };
    encodingKey_ = key;
    encoding_ = encoder_.start(work, done, [this, key](const QString& message) { noteFailure(key, message); });
}

void Outliner::noteFailure(const QString& key, const QString& message) {
    encoding_ = {};
    const Page* page = images_.currentPage();
    const bool isInView = page != nullptr && encodingKeyOf(page->item) == key;
    if (!isInView) {
        failedKeys_ << key; // Until its turn comes.
        connect(
            &images_, &OpenImages::aboutToLeave, this, [this, key] { failedKeys_.remove(key); },
            Qt::SingleShotConnection);
        advance();
    } else if (preference_.name == "auto" && summaryOf(*loaded_.runsOn).isGpu) {
        avoidsGpu_ = true;
        Q_EMIT failed(tr("%1. Outlines are now made on the CPU.").arg(message));
        unload();
    } else {
        failedKeys_ << key;
        Q_EMIT failed(message);
        advance();
    }
}

Ticket Outliner::outline(const Prompt& prompt, const std::function<void(const std::vector<Region>&)>& done) {
    const auto work = [model = segmenter(), backend = loaded_.runsOn, encoding = current_, prompt,
                       share = encoding_.isHeld() ? 1 - kShareAhead : 1](const JobLink& link) {
        std::vector<Region> regions;
        withShareOfThreads(*backend, share,
                           [&] { regions = model->outline(*encoding, prompt, {.run = {link.stop()}}); });
        return regions;
    };
    return decoder_.start(work, done, [this, done](const QString& message) {
        Q_EMIT failed(message);
        done({});
    });
}

} // namespace glyphscope::gui
