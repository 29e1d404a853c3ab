#pragma once

#include "core/runtime/precision.h"

#include <stop_token>

namespace glyphscope {

class Pipeline;

/// Gives each network of a model in f32 the fastest precision in which it does as in f32 on a built-in sample: lines of
/// text, or a painted scene. A recogniser is judged by its text, a mask model by its masks, and the others by their
/// outputs. Returns the lowest that any has got. The verdicts are remembered for the model's files and the device.
Precision chooseFastestPrecision(Pipeline& pipeline, const std::stop_token& stop);

} // namespace glyphscope
