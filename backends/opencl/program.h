#pragma once

#include "backends/opencl/api.h"

namespace glyphscope::opencl {

/// The error has the compiler's log.
Program compile(cl_context context, cl_device_id device, const std::string& source);

struct Compiled {
    Context context;
    Program program;
};

/// Our kernels, from the cache if they are there. They stay for the rest of the process, since CLBlast holds on to
/// every context that it has seen.
const Compiled& kernelsFor(const FoundDevice& device, const std::string& cacheFolder);

} // namespace glyphscope::opencl
