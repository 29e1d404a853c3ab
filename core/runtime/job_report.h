#pragma once

#include "core/runtime/memory_use.h"
#include "core/runtime/run_report.h"

#include <map>
#include <mutex>
#include <optional>

namespace glyphscope {

struct Backend;

/// The host's work around the networks.
enum class Stage { Decode, Prepare, Finish };

struct StageSpan {
    Stage stage;
    std::thread::id thread;
    Interval time;
};

struct DeviceMemory {
    std::string device;
    MemoryUse use; ///< At the job's end, with the peaks during it.
};

/// All that happened from an image to its result.
struct JobReport {
    std::string backend{};
    Interval whole{};
    std::vector<StageSpan> spans{};
    std::vector<RunReport> runs{};      ///< In the order in which they began.
    std::vector<DeviceMemory> memory{}; ///< The backend's own device first.
    std::size_t residentBytes = 0;      ///< Of the process; 0 where the system does not tell.

    /// Whether it had to prepare a network, as later jobs do not.
    bool isFirst() const { return std::ranges::any_of(runs, &RunReport::isFirst); }
    std::size_t peakBytes() const { return memory.front().use.peak; }
};

/// Collects a job's report. Any thread may use it.
class Recorder {
public:
    /// Restarts the backend's peaks. `decoding` is the time that the caller has already spent on that.
    void begin(Backend& backend, Clock::duration decoding = {});
    JobReport end(const Backend& backend);

    /// Ends the calling thread's stage, and begins the next if there is one.
    void enter(std::optional<Stage> stage);
    void add(RunReport run);
    /// Only while nothing runs.
    const std::vector<RunReport>& runs() const { return job_.runs; }

private:
    std::mutex mutex_;
    JobReport job_;
    std::map<std::thread::id, StageSpan> open_;
};

} // namespace glyphscope
