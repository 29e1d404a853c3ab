#include "gui/state/read_queue.h"

#include "core/batch/run_key.h"
#include "gui/jobs/batch_job.h"
#include "gui/jobs/task_words.h"
#include "gui/widgets/log.h"

#include <numeric>

namespace glyphscope::gui {

ReadQueue::ReadQueue(OpenImages& images, ActiveModel& model)
    : images_(images), items_(images.items()), storeSync_(images.storeSync()), model_(model) {
    followImages();
    followModel();
}

void ReadQueue::followImages() {
    connect(&images_, &OpenImages::aboutToLeave, this, &ReadQueue::dropPart);
    connect(&images_, &OpenImages::closing, this, [this] {
        reading_ = {};
        endBatch();
    });
    connect(&images_, &OpenImages::closed, this, &ReadQueue::advance);
    connect(&images_, &OpenImages::moved, this, [this] {
        wantsNext_ = readsAhead_;
        if (readingRow_ != batchRow_ && readingRow_ != images_.currentRow()) {
            reading_ = {};
        }
    });
    connect(&images_, &OpenImages::decodingBegan, this, [this] {
        wantsCurrent_ = true;
        advance();
    });
    connect(&images_, &OpenImages::decodingEnded, this, &ReadQueue::advance);
    connect(&storeSync_, &StoreSync::opened, this, &ReadQueue::advance);
    // Hours of results would be lost unnoticed.
    connect(&storeSync_, &StoreSync::resultsNotStored, this, [this] { setPaused(true); });
}

void ReadQueue::followModel() {
    connect(&model_, &ActiveModel::outdated, this, &ReadQueue::dropResults);
    connect(&model_, &ActiveModel::outdated, this, &ReadQueue::dropPart);
    connect(&model_, &ActiveModel::ready, this, [this] {
        wantsCurrent_ = true; // Also after a backend that failed.
        advance();
    });
    for (const auto failure : {&ActiveModel::failed, &ActiveModel::backendFailed}) {
        connect(&model_, failure, this, [this] {
            endBatch();
            wantsCurrent_ = false;
            wantsNext_ = false;
        });
    }
}

std::optional<Progress> ReadQueue::progress() const {
    const QString activity = wordsFor(model_.traits().task).activity;
    const auto rows = static_cast<int>(batchRows_.size());
    const auto done = static_cast<int>(batchDone_);
    if (readingPart_.isHeld()) {
        return Progress{activity};
    }
    if (batchRow_ && isPaused_ && !isReading()) {
        return Progress{tr("Paused at %L1 of %L2").arg(done + 1).arg(rows), static_cast<double>(done) / rows,
                        Progress::Pausing::Paused};
    }
    if (!isReading()) {
        return std::nullopt;
    }
    if (!batchRow_ || isPaused_) {
        return readingRow_ == images_.currentRow() ? readingProgress_
                                                   : Progress{tr("Preparing the next image"), readingProgress_.share};
    }
    const bool isReadAlone = reading_.isHeld() && readingRow_ == *batchRow_;
    const double share = isReadAlone ? std::max(readingProgress_.share, 0.0) : batchRowShare_;
    const QString left = timeEstimate_.timeLeft(rows - done);
    return Progress{tr("%1 %L2 of %L3").arg(activity).arg(done + 1).arg(rows) +
                        (left.isEmpty() ? left : "  ·  " + left),
                    (done + share) / rows, Progress::Pausing::Possible};
}

void ReadQueue::setReadsAhead(bool readsAhead) {
    readsAhead_ = readsAhead;
    wantsNext_ = readsAhead;
    dropPart();
    advance();
}

void ReadQueue::setLabelsObjects(bool labelsObjects) {
    if (labelsObjects_ != labelsObjects) {
        labelsObjects_ = labelsObjects;
        advance();
    }
}

bool ReadQueue::waitsToBeAsked() const {
    return labelsObjects_ && !batchRow_ &&
           (model_.isReady() ? readsText(model_.traits().task) : model_.name().isEmpty());
}

void ReadQueue::dropResults() {
    reading_ = {};
    endBatch();
    items_.clearOutcomes();
    storeSync_.forgetRunKey();
    if (images_.currentPage() != nullptr) {
        wantsCurrent_ = true;
        images_.picture().isNull() ? images_.decodeCurrent() : advance();
    }
}

void ReadQueue::readCurrent() {
    if (images_.currentPage() == nullptr) {
        return;
    }
    if (readingRow_ == images_.currentRow()) {
        reading_ = {};
    }
    dropPart();
    labelsObjects_ = false;
    items_.setOutcome(images_.currentRow(), std::nullopt, {});
    images_.decodeCurrent();
}

void ReadQueue::readPart(const Area& part) {
    if (images_.picture().isNull() || !model_.isReady()) {
        return;
    }
    Q_EMIT partRequested();
    const ModelJob work = [this, part, item = images_.currentPage()->item,
                           image = images_.picture().image()](const JobContext& context) -> JobCallback {
        ReadOptions options = context.options;
        options.area = part;
        return [this, result = readPage(context.loaded, item, image, options)] {
            readingPart_ = {};
            part_ = result;
            Q_EMIT changed();
        };
    };
    const auto report = [this](const QString& message) {
        dropPart();
        Q_EMIT failed(message);
    };
    readingPart_ = model_.startJob({}, work, {[](const Progress&) {}, {}, report});
    Q_EMIT progressed();
}

void ReadQueue::dropPart() {
    if (part_ || readingPart_.isHeld()) {
        readingPart_ = {};
        part_.reset();
        Q_EMIT changed();
    }
}

void ReadQueue::readAll() {
    std::vector<int> rows(items_.rowCount());
    std::iota(rows.begin(), rows.end(), 0);
    readRows(rows);
}

void ReadQueue::readRows(const std::vector<int>& rows) {
    std::vector<int> all;
    std::ranges::set_union(batchRows_, rows, std::back_inserter(all));
    endBatch();
    if (all.empty()) {
        return;
    }
    batchRows_ = all;
    batchRow_ = all.front();
    timeEstimate_ = {};
    isPaused_ = false;
    storeSync_.wantResults();
    advance();
}

void ReadQueue::setPaused(bool isPaused) {
    isPaused_ = isPaused;
    if (isPaused && readingRow_ != images_.currentRow()) {
        reading_ = {};
    }
    advance();
}

void ReadQueue::cancel() {
    readingPart_ = {};
    reading_ = {};
    endBatch();
    wantsCurrent_ = false;
    wantsNext_ = false;
    advance();
}

void ReadQueue::record(int row, std::optional<PageResult> result, const QString& error) {
    if (row == readingRow_) {
        reading_ = {};
    }
    if (!result) {
        addToLog(error);
    }
    items_.setOutcome(row, std::move(result), error);
    storeSync_.keep(row);
    items_.dropOldReports(images_.currentRow());
    advance();
}

StoreSync::Source ReadQueue::resultSource() const {
    const ModelSummary& summary = model_.summary();
    Settings settings = model_.settings();
    float threshold = 0;
    if (findsObjects(model_.traits().task)) {
        threshold = settings.number("threshold");
        settings.set("threshold", ActiveModel::kLowestScore);
    }
    // A folder keeps one result for each name of a model.
    return {summary.model, RunKey(summary.digest, settings).run() + ' ' + summary.model, threshold,
            model_.formerRunKey()};
}

void ReadQueue::advance() {
    if (model_.isReady()) {
        storeSync_.follow(resultSource());
    }
    storeSync_.fetch(images_.currentRow());
    const Page* current = images_.currentPage();
    wantsCurrent_ = wantsCurrent_ && current != nullptr && !current->isFinished();
    while (batchDone_ < batchRows_.size() && items_.pages()[batchRows_[batchDone_]].isFinished()) {
        ++batchDone_;
        batchRowShare_ = 0;
    }
    if (batchDone_ < batchRows_.size()) {
        batchRow_ = batchRows_[batchDone_];
    } else if (batchRow_) {
        endBatch();
        Q_EMIT batchEnded();
    }
    if (isPaused_) {
        batch_ = {};
    }

    const std::optional<int> next = nextToRead();
    const bool wantsBatch = batchRow_ && !isPaused_ && !wantsCurrent_ && !batch_.isHeld();
    if ((next || wantsBatch) && !reading_.isHeld()) {
        if (!model_.isReady()) {
            model_.load();
        } else if (!storeSync_.isOpening()) { // It may have the result.
            next ? startReading(*next) : startBatch();
        }
    }
    Q_EMIT changed();
}

std::optional<int> ReadQueue::nextToRead() const {
    if (waitsToBeAsked()) {
        return std::nullopt;
    }
    if (wantsCurrent_) {
        return images_.isDecoding() ? std::nullopt : std::optional(images_.currentRow());
    }
    const int ahead = wantsNext_ && !batchRow_ ? items_.neighbourOf(images_.currentRow(), 1) : -1;
    return ahead >= 0 && !items_.pages()[ahead].isFinished() ? std::optional(ahead) : std::nullopt;
}

void ReadQueue::startReading(int row) {
    readingRow_ = row;
    readingProgress_ = {wordsFor(model_.traits().task).activity};
    Listener<PageResult> listener;
    listener.progress = [this](const Progress& progress) {
        readingProgress_ = progress;
        Q_EMIT progressed();
        if (progress.share < 0) {
            Q_EMIT readingBegan();
        }
    };
    listener.done = [this, row](const PageResult& result) { record(row, result, {}); };
    listener.failed = [this, row](const QString& message) { record(row, std::nullopt, message); };
    const bool isDecoded = row == images_.currentRow() && !images_.isDecoding();
    reading_ = model_.read(items_.pages()[row].item, isDecoded ? images_.picture() : Picture(), listener);
}

void ReadQueue::startBatch() {
    BatchJob job{.deviceMemoryMiB = model_.backendPreference().memoryMiB};
    for (const int row : std::span(batchRows_).subspan(batchDone_)) {
        if (!items_.pages()[row].isFinished()) {
            job.items.push_back(items_.pages()[row].item);
            job.rows.push_back(row);
        }
    }
    job.progressed = [this](int row, float share) {
        batchRowShare_ = row == batchRow_ ? share : 0;
        Q_EMIT progressed();
    };
    job.settled = [this](int row, std::optional<PageResult> result, const QString& error) {
        timeEstimate_.tick();
        record(row, std::move(result), error);
    };
    job.ended = [this] {
        batch_ = {};
        advance();
    };
    const auto report = [this](const QString& message) {
        addToLog(message);
        setPaused(true);
        Q_EMIT failed(message);
    };
    timeEstimate_.resume();
    batch_ = model_.startJob({}, asModelJob(std::move(job)), {[](const Progress&) {}, {}, report});
}

void ReadQueue::endBatch() {
    batch_ = {};
    batchRows_.clear();
    batchDone_ = 0;
    batchRow_.reset();
    batchRowShare_ = 0;
}

} // namespace glyphscope::gui
