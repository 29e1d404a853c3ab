#pragma once

#include "core/graph/tensor.h"
#include "core/import/onnx/operators.h"

#include <filesystem>

namespace onnx {
class TensorProto;
} // namespace onnx

namespace glyphscope::onnx_import {

/// External data must lie in `folder` or below it.
Tensor decodeTensor(const onnx::TensorProto& proto, const std::filesystem::path& folder);

ByteKind byteKindOf(const onnx::TensorProto& proto);
/// Also takes bytes, which become floats.
Tensor decodeWeights(const onnx::TensorProto& proto, const std::filesystem::path& folder);

} // namespace glyphscope::onnx_import
