#pragma once

#include "core/graph/tail.h"
#include "core/runtime/execution.h"
#include "core/runtime/planner.h"
#include "core/runtime/tail/host_kernels.h"

#include <list>

namespace glyphscope {

/// A network that is ready to run on a backend. Several threads may run it at once.
class Session {
public:
    static constexpr std::size_t kMaxCachedPlans = 8;

    /// Runs the graph as it is. Its reports carry `outline`.
    Session(std::string name, Graph graph, std::shared_ptr<Backend> backend,
            std::shared_ptr<const Outline> outline = {});
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() = default;

    /// For a graph as it was imported. It is fused unless the backend's tuning forbids that.
    static std::unique_ptr<Session> optimised(std::string name, Graph graph, const std::shared_ptr<Backend>& backend);

    const std::string& name() const { return name_; }
    /// Without its tail.
    const Graph& graph() const { return graph_; }
    Device& device() const { return *backend_->devices.front(); }

    Precision precision() const { return planner_.precision(); }
    /// Only while nothing runs.
    void setPrecision(Precision precision);

    Tensors run(const Tensors& inputs, const RunContext& context = {});
    /// For a network with one large input of floats: `fill` writes all of it into the run's own memory.
    Tensors runFilling(const Shape& shape, const std::function<void(const Tensor& input)>& fill,
                       const RunContext& context = {});
    /// Runs items of different shapes together, without padding. Each gets the result that it would get alone.
    /// A pack that does not fit a GPU's memory runs in parts, unless it is watched.
    /// One that overflows f16 runs again in f32.
    std::vector<Tensors> runPacked(const std::vector<Tensors>& items, const RunContext& context = {});
    /// Likewise, for a device that takes the image: see Device::mostImageBytes(). Float results that the device has
    /// computed come down as `results`.
    std::vector<Tensors> runOnImage(const ImageInput& input, Element results, const RunContext& context = {});

    std::size_t cachedPlans() const;

private:
    std::vector<Tensors> runInParts(const RunInput& input, Element results, const RunContext& context);
    std::vector<Tensors> runWithinRange(const RunInput& input, Element results, const RunContext& context);
    std::vector<Tensors> runTogether(const RunInput& input, PlanRequest request, const RunContext& context);
    PackShapes shapesOf(const RunInput& input) const;
    std::vector<Shape> checkedShapes(const Tensors& inputs) const;
    std::shared_ptr<const Plan> planFor(PlanRequest request, bool& isFirst);

    std::string name_;
    Graph graph_;
    Tail tail_;
    std::shared_ptr<Backend> backend_;
    std::shared_ptr<const Outline> outline_;
    Planner planner_;
    HostKernels tailKernels_;
    mutable std::mutex mutex_;
    std::list<std::pair<PlanRequest, std::shared_ptr<const Plan>>> plans_; ///< Most recently used first.
};

} // namespace glyphscope
