#pragma once

#include "core/base/error.h"
#include "core/graph/tensor.h"
#include "core/runtime/job_report.h"

#include <functional>
#include <stop_token>

namespace glyphscope {

/// Looks at what a network's operators write. That makes a run slow.
struct Watcher {
    std::function<bool(int value)> wants;
    /// Gets a plain copy for each item.
    std::function<void(const StepFacts& step, int value, std::vector<Tensor> items)> see;
};

/// How a caller steers and watches runs.
struct RunContext {
    std::stop_token stop{};
    Recorder* recorder = nullptr;
    const Watcher* watcher = nullptr;
    bool isExact = false;   ///< The run is in f32, whatever the session's precision.
    bool isCareful = false; ///< It is in int16 in place of int8, and otherwise exact.
    /// Told the name of a network that has overflowed f16, and so is run again in f32.
    std::function<void(const std::string&)> onOverflow{};

    /// Throws Cancelled if a stop was requested.
    void checkpoint() const {
        if (stop.stop_requested()) {
            throw Cancelled{};
        }
    }
    /// See Recorder. After a network's run, the thread is in Stage::Finish.
    void enter(std::optional<Stage> stage) const {
        if (recorder != nullptr) {
            recorder->enter(stage);
        }
    }
};

} // namespace glyphscope
