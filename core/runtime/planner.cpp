#include "core/runtime/planner.h"

#include "core/graph/error.h"
#include "core/graph/layer_table.h"

#include <numeric>
#include <utility>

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
    Builder(Planner& planner, std::vector<ValueInfos> items, Precision precision)
        : planner_(planner), precision_(precision), graph_(planner.graph_),
          accelerator_(planner.backend_.accelerator()), infos_(std::move(items)), copies_(graph_.valueCount()) {}

    Plan build() && {
        for (const GraphInput& input : graph_.inputs) {
            const Operand operand = operandOf(input.value);
            plan_.inputs.push_back({operand, addBlock(operand.denseBytes(), false, Space::Role::Input)});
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
        facts_.host.memory = planMemory(facts_.host.blocks);
        if (accelerator_ != nullptr) {
            plan_.tablesLocation = addBlock(plan_.tables.size(), true, Space::Role::Tables);
            facts_.device.blocks.back().firstStep = 0;
            facts_.device.memory = planMemory(facts_.device.blocks, accelerator_->largestBlock());
        }
        for (TensorInfo& info : infos_.front()) {
            facts_.shapes.push_back(std::move(info.shape));
        }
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
    Space& spaceOn(bool isOnDevice) { return isOnDevice ? facts_.device : facts_.host; }

    Location addBlock(std::size_t bytes, bool isOnDevice, Space::Role role) {
        Space& space = spaceOn(isOnDevice);
        space.blocks.push_back({bytes, nextStep(), nextStep()});
        space.roles.push_back(role);
        return {static_cast<int>(space.blocks.size() - 1), isOnDevice};
    }

    /// Keeps a block until the step that is added next, and returns its size.
    std::size_t keepAlive(const Location& location) {
        if (location.block == Location::kNoBlock) {
            return location.constant != nullptr ? location.constant->bytes().size() : 0;
        }
        Block& block = spaceOn(location.isOnDevice).blocks[location.block];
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
                            step.scratchBytes > 0 ? addBlock(step.scratchBytes, writesOnDevice, Space::Role::Scratch)
                                                  : Location{}};
        facts.isQueued = writesOnDevice || std::ranges::any_of(planned.inputs, &Location::isOnDevice);
        planned.tableOffset = plan_.tables.size();
        plan_.tables.insert(plan_.tables.end(), step.table.begin(), step.table.end());
        for (const Location& input : planned.inputs) {
            facts.inputBytes += keepAlive(input);
        }
        for (const Step::Write& write : step.writes) {
            planned.outputs.push_back(addBlock(write.bytes, writesOnDevice, Space::Role::Output));
            facts.outputBytes += write.bytes;
        }
        facts.kernel = std::move(step.kernel);
        facts.scratchBytes = step.scratchBytes;
        facts_.steps.push_back(std::move(facts));
        return plan_.steps.emplace_back(std::move(planned)).outputs;
    }

    /// Stores a value that was computed while planning.
    Location addLiteral(ValueId value) {
        const Operand operand = operandOf(value);
        Step step{"copy", {}, {{Layout::Plain, operand.denseBytes()}}};
        step.run = [known = operand.known](const Buffers& buffers) {
            std::byte* next = buffers.outputs[0];
            for (const TensorPtr& item : known) {
                next = std::ranges::copy(item->bytes(), next).out;
            }
        };
        return addStep(std::move(step), {},
                       {.name = "planned value", .type = "Literal", .backend = "host", .value = value}, false)
            .front();
    }

    /// Copies a value to the other side.
    Location addTransfer(ValueId value, const Location& source, std::size_t bytes) {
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
                              .backend = acceleratedDevice()->name(),
                              .value = value};
        return addStep(std::move(step), {source}, facts, !source.isOnDevice).front();
    }

    /// Where `reader` finds a value in the layout that it wants, after any steps needed to put it there.
    Location obtain(ValueId value, Layout layout, Device* reader) {
        std::vector<Copy>& copies = copies_[value];
        if (copies.empty()) {
            const Tensor* constant = graph_.constant(value);
            copies.push_back({Layout::Plain, constant != nullptr ? Location{.constant = constant} : addLiteral(value)});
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
            return copies.emplace_back(Copy{layout, addTransfer(value, source, operand.denseBytes())}).location;
        }
        const auto here = std::ranges::find_if(copies, isHere);
        if (here == copies.end()) {
            copies.push_back({first.layout, addTransfer(value, first.location, operand.denseBytes()), reader});
            return obtain(value, layout, reader);
        }

        // Whichever device uses the special layout knows how to convert it.
        const Copy source = *here;
        Device& converter = layout == Layout::Plain ? *source.writer : *reader;
        const StepFacts facts{.name = layout == Layout::Plain ? "to plain" : "to channels-last",
                              .type = "Relayout",
                              .backend = converter.name(),
                              .value = value};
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
        StepRequest request{{}, {}, precision_};
        const std::size_t slot = 2 * index + (precision_ == Precision::Float32 ? 0 : 1);
        for (const ValueId value : node.inputs) {
            request.inputs.push_back(operandOf(value));
        }
        for (const ValueId value : node.outputs) {
            request.outputs.push_back(operandOf(value));
        }

        StepFacts facts = factsOf(node);
        const auto& devices = planner_.backend_.devices;
        const bool isMoved = devices.size() > 1 && planner_.backend_.tuning.movedTypes.contains(facts.type);
        if (isMoved) {
            facts.fallbackReason = join("you have moved this type off ", devices.front()->name());
        }
        for (std::size_t choice = isMoved ? 1 : 0; choice < devices.size(); ++choice) {
            Kernel& kernel = planner_.kernels_[slot][choice];
            if (!kernel) {
                kernel = devices[choice]->compile(node);
            }
            Prepared prepared = kernel(request);
            if (Step* step = std::get_if<Step>(&prepared)) {
                planner_.countPacked(slot, step->packedBytes);
                addNodeStep(node, *devices[choice], std::move(*step), std::move(facts), std::move(request.outputs));
                return;
            }
            if (choice == 0) {
                facts.fallbackReason = std::get<Refusal>(prepared).reason;
            }
        }
        fail(ErrorKind::Unsupported, node.describe(), ": ", facts.fallbackReason);
    }

    StepFacts factsOf(const Node& node) const {
        StepFacts facts{node.name, std::string(nameOf(node.op)), node.sources};
        facts.value = node.outputs.front();
        facts.isHelper = false;
        std::ranges::copy_if(node.inputs, std::back_inserter(facts.operands),
                             [&](ValueId value) { return value != kAbsent && !infos_.front()[value].known; });
        for (const ValueInfos& item : infos_) {
            facts.flops += flopsOf(node, item);
        }
        return facts;
    }

    void addNodeStep(const Node& node, Device& device, Step step, StepFacts facts, std::vector<Operand> written) {
        const std::size_t shrinkage = step.usesHalf ? 2 : 1 << static_cast<int>(step.precision);
        std::vector<Location> inputs(node.inputs.size());
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            if (const std::optional<Layout> layout = step.reads[index]) {
                inputs[index] = obtain(node.inputs[index], *layout, &device);
            } else if (const Tensor* weights = graph_.constant(node.inputs[index])) {
                facts.weightBytes += weights->bytes().size() / shrinkage;
            }
        }
        facts.backend = device.name();
        const DataType type = infos_.front()[node.inputs.front()].type;
        const char* floats = step.usesHalf ? "f16" : nameOf(step.precision);
        facts.precision = type == DataType::Float ? floats : nameOf(type);
        const std::vector<Step::Write> writes = step.writes;
        const std::vector<Location> outputs =
            addStep(std::move(step), std::move(inputs), std::move(facts), device.accelerator() != nullptr);
        plan_.steps.back().node = &node;
        for (std::size_t index = 0; index < outputs.size(); ++index) {
            copies_[node.outputs[index]].push_back({writes[index].layout, outputs[index], &device});
            written[index].layout = writes[index].layout;
        }
        plan_.steps.back().written = std::move(written);
    }

    Planner& planner_;
    Precision precision_;
    const Graph& graph_;
    Accelerator* accelerator_;
    std::vector<ValueInfos> infos_;         ///< By item.
    std::vector<std::vector<Copy>> copies_; ///< By value; the first is the one that its producer wrote.
    Plan plan_;
    PlanFacts& facts_ = *plan_.facts;
};

Planner::Planner(const Graph& graph, Backend& backend)
    : graph_(graph), backend_(backend), precision_(backend.precision.value_or(Precision::Float32)),
      kernels_(2 * graph.nodes.size(), std::vector<Kernel>(backend.devices.size())), packedBytes_(kernels_.size()) {
    for (const TensorPtr& constant : graph.constants) {
        weightBytes_ += constant ? constant->bytes().size() : 0;
    }
    backend.arenas.count(MemoryUse::Purpose::Model, weightBytes_);
}

Planner::~Planner() {
    backend_.arenas.discount(MemoryUse::Purpose::Model, weightBytes_);
    backend_.arenas.discount(MemoryUse::Purpose::Cache, std::reduce(packedBytes_.begin(), packedBytes_.end()));
}

void Planner::countPacked(std::size_t slot, std::size_t bytes) {
    if (std::size_t& counted = packedBytes_[slot]; bytes > counted) {
        backend_.arenas.count(MemoryUse::Purpose::Cache, bytes - counted);
        counted = bytes;
    }
}

std::vector<ValueInfos> Planner::infer(const PackShapes& shapes) const {
    std::vector<ValueInfos> items;
    for (const std::vector<Shape>& item : shapes) {
        items.push_back(inferShapes(graph_, item, backend_.evaluate));
    }
    return items;
}

Plan Planner::plan(std::vector<ValueInfos> items, Precision precision) {
    return Builder(*this, std::move(items), precision).build();
}

void Planner::setPrecision(Precision precision) {
    precision_ = precision;
    for (std::size_t slot = 1; slot < kernels_.size(); slot += 2) {
        std::ranges::fill(kernels_[slot], nullptr);
        backend_.arenas.discount(MemoryUse::Purpose::Cache, std::exchange(packedBytes_[slot], 0));
    }
}

} // namespace glyphscope
