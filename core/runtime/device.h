#pragma once

// The backend interface. Any change to a type in this file or in core/graph needs a new kPluginAbi.

#include "core/base/error.h"
#include "core/graph/graph.h"
#include "core/graph/shape_list.h"
#include "core/runtime/accelerator.h"
#include "core/runtime/device_options.h"
#include "core/runtime/precision.h"

#include <functional>
#include <optional>
#include <set>

namespace glyphscope {

/// The order of a tensor's elements in memory. Shapes are always given in the logical (NCHW) order.
enum class Layout {
    Plain,        ///< Row-major.
    ChannelsLast, ///< NHWC; for tensors of 4 dimensions only.
};

/// How a buffer holds each of its values. Only floats have other elements than the native ones.
enum class Element {
    Native, ///< As a Tensor of its type does.
    Half,   ///< This and the next only on an accelerator.
    Byte,   ///< A result from 0 to 1, in 255ths and rounded up, so that comparing it with a 255th stays exact.
    BFloat, ///< Only in the channels-last tensors of a device that storesBFloats().
};

std::size_t sizeOf(DataType type, Element element);

struct Format {
    Format(Layout order, Element holder = Element::Native) : layout(order), element(holder) {}

    Layout layout;
    Element element;
};

/// An input or output of a step. A run covers one or more items, such as text lines of different widths, and
/// the operand's buffer holds each item's tensor directly after the one before.
struct Operand {
    DataType type = DataType::Float;
    Layout layout = Layout::Plain;
    ShapeList shapes{}; ///< One per item; empty for an input that is left out.
    /// The contents, where planning knows them: one per item, or just one if it is shared.
    std::vector<TensorPtr> known{};
    bool shared = false; ///< A constant: stored once for all items.
    Element element = Element::Native;

    bool present() const { return !shapes.empty(); }
    std::size_t rank() const { return shapes.front().size(); }
    /// Whether an axis has the same size in every item.
    bool agreesOn(std::size_t axis) const;
    /// Where each item starts, in elements.
    const std::vector<Dim>& offsets() const { return shapes.offsets(); }
    /// The elements of all items together.
    Dim elements() const { return shapes.elements(); }
    std::size_t denseBytes() const { return elements() * sizeOf(type, element); }
    /// The distance between neighbours along each logical axis of an item, if it were stored as `as`.
    Shape strides(std::size_t item, Layout as) const;
};

/// What a kernel is asked to compute. Inputs have the layouts and elements that would need no conversion,
/// and outputs the elements that would suit them best.
struct StepRequest {
    std::vector<Operand> inputs;
    std::vector<Operand> outputs;
    Precision precision = Precision::Float32; ///< The lowest that the step may use.

    std::size_t items() const { return outputs.front().shapes.size(); }
    bool has(std::size_t input) const { return input < inputs.size() && inputs[input].present(); }
    const Tensor* known(std::size_t input, std::size_t item) const {
        const bool isKnown = has(input) && !inputs[input].known.empty();
        return isKnown ? inputs[input].known[inputs[input].shared ? 0 : item].get() : nullptr;
    }
    /// One item's shapes of the first inputs; null for those that are left out.
    template <std::size_t kCount>
    std::array<const Shape*, kCount> shapesOf(std::size_t item) const {
        std::array<const Shape*, kCount> shapes{};
        for (std::size_t input = 0; input < kCount; ++input) {
            shapes.at(input) = has(input) ? &inputs[input].shapes[item] : nullptr;
        }
        return shapes;
    }
    /// Where an item starts in an input; 0 if that is left out.
    Dim offsetOf(std::size_t input, std::size_t item) const { return has(input) ? inputs[input].offsets()[item] : 0; }
};

struct ImageInput;

/// The memory of one execution of a step. No two buffers overlap, except that inputs may repeat.
struct Buffers {
    std::vector<std::byte*> inputs; ///< Null for inputs that the step does not read.
    std::vector<std::byte*> outputs;
    std::byte* scratch = nullptr;

    /// An accelerator's steps get these instead.
    std::vector<DeviceAddress> deviceInputs{};
    std::vector<DeviceAddress> deviceOutputs{};
    DeviceAddress deviceScratch{};
    DeviceAddress deviceTable{};
    DeviceAddress deviceNotes{}; ///< The run's KernelNotes.
    DeviceStream* stream = nullptr;
    const ImageInput* image = nullptr; ///< If the run has one, which then lies at `deviceImage`.
    DeviceAddress deviceImage{};

    template <typename T = float>
    const T* in(std::size_t index) const {
        return index < inputs.size() ? reinterpret_cast<const T*>(inputs[index]) : nullptr;
    }
    template <typename T = float>
    T* out(std::size_t index = 0) const {
        return reinterpret_cast<T*>(outputs[index]);
    }
};

/// One node, ready to run on one set of shapes. It keeps no state, so several threads may run it at once.
struct Step {
    struct Write {
        Layout layout = Layout::Plain;
        /// Set by the backend and never derived from the shape: a layout may need more room than its elements.
        std::size_t bytes = 0;
        Element element = Element::Native;
    };

    std::string kernel;
    /// The format wanted for each input. Inputs without one are not read when the step runs.
    std::vector<std::optional<Format>> reads{};
    std::vector<Write> writes{};
    std::size_t scratchBytes = 0;
    std::function<void(const Buffers&)> run{};
    /// What an accelerator's kernels need to know about each item. All tables of a plan are uploaded together.
    std::vector<std::byte> table{};
    bool mayLeaveNotes = false; ///< See KernelNotes.
    /// All the host memory that its kernel holds by now, such as packed weights.
    std::size_t packedBytes = 0;
    Precision precision = Precision::Float32;

    /// A step that reads the listed inputs and writes every output, all densely in one layout.
    static Step dense(std::string kernel, const StepRequest& request, Layout layout,
                      const std::vector<std::size_t>& inputsRead);
};

/// Why a backend leaves a node to the next one.
struct Refusal {
    std::string reason;
};

using Prepared = std::variant<Step, Refusal>;

/// One node on one device. It owns the packed weights, and outlives the steps that it prepares.
/// Calls are never concurrent.
using Kernel = std::function<Prepared(const StepRequest&)>;

class Device {
public:
    Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    /// As `--backend` spells it.
    virtual std::string name() const = 0;
    /// The hardware and library behind it, for people.
    virtual std::string description() const = 0;
    /// Tells it from other devices, whatever its options.
    virtual std::string hardware() const { return name(); }

    /// The one that it was opened for, as `--precision` spells it.
    virtual std::string precision() const { return "f32"; }
    /// Those that it runs faster than f32, the fastest first.
    virtual std::vector<Precision> fasterPrecisions() const { return {}; }
    /// Null for a device that computes in the host's memory.
    virtual Accelerator* accelerator() { return nullptr; }

    /// Called once for each node. Costly preparation waits for the kernel's first step.
    virtual Kernel compile(const Node& node) = 0;
    /// A step that copies its one input to another layout.
    virtual Step relayout(const Operand& operand, Layout target) = 0;
    /// Likewise, and to other elements, if it has any.
    virtual Step convert(const Operand& operand, Format target) { return relayout(operand, target.layout); }

    /// The names of its kernels that have a plain one to stand in for them, and are in use.
    virtual std::vector<std::string> fastKernels() const { return {}; }
    /// Whether ExpandProject is faster on it than two convolutions.
    virtual bool fusesExpandProject() const { return false; }
    /// Whether it has Function::Lookup. No other device is given that.
    virtual bool looksUpActivations() const { return false; }
    /// Whether the tensors between its products may be bf16, where it multiplies in bf16 or int8.
    virtual bool storesBFloats() const { return false; }
    /// The largest page that it cuts inputs out of itself; 0 if it cannot.
    virtual std::size_t mostImageBytes() const { return 0; }
    /// A step that writes a run's ImageInput to `input`, in a layout of its choice.
    virtual Step cutOut(const Operand& input);

    /// How many runs fanOut() keeps going at once.
    virtual int lanes() const { return 1; }
    /// Calls job(0) to job(count - 1), starting them in order, and returns when all are done. Independent runs use
    /// the cores better side by side than split up step by step. If a job throws, so does this.
    virtual void fanOut(std::size_t count, const std::function<void(std::size_t)>& job);

    /// Calls `job`, whose runs then use at most `threads` of the device's, so that other pages can use the rest.
    virtual void withThreads(int /*threads*/, const std::function<void()>& job) { job(); }
};

} // namespace glyphscope
