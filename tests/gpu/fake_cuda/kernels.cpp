// Our kernels in their CUDA dialect, compiled for the CPU. A block's threads are coroutines that yield at barriers.

#include "backends/cuda/kernels.h"
#include "tests/gpu/fake_cuda/fake_cuda.h"

#include <cmath>
#include <cstring>
#include <vector>

#include <cuda_fp16.h>
#include <ucontext.h>

namespace {

struct Fiber {
    ucontext_t context{};
    std::vector<char> stack = std::vector<char>(32 << 10);
    bool isDone = false;
};

dim3 threadIdx;
dim3 blockIdx;
dim3 blockDim;
ucontext_t scheduler;
std::vector<Fiber> fibers(256);
const std::function<void()>* body = nullptr;

void runFiber() {
    (*body)();
    fibers[threadIdx.x].isDone = true;
}

void yieldAtBarrier() {
    swapcontext(&fibers[threadIdx.x].context, &scheduler);
}

void startFiber() {
    Fiber& fiber = fibers[threadIdx.x];
    getcontext(&fiber.context);
    fiber.context.uc_stack = {fiber.stack.data(), 0, fiber.stack.size()};
    fiber.context.uc_link = &scheduler;
    fiber.isDone = false;
    makecontext(&fiber.context, runFiber, 0);
    swapcontext(&scheduler, &fiber.context);
}

void runBlock() {
    threadIdx.x = 0;
    startFiber();
    const bool hasBarriers = !fibers.front().isDone;
    for (threadIdx.x = 1; threadIdx.x < blockDim.x; ++threadIdx.x) {
        hasBarriers ? startFiber() : (*body)();
    }
    while (!fibers.front().isDone) {
        for (threadIdx.x = 0; threadIdx.x < blockDim.x; ++threadIdx.x) {
            swapcontext(&scheduler, &fibers[threadIdx.x].context);
        }
    }
}

template <typename... Parameters>
const void* wrap(void (*kernel)(Parameters...)) {
    return new fake_cuda::Kernel{[kernel](void** arguments) {
        std::tuple<Parameters...> values;
        std::apply([&](Parameters&... value) { (std::memcpy(&value, *arguments++, sizeof(Parameters)), ...); }, values);
        return [kernel, values] { std::apply(kernel, values); };
    }};
}

} // namespace

using std::copysign, std::cos, std::erf, std::exp, std::fabs, std::floor, std::fmax, std::fmin, std::fmod, std::log,
    std::min, std::pow, std::sin, std::sqrt, std::tanh; // NOLINT(misc-unused-using-decls)

// NOLINTBEGIN(bugprone-reserved-identifier)
#undef __shared__
#undef __launch_bounds__
#define __shared__ static
#define __launch_bounds__(threads)
#define __syncthreads yieldAtBarrier
// NOLINTEND(bugprone-reserved-identifier)
#include <kernels.cl>

void fake_cuda::runGrid(dim3 grid, unsigned threads, const std::function<void()>& thread) {
    body = &thread;
    blockDim.x = threads;
    for (blockIdx.y = 0; blockIdx.y < grid.y; ++blockIdx.y) {
        for (blockIdx.x = 0; blockIdx.x < grid.x; ++blockIdx.x) {
            runBlock();
        }
    }
}

const std::map<std::string, const void*>& glyphscope::cuda::kernels() {
#define ENTRY(name) {#name, wrap(name)},
    static const auto& kAll = *new std::map<std::string, const void*>{FOR_EACH_KERNEL(ENTRY)};
    return kAll;
}
