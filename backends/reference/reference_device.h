#pragma once

#include "core/runtime/device.h"

namespace glyphscope::reference {

/// Runs every operator, slowly, on one thread. It is linked in, so it is always there.
std::shared_ptr<Device> openDevice();

/// The HostEvaluator, for constant folding and planning.
void evaluate(const Op& operation, std::span<const Tensor* const> inputs, std::span<const Tensor> outputs);

} // namespace glyphscope::reference
