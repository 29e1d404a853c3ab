#pragma once

#include "core/graph/error.h"
#include "core/runtime/run_report.h"

#include <stop_token>

namespace glyphscope {

/// How a caller steers and watches runs.
struct RunContext {
    std::stop_token stop{};
    /// If set, each run appends its report.
    std::vector<RunReport>* reports = nullptr;

    /// Throws Cancelled if a stop was requested.
    void checkpoint() const {
        if (stop.stop_requested()) {
            throw Cancelled{};
        }
    }
};

} // namespace glyphscope
