#include "core/runtime/session.h"

#include "core/base/error.h"
#include "core/passes/optimise.h"
#include "core/passes/outline.h"

namespace glyphscope {

Session::Session(std::string name, Graph graph, std::shared_ptr<Backend> backend,
                 std::shared_ptr<const Outline> outline)
    : name_(std::move(name)), graph_(std::move(graph)), tail_(graph_), backend_(std::move(backend)),
      outline_(std::move(outline)), planner_(graph_, *backend_), tailKernels_(*backend_) {}

std::unique_ptr<Session> Session::optimised(std::string name, Graph graph, const std::shared_ptr<Backend>& backend) {
    auto outline = std::make_shared<Outline>(Outline{outlineOf(graph)});
    graph = optimise(std::move(graph), backend->evaluate, &outline->passes, backend->tuning.fuses,
                     backend->devices.front()->looksUpActivations());
    if (backend->tuning.fuses) {
        // A fused operator has another type, and so would stay on a device that its parts have been moved off.
        const bool fusesPairs = backend->devices.front()->fusesExpandProject() && backend->tuning.movedTypes.empty();
        std::ranges::move(fuseWideTensors(graph, backend->evaluate, fusesPairs), std::back_inserter(outline->passes));
    }
    outline->setOptimised(graph);
    return std::make_unique<Session>(std::move(name), std::move(graph), backend, std::move(outline));
}

Tensors Session::run(const Tensors& inputs, const RunContext& context) {
    return runPacked({inputs}, context).front();
}

Tensors Session::runFilling(const Shape& shape, const std::function<void(const Tensor&)>& fill,
                            const RunContext& context) {
    const Tensors item{Tensor(DataType::Float, shape, nullptr)};
    return runInParts({.items = {&item, 1}, .fill = &fill}, Element::Native, context).front();
}

std::vector<Tensors> Session::runPacked(const std::vector<Tensors>& items, const RunContext& context) {
    return runInParts({items}, Element::Native, context);
}

std::vector<Tensors> Session::runOnImage(const ImageInput& input, Element results, const RunContext& context) {
    return runInParts({.image = &input}, tail_.empty() ? results : Element::Native, context);
}

std::vector<Tensors> Session::runInParts(const RunInput& input, Element results, const RunContext& context) {
    if (input.size() == 0) {
        return {};
    }
    try {
        return within(name_, [&] { return runWithinRange(input, results, context); });
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::DeviceMemory || input.size() == 1 || context.watcher != nullptr) {
            throw;
        }
    }
    const auto runPart = [&](std::size_t first, std::size_t count) {
        if (input.image == nullptr) {
            return runInParts({input.items.subspan(first, count)}, results, context);
        }
        ImageInput part = *input.image;
        const std::span<const Crop> crops = std::span(input.image->crops).subspan(first, count);
        part.crops.assign(crops.begin(), crops.end());
        return runInParts({.image = &part}, results, context);
    };
    const std::size_t half = input.size() / 2;
    std::vector<Tensors> all = runPart(0, half);
    std::ranges::move(runPart(half, input.size() - half), std::back_inserter(all));
    return all;
}

// Only this run changes its precision, so that no result depends on which ran before it.
std::vector<Tensors> Session::runWithinRange(const RunInput& input, Element results, const RunContext& context) {
    const auto runIn = [&](Precision chosen) {
        return runTogether(input, {shapesOf(input), chosen, input.image != nullptr, results}, context);
    };
    try {
        if (context.isCareful && precision() == Precision::Int8) {
            return runIn(Precision::Int16);
        }
        return runIn(context.isExact || context.isCareful ? Precision::Float32 : precision());
    } catch (const HalfOverflow&) {
        if (context.onOverflow) {
            context.onOverflow(name_);
        }
    }
    return runIn(Precision::Float32);
}

std::vector<Tensors> Session::runTogether(const RunInput& input, PlanRequest request, const RunContext& context) {
    context.enter(std::nullopt);
    const Clock::time_point start = Clock::now();
    bool isFirst = false;
    const std::shared_ptr<const Plan> plan = planFor(std::move(request), isFirst);
    const Interval planning = Interval::since(start);

    Execution execution(*plan, *backend_, input);
    std::vector<Interval> times = execution.run(context);
    std::vector<Tensors> results = execution.results();
    if (!tail_.empty()) {
        const Clock::time_point tailStart = Clock::now();
        const Interpreter interpreter{.evaluate = backend_->evaluate,
                                      .prepare = std::bind_front(&HostKernels::prepare, &tailKernels_),
                                      .checkpoint = [&context] { context.checkpoint(); }};
        for (Tensors& result : results) {
            result = tail_.run(std::move(result), interpreter);
        }
        times.push_back(Interval::since(tailStart));
    }
    if (context.recorder != nullptr) {
        context.recorder->add({name_, std::this_thread::get_id(), input.size(), isFirst, Interval::since(start),
                               planning, plan->facts, std::move(times), outline_});
    }
    context.enter(Stage::Finish);
    return results;
}

std::size_t Session::cachedPlans() const {
    const std::scoped_lock lock(mutex_);
    return plans_.size();
}

PackShapes Session::shapesOf(const RunInput& input) const {
    PackShapes shapes;
    shapes.reserve(input.size());
    for (const Tensors& item : input.items) {
        shapes.push_back(checkedShapes(item));
    }
    if (input.image != nullptr) {
        for (const Crop& crop : input.image->crops) {
            shapes.push_back(checkedShapes({Tensor(DataType::Float, crop.shape(), nullptr)}));
        }
    }
    return shapes;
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

std::shared_ptr<const Plan> Session::planFor(PlanRequest request, bool& isFirst) {
    {
        const std::scoped_lock lock(mutex_);
        const auto found = std::ranges::find_if(plans_, [&](const auto& entry) { return entry.first == request; });
        if (found != plans_.end()) {
            plans_.splice(plans_.begin(), plans_, found);
            return plans_.front().second;
        }
        isFirst = plans_.empty();
    }
    auto plan = std::make_shared<const Plan>(planner_.plan(request));
    if (tail_.hasControlFlow()) {
        plan->facts->steps.push_back(
            {.name = "loops and branches",
             .type = "Tail",
             .sources = tail_.layerNames(),
             .backend = "host",
             .kernel = "node by node",
             .fallbackReason = backend_->accelerator() != nullptr ? "its course depends on the data" : ""});
    } else if (!tail_.empty()) {
        plan->facts->steps.push_back({"selection of results", "Tail", tail_.layerNames(), "host", "plain"});
    }
    decltype(plans_) oldest; // Freed outside the lock.
    const std::scoped_lock lock(mutex_);
    plans_.emplace_front(std::move(request), plan);
    if (plans_.size() > kMaxCachedPlans) {
        oldest.splice(oldest.begin(), plans_, std::prev(plans_.end()));
    }
    return plan;
}

void Session::setPrecision(Precision precision) {
    const std::scoped_lock lock(mutex_);
    plans_.clear();
    planner_.setPrecision(precision);
}

} // namespace glyphscope
