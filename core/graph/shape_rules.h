#pragma once

#include "core/graph/ops.h"

namespace glyphscope {

/// What is known of a value before anything runs.
struct TensorInfo {
    DataType type = DataType::Float;
    Shape shape;
    /// The contents, if they follow from constants and shapes alone.
    TensorPtr known{};
    /// Its shape depends on the data, so the members above mean nothing yet.
    bool late = false;

    static TensorInfo of(const TensorPtr& tensor) { return {tensor->type(), tensor->shape(), tensor}; }
};

/// The types and shapes of an operator's outputs; absent inputs are null.
/// This is where operands are validated: kernels trust whatever passes here.
std::vector<TensorInfo> applyShapeRule(const Op& operation, std::span<const TensorInfo* const> inputs);

/// Whether the rule needs the contents of an input, and not only its type and shape.
bool decidesShape(const Op& operation, std::size_t input);

} // namespace glyphscope
