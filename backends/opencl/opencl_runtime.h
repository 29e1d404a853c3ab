#pragma once

#include "backends/gpu/runtime.h"
#include "backends/opencl/api.h"

namespace glyphscope::opencl {

std::unique_ptr<gpu::Runtime> openRuntime(const FoundDevice& device, const std::string& cacheFolder);

} // namespace glyphscope::opencl
