#include "core/runtime/session.h"

#include "core/graph/error.h"
#include "core/passes/outline.h"

namespace glyphscope {

Session::Session(std::string name, Graph graph, std::shared_ptr<Backend> backend,
                 std::shared_ptr<const Outline> outline)
    : name_(std::move(name)), graph_(std::move(graph)), tail_(graph_), backend_(std::move(backend)),
      outline_(std::move(outline)), planner_(graph_, *backend_) {}

std::unique_ptr<Session> Session::optimised(std::string name, Graph graph, const std::shared_ptr<Backend>& backend) {
    auto outline = std::make_shared<Outline>(Outline{outlineOf(graph)});
    graph = optimise(std::move(graph), backend->evaluate, &outline->passes, backend->tuning.fuses);
    if (backend->tuning.fuses && backend->accelerator() == nullptr) {
        outline->passes.push_back(fuseForCpu(graph, backend->evaluate));
    }
    outline->setOptimised(graph);
    return std::make_unique<Session>(std::move(name), std::move(graph), backend, std::move(outline));
}

Tensors Session::run(const Tensors& inputs, const RunContext& context) {
    return runPacked({inputs}, context).front();
}

std::vector<Tensors> Session::runPacked(const std::vector<Tensors>& items, const RunContext& context) {
    if (items.empty()) {
        return {};
    }
    try {
        return runTogether(items, context);
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::DeviceMemory || items.size() == 1 || context.watcher != nullptr) {
            throw;
        }
    }
    const auto middle = items.begin() + std::ssize(items) / 2;
    std::vector<Tensors> results = runPacked({items.begin(), middle}, context);
    std::ranges::move(runPacked({middle, items.end()}, context), std::back_inserter(results));
    return results;
}

std::vector<Tensors> Session::runTogether(const std::vector<Tensors>& items, const RunContext& context) {
    return within(name_, [&] {
        context.enter(std::nullopt);
        const Clock::time_point start = Clock::now();
        PackShapes shapes;
        for (const Tensors& item : items) {
            shapes.push_back(checkedShapes(item));
        }
        bool isFirst = false;
        const std::shared_ptr<const Plan> plan =
            planFor({std::move(shapes), context.isExact ? Precision::Float32 : precision()}, isFirst);
        const Interval planning = Interval::since(start);

        Execution execution(*plan, *backend_);
        std::vector<Interval> times = execution.run(items, context);
        std::vector<Tensors> results = execution.results(items.size());

        if (!tail_.empty()) {
            const Clock::time_point tailStart = Clock::now();
            for (Tensors& result : results) {
                result = tail_.run(graph_, result, backend_->evaluate);
            }
            times.push_back(Interval::since(tailStart));
        }
        if (context.recorder != nullptr) {
            context.recorder->add({name_, std::this_thread::get_id(), items.size(), isFirst, Interval::since(start),
                                   planning, plan->facts, std::move(times), outline_});
        }
        context.enter(Stage::Finish);
        return results;
    });
}

std::size_t Session::cachedPlans() const {
    const std::scoped_lock lock(planning_);
    return plans_.size();
}

// Declared sizes do not bind: exporters write the size that they traced with, and the shape rules catch real misfits.
std::vector<Shape> Session::checkedShapes(const Tensors& inputs) const {
    if (inputs.size() != graph_.inputs.size()) {
        fail(ErrorKind::BadInput, "the network takes ", graph_.inputs.size(), " inputs, not ", inputs.size());
    }
    std::vector<Shape> shapes;
    for (const GraphInput& wanted : graph_.inputs) {
        const Tensor& given = inputs[shapes.size()];
        if (given.type() != wanted.type || (wanted.declaredShape && wanted.declaredShape->size() != given.rank())) {
            fail(ErrorKind::BadInput, "input '", wanted.name, "' must be ", nameOf(wanted.type),
                 toString(wanted.declaredShape.value_or(given.shape())), ", not ", nameOf(given.type()),
                 toString(given.shape()));
        }
        shapes.push_back(given.shape());
    }
    return shapes;
}

std::shared_ptr<const Plan> Session::planFor(const PlanKey& key, bool& isFirst) {
    std::unique_lock lock(planning_);
    const auto found = std::ranges::find_if(plans_, [&](const auto& entry) { return entry.first == key; });
    if (found != plans_.end()) {
        plans_.splice(plans_.begin(), plans_, found);
        return plans_.front().second;
    }
    lock.unlock();
    std::vector<ValueInfos> items = planner_.infer(key.first);
    lock.lock();

    isFirst = plans_.empty();
    Plan plan = planner_.plan(std::move(items), key.second);
    if (!tail_.empty()) {
        plan.facts->steps.push_back({"selection of results", "Tail", tail_.layerNames(), "host", "plain"});
    }
    plans_.emplace_front(key, std::make_shared<const Plan>(std::move(plan)));
    if (plans_.size() > kMaxCachedPlans) {
        plans_.pop_back();
    }
    return plans_.front().second;
}

void Session::setPrecision(Precision precision) {
    const std::scoped_lock lock(planning_);
    plans_.clear();
    planner_.setPrecision(precision);
}

} // namespace glyphscope
