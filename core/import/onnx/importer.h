#pragma once

#include "core/graph/graph.h"

#include <filesystem>

namespace glyphscope {

inline constexpr int kOldestOnnxOpset = 7;

/// Translates an ONNX model. If it cannot, the error lists everything that is missing. Weights in other files are
/// looked for in `folder` only. All floating-point types become float32, and all integers int64.
Graph parseOnnx(std::string bytes, const std::filesystem::path& folder);

} // namespace glyphscope
