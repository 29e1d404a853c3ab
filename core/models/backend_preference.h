#pragma once

#include "backends/registry.h"

#include <QString>

namespace glyphscope {

/// Where the user wants models to run.
struct BackendPreference {
    QString name = "auto";
    bool usesHalf = false;
    int memoryMiB = 0;
    QString cpuPrecision = "f32"; ///< Or any other that `--precision` takes for the CPU.
    bool triesHalf = false;       ///< Without `usesHalf`, a GPU takes f16 for the networks that pass their check.

    friend bool operator==(const BackendPreference&, const BackendPreference&) = default;
};

struct BackendSummary {
    QString name{};       ///< The one that was really opened.
    QString passedOver{}; ///< See Backend.
    std::string hardware{};
    bool isGpu = false;
};

/// With the tuning that is saved for its hardware. `choice` gives what the preference does not: the plugins' folder,
/// the stop, the announcements, and whether a GPU may be taken.
std::shared_ptr<Backend> openPreferredBackend(const BackendPreference& preference, BackendChoice choice);
BackendSummary summaryOf(const Backend& backend);

/// Calls `job`, whose runs get so large a share of the CPU's threads, and at least one.
void withShareOfThreads(const Backend& backend, double share, const std::function<void()>& job);

} // namespace glyphscope
