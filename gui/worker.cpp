#include "gui/worker.h"

namespace glyphscope::gui {

void JobLink::send(std::function<void()> message) const {
    const auto deliver = [stop = stop_, message = std::move(message)] {
        if (!stop.stop_requested()) {
            message();
        }
    };
    QMetaObject::invokeMethod(receiver_, deliver, Qt::QueuedConnection);
}

Worker::Worker() {
    thread_.setMaxThreadCount(1);
    thread_.setExpiryTimeout(-1);
}

Ticket Worker::enqueue(std::function<void(const JobLink&)> job, const FailureHandler& failed) {
    const std::stop_source source;
    thread_.start([link = JobLink(&thread_, source.get_token()), job = std::move(job), failed] {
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
