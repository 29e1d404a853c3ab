#include "core/runtime/planner.h"

#include "core/graph/error.h"

namespace glyphscope {
namespace {

/// Whether both layouts put the elements in the same order.
bool layoutIsMoot(const Operand& operand) {
    return std::ranges::all_of(operand.shapes,
                               [](const Shape& shape) { return shape[1] == 1 || shape[2] * shape[3] == 1; });
}

} // namespace

/// The state of making one plan.
class Planner::Builder {
public:
    Builder(Planner& planner, const PackShapes& shapes)
        : planner_(planner), graph_(planner.graph_), copies_(graph_.valueCount()) {
        for (const std::vector<Shape>& item : shapes) {
            infos_.push_back(inferShapes(graph_, item, planner.backend_.evaluate));
        }
    }

    Plan build() && {
        for (const GraphInput& input : graph_.inputs) {
            const Operand operand = operandOf(input.value);
            plan_.inputs.push_back({operand, addBlock(operand.denseBytes())});
            copies_[input.value].push_back({Layout::Plain, plan_.inputs.back().location});
        }
        for (std::size_t index = 0; index < graph_.nodes.size(); ++index) {
            addNode(index);
        }
        for (const ValueId value : graph_.outputs) {
            plan_.outputs.push_back({operandOf(value), obtain(value, Layout::Plain, nullptr)});
        }
        for (const Port& output : plan_.outputs) {
            keepAlive(output.location);
        }
        plan_.memory = planMemory(plan_.blocks);
        plan_.facts = std::make_shared<const std::vector<StepFacts>>(std::move(facts_));
        return std::move(plan_);
    }

private:
    /// A value, stored in one layout.
    struct Copy {
        Layout layout;
        Location location;
        Device* writer = nullptr;
    };

    int nextStep() const { return static_cast<int>(plan_.steps.size()); }

    Location addBlock(std::size_t bytes) {
        plan_.blocks.push_back({bytes, nextStep(), nextStep()});
        return {static_cast<int>(plan_.blocks.size() - 1)};
    }

    /// Keeps a block until the step that is added next, and returns its size.
    std::size_t keepAlive(const Location& location) {
        if (location.block == Location::kNoBlock) {
            return location.constant != nullptr ? location.constant->bytes().size() : 0;
        }
        plan_.blocks[location.block].lastStep = nextStep();
        return plan_.blocks[location.block].bytes;
    }

    Operand operandOf(ValueId value) const {
        if (value == kAbsent) {
            return {};
        }
        Operand operand{infos_.front()[value].type,
                        copies_[value].empty() ? Layout::Plain : copies_[value].front().layout};
        operand.shared = graph_.constant(value) != nullptr;
        for (const ValueInfos& item : infos_) {
            if (item[value].shape.size() != infos_.front()[value].shape.size()) {
                fail(ErrorKind::Unsupported, "items cannot run together if their tensors differ in rank");
            }
            operand.shapes.push_back(item[value].shape);
            operand.known.push_back(item[value].known);
        }
        return operand;
    }

    std::vector<Location> addStep(Step step, std::vector<Location> inputs, StepFacts facts) {
        PlannedStep planned{std::move(step.run),
                            std::move(inputs),
                            {},
                            step.scratchBytes > 0 ? addBlock(step.scratchBytes) : Location{}};
        for (const Location& input : planned.inputs) {
            facts.inputBytes += keepAlive(input);
        }
        for (const Step::Write& write : step.writes) {
            planned.outputs.push_back(addBlock(write.bytes));
            facts.outputBytes += write.bytes;
        }
        facts.kernel = std::move(step.kernel);
        facts.scratchBytes = step.scratchBytes;
        facts_.push_back(std::move(facts));
        return plan_.steps.emplace_back(std::move(planned)).outputs;
    }

    /// Stores a value that was computed while planning.
    Location addLiteral(const Operand& operand) {
        Step step{"copy", {}, {{Layout::Plain, operand.denseBytes()}}};
        step.run = [known = operand.known](const Buffers& buffers) {
            std::byte* next = buffers.outputs[0];
            for (const TensorPtr& item : known) {
                next = std::ranges::copy(item->bytes(), next).out;
            }
        };
        return addStep(std::move(step), {}, {.name = "planned value", .type = "Literal", .backend = "host"}).front();
    }

    /// Where `reader` finds a value in the layout that it wants, after any steps needed to put it there.
    Location obtain(ValueId value, Layout layout, Device* reader) {
        std::vector<Copy>& copies = copies_[value];
        if (copies.empty()) {
            const Tensor* constant = graph_.constant(value);
            copies.push_back(
                {Layout::Plain, constant != nullptr ? Location{.constant = constant} : addLiteral(operandOf(value))});
        }
        if (const auto found = std::ranges::find(copies, layout, &Copy::layout); found != copies.end()) {
            return found->location;
        }

        const Copy source = copies.front();
        const Operand operand = operandOf(value);
        if (layoutIsMoot(operand)) {
            return source.location;
        }
        // Whichever device uses the special layout knows how to convert it.
        Device& converter = layout == Layout::Plain ? *source.writer : *reader;
        const StepFacts facts{.name = layout == Layout::Plain ? "to plain" : "to channels-last",
                              .type = "Relayout",
                              .backend = converter.name()};
        copies.push_back(
            {layout, addStep(converter.relayout(operand, layout), {source.location}, facts).front(), &converter});
        return copies.back().location;
    }

    void addNode(std::size_t index) {
        const Node& node = graph_.nodes[index];
        if (infos_.front()[node.outputs.front()].known) {
            return;
        }
        const auto* cast = node.as<op::Cast>();
        if (cast != nullptr && cast->to == infos_.front()[node.inputs.front()].type) {
            copies_[node.outputs.front()] = copies_[node.inputs.front()]; // As between float16 and float32.
            return;
        }
        if (isView(node.op)) {
            const Location location = obtain(node.inputs.front(), Layout::Plain, nullptr);
            copies_[node.outputs.front()].push_back({Layout::Plain, location});
            return;
        }
        StepRequest request;
        for (const ValueId value : node.inputs) {
            request.inputs.push_back(operandOf(value));
        }
        for (const ValueId value : node.outputs) {
            request.outputs.push_back(operandOf(value));
        }

        StepFacts facts{node.name, std::string(nameOf(node.op)), node.sources};
        const auto& devices = planner_.backend_.devices;
        for (std::size_t choice = 0; choice < devices.size(); ++choice) {
            Kernel& kernel = planner_.kernels_[index][choice];
            if (!kernel) {
                kernel = devices[choice]->compile(node);
            }
            Prepared prepared = kernel(request);
            if (Step* step = std::get_if<Step>(&prepared)) {
                addNodeStep(node, *devices[choice], std::move(*step), std::move(facts));
                return;
            }
            if (choice == 0) {
                facts.fallbackReason = std::get<Refusal>(prepared).reason;
            }
        }
        fail(ErrorKind::Unsupported, node.describe(), ": ", facts.fallbackReason);
    }

    void addNodeStep(const Node& node, Device& device, Step step, StepFacts facts) {
        std::vector<Location> inputs(node.inputs.size());
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            if (const std::optional<Layout> layout = step.reads[index]) {
                inputs[index] = obtain(node.inputs[index], *layout, &device);
            }
        }
        facts.backend = device.name();
        const std::vector<Step::Write> writes = step.writes;
        const std::vector<Location> outputs = addStep(std::move(step), std::move(inputs), std::move(facts));
        plan_.steps.back().node = &node;
        for (std::size_t index = 0; index < outputs.size(); ++index) {
            copies_[node.outputs[index]].push_back({writes[index].layout, outputs[index], &device});
        }
    }

    Planner& planner_;
    const Graph& graph_;
    std::vector<ValueInfos> infos_;         ///< By item.
    std::vector<std::vector<Copy>> copies_; ///< By value; the first is the one that its producer wrote.
    std::vector<StepFacts> facts_;
    Plan plan_;
};

Planner::Planner(const Graph& graph, const Backend& backend)
    : graph_(graph), backend_(backend), kernels_(graph.nodes.size(), std::vector<Kernel>(backend.devices.size())) {}

Plan Planner::plan(const PackShapes& shapes) {
    return Builder(*this, shapes).build();
}

} // namespace glyphscope
