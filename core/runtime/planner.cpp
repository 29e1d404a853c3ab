#include "core/runtime/planner.h"

#include "core/base/error.h"
#include "core/passes/half_values.h"
#include "core/runtime/device_image.h"

namespace glyphscope {
namespace {

/// A node has a kernel for f32, one for int16, and one for any lower precision.
constexpr std::size_t kSlotsPerNode = 3;

/// Whether both layouts put the elements in the same order.
bool layoutIsMoot(const Operand& operand) {
    return std::ranges::all_of(operand.shapes,
                               [](const Shape& shape) { return shape[1] == 1 || shape[2] * shape[3] == 1; });
}

StepFacts factsOfConversion(const Operand& from, Format to) {
    if (from.element == to.element) {
        return {.name = to.layout == Layout::Plain ? "to plain" : "to channels-last", .type = "Relayout"};
    }
    constexpr std::array kNames{"to f32", "to f16", "to bytes", "to bf16"};
    return {.name = kNames.at(static_cast<std::size_t>(to.element)), .type = "Cast"};
}

} // namespace

/// The state of making one plan.
class Planner::Builder {
public:
    Builder(Planner& planner, const PlanRequest& request)
        : planner_(planner), request_(request), graph_(planner.graph_), accelerator_(planner.backend_.accelerator()),
          pack_(planner.inference_.infer(request.shapes)), copies_(graph_.valueCount()) {
        plan_.steps.reserve(graph_.nodes.size());
        facts_.steps.reserve(graph_.nodes.size());
        plan_.tables.resize(accelerator_ != nullptr ? sizeof(KernelNotes) : 0);
    }

    Plan build() && {
        for (const GraphInput& input : graph_.inputs) {
            request_.takesImage ? addImageInput(input.value) : addInput(input.value);
        }
        for (std::size_t index = 0; index < graph_.nodes.size(); ++index) {
            addNode(index);
        }
        for (const ValueId value : graph_.outputs) {
            addOutput(value);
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
        facts_.shapes = pack_.shapes();
        return std::move(plan_);
    }

private:
    /// A value, stored in one format.
    struct Copy {
        Format format;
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

    Operand operandAs(ValueId value, Format format) {
        Operand operand = pack_.operandOf(value);
        operand.layout = format.layout;
        operand.element = format.element;
        return operand;
    }

    /// As its producer wrote it.
    Format storedFormatOf(ValueId value) const {
        return copies_[value].empty() ? Layout::Plain : copies_[value].front().format;
    }

    /// The element that a device has for the values between products.
    Element narrowElementOn(Device& device) const {
        if (device.accelerator() != nullptr) {
            return request_.precision == Precision::Float16 ? Element::Half : Element::Native;
        }
        // A careful run keeps the session's tensors. A quantised network's multiples would not stay exact.
        const Precision precision = request_.precision == Precision::Float32 ? request_.precision : planner_.precision_;
        const bool isRough = precision == Precision::BFloat16 || (precision == Precision::Int8 && !graph_.isQuantised);
        return isRough && accelerator_ == nullptr && device.storesBFloats() ? Element::BFloat : Element::Native;
    }

    Element elementSuitedTo(ValueId value, Device& device) const {
        return planner_.suitsHalves_[value] && pack_.typeOf(value) == DataType::Float ? narrowElementOn(device)
                                                                                      : Element::Native;
    }

    void addInput(ValueId value) {
        const Operand& operand = pack_.operandOf(value);
        plan_.inputs.push_back({operand, addBlock(operand.denseBytes(), false, Space::Role::Input)});
        copies_[value].push_back({Layout::Plain, plan_.inputs.back().location});
    }

    void addImageInput(ValueId value) {
        Device& device = *acceleratedDevice();
        Step upload{"pinned copy"};
        upload.run = [](const Buffers& buffers) {
            if (const DeviceImage& image = buffers.image->image; !image.copy) {
                buffers.stream->upload(buffers.deviceImage, image.pixels);
            }
        };
        addStep(std::move(upload), {}, {.name = "page", .type = "Upload", .backend = device.name(), .value = value},
                true);
        Step step = device.cutOut(operandAs(value, {Layout::Plain, elementSuitedTo(value, device)}));
        const Format format(step.writes.front().layout, step.writes.front().element);
        StepFacts facts{.name = "from the page", .type = "CutOut", .backend = device.name(), .value = value};
        copies_[value].push_back({format, addStep(std::move(step), {}, std::move(facts), true).front(), &device});
    }

    void addOutput(ValueId value) {
        const bool isOnDevice = !copies_[value].empty() && copies_[value].front().location.isOnDevice;
        const bool isFloat = pack_.typeOf(value) == DataType::Float;
        const Format format(Layout::Plain, isOnDevice && isFloat ? request_.results : Element::Native);
        const Location location = obtain(value, format, nullptr);
        plan_.outputs.push_back({operandAs(value, format), location});
    }

    /// The outputs' places last until the next step is added.
    const std::vector<Location>& addStep(Step step, std::vector<Location> inputs, StepFacts facts,
                                         bool writesOnDevice) {
        const PlannedStep& planned = plan_.steps.emplace_back(assemble(step, std::move(inputs), facts, writesOnDevice));
        plan_.mayLeaveNotes = plan_.mayLeaveNotes || step.mayLeaveNotes;
        facts.kernel = std::move(step.kernel);
        facts.scratchBytes = step.scratchBytes;
        facts_.steps.push_back(std::move(facts));
        return planned.outputs;
    }

    /// Gives the next step its blocks and its table, and counts their bytes.
    PlannedStep assemble(Step& step, std::vector<Location> inputs, StepFacts& facts, bool writesOnDevice) {
        PlannedStep planned{std::move(step.run), std::move(inputs), {}, {}};
        if (step.scratchBytes > 0) {
            planned.scratch = addBlock(step.scratchBytes, writesOnDevice, Space::Role::Scratch);
        }
        facts.isQueued = writesOnDevice || std::ranges::any_of(planned.inputs, &Location::isOnDevice);
        planned.downloads = facts.isQueued && !writesOnDevice;
        planned.tableOffset = plan_.tables.size();
        plan_.tables.insert(plan_.tables.end(), step.table.begin(), step.table.end());
        for (const Location& input : planned.inputs) {
            facts.inputBytes += keepAlive(input);
        }
        for (const Step::Write& write : step.writes) {
            planned.outputs.push_back(addBlock(write.bytes, writesOnDevice, Space::Role::Output));
            facts.outputBytes += write.bytes;
        }
        return planned;
    }

    /// Stores a value that was computed while planning.
    Location addLiteral(ValueId value) {
        const Operand& operand = pack_.operandOf(value);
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
    Location addTransfer(ValueId value, const Location& source, Format format) {
        if (source.constant != nullptr) {
            return {
                .isOnDevice = true, .constant = source.constant, .resident = planner_.residentCopyOf(*source.constant)};
        }
        const std::size_t bytes = operandAs(value, format).denseBytes();
        Step step{"pinned copy", {}, {{Layout::Plain, bytes}}};
        step.run = [bytes, downloads = source.isOnDevice](const Buffers& buffers) {
            downloads ? buffers.stream->download({buffers.outputs[0], bytes}, buffers.deviceInputs[0])
                      : buffers.stream->upload(buffers.deviceOutputs[0], {buffers.inputs[0], bytes});
        };
        StepFacts facts{.name = source.isOnDevice ? "to the host" : "to the device",
                        .type = source.isOnDevice ? "Download" : "Upload",
                        .backend = acceleratedDevice()->name(),
                        .value = value};
        return addStep(std::move(step), {source}, std::move(facts), !source.isOnDevice).front();
    }

    /// Where `reader` finds a value in the format that it wants, after any steps needed to put it there.
    Location obtain(ValueId value, Format format, Device* reader) {
        std::vector<Copy>& copies = copies_[value];
        if (copies.empty()) {
            const Tensor* constant = graph_.constant(value);
            copies.push_back({Layout::Plain, constant != nullptr ? Location{.constant = constant} : addLiteral(value)});
        }
        const bool onDevice = reader != nullptr && reader->accelerator() != nullptr;
        const auto isHere = [onDevice](const Copy& copy) { return copy.location.isOnDevice == onDevice; };
        for (const Copy& copy : copies) {
            if (isHere(copy) && copy.format.element == format.element &&
                (copy.format.layout == format.layout || layoutIsMoot(pack_.operandOf(value)))) {
                return copy.location;
            }
        }
        // A value that crosses over changes its format on the device.
        const Copy first = copies.front();
        if (first.location.isOnDevice && !onDevice) {
            const Location source = obtain(value, format, acceleratedDevice());
            return copies.emplace_back(Copy{format, addTransfer(value, source, format)}).location;
        }
        const auto here = std::ranges::find_if(copies, isHere);
        if (here == copies.end()) {
            copies.push_back({first.format, addTransfer(value, first.location, first.format), reader});
            return obtain(value, format, reader);
        }
        // Whichever device uses the special format knows how to convert it.
        const Copy source = *here;
        Device& converter = format.layout == Layout::Plain && !onDevice ? *source.writer : *reader;
        const Operand operand = operandAs(value, source.format);
        StepFacts facts = factsOfConversion(operand, format);
        facts.backend = converter.name();
        facts.value = value;
        const Location result =
            addStep(converter.convert(operand, format), {source.location}, std::move(facts), onDevice).front();
        return copies.emplace_back(Copy{format, result, &converter}).location;
    }

    void addView(const Node& node) {
        const ValueId input = node.inputs.front();
        const bool isOnDevice = !copies_[input].empty() && copies_[input].front().location.isOnDevice;
        const Format format(Layout::Plain, isOnDevice ? storedFormatOf(input).element : Element::Native);
        const Location location = obtain(input, format, isOnDevice ? acceleratedDevice() : nullptr);
        copies_[node.outputs.front()].push_back({format, location});
    }

    Precision precisionFor(const Node& node, bool isOnDevice) const {
        if (request_.precision == Precision::Float16 && !isOnDevice) {
            return Precision::Float32;
        }
        const bool needsMoreBits = graph_.isQuantised && node.inputStep == 0;
        return request_.precision == Precision::Int8 && needsMoreBits ? Precision::Int16 : request_.precision;
    }

    /// A device on the host gets native elements in place of those that it lacks.
    StepRequest requestFor(const Node& node, Device& device) {
        const bool isOnDevice = device.accelerator() != nullptr;
        StepRequest request{{}, {}, precisionFor(node, isOnDevice)};
        request.inputs.reserve(node.inputs.size());
        for (const ValueId value : node.inputs) {
            if (value == kAbsent) {
                request.inputs.emplace_back();
                continue;
            }
            const Format stored = storedFormatOf(value);
            const bool hasElement = isOnDevice || stored.element == narrowElementOn(device);
            request.inputs.push_back(operandAs(value, hasElement ? stored : stored.layout));
        }
        for (const ValueId value : node.outputs) {
            request.outputs.push_back(operandAs(value, {Layout::Plain, elementSuitedTo(value, device)}));
        }
        return request;
    }

    void addNode(std::size_t index) {
        const Node& node = graph_.nodes[index];
        if (pack_.isKnown(node.outputs.front())) {
            return;
        }
        const auto* cast = node.as<op::Cast>();
        if (cast != nullptr && cast->to == pack_.typeOf(node.inputs.front())) {
            copies_[node.outputs.front()] = copies_[node.inputs.front()]; // As between float16 and float32.
            return;
        }
        if (isView(node.op)) {
            return addView(node);
        }
        StepFacts facts = factsOf(index);
        const auto& devices = planner_.backend_.devices;
        const bool isMoved = devices.size() > 1 && planner_.backend_.tuning.movedTypes.contains(facts.type);
        if (isMoved) {
            facts.fallbackReason = join("you have moved this type off ", devices.front()->name());
        }
        for (std::size_t choice = isMoved ? 1 : 0; choice < devices.size(); ++choice) {
            StepRequest request = requestFor(node, *devices[choice]);
            Prepared prepared = planner_.prepare(index, choice, request);
            if (Step* step = std::get_if<Step>(&prepared)) {
                addNodeStep(node, *devices[choice], std::move(*step), std::move(facts), std::move(request.outputs));
                return;
            }
            if (choice == 0) {
                facts.fallbackReason = std::get<Refusal>(prepared).reason;
            }
        }
        fail(ErrorKind::Unsupported, node.describe(), ": ", facts.fallbackReason);
    }

    StepFacts factsOf(std::size_t index) const {
        const Node& node = graph_.nodes[index];
        StepFacts facts{node.name, std::string(nameOf(node.op)), node.sources};
        facts.value = node.outputs.front();
        facts.isHelper = false;
        std::ranges::copy_if(node.inputs, std::back_inserter(facts.operands),
                             [&](ValueId value) { return value != kAbsent && !pack_.isKnown(value); });
        facts.flops = pack_.flopsOf(index);
        return facts;
    }

    void addNodeStep(const Node& node, Device& device, Step step, StepFacts facts, std::vector<Operand> written) {
        std::vector<Location> inputs(node.inputs.size());
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            if (const std::optional<Format> format = step.reads[index]) {
                inputs[index] = obtain(node.inputs[index], *format, &device);
            } else if (const Tensor* weights = graph_.constant(node.inputs[index])) {
                facts.weightBytes += weights->bytes().size() / sizeof(float) * bytesPerWeight(step.precision);
            }
        }
        facts.backend = device.name();
        const DataType type = pack_.typeOf(node.inputs.front());
        facts.precision = type == DataType::Float ? nameOf(step.precision) : nameOf(type);
        for (std::size_t index = 0; index < written.size(); ++index) {
            written[index].layout = step.writes[index].layout;
            written[index].element = step.writes[index].element;
        }
        const std::vector<Location>& outputs =
            addStep(std::move(step), std::move(inputs), std::move(facts), device.accelerator() != nullptr);
        for (std::size_t index = 0; index < outputs.size(); ++index) {
            const Format format(written[index].layout, written[index].element);
            copies_[node.outputs[index]].push_back({format, outputs[index], &device});
        }
        plan_.steps.back().node = &node;
        plan_.steps.back().written = std::move(written);
    }

    Planner& planner_;
    const PlanRequest& request_;
    const Graph& graph_;
    Accelerator* accelerator_;
    InferredPack pack_;
    std::vector<std::vector<Copy>> copies_; ///< By value; the first is the one that its producer wrote.
    Plan plan_;
    PlanFacts& facts_ = *plan_.facts;
};

Planner::Planner(const Graph& graph, Backend& backend)
    : graph_(graph), backend_(backend), inference_(graph, backend.evaluate), suitsHalves_(valuesForHalves(graph)),
      precision_(backend.precision.value_or(Precision::Float32)), slots_(kSlotsPerNode * graph.nodes.size()) {
    const std::vector<Precision> faster = backend.devices.front()->fasterPrecisions();
    if (graph.isQuantised && !backend.precision && std::ranges::count(faster, Precision::Int8) > 0) {
        precision_ = Precision::Int8; // Its own numbers are kept, so there is nothing to check.
    }
    for (const TensorPtr& constant : graph.constants) {
        weightBytes_ += constant ? constant->bytes().size() : 0;
    }
    backend.arenas.count(MemoryUse::Purpose::Model, weightBytes_);
}

Planner::~Planner() {
    backend_.arenas.discount(MemoryUse::Purpose::Model, weightBytes_);
    for (const Slot& slot : slots_) {
        backend_.arenas.discount(MemoryUse::Purpose::Cache, slot.packedBytes);
    }
}

Plan Planner::plan(const PlanRequest& request) {
    return Builder(*this, request).build();
}

Prepared Planner::prepare(std::size_t node, std::size_t device, const StepRequest& request) {
    Slot& slot =
        slots_[kSlotsPerNode * node + std::min(static_cast<std::size_t>(request.precision), kSlotsPerNode - 1)];
    const std::scoped_lock lock(slot.mutex);
    slot.kernels.resize(backend_.devices.size());
    Kernel& kernel = slot.kernels[device];
    if (!kernel) {
        kernel = backend_.devices[device]->compile(graph_.nodes[node]);
    }
    Prepared prepared = kernel(request);
    if (const Step* step = std::get_if<Step>(&prepared); step != nullptr && step->packedBytes > slot.packedBytes) {
        backend_.arenas.count(MemoryUse::Purpose::Cache, step->packedBytes - slot.packedBytes);
        slot.packedBytes = step->packedBytes;
    }
    return prepared;
}

const DeviceBlock* Planner::residentCopyOf(const Tensor& constant) {
    const std::scoped_lock lock(storing_);
    DeviceBlockPtr& resident = residents_[&constant];
    if (!resident) {
        resident = backend_.accelerator()->store(constant.bytes());
    }
    return resident.get();
}

void Planner::setPrecision(Precision precision) {
    precision_ = precision;
    for (Slot& slot : slots_) {
        slot.kernels.clear();
        backend_.arenas.discount(MemoryUse::Purpose::Cache, slot.packedBytes);
        slot.packedBytes = 0;
    }
}

} // namespace glyphscope
