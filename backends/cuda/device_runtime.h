#pragma once

#include "backends/gpu/runtime.h"

#include <driver_types.h>

namespace glyphscope::cuda {

/// Throws Error with CUDA's own words unless it is a success.
void check(cudaError_t status, const std::string& call);

/// "12.8"
std::string versionText(int version);
DeviceInfo describeDevice(int device);
std::unique_ptr<gpu::Runtime> openRuntime(int device);

} // namespace glyphscope::cuda
