#include "core/import/paddle/layer.h"

#include <cmath>

namespace glyphscope::paddle {
namespace {

/// For training, or a hint for one of Paddle's own kernels.
bool hasNoEffect(const std::string& attribute) {
    // clang-format off
    static const std::set<std::string> kNames{
        "entry", "entry_config", "exhaustive_search", "fix_seed", "force_cpu", "fuse_brelu_threshold", "infer_flags",
        "is_distributed", "is_sparse", "is_test", "mkldnn_data_type", "momentum", "name", "onednn_data_type",
        "out_threshold", "place", "place_type", "remote_prefetch", "scale_out", "scale_x", "scale_y", "search_times",
        "seed", "skip_eager_deletion_vars", "skip_quant", "stop_gradient", "struct_name", "table_class",
        "trainable_statistics", "use_cudnn", "use_global_stats", "use_mkldnn", "use_onednn", "with_quant_attr",
        "workspace_size_MB", "x_data_format", "y_data_format"};
    // clang-format on
    return attribute.starts_with("op_") || attribute.starts_with("Scale_") || kNames.contains(attribute);
}

/// Paddle writes every attribute that an operation could have, and leaves the unused ones zero or empty.
bool isSwitchedOff(const Attribute& attribute) {
    return std::visit(
        []<typename T>(const T& value) {
            if constexpr (std::is_arithmetic_v<T>) {
                return value == 0;
            } else if constexpr (requires { value.empty(); }) {
                return value.empty();
            } else {
                return false;
            }
        },
        attribute);
}

Dim toWhole(double number) {
    require(std::isfinite(number), "an integer is not finite");
    return static_cast<Dim>(std::clamp(number, -0x1p62, 0x1p62));
}

} // namespace

Tensor tensorOf(DataType type, Shape shape, const std::vector<double>& numbers) {
    if (type == DataType::Float) {
        return Tensor::of(std::move(shape), std::vector<float>(numbers.begin(), numbers.end()));
    }
    if (type == DataType::Int) {
        std::vector<Dim> wholes(numbers.size());
        std::ranges::transform(numbers, wholes.begin(), toWhole);
        return Tensor::of(std::move(shape), wholes);
    }
    std::vector<Bool> truths(numbers.size());
    std::ranges::transform(numbers, truths.begin(), [](double number) { return number != 0; });
    return Tensor::of(std::move(shape), truths);
}

Layer::Layer(Graph& graph, Scope& scope, const Program& program, const Operation& operation)
    : Emitter(graph, operation.name, operation.origin), Attributes{operation.attributes}, scope_(scope),
      program_(program), operation_(operation) {
    for (const auto& [slot, names] : operation.inputs) {
        unreadInputs_.insert(slot);
    }
}

const std::string& Layer::inputName(const std::string& slot) {
    require(has(slot) && operation_.inputs.at(slot).size() == 1, "input ", slot, " must be one variable");
    unreadInputs_.erase(slot);
    return operation_.inputs.at(slot).front();
}

std::vector<std::string> Layer::outputNames(const std::string& slot) const {
    const auto found = operation_.outputs.find(slot);
    return found != operation_.outputs.end() ? found->second : std::vector<std::string>();
}

const Variable& Layer::declared(const std::string& slot) const {
    const std::vector<std::string> names = has(slot) ? operation_.inputs.at(slot) : outputNames(slot);
    const auto found = names.empty() ? program_.variables.end() : program_.variables.find(names.front());
    require(found != program_.variables.end(), slot, " is not declared as a tensor");
    require(found->second.shape.size() <= kMaxRank, slot, " has more than ", kMaxRank, " dimensions");
    return found->second;
}

ValueId Layer::in(const std::string& slot) {
    inputName(slot);
    return all(slot).front();
}

std::vector<ValueId> Layer::all(const std::string& slot) {
    require(has(slot), "input ", slot, " is missing");
    unreadInputs_.erase(slot);
    std::vector<ValueId> values;
    for (const std::string& name : operation_.inputs.at(slot)) {
        const auto found = scope_.values.find(name);
        require(found != scope_.values.end(), "'", name, "' is read before anything computes it");
        values.push_back(found->second);
    }
    return values;
}

const Tensor& Layer::constantIn(const std::string& slot) {
    const Tensor* tensor = graph().constant(in(slot));
    if (tensor == nullptr) {
        refuse(join("a computed ", slot));
    }
    return *tensor;
}

std::optional<double> Layer::knownNumber(const std::string& slot) {
    const Tensor* tensor = graph().constant(in(slot));
    std::optional<double> number;
    if (tensor != nullptr && tensor->count() == 1) {
        withElementType(tensor->type(), [&]<typename T>(T) { number = static_cast<double>(tensor->values<T>()[0]); });
    }
    return number;
}

ValueId Layer::listIn(const std::string& attribute, std::vector<std::string> slots) {
    const Shape stated = integers(attribute);
    slots.push_back(attribute);
    std::vector<ValueId> pieces;
    for (const std::string& slot : slots) {
        if (pieces.empty() && has(slot)) {
            pieces = all(slot);
        }
        unreadInputs_.erase(slot);
    }
    for (ValueId& piece : pieces) {
        piece = reshape(piece, {-1});
    }
    return pieces.empty() ? list(stated) : emit(op::Concat{0}, pieces);
}

Shape Layer::fixedList(const std::string& name) {
    Shape stated = integers(name);
    if (!has(name)) {
        return stated;
    }
    const std::span<const Dim> values = constantIn(name).ints();
    return {values.begin(), values.end()};
}

float Layer::fixedNumber(const std::string& name, float fallback) {
    const float stated = number(name, fallback);
    const std::optional<double> value = has(name) ? knownNumber(name) : stated;
    if (!value) {
        refuse(join("a computed ", name));
    }
    return static_cast<float>(*value);
}

Dim Layer::fixedInteger(const std::string& name, Dim fallback) {
    return toWhole(fixedNumber(name, static_cast<float>(fallback)));
}

void Layer::out(const std::vector<ValueId>& values, const std::string& slot) {
    const std::vector<std::string> names = outputNames(slot);
    require(names.empty() || names.size() == values.size(), "output ", slot, " must have ", values.size(),
            " variables");
    for (std::size_t index = 0; index < names.size(); ++index) {
        scope_.values[names[index]] = values[index];
    }
}

void Layer::finish() {
    for (const char* name : {"data_format", "data_layout"}) {
        choice<bool>(name, {{"NCHW", true}, {"AnyLayout", true}, {"", true}});
    }
    std::erase_if(attributes,
                  [](const auto& entry) { return hasNoEffect(entry.first) || isSwitchedOff(entry.second); });
    refuseUnread();
    if (!unreadInputs_.empty()) {
        refuse("input " + listed(unreadInputs_));
    }
}

} // namespace glyphscope::paddle
