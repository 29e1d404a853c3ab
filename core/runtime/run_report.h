#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <thread>
#include <vector>

namespace glyphscope {

using Clock = std::chrono::steady_clock;

/// What planning decided about a step.
struct StepFacts {
    std::string name;
    std::string type;
    std::vector<std::string> sources{}; ///< The model's layers behind a fused step.
    std::string backend{};
    std::string kernel{};
    std::string fallbackReason{}; ///< Why the preferred device refused the step, if it did.
    std::size_t inputBytes = 0;
    std::size_t outputBytes = 0;
    std::size_t scratchBytes = 0;
};

struct Interval {
    Clock::time_point start{};
    Clock::duration length{};

    static Interval since(Clock::time_point start) { return {start, Clock::now() - start}; }
};

/// One run of one network.
struct RunReport {
    std::string network;
    std::thread::id thread; ///< Runs on different threads may overlap.
    std::size_t items = 0;
    std::size_t arenaBytes = 0;
    Interval whole;
    Interval planning; ///< Includes packing the weights in a network's first run.
    std::shared_ptr<const std::vector<StepFacts>> steps;
    std::vector<Interval> stepTimes; ///< One per step.
    std::size_t deviceArenaBytes = 0;
};

} // namespace glyphscope
