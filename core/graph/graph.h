#pragma once

#include "core/graph/ops.h"
#include "core/graph/value_id.h"

#include <map>
#include <optional>
#include <string>

namespace glyphscope {

/// A dimension of a declared shape that the caller chooses.
inline constexpr Dim kDynamic = -1;

struct Node {
    std::string name;
    Op op;
    std::vector<ValueId> inputs;
    std::vector<ValueId> outputs;
    /// The model's layers that a fused node stands for; empty if it is not fused.
    std::vector<std::string> sources{};
    /// The line of the training code that made the layer, if the file tells.
    std::string origin{};
    /// In a quantised model's product: the input holds 256 multiples of this, and each channel's weights fit a byte.
    float inputStep = 0;

    ValueId input(std::size_t index) const { return index < inputs.size() ? inputs[index] : kAbsent; }
    template <typename T>
    const T* as() const {
        return std::get_if<T>(&op);
    }
    /// "Conv 'stem'", with the layers fused into it and its origin.
    std::string describe() const;
};

struct GraphInput {
    std::string name;
    ValueId value = kAbsent;
    DataType type = DataType::Float;
    std::optional<Shape> declaredShape{};
    /// The size that the model was exported for, in formats where that does not bind. Empty otherwise.
    Shape usualShape{};
};

/// A network. Each value is written once, and nodes stand in an order in which they can run.
struct Graph {
    std::vector<Node> nodes;
    std::vector<GraphInput> inputs;
    std::vector<ValueId> outputs;
    /// One entry per value: its contents if it is a constant, otherwise null.
    std::vector<TensorPtr> constants;
    std::map<std::string, std::string> metadata;
    /// The format and its version, for people.
    std::string format;
    bool isQuantised = false; ///< It rounds its tensors to bytes.

    std::size_t valueCount() const { return constants.size(); }
    /// Null unless `value` is a constant.
    const Tensor* constant(ValueId value) const { return value == kAbsent ? nullptr : constants[value].get(); }

    /// Null for inputs and constants. It searches all nodes.
    const Node* producerOf(ValueId value) const;

    ValueId addValue();
    ValueId addConstant(Tensor tensor);
    ValueId addInput(std::string name, DataType type, std::optional<Shape> declaredShape);
    /// Appends a node, and returns its first output.
    ValueId add(Op operation, std::vector<ValueId> operands, std::string name = {});
};

} // namespace glyphscope
