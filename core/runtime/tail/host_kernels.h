#pragma once

#include "core/graph/interpreter.h"
#include "core/runtime/backend.h"

#include <map>
#include <mutex>

namespace glyphscope {

/// Lends the kernels of a backend's CPU to the nodes that are run without a plan, and keeps their packed weights. They
/// compute in f32. Any thread may use it.
class HostKernels {
public:
    /// `backend` must outlive this, and this its steps.
    explicit HostKernels(const Backend& backend);

    /// As Interpreter::prepare. A step is for one thread.
    HostStep prepare(const Graph& graph, const Node& node, std::span<const Tensor* const> inputs,
                     std::span<const Tensor> outputs);

private:
    Device* device_ = nullptr; ///< Null if only the last, plain one computes on the host.
    std::mutex mutex_;
    std::map<const Node*, Kernel> kernels_;
};

} // namespace glyphscope
