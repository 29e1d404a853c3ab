#pragma once

#include "core/runtime/precision.h"

#include <stop_token>

namespace glyphscope {

class Pipeline;

/// Gives a model in f32 the fastest precision in which it reads a built-in sample as it does in f32, and returns that.
/// The verdict is remembered for the model's files and this processor.
Precision chooseFastestPrecision(Pipeline& pipeline, const std::stop_token& stop);

} // namespace glyphscope
