#include "core/profile/live_memory.h"

#include <numeric>
#include <utility>

namespace glyphscope {

ArenaUse::ArenaUse(const RunReport& report, const Space& contents) : run(&report), space(&contents) {
    const std::size_t steps = std::max<std::size_t>(report.plan->steps.size(), 1);
    std::vector<std::size_t> changes(steps + 2); // Outputs outlive the last step. The sums wrap back.
    for (const Block& block : contents.blocks) {
        changes[block.firstStep] += block.bytes;
        changes[block.lastStep + 1] -= block.bytes;
    }
    changes.resize(steps);
    std::partial_sum(changes.begin(), changes.end(), std::back_inserter(liveBytes));
    peakStep = std::ranges::max_element(liveBytes) - liveBytes.begin();
}

std::vector<std::size_t> ArenaUse::aliveAt(std::size_t step) const {
    std::vector<std::size_t> alive;
    for (std::size_t index = 0; index < space->blocks.size(); ++index) {
        const Block& block = space->blocks[index];
        if (std::cmp_less_equal(block.firstStep, step) && std::cmp_less_equal(step, block.lastStep)) {
            alive.push_back(index);
        }
    }
    std::ranges::stable_sort(alive, std::greater{}, [&](std::size_t index) { return space->blocks[index].bytes; });
    return alive;
}

const StepFacts* ArenaUse::writerOf(std::size_t block) const {
    const Space::Role role = space->roles[block];
    const bool isWritten = role == Space::Role::Output || role == Space::Role::Scratch;
    return isWritten ? &run->plan->steps[space->blocks[block].firstStep] : nullptr;
}

std::vector<ArenaUse> largestArenas(const JobReport& job) {
    std::vector<ArenaUse> arenas;
    for (const auto side : {&PlanFacts::device, &PlanFacts::host}) {
        const auto bytesOf = [side](const RunReport& run) { return (*run.plan.*side).memory.arenaBytes; };
        std::map<std::string, const RunReport*> largest;
        for (const RunReport& run : job.runs) {
            const RunReport*& best = largest[run.network];
            best = best == nullptr || bytesOf(run) > bytesOf(*best) ? &run : best;
        }
        for (const auto& [network, run] : largest) {
            if (bytesOf(*run) > 0) {
                arenas.emplace_back(*run, *run->plan.*side);
            }
        }
    }
    std::ranges::stable_sort(arenas, std::greater{}, [](const ArenaUse& use) { return use.space->memory.arenaBytes; });
    return arenas;
}

std::size_t largestScratch(const JobReport& job, bool onDevice) {
    std::size_t largest = 0;
    for (const RunReport& run : job.runs) {
        for (const StepFacts& step : run.plan->steps) {
            largest = std::max(largest, step.isQueued == onDevice ? step.scratchBytes : 0);
        }
    }
    return largest;
}

} // namespace glyphscope
