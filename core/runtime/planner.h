#pragma once

#include "core/runtime/backend.h"
#include "core/runtime/plan.h"

namespace glyphscope {

/// The shapes of a graph's inputs, for each item of a run.
using PackShapes = std::vector<std::vector<Shape>>;

/// Turns a graph into plans, and owns the kernels that they share. Not thread-safe.
class Planner {
public:
    /// Both arguments must outlive the planner, and the planner its plans.
    Planner(const Graph& graph, Backend& backend);
    Planner(const Planner&) = delete;
    Planner& operator=(const Planner&) = delete;
    ~Planner();

    /// The larger half of planning. Any thread may call it at any time.
    std::vector<ValueInfos> infer(const PackShapes& shapes) const;
    /// `precision` is the planner's own, or f32.
    Plan plan(std::vector<ValueInfos> items, Precision precision);

    Precision precision() const { return precision_; }
    /// Drops the kernels of the lower precision, so no earlier plan may run again.
    void setPrecision(Precision precision);

private:
    class Builder;

    void countPacked(std::size_t slot, std::size_t bytes);

    const Graph& graph_;
    Backend& backend_;
    std::size_t weightBytes_ = 0;
    Precision precision_;
    /// By slot, then by device; each is compiled when first needed. A node has a slot for f32, and one for less.
    std::vector<std::vector<Kernel>> kernels_;
    std::vector<std::size_t> packedBytes_; ///< By slot.
    /// The constants that steps read on the accelerator.
    std::map<const Tensor*, DeviceBlockPtr> residents_;
};

} // namespace glyphscope
