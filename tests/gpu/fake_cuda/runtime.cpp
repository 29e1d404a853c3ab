#include "tests/gpu/fake_cuda/fake_cuda.h"

#include <chrono>
#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include <cublas_v2.h>
#include <cuda_runtime_api.h>

// The names are NVIDIA's.
// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

struct CUstream_st {
    int device;
    std::vector<std::function<void()>> work{};
};

struct CUevent_st {
    int device;
    std::chrono::steady_clock::time_point time{};
};

struct cublasContext {
    int device;
    cudaStream_t stream = nullptr;
};

namespace {

using fake_cuda::state;

struct Allocation {
    int device; ///< -1 for pinned host memory.
    std::vector<std::byte> bytes;
};

constexpr int kLargestBlock = 64;
thread_local int current = 0;
std::recursive_mutex mutex;
std::map<const std::byte*, Allocation, std::greater<>> allocations;

bool suffers(const std::string& misfortune) {
    const char* chosen = std::getenv("FAKE_CUDA");
    return chosen != nullptr && misfortune == chosen;
}

void* allocate(int device, std::size_t bytes) {
    const std::scoped_lock lock(mutex);
    std::vector<std::byte> memory(bytes, std::byte{0xFF});
    std::byte* start = memory.data();
    allocations.emplace(start, Allocation{device, std::move(memory)});
    return start;
}

bool liesOn(int device, const void* pointer, std::size_t bytes) {
    const std::scoped_lock lock(mutex);
    const auto* start = static_cast<const std::byte*>(pointer);
    const auto found = allocations.lower_bound(start);
    return found != allocations.end() && found->second.device == device &&
           start + bytes <= found->first + found->second.bytes.size();
}

cudaError_t enqueue(cudaStream_t stream, std::function<void()> work) {
    const std::scoped_lock lock(mutex);
    stream->work.push_back(std::move(work));
    return stream->device == current ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

template <typename Object>
cudaError_t create(Object** object) {
    *object = new Object{current};
    ++state().objects;
    return cudaSuccess;
}

template <typename Object>
cudaError_t destroy(Object* object) {
    state().objects -= object->device == current ? 1 : 0;
    delete object;
    return cudaSuccess;
}

} // namespace

fake_cuda::State& fake_cuda::state() {
    static State one;
    return one;
}

cudaError_t cudaDriverGetVersion(int* version) {
    *version = suffers("no-driver") ? 0 : suffers("old-driver") ? 10020 : CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
    if (suffers("crash")) {
        std::abort();
    }
    *count = 2;
    return suffers("no-driver") || suffers("old-driver") ? cudaErrorInsufficientDriver
           : suffers("no-device")                        ? cudaErrorNoDevice
                                                         : cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    std::snprintf(properties->name, sizeof(properties->name), "Fake GPU %d", device);
    properties->totalGlobalMem = fake_cuda::kDeviceBytes;
    properties->maxThreadsPerBlock = 1024;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
    *device = current;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    current = device;
    return cudaSuccess;
}

cudaError_t cudaGetLastError() {
    return cudaSuccess;
}

const char* cudaGetErrorName(cudaError_t error) {
    return error == cudaErrorIllegalAddress           ? "cudaErrorIllegalAddress"
           : error == cudaErrorNoKernelImageForDevice ? "cudaErrorNoKernelImageForDevice"
           : error == cudaErrorUnsupportedPtxVersion  ? "cudaErrorUnsupportedPtxVersion"
                                                      : "cudaErrorUnknown";
}

const char* cudaGetErrorString(cudaError_t /*error*/) {
    return "a fake error";
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
    *total = fake_cuda::kDeviceBytes;
    *free = *total - state().allocated.at(current) - state().heldByOthers.at(current);
    return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
    const std::scoped_lock lock(mutex);
    if (state().allocated.at(current) + state().heldByOthers.at(current) + bytes > fake_cuda::kDeviceBytes) {
        return cudaErrorMemoryAllocation;
    }
    state().allocated.at(current) += bytes;
    *memory = allocate(current, bytes);
    return cudaSuccess;
}

cudaError_t cudaFree(void* memory) {
    const std::scoped_lock lock(mutex);
    if (!liesOn(current, memory, 1)) {
        return cudaErrorInvalidValue;
    }
    state().allocated.at(current) -= allocations.extract(static_cast<std::byte*>(memory)).mapped().bytes.size();
    return cudaSuccess;
}

cudaError_t cudaMallocHost(void** memory, std::size_t bytes) {
    *memory = allocate(-1, bytes);
    ++state().objects;
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void* memory) {
    const std::scoped_lock lock(mutex);
    state().objects -= static_cast<int>(allocations.erase(static_cast<std::byte*>(memory)));
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
    const bool uploads = kind == cudaMemcpyHostToDevice;
    if (!liesOn(uploads ? current : -1, to, bytes) || !liesOn(uploads ? -1 : current, from, bytes)) {
        return cudaErrorInvalidValue;
    }
    return enqueue(stream, [=] { std::memcpy(to, from, bytes); });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* /*kernel*/) {
    attributes->maxThreadsPerBlock = kLargestBlock;
    return suffers("old-card") && current == 0 ? cudaErrorNoKernelImageForDevice : cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t /*shared*/,
                             cudaStream_t stream) {
    if (state().nextLaunch != cudaSuccess) {
        return std::exchange(state().nextLaunch, cudaSuccess);
    }
    if (block.x > kLargestBlock || grid.x == 0 || grid.y > 65535) {
        return cudaErrorInvalidConfiguration;
    }
    return enqueue(stream, [=, thread = static_cast<const fake_cuda::Kernel*>(kernel)->bind(arguments)] {
        fake_cuda::runGrid(grid, block.x, thread);
    });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
    return create(stream);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return destroy(stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    const std::scoped_lock lock(mutex);
    for (const std::function<void()>& work : std::exchange(stream->work, {})) {
        work();
    }
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
    return create(event);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return destroy(event);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    event->time = {};
    return event->device != stream->device
               ? cudaErrorInvalidResourceHandle
               : enqueue(stream, [event] { event->time = std::chrono::steady_clock::now(); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
    *milliseconds = std::chrono::duration<float, std::milli>(end->time - start->time).count();
    return end->time.time_since_epoch().count() == 0 ? cudaErrorNotReady : cudaSuccess;
}

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
    if (suffers("crashing-blas")) {
        std::abort();
    }
    create(handle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    destroy(handle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    handle->stream = stream;
    return CUBLAS_STATUS_SUCCESS;
}

const char* cublasGetStatusName(cublasStatus_t /*status*/) {
    return "CUBLAS_STATUS_INVALID_VALUE";
}

// Column-major, as NVIDIA defines it.
cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t flipA, cublasOperation_t flipB, int m, int n,
                            int k, const void* alpha, const void* a, cudaDataType /*typeA*/, int lda, const void* b,
                            cudaDataType /*typeB*/, int ldb, const void* beta, void* c, cudaDataType /*typeC*/, int ldc,
                            cublasComputeType_t /*compute*/, cublasGemmAlgo_t /*algorithm*/) {
    const auto holds = [](const void* matrix, int rows, int columns, int pitch) {
        return pitch >= rows &&
               liesOn(current, matrix, sizeof(float) * (static_cast<std::size_t>(columns - 1) * pitch + rows));
    };
    if (handle->device != current || flipA != CUBLAS_OP_N || flipB != CUBLAS_OP_N ||
        *static_cast<const float*>(beta) != 0 || !holds(a, m, k, lda) || !holds(b, k, n, ldb) || !holds(c, m, n, ldc)) {
        return CUBLAS_STATUS_INVALID_VALUE;
    }
    enqueue(handle->stream,
            [=, factor = *static_cast<const float*>(alpha), depth = suffers("wrong-blas") ? k / 16 * 16 : k] {
                for (std::ptrdiff_t column = 0; column < n; ++column) {
                    float* sums = static_cast<float*>(c) + column * ldc;
                    std::fill_n(sums, m, 0.0F);
                    for (std::ptrdiff_t inner = 0; inner < depth; ++inner) {
                        const float right = factor * static_cast<const float*>(b)[column * ldb + inner];
                        for (int row = 0; row < m; ++row) {
                            sums[row] += static_cast<const float*>(a)[inner * lda + row] * right;
                        }
                    }
                }
            });
    return CUBLAS_STATUS_SUCCESS;
}

// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
