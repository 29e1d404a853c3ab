#pragma once

#include <map>
#include <string>

namespace glyphscope::cuda {

/// What cudaLaunchKernel takes, by name.
const std::map<std::string, const void*>& kernels();

} // namespace glyphscope::cuda
