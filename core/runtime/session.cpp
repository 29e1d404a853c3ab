#include "core/runtime/session.h"

#include "core/graph/error.h"

namespace glyphscope {
namespace {

/// One run of a plan, in an arena that it borrows for its lifetime.
class Execution {
public:
    Execution(const Plan& plan, ArenaPool& pool)
        : plan_(plan), pool_(pool), arena_(pool.take(plan.memory.arenaBytes)) {}
    Execution(const Execution&) = delete;
    Execution& operator=(const Execution&) = delete;
    ~Execution() { pool_.giveBack(std::move(arena_)); }

    void load(const std::vector<Tensors>& items) const {
        for (std::size_t input = 0; input < plan_.inputs.size(); ++input) {
            std::byte* next = address(plan_.inputs[input].location);
            for (const Tensors& item : items) {
                next = std::ranges::copy(item[input].bytes(), next).out;
            }
        }
    }

    std::vector<Interval> runSteps(const RunContext& context) const {
        std::vector<Interval> times;
        times.reserve(plan_.steps.size());
        Buffers buffers;
        for (const PlannedStep& step : plan_.steps) {
            context.checkpoint();
            resolve(step.inputs, buffers.inputs);
            resolve(step.outputs, buffers.outputs);
            buffers.scratch = address(step.scratch);
            const Clock::time_point start = Clock::now();
            try {
                step.run(buffers);
            } catch (const Error& error) {
                const StepFacts& facts = (*plan_.facts)[times.size()];
                throw error.within(
                    join(step.node != nullptr ? step.node->describe() : facts.type, " on ", facts.backend));
            }
            times.push_back(Interval::since(start));
        }
        return times;
    }

    std::vector<Tensors> results(std::size_t itemCount) const {
        std::vector<Tensors> items(itemCount);
        for (const auto& [operand, location] : plan_.outputs) {
            const std::vector<Dim> offsets = operand.offsets();
            for (std::size_t item = 0; item < itemCount; ++item) {
                std::byte* start = address(location) + offsets[item] * sizeOf(operand.type);
                items[item].push_back(Tensor(operand.type, operand.shapes[item], start).clone());
            }
        }
        return items;
    }

private:
    std::byte* address(const Location& location) const {
        if (location.block != Location::kNoBlock) {
            return arena_.data() + plan_.memory.offsets[location.block];
        }
        return location.constant != nullptr ? location.constant->bytes().data() : nullptr;
    }

    void resolve(const std::vector<Location>& locations, std::vector<std::byte*>& addresses) const {
        addresses.clear();
        for (const Location& location : locations) {
            addresses.push_back(address(location));
        }
    }

    const Plan& plan_;
    ArenaPool& pool_;
    Arena arena_;
};

} // namespace

Session::Session(std::string name, Graph graph, std::shared_ptr<Backend> backend)
    : name_(std::move(name)), graph_(std::move(graph)), tail_(graph_), backend_(std::move(backend)),
      planner_(graph_, *backend_) {}

Tensors Session::run(const Tensors& inputs, const RunContext& context) {
    return runPacked({inputs}, context).front();
}

std::vector<Tensors> Session::runPacked(const std::vector<Tensors>& items, const RunContext& context) {
    if (items.empty()) {
        return {};
    }
    return within(name_, [&] {
        const Clock::time_point start = Clock::now();
        PackShapes shapes;
        for (const Tensors& item : items) {
            shapes.push_back(checkedShapes(item));
        }
        const std::shared_ptr<const Plan> plan = planFor(shapes);
        const Interval planning = Interval::since(start);

        const Execution execution(*plan, backend_->arenas);
        execution.load(items);
        std::vector<Interval> times = execution.runSteps(context);
        std::vector<Tensors> results = execution.results(items.size());
        std::shared_ptr<const std::vector<StepFacts>> facts = plan->facts;
        if (!tail_.empty()) {
            const Clock::time_point tailStart = Clock::now();
            for (Tensors& result : results) {
                result = tail_.run(graph_, result, backend_->evaluate);
            }
            times.push_back(Interval::since(tailStart));
            auto all = std::make_shared<std::vector<StepFacts>>(*facts);
            all->push_back({"selection of results", "Tail", tail_.layerNames(), "host", "plain"});
            facts = std::move(all);
        }
        if (context.reports != nullptr) {
            context.reports->push_back({name_, std::this_thread::get_id(), items.size(), plan->memory.arenaBytes,
                                        Interval::since(start), planning, facts, std::move(times)});
        }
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

std::shared_ptr<const Plan> Session::planFor(const PackShapes& shapes) {
    const std::scoped_lock lock(planning_);
    const auto found = std::ranges::find_if(plans_, [&](const auto& entry) { return entry.first == shapes; });
    if (found != plans_.end()) {
        plans_.splice(plans_.begin(), plans_, found);
    } else {
        plans_.emplace_front(shapes, std::make_shared<const Plan>(planner_.plan(shapes)));
        if (plans_.size() > kMaxCachedPlans) {
            plans_.pop_back();
        }
    }
    return plans_.front().second;
}

} // namespace glyphscope
