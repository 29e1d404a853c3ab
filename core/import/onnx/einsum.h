#pragma once

#include "core/import/onnx/operators.h"

namespace glyphscope::onnx_import {

/// A plain contraction of two tensors becomes a MatMul, which every backend runs quickly, and any other an Einsum.
void translateEinsum(SourceNode& node);

} // namespace glyphscope::onnx_import
