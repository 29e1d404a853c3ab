#pragma once

#include "backends/probe/environment.h"

#include <chrono>
#include <stop_token>

namespace glyphscope::probe {

/// Where the child writes its lines. Drivers print what they like on the usual two.
inline constexpr int kAnswerDescriptor = 3;

struct ChildOutcome {
    std::vector<std::string> lines{}; ///< Even if it ended badly.
    std::string failure{};            ///< Such as "crashed (Segmentation fault)"; empty if it ended well.
};

/// Kills the child once it has been silent for longer than `patience`. Throws Cancelled, and nothing else.
ChildOutcome runChild(std::vector<std::string> command, const Variables& variables, std::chrono::seconds patience,
                      const std::stop_token& stop);

} // namespace glyphscope::probe
