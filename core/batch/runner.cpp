#include "core/batch/runner.h"

#include "core/batch/arena_peak.h"
#include "core/batch/run_key.h"
#include "core/input/image_loader.h"
#include "core/models/model_loader.h"
#include "core/qt/qt_strings.h"
#include "core/runtime/backend.h"

#include <future>

namespace glyphscope {
namespace {

/// A page that has started.
struct OpenPage {
    std::size_t index = 0;
    QString key{};
    bool isKnown = false;  ///< The sink has an earlier result.
    std::size_t bytes = 0; ///< Reserved.
    QImage image{};        ///< Only if it was decoded ahead,
    Clock::duration decoding{};
};

void withThreadsOf(std::span<const std::shared_ptr<Device>> devices, int threads, const std::function<void()>& job) {
    if (devices.empty()) {
        job();
    } else {
        devices.front()->withThreads(threads, [&] { withThreadsOf(devices.subspan(1), threads, job); });
    }
}

std::size_t decodedBytesOf(const Item& item) {
    try {
        const QSize size = readImageHeader(item).size;
        return sizeof(QRgb) * size.width() * size.height();
    } catch (const Error&) {
        return 0; // Decoding it tells why.
    }
}

int workersFor(const Batch& batch) {
    const std::size_t most = std::min(batch.concurrency.pages, batch.concurrency.threads);
    return static_cast<int>(std::clamp<std::size_t>(batch.items.size() - batch.first, 1, most));
}

PageScheduler::Limits limitsFor(const Batch& batch) {
    // While one page takes long, the others go on for a while. Their results are small beside an image.
    constexpr std::size_t kUndeliveredPerWorker = 4;
    const std::size_t workers = workersFor(batch);
    return {workers, kUndeliveredPerWorker * workers, batch.concurrency.mostBytes()};
}

class BatchRun {
public:
    BatchRun(const LoadedModel& loaded, const Batch& batch, BatchSink& sink)
        : loaded_(loaded), batch_(batch), sink_(sink), workers_(workersFor(batch)),
          decodesAhead_(batch.concurrency.decodesAhead && workers_ == 1 && !batch.isRecorded),
          scheduler_(batch.first, batch.items.size(), limitsFor(batch), stop_.get_token()) {}

    void run() {
        const std::stop_callback forward(batch_.options.run.stop, [this] { stop_.request_stop(); });
        std::vector<std::jthread> others;
        guarded([&] {
            for (int worker = 1; worker < workers_; ++worker) {
                others.emplace_back([this, worker] { work(worker); });
            }
        });
        work(0);
        others.clear();
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        batch_.options.run.checkpoint();
    }

private:
    /// Keeps the first exception, and stops all other work.
    void guarded(const std::function<void()>& job) {
        try {
            job();
        } catch (...) {
            std::call_once(failed_, [this] { failure_ = std::current_exception(); });
            stop_.request_stop();
        }
    }

    void work(int worker) {
        const int all = batch_.concurrency.threads;
        const int threads = all / workers_ + (worker < all % workers_ ? 1 : 0);
        std::future<std::optional<OpenPage>> next; // It waits when it goes, which must be after the stop.
        guarded([&] {
            while (std::optional<OpenPage> page = next.valid() ? next.get() : open()) {
                if (decodesAhead_) {
                    next = std::async(std::launch::async, [this] { return open(); });
                }
                Delivery delivery = process(*page, threads);
                scheduler_.finish(page->index, page->bytes, std::move(delivery));
            }
        });
    }

    std::optional<OpenPage> open() {
        const std::optional<std::size_t> index = scheduler_.start([this] { return sink_.wantsMore(); });
        if (!index) {
            return std::nullopt;
        }
        const Item& item = batch_.items[*index];
        OpenPage page{*index};
        if (batch_.key != nullptr) {
            page.key = batch_.key->of(item);
            page.isKnown = sink_.has(*index, page.key);
        }
        if (workers_ > 1 || decodesAhead_) {
            const std::size_t most = batch_.concurrency.mostBytes();
            const std::size_t bytes = decodedBytesOf(item);
            page.bytes = bytes > most / 2 ? most : bytes; // A huge page is alone, and has all the threads.
            scheduler_.reserve(*index, page.bytes);
        }
        if (decodesAhead_ && !page.isKnown) {
            decode(page);
        }
        return page;
    }

    void decode(OpenPage& page) const {
        const Clock::time_point start = Clock::now();
        try {
            page.image = loadImage(batch_.items[page.index]);
            page.decoding = Clock::now() - start;
        } catch (const Error&) {
            page.image = {}; // It fails again in its turn.
        }
    }

    Delivery process(OpenPage& page, int threads) {
        try {
            if (page.isKnown) {
                return sink_.repeat(page.index);
            }
            PageResult result = readWithRoom(page, threads);
            page.image = {};
            result.key = page.key;
            return sink_.prepare(page.index, std::move(result));
        } catch (const Error& error) {
            return failureOf(page, error);
        } catch (const std::exception& error) {
            const Item& item = batch_.items[page.index];
            return failureOf(
                page,
                Error(ErrorKind::Limit, describe(error).toStdString()).within(item.withPage(item.path).toStdString()));
        }
    }

    Delivery failureOf(OpenPage& page, const Error& error) {
        page.image = {};
        return {[this, index = page.index, error] {
            if (error.kind() == ErrorKind::DeviceLost) {
                throw Error(error);
            }
            sink_.fail(index, error);
        }};
    }

    PageResult readWithRoom(const OpenPage& page, int threads) {
        const bool isAlone = workers_ == 1 || page.bytes == batch_.concurrency.mostBytes();
        try {
            const PageScheduler::Turn turn(scheduler_, false);
            return read(page, isAlone ? batch_.concurrency.threads : threads);
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::DeviceMemory || isAlone) {
                throw;
            }
        }
        const PageScheduler::Turn turn(scheduler_, true);
        PageResult result = read(page, threads);
        scheduler_.dropReader(); // It fits alone, so there were too many.
        return result;
    }

    PageResult read(const OpenPage& page, int threads) {
        ReadOptions options = batch_.options;
        options.run.stop = stop_.get_token();
        options.progress = [&](float share) {
            scheduler_.ifOldest(page.index, [&] { sink_.showProgress(page.index, share); });
        };
        options.report(0);
        PageResult result;
        for (int round = 0; round < batch_.rounds; ++round) {
            Recorder recorder;
            options.run.recorder = batch_.isRecorded ? &recorder : nullptr;
            withThreadsOf(loaded_.runsOn->devices, threads, [&] {
                result = readPage(loaded_, batch_.items[page.index], page.image, options, page.decoding, batch_.reader);
            });
            if (result.report && workers_ > 1) {
                result.report = std::make_shared<const JobReport>(withOwnPeaks(*result.report));
                result.peakBytes = result.report->peakBytes();
            }
            if (result.report) {
                sink_.record(round, result.report);
            }
        }
        result.pagesInFlight = workers_;
        return result;
    }

    const LoadedModel& loaded_;
    const Batch& batch_;
    BatchSink& sink_;
    int workers_;
    bool decodesAhead_;
    std::stop_source stop_;
    PageScheduler scheduler_;
    std::once_flag failed_;
    std::exception_ptr failure_;
};

} // namespace

void runBatch(const LoadedModel& loaded, const Batch& batch, BatchSink& sink) {
    BatchRun(loaded, batch, sink).run();
}

} // namespace glyphscope
