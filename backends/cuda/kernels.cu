// The shared kernels, as CUDA.

#include "backends/cuda/kernels.h"

#include <cuda_fp16.h>
#include <kernels.cl>

namespace glyphscope::cuda {

const std::map<std::string, const void*>& kernels() {
#define ENTRY(name) {#name, (const void*)name},
    static const std::map<std::string, const void*> kAll{FOR_EACH_KERNEL(ENTRY)};
    return kAll;
}

} // namespace glyphscope::cuda
