#pragma once

#include "core/runtime/job_report.h"

namespace glyphscope {

/// In milliseconds. For one measurement, all three are equal.
struct Timing {
    double median = 0;
    double lowest = 0;
    double highest = 0;

    void add(double milliseconds) { lowest = highest = median += milliseconds; }
};

/// One of the parts that add up to a job's wall time.
struct StageCost {
    enum class Kind { Decode, Prepare, Network, Finish, Planning, Transfers, Other };

    Kind kind;
    std::string network{};
    Timing time{};
};

/// All calls of one operator.
struct OperatorCost {
    OperatorId id;
    StepFacts largest;           ///< The call that wrote the most.
    std::vector<Shape> inputs{}; ///< Of that call's first item,
    Shape output{};              ///< as is this.
    std::size_t calls = 0;
    double flops = 0;
    double bytes = 0; ///< Read and written, with the weights.
    Timing time{};
};

/// Where the time of one or more jobs went.
class Costs {
public:
    Costs() = default;
    explicit Costs(const JobReport& job) { add(job); }

    /// Where threads overlap, they share that stretch of the wall time equally. Operators keep their whole time.
    void add(const JobReport& job);
    /// Over repeats of the same work, of which there must be some. First runs count only if there are no others.
    static Costs medianOf(std::span<const Costs> rounds);

    /// Null if it has not run.
    const OperatorCost* find(const OperatorId& id) const;

    Timing wall;
    std::vector<StageCost> stages;       ///< In the order of Kind, and networks as they ran.
    std::vector<OperatorCost> operators; ///< As they first ran.
    std::size_t rounds = 1;
    bool isFirst = false;

private:
    Timing& stage(StageCost::Kind kind, const std::string& network = {});
    void addStages(const JobReport& job);
    void addOperators(const RunReport& run);

    std::map<OperatorId, std::size_t> places_;
};

StageCost::Kind kindOf(Stage stage);

} // namespace glyphscope
