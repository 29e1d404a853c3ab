#include "backends/plugin.h"

#include "backends/onednn/kernels.h"
#include "backends/onednn/simd/tile_product.h"
#include "core/base/error.h"

#include <mutex>

#include <hwy/targets.h>

namespace glyphscope::onednn {
namespace {

bool hasEmptyItem(const Operand& operand) {
    return std::ranges::any_of(operand.shapes, [](const Shape& shape) { return elementCount(shape) == 0; });
}

bool movesAnyType(const Op& operation) {
    return std::holds_alternative<op::Concat>(operation) || std::holds_alternative<op::Split>(operation) ||
           std::holds_alternative<op::Slice>(operation) || std::holds_alternative<op::Transpose>(operation) ||
           std::holds_alternative<op::Expand>(operation) || std::holds_alternative<op::Gather>(operation);
}

bool takesTruthValues(const Op& operation) {
    const auto* unary = std::get_if<op::Unary>(&operation);
    return std::holds_alternative<op::Where>(operation) ||
           (unary != nullptr && unary->activation.function == Function::Not);
}

Prepared prepareAny(const Op& operation, const StepRequest& request, NodeState& state) {
    const DataType type = request.inputs[0].type;
    const bool takesType =
        type == DataType::Float || movesAnyType(operation) || (type == DataType::Bool && takesTruthValues(operation));
    if (!takesType) {
        return Refusal{"its data is not float"};
    }
    if (hasEmptyItem(request.inputs[0]) || std::ranges::any_of(request.outputs, hasEmptyItem)) {
        return Refusal{"a tensor is empty"};
    }
    return std::visit(
        [&](const auto& typed) -> Prepared {
            if constexpr (requires { prepare(typed, request, state); }) {
                return prepare(typed, request, state);
            } else {
                return Refusal{"this backend has no kernel for it"};
            }
        },
        operation);
}

class CpuDevice final : public Device {
public:
    explicit CpuDevice(const DeviceOptions& options) : workers_(options.threads) {}

    std::string name() const override { return "onednn"; }

    std::string description() const override {
        constexpr std::array kWidthNames{"128-bit vectors", "AVX2", "AVX-512"};
        return join("CPU with ", kWidthNames.at(static_cast<std::size_t>(vectorWidth())),
                    multipliesTiles() ? " and AMX, " : ", ", workers_.count(),
                    workers_.count() == 1 ? " thread, " : " threads, ", libraryVersion());
    }

    std::vector<Precision> fasterPrecisions() const override {
        using enum Precision;
        if (vectorWidth() == VectorWidth::Narrow) {
            return {};
        }
        return {Int8, BFloat16, Int16};
    }

    Kernel compile(const Node& node) override {
        return [operation = node.op,
                state = std::make_shared<NodeState>(NodeState{workers_, node.inputStep})](const StepRequest& request) {
            state->allowed = request.precision;
            state->used = Precision::Float32;
            Prepared prepared = prepareAny(operation, request, *state);
            if (Step* step = std::get_if<Step>(&prepared)) {
                step->packedBytes = state->bytes();
                step->precision = state->used;
            }
            return prepared;
        };
    }

    Step relayout(const Operand& operand, Layout target) override { return convert(operand, target); }
    Step convert(const Operand& operand, Format target) override {
        return prepareConversion(operand, target, workers_);
    }

    bool fusesExpandProject() const override { return true; }
    bool looksUpActivations() const override { return true; }
    bool storesBFloats() const override { return vectorWidth() != VectorWidth::Narrow; }

    int lanes() const override { return workers_.available(); }

    void fanOut(std::size_t count, const std::function<void(std::size_t)>& job) override {
        const auto jobs = static_cast<Dim>(count);
        workers_.runInOrder(jobs, [&](Dim index, Dim /*end*/, int /*worker*/) { job(index); });
    }

    void withThreads(int threads, const std::function<void()>& job) override {
        const ThreadLimit limit(threads);
        job();
    }

private:
    Workers workers_;
};

/// Our loops use no wider vectors than oneDNN does, so that one setting limits both.
void matchVectorWidth() {
#if HWY_ARCH_X86
    const VectorWidth width = vectorWidth();
    if (width != VectorWidth::Avx512) {
        hwy::DisableTargets(HWY_AVX3 | HWY_AVX3_DL | (width == VectorWidth::Avx2 ? 0 : HWY_AVX2));
    }
#endif
}

std::shared_ptr<Device> open(const DeviceOptions& options) {
    static std::once_flag matched;
    std::call_once(matched, [&] {
        matchVectorWidth();
        translator = options.hostTranslator;
    });
    return std::make_shared<CpuDevice>(options);
}

} // namespace
} // namespace glyphscope::onednn

GLYPHSCOPE_EXPORT const glyphscope::PluginEntry* glyphscopePlugin() {
    static constexpr glyphscope::PluginEntry kEntry{glyphscope::kPluginAbi, glyphscope::onednn::open};
    return &kEntry;
}
