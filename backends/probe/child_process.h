#pragma once

#include "backends/probe/environment.h"

#include <chrono>
#include <sstream>
#include <stop_token>

namespace glyphscope::probe {

/// Where the child writes its lines. Drivers print what they like on the usual two.
inline constexpr int kAnswerDescriptor = 3;

struct ChildOutcome {
    std::vector<std::string> lines{}; ///< Even if it ended badly.
    std::string failure{};            ///< Such as "crashed (Segmentation fault)"; empty if it ended well.

    /// A last line with no end was cut short.
    void take(const std::string& written) {
        std::istringstream text(written);
        for (std::string line; std::getline(text, line) && !text.eof();) {
            lines.push_back(line);
        }
    }
};

/// Kills the child once it has been silent for longer than `patience`. Throws Cancelled, and nothing else.
ChildOutcome runChild(std::vector<std::string> command, const Variables& variables, std::chrono::seconds patience,
                      const std::stop_token& stop);

} // namespace glyphscope::probe
