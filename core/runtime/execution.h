#pragma once

#include "core/runtime/backend.h"
#include "core/runtime/plan.h"
#include "core/runtime/run_context.h"

namespace glyphscope {

/// The inputs or the outputs of a network, for one item.
using Tensors = std::vector<Tensor>;

/// One run of a plan, in arenas that it borrows for its lifetime.
class Execution {
public:
    Execution(const Plan& plan, Backend& backend);
    Execution(const Execution&) = delete;
    Execution& operator=(const Execution&) = delete;
    ~Execution();

    /// Gives each step's time. Those of queued steps are the device's own, if the context has a recorder.
    std::vector<Interval> run(const std::vector<Tensors>& items, const RunContext& context);
    std::vector<Tensors> results(std::size_t itemCount) const;

private:
    void load(const std::vector<Tensors>& items) const;
    void runStep(std::size_t index, Buffers& buffers) const;
    void show(std::size_t index, const Watcher& watcher) const;
    std::vector<Tensor> copyOut(const Operand& operand, const Location& location) const;
    std::byte* hostAddress(const Location& location) const;
    DeviceAddress deviceAddress(const Location& location) const;

    const Plan& plan_;
    ArenaPool& pool_;
    Accelerator* accelerator_;
    std::unique_lock<std::recursive_mutex> claim_;
    std::vector<DeviceBlockPtr> segments_;
    Arena arena_;
};

} // namespace glyphscope
