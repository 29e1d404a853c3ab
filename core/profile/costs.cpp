#include "core/profile/costs.h"

#include <array>

namespace glyphscope {
namespace {

using Kind = StageCost::Kind;

/// The wall time that falls to a stretch of one thread, when all threads that are busy share each moment.
class SharedClock {
public:
    explicit SharedClock(const JobReport& job) {
        std::map<Clock::time_point, int> changes{{job.whole.start, 0}};
        const auto note = [&](const Interval& busy) {
            ++changes[busy.start];
            --changes[busy.end()];
        };
        std::ranges::for_each(job.spans, note, &StageSpan::time);
        std::ranges::for_each(job.runs, note, &RunReport::whole);
        int threads = 0;
        for (const auto& [moment, change] : changes) {
            threads += change;
            const double reading = knots_.empty() ? 0 : readingAt(moment);
            knots_.push_back({moment, reading, threads > 0 ? 1.0 / threads : 0});
        }
    }

    double shareOf(const Interval& busy) const { return readingAt(busy.end()) - readingAt(busy.start); }

private:
    struct Knot {
        Clock::time_point moment;
        double reading;
        double pace;
    };

    double readingAt(Clock::time_point moment) const {
        const auto next = std::ranges::upper_bound(knots_, moment, {}, &Knot::moment);
        if (next == knots_.begin()) {
            return 0;
        }
        const Knot& last = *(next - 1);
        return last.reading + last.pace * millisecondsOf(moment - last.moment);
    }

    std::vector<Knot> knots_;
};

template <typename TimeOf>
Timing summarise(const std::vector<const Costs*>& rounds, const TimeOf& timeOf) {
    std::vector<double> times;
    times.reserve(rounds.size());
    for (const Costs* round : rounds) {
        times.push_back(timeOf(*round));
    }
    std::ranges::sort(times);
    return {(times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2, times.front(), times.back()};
}

} // namespace

Kind kindOf(Stage stage) {
    constexpr std::array kKinds{Kind::Decode, Kind::Prepare, Kind::Finish};
    return kKinds.at(static_cast<std::size_t>(stage));
}

void Costs::add(const JobReport& job) {
    wall.add(millisecondsOf(job.whole.length));
    isFirst = isFirst || job.isFirst();
    addStages(job);
    for (const RunReport& run : job.runs) {
        addOperators(run);
    }
}

Timing& Costs::stage(Kind kind, const std::string& network) {
    const auto [first, end] = std::ranges::equal_range(stages, kind, {}, &StageCost::kind);
    const auto found = std::ranges::find(first, end, network, &StageCost::network);
    return (found != end ? found : stages.insert(end, {kind, network}))->time;
}

void Costs::addStages(const JobReport& job) {
    const SharedClock clock(job);
    double left = millisecondsOf(job.whole.length);
    for (const StageSpan& span : job.spans) {
        stage(kindOf(span.stage)).add(clock.shareOf(span.time));
        left -= clock.shareOf(span.time);
    }
    for (const RunReport& run : job.runs) {
        double own = clock.shareOf(run.whole) - clock.shareOf(run.planning);
        for (std::size_t index = 0; index < run.stepTimes.size(); ++index) {
            if (run.plan->steps[index].isTransfer()) {
                const double time = std::min(clock.shareOf(run.stepTimes[index]), own);
                stage(Kind::Transfers).add(time);
                own -= time;
            }
        }
        stage(Kind::Network, run.network).add(own);
        stage(Kind::Planning).add(clock.shareOf(run.planning));
        left -= clock.shareOf(run.whole);
    }
    stage(Kind::Other).add(std::max(left, 0.0));
}

void Costs::addOperators(const RunReport& run) {
    for (std::size_t index = 0; index < run.stepTimes.size(); ++index) {
        const StepFacts& step = run.plan->steps[index];
        const auto [place, isNew] = places_.try_emplace(step.idIn(run.network), operators.size());
        if (isNew) {
            operators.push_back({place->first, step});
        }
        OperatorCost& cost = operators[place->second];
        if (isNew || step.outputBytes > cost.largest.outputBytes) {
            cost.largest = step;
            cost.inputs.resize(step.operands.size());
            std::ranges::transform(step.operands, cost.inputs.begin(),
                                   [&](int value) { return run.plan->shapes[value]; });
            cost.output = step.value >= 0 ? run.plan->shapes[step.value] : Shape();
        }
        ++cost.calls;
        cost.flops += step.flops;
        cost.bytes += static_cast<double>(step.inputBytes + step.weightBytes + step.outputBytes);
        cost.time.add(millisecondsOf(run.stepTimes[index].length));
    }
}

Costs Costs::medianOf(std::span<const Costs> rounds) {
    const bool areAllFirst = std::ranges::all_of(rounds, &Costs::isFirst);
    std::vector<const Costs*> counted;
    for (const Costs& round : rounds) {
        if (areAllFirst || !round.isFirst) {
            counted.push_back(&round);
        }
    }
    Costs median = *counted.back();
    median.rounds = counted.size();
    median.wall = summarise(counted, [](const Costs& round) { return round.wall.median; });
    for (StageCost& part : median.stages) {
        part.time = summarise(counted, [&](const Costs& round) {
            const auto same = std::ranges::find_if(round.stages, [&](const StageCost& other) {
                return other.kind == part.kind && other.network == part.network;
            });
            return same != round.stages.end() ? same->time.median : 0;
        });
    }
    for (OperatorCost& cost : median.operators) {
        cost.time = summarise(counted, [&](const Costs& round) {
            const OperatorCost* same = round.find(cost.id);
            return same != nullptr ? same->time.median : 0;
        });
    }
    return median;
}

const OperatorCost* Costs::find(const OperatorId& id) const {
    const auto place = places_.find(id);
    return place != places_.end() ? &operators[place->second] : nullptr;
}

} // namespace glyphscope
