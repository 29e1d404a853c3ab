#include "core/runtime/job_report.h"

#include "core/runtime/backend.h"

#include <fstream>

namespace glyphscope {
namespace {

std::size_t residentBytes() {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
        if (const std::string_view key = "VmRSS:"; line.starts_with(key)) {
            return std::stoull(line.substr(key.size())) << 10;
        }
    }
    return 0;
}

} // namespace

void Recorder::begin(Backend& backend, Clock::duration decoding) {
    backend.arenas.restartPeaks();
    if (Accelerator* accelerator = backend.accelerator()) {
        accelerator->restartPeaks();
    }
    job_ = {backend.name(), {Clock::now() - decoding}};
    open_.clear(); // A job that failed has left its stages open.
    if (decoding.count() > 0) {
        job_.spans.push_back({Stage::Decode, std::this_thread::get_id(), {job_.whole.start, decoding}});
    }
}

JobReport Recorder::end(const Backend& backend) {
    enter(std::nullopt);
    job_.whole = Interval::since(job_.whole.start);
    std::ranges::stable_sort(job_.runs, {}, [](const RunReport& run) { return run.whole.start; });
    if (const Accelerator* accelerator = backend.accelerator()) {
        job_.memory.push_back({backend.name(), accelerator->memoryUse()});
    }
    job_.memory.push_back({"host", backend.arenas.use()});
    job_.residentBytes = residentBytes();
    return std::move(job_);
}

void Recorder::enter(std::optional<Stage> stage) {
    const Clock::time_point now = Clock::now();
    const std::thread::id thread = std::this_thread::get_id();
    const std::scoped_lock lock(mutex_);
    if (const auto ended = open_.extract(thread)) {
        StageSpan& span = job_.spans.emplace_back(ended.mapped());
        span.time.length = now - span.time.start;
    }
    if (stage) {
        open_.emplace(thread, StageSpan{*stage, thread, {now}});
    }
}

void Recorder::add(RunReport run) {
    const std::scoped_lock lock(mutex_);
    job_.runs.push_back(std::move(run));
}

} // namespace glyphscope
