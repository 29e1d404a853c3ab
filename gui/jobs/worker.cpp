#include "gui/jobs/worker.h"

#include <condition_variable>
#include <deque>
#include <thread>

#include <QCoreApplication>
#include <mutex>

namespace glyphscope::gui {

/// Runs messages on the thread that made it, in their order. They pass under a lock of our own and not inside Qt's
/// events, so that ThreadSanitizer can follow them.
class Inbox final : public QObject {
public:
    void post(std::function<void()> message) {
        const std::scoped_lock lock(mutex_);
        messages_.push_back(std::move(message));
        QCoreApplication::postEvent(this, new QEvent(QEvent::User));
    }

private:
    void customEvent(QEvent* /*event*/) override {
        std::unique_lock lock(mutex_);
        const std::function<void()> message = std::move(messages_.front());
        messages_.pop_front();
        lock.unlock();
        message();
    }

    std::mutex mutex_;
    std::deque<std::function<void()>> messages_;
};

void JobLink::send(std::function<void()> message) const {
    inbox_->post([stop = stop_, message = std::move(message)] {
        if (!stop.stop_requested()) {
            message();
        }
    });
}

void JobLink::sendAndWait(std::function<void()> message) const {
    struct Completion {
        std::mutex mutex;
        std::condition_variable_any changed;
        bool hasRun = false;
    };
    const auto completion = std::make_shared<Completion>();
    send([completion, message = std::move(message)] {
        message();
        const std::scoped_lock lock(completion->mutex);
        completion->hasRun = true;
        completion->changed.notify_all();
    });
    std::unique_lock lock(completion->mutex);
    if (!completion->changed.wait(lock, stop_, [&] { return completion->hasRun; })) {
        throw Cancelled{};
    }
}

class Worker::Thread {
public:
    Inbox inbox;

    void add(std::function<void()> job) {
        const std::scoped_lock lock(mutex_);
        jobs_.push_back(std::move(job));
        changed_.notify_all();
        if (!thread_.joinable()) {
            thread_ = std::jthread([this](const std::stop_token& ending) { serve(ending); });
        }
    }

    bool hasQueue() {
        const std::scoped_lock lock(mutex_);
        return !jobs_.empty();
    }

    void waitUntilIdle() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return jobs_.empty() && !isBusy_; });
    }

private:
    /// Jobs that wait when it is to end still run.
    void serve(const std::stop_token& ending) {
        std::unique_lock lock(mutex_);
        while (changed_.wait(lock, ending, [this] { return !jobs_.empty(); })) {
            std::function<void()> job = std::move(jobs_.front());
            jobs_.pop_front();
            isBusy_ = true;
            lock.unlock();
            job();
            job = nullptr;
            lock.lock();
            isBusy_ = false;
            changed_.notify_all();
        }
    }

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<std::function<void()>> jobs_;
    bool isBusy_ = false;
    std::jthread thread_;
};

Worker::Worker() : thread_(std::make_unique<Thread>()) {}

Worker::~Worker() {
    waitUntilIdle(); // A job may still ask hasQueue().
}

bool Worker::hasQueue() const {
    return thread_->hasQueue();
}

void Worker::waitUntilIdle() const {
    thread_->waitUntilIdle();
}

Ticket Worker::enqueue(std::function<void(const JobLink&)> job, const FailureHandler& failed) {
    const std::stop_source source;
    thread_->add([link = JobLink(thread_->inbox, source.get_token()), job = std::move(job), failed] {
        try {
            if (!link.stop().stop_requested()) {
                job(link);
            }
        } catch (const Cancelled&) {
            return; // Whoever dropped the ticket knows.
        } catch (const std::exception& error) {
            link.send([failed, message = describe(error)] { failed(message); });
        }
    });
    return Ticket(source);
}

} // namespace glyphscope::gui
