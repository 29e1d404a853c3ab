#pragma once

#include "core/runtime/backend.h"
#include "core/runtime/plan.h"
#include "core/runtime/shape_inference.h"

#include <map>

namespace glyphscope {

/// All that tells one plan of a graph from another.
struct PlanRequest {
    PackShapes shapes;
    Precision precision = Precision::Float32; ///< The planner's own, or f32.
    bool takesImage = false;                  ///< The input is an ImageInput.
    Element results = Element::Native;        ///< For those that are floats, and on an accelerator.

    friend bool operator==(const PlanRequest&, const PlanRequest&) = default;
};

/// Turns a graph into plans, and owns the kernels that they share. Several threads may plan at once.
class Planner {
public:
    /// Both arguments must outlive the planner, and the planner its plans.
    Planner(const Graph& graph, Backend& backend);
    Planner(const Planner&) = delete;
    Planner& operator=(const Planner&) = delete;
    ~Planner();

    Plan plan(const PlanRequest& request);

    Precision precision() const { return precision_; }
    /// Only while nothing is planned. Drops the kernels of the lower precision, so no earlier plan may run again.
    void setPrecision(Precision precision);

private:
    class Builder;

    /// A node in one precision.
    struct Slot {
        std::mutex mutex;
        std::vector<Kernel> kernels; ///< By device; each is compiled when first needed.
        std::size_t packedBytes = 0;
    };

    Prepared prepare(std::size_t node, std::size_t device, const StepRequest& request);
    /// A constant's copy on the accelerator.
    const DeviceBlock* residentCopyOf(const Tensor& constant);

    const Graph& graph_;
    Backend& backend_;
    ShapeInference inference_;
    std::vector<bool> suitsHalves_; ///< By value.
    std::size_t weightBytes_ = 0;
    Precision precision_;
    std::vector<Slot> slots_;
    std::mutex storing_;
    std::map<const Tensor*, DeviceBlockPtr> residents_;
};

} // namespace glyphscope
