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
        : planner_(planner), graph_(planner.graph_), accelerator_(planner.backend_.accelerator()),
          copies_(graph_.valueCount()) {
        for (const std::vector<Shape>& item : shapes) {
            infos_.push_back(inferShapes(graph_, item, planner.backend_.evaluate));
        }
    }

    Plan build() && {
        for (const GraphInput& input : graph_.inputs) {
            const Operand operand = operandOf(input.value);
            plan_.inputs.push_back({operand, addBlock(operand.denseBytes(), false)});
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
        plan_.host.memory = planMemory(plan_.host.blocks);
        if (accelerator_ != nullptr) {
            plan_.tablesLocation = addBlock(plan_.tables.size(), true);
            plan_.device.blocks.back().firstStep = 0;
            plan_.device.memory = planMemory(plan_.device.blocks, accelerator_->largestBlock());
        }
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

    Device* acceleratedDevice() const { return planner_.backend_.devices.front().get(); }
    std::vector<Block>& blocksOn(bool isOnDevice) { return isOnDevice ? plan_.device.blocks : plan_.host.blocks; }

    Location addBlock(std::size_t bytes, bool isOnDevice) {
        std::vector<Block>& blocks = blocksOn(isOnDevice);
        blocks.push_back({bytes, nextStep(), nextStep()});
        return {static_cast<int>(blocks.size() - 1), isOnDevice};
    }

    /// Keeps a block until the step that is added next, and returns its size.
    std::size_t keepAlive(const Location& location) {
        if (location.block == Location::kNoBlock) {
            return location.constant != nullptr ? location.constant->bytes().size() : 0;
        }
        Block& block = blocksOn(location.isOnDevice)[location.block];
        block.lastStep = nextStep();
        return block.bytes;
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

    std::vector<Location> addStep(Step step, std::vector<Location> inputs, StepFacts facts, bool writesOnDevice) {
        PlannedStep planned{std::move(step.run),
                            std::move(inputs),
                            {},
                            step.scratchBytes > 0 ? addBlock(step.scratchBytes, writesOnDevice) : Location{}};
        planned.isQueued = writesOnDevice || std::ranges::any_of(planned.inputs, &Location::isOnDevice);
        planned.tableOffset = plan_.tables.size();
        plan_.tables.insert(plan_.tables.end(), step.table.begin(), step.table.end());
        for (const Location& input : planned.inputs) {
            facts.inputBytes += keepAlive(input);
        }
        for (const Step::Write& write : step.writes) {
            planned.outputs.push_back(addBlock(write.bytes, writesOnDevice));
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
        return addStep(std::move(step), {}, {.name = "planned value", .type = "Literal", .backend = "host"}, false)
            .front();
    }

    /// Copies a value to the other side.
    Location addTransfer(const Location& source, std::size_t bytes) {
        if (source.constant != nullptr) {
            DeviceBlockPtr& resident = planner_.residents_[source.constant];
            if (!resident) {
                resident = accelerator_->store(source.constant->bytes());
            }
            return {.isOnDevice = true, .constant = source.constant, .resident = resident.get()};
        }
        Step step{"pinned copy", {}, {{Layout::Plain, bytes}}};
        step.run = [accelerator = accelerator_, bytes, downloads = source.isOnDevice](const Buffers& buffers) {
            downloads ? accelerator->download({buffers.outputs[0], bytes}, buffers.deviceInputs[0])
                      : accelerator->upload(buffers.deviceOutputs[0], {buffers.inputs[0], bytes});
        };
        const StepFacts facts{.name = source.isOnDevice ? "to the host" : "to the device",
                              .type = source.isOnDevice ? "Download" : "Upload",
                              .backend = acceleratedDevice()->name()};
        return addStep(std::move(step), {source}, facts, !source.isOnDevice).front();
    }

    /// Where `reader` finds a value in the layout that it wants, after any steps needed to put it there.
    Location obtain(ValueId value, Layout layout, Device* reader) {
        std::vector<Copy>& copies = copies_[value];
        if (copies.empty()) {
            const Tensor* constant = graph_.constant(value);
            copies.push_back(
                {Layout::Plain, constant != nullptr ? Location{.constant = constant} : addLiteral(operandOf(value))});
        }
        const bool onDevice = reader != nullptr && reader->accelerator() != nullptr;
        const auto isHere = [onDevice](const Copy& copy) { return copy.location.isOnDevice == onDevice; };
        for (const Copy& copy : copies) {
            if (isHere(copy) && (copy.layout == layout || layoutIsMoot(operandOf(value)))) {
                return copy.location;
            }
        }

        // A value that crosses over changes its layout on the device.
        const Operand operand = operandOf(value);
        const Copy first = copies.front();
        if (first.location.isOnDevice && !onDevice) {
            const Location source = obtain(value, layout, acceleratedDevice());
            return copies.emplace_back(Copy{layout, addTransfer(source, operand.denseBytes())}).location;
        }
        const auto here = std::ranges::find_if(copies, isHere);
        if (here == copies.end()) {
            copies.push_back({first.layout, addTransfer(first.location, operand.denseBytes()), reader});
            return obtain(value, layout, reader);
        }

        // Whichever device uses the special layout knows how to convert it.
        const Copy source = *here;
        Device& converter = layout == Layout::Plain ? *source.writer : *reader;
        const StepFacts facts{.name = layout == Layout::Plain ? "to plain" : "to channels-last",
                              .type = "Relayout",
                              .backend = converter.name()};
        const Location result =
            addStep(converter.relayout(operand, layout), {source.location}, facts, onDevice).front();
        return copies.emplace_back(Copy{layout, result, &converter}).location;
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
            const std::vector<Copy>& copies = copies_[node.inputs.front()];
            Device* holder = !copies.empty() && copies.front().location.isOnDevice ? acceleratedDevice() : nullptr;
            const Location location = obtain(node.inputs.front(), Layout::Plain, holder);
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
        const std::vector<Location> outputs =
            addStep(std::move(step), std::move(inputs), std::move(facts), device.accelerator() != nullptr);
        plan_.steps.back().node = &node;
        for (std::size_t index = 0; index < outputs.size(); ++index) {
            copies_[node.outputs[index]].push_back({writes[index].layout, outputs[index], &device});
        }
    }

    Planner& planner_;
    const Graph& graph_;
    Accelerator* accelerator_;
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
