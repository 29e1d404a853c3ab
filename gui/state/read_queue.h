#pragma once

#include "core/batch/time_estimate.h"
#include "gui/state/active_model.h"
#include "gui/state/open_images.h"

namespace glyphscope::gui {

/// Decides what the model reads next. The item in view is read by itself, ahead of any batch, which makes way for it.
class ReadQueue : public QObject {
    Q_OBJECT

public:
    ReadQueue(OpenImages& images, ActiveModel& model);

    /// Set while it reads, or a batch is paused.
    std::optional<Progress> progress() const;
    bool isReading() const { return reading_.isHeld() || batch_.isHeld() || readingPart_.isHeld(); }
    bool isAboutToRead() const { return wantsCurrent_ && !waitsToBeAsked(); }

    /// Decodes and reads the item in view again.
    void readCurrent();
    /// The results of a part of the item in view stand in for its own until they are dropped. They are never stored.
    void readPart(const Area& part);
    const std::optional<PageResult>& part() const { return part_; }
    void dropPart();
    /// Reads every item that has no result yet, and keeps the results in the folder's file if it can be written.
    void readAll();
    /// The same for these rows, which must be in order. A batch that is going on keeps its own too.
    void readRows(const std::vector<int>& rows);
    /// Also while it is paused.
    bool hasBatch() const { return batchRow_.has_value(); }
    void setPaused(bool isPaused);
    bool isPaused() const { return isPaused_; }
    /// Whether the item after the one in view is read too.
    void setReadsAhead(bool readsAhead);
    /// While a person outlines objects, a text reader reads only what it is told to.
    void setLabelsObjects(bool labelsObjects);
    void cancel();

Q_SIGNALS:
    /// An item's outcome, or any of the getters, may have a new value.
    void changed();
    /// Only progress() has.
    void progressed();
    /// The worker is now inside a reading.
    void readingBegan();
    /// Every item of the batch has a result or an error.
    void batchEnded();
    void partRequested();
    void failed(const QString& message);

private:
    void followImages();
    void followModel();
    bool waitsToBeAsked() const;
    void dropResults();
    void record(int row, std::optional<PageResult> result, const QString& error);
    /// Starts whatever is next.
    void advance();
    std::optional<int> nextToRead() const;
    void startReading(int row);
    void startBatch();
    void endBatch();
    StoreSync::Source resultSource() const;

    OpenImages& images_;
    ItemListModel& items_;
    StoreSync& storeSync_;
    ActiveModel& model_;

    bool wantsCurrent_ = false;
    bool wantsNext_ = false;
    bool readsAhead_ = false;
    bool labelsObjects_ = false;
    bool isPaused_ = false;
    std::optional<PageResult> part_;
    TimeEstimate timeEstimate_;
    std::vector<int> batchRows_;
    std::size_t batchDone_ = 0;   ///< This many of the first are finished,
    std::optional<int> batchRow_; ///< and this is the next.
    double batchRowShare_ = 0;    ///< How far the batch is with its row.
    int readingRow_ = -1;
    Progress readingProgress_;

    Ticket reading_;
    Ticket batch_;
    Ticket readingPart_;
};

} // namespace glyphscope::gui
