#pragma once

#include "core/batch/concurrency.h"
#include "core/batch/page_scheduler.h"
#include "core/results/page_result.h"

namespace glyphscope {

class RunKey;

/// Takes a batch's pages, which it knows by their places among the items.
class BatchSink {
public:
    BatchSink() = default;
    BatchSink(const BatchSink&) = delete;
    BatchSink& operator=(const BatchSink&) = delete;
    virtual ~BatchSink() = default;

    // These are called on the pages' threads, several at once and in any order. An Error fails that page alone.

    /// Formats a result, or does whatever else takes time.
    virtual Delivery prepare(std::size_t index, PageResult page) = 0;
    /// Whether it has an earlier result for this key. If so, it gets repeat() in place of prepare().
    virtual bool has(std::size_t /*index*/, const QString& /*key*/) { return false; }
    virtual Delivery repeat(std::size_t /*index*/) {
        return {[] {}};
    }
    /// Gets the report of each round, if the batch is recorded.
    virtual void record(int /*round*/, const std::shared_ptr<const JobReport>& /*report*/) {}
    /// Once it says no, the batch ends with the pages that are in flight. It must not wait.
    virtual bool wantsMore() { return true; }

    // These and the deliveries are called one at a time and in the items' order, on any of the threads. Whatever they
    // throw ends the batch.

    virtual void fail(std::size_t index, const Error& error) = 0;
    /// Of the first page that is not delivered.
    virtual void showProgress(std::size_t /*index*/, float /*share*/) {}
};

struct Batch {
    std::vector<Item> items{};
    /// Their stop ends the batch. Their recorder, progress and warnings are the runner's.
    ReadOptions options{};

    Concurrency concurrency{};
    const RunKey* key = nullptr; ///< Without one, results have no key, and nothing is reused.
    bool isRecorded = false;
    int rounds = 1;        ///< How often each page is read.
    std::size_t first = 0; ///< The items before it are passed over.
    PageReader reader{};
};

/// Reads the pages, on the calling thread and as many more as the concurrency allows, and returns when all are
/// delivered. A page that finds no room on a GPU is tried again alone. Throws Cancelled, whatever the sink throws, or
/// an Error of kind DeviceLost once the pages before the one that met it are delivered.
void runBatch(const LoadedModel& loaded, const Batch& batch, BatchSink& sink);

} // namespace glyphscope
