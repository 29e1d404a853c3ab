#pragma once

#include "backends/gpu/runtime.h"
#include "core/runtime/device.h"

namespace glyphscope::gpu {

/// `family` is "opencl" or "cuda".
std::shared_ptr<Device> makeDevice(const std::string& family, std::unique_ptr<Runtime> runtime,
                                   const DeviceOptions& options);

} // namespace glyphscope::gpu
