#pragma once

#include "core/runtime/job_report.h"

namespace glyphscope {

/// One arena of one run. It refers into the run's report.
struct ArenaUse {
    const RunReport* run = nullptr;
    const Space* space = nullptr;
    std::vector<std::size_t> liveBytes{}; ///< By step.
    std::size_t peakStep = 0;

    ArenaUse(const RunReport& report, const Space& contents);

    bool isOnDevice() const { return space == &run->plan->device; }
    /// The blocks that are needed during a step, the largest first.
    std::vector<std::size_t> aliveAt(std::size_t step) const;
    /// The step that writes a block; null for inputs and tables.
    const StepFacts* writerOf(std::size_t block) const;
};

/// For each network and side, the run with the largest arena; the largest first.
std::vector<ArenaUse> largestArenas(const JobReport& job);
/// The most scratch that one step takes on the host, or on the device.
std::size_t largestScratch(const JobReport& job, bool onDevice);

} // namespace glyphscope
