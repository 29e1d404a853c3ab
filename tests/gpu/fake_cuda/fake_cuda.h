#pragma once

// Stands in for CUDA's runtime and cuBLAS: two small devices that run our real kernels on the CPU. Work waits in its
// stream until somebody waits for it, and a call for another device than the current one fails.
//
// FAKE_CUDA chooses a misfortune: no-driver, old-driver, no-device, old-card, crash, wrong-blas or crashing-blas.

#include <array>
#include <cstddef>
#include <functional>

#include <driver_types.h>

namespace fake_cuda {

constexpr std::size_t kDeviceBytes = 64 << 20;

struct State {
    std::array<std::size_t, 2> allocated{};
    std::array<std::size_t, 2> heldByOthers{};
    int objects = 0;                      ///< Streams, events, handles and pinned buffers.
    cudaError_t nextLaunch = cudaSuccess; ///< What the next launch returns.
};

State& state();

/// What cudaLaunchKernel is given in place of a function.
struct Kernel {
    /// Copies the arguments, and gives what one thread does.
    std::function<std::function<void()>(void** arguments)> bind;
};

void runGrid(dim3 grid, unsigned threads, const std::function<void()>& thread);

} // namespace fake_cuda
