#include "backends/cuda/device_runtime.h"

#include "backends/cuda/kernels.h"
#include "core/graph/error.h"

#include <algorithm>
#include <utility>

#include <cublas_v2.h>
#include <cuda_runtime_api.h>

namespace glyphscope::cuda {
namespace {

/// The current device belongs to the thread, which may be using another one.
class DeviceGuard {
public:
    explicit DeviceGuard(int device) : device_(device) {
        check(cudaGetDevice(&before_), "cudaGetDevice");
        check(cudaSetDevice(device), "cudaSetDevice");
    }
    DeviceGuard(const DeviceGuard&) = delete;
    DeviceGuard& operator=(const DeviceGuard&) = delete;
    ~DeviceGuard() {
        if (before_ != device_ && cudaSetDevice(before_) != cudaSuccess) {
            cudaGetLastError();
        }
    }

private:
    int device_;
    int before_ = 0;
};

void checkBlas(cublasStatus_t status, const char* call) {
    if (status == CUBLAS_STATUS_ALLOC_FAILED) {
        check(cudaErrorMemoryAllocation, call);
    }
    if (status != CUBLAS_STATUS_SUCCESS) {
        fail(ErrorKind::Backend, call, " failed with ", cublasGetStatusName(status));
    }
}

std::byte* pointerTo(DeviceAddress address) {
    return static_cast<std::byte*>(address.block->handle) + address.offset;
}

class DeviceRuntime final : public gpu::Runtime {
public:
    explicit DeviceRuntime(int device)
        : device_(device), info_(describeDevice(device)), largestGroup_(info_.largestGroup) {}

    /// Apart from the constructor, so that the destructor tidies up after a failure.
    void start() {
        const DeviceGuard guard(device_);
        for (const auto& [name, kernel] : kernels()) {
            cudaFuncAttributes attributes{};
            check(cudaFuncGetAttributes(&attributes, kernel), "loading our kernels");
            largestGroup_ = std::min(largestGroup_, attributes.maxThreadsPerBlock);
        }
        check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
        check(cudaMallocHost(&staging_, kStagingBytes), "cudaMallocHost");
    }

    ~DeviceRuntime() override {
        quietly([this] {
            if (blas_ != nullptr) {
                cublasDestroy(blas_);
            }
            std::ranges::for_each(events_, cudaEventDestroy);
            if (stream_ != nullptr) {
                cudaStreamDestroy(stream_);
            }
            cudaFreeHost(staging_);
        });
    }

    void* allocate(std::size_t bytes) override {
        const DeviceGuard guard(device_);
        void* memory = nullptr;
        const cudaError_t status = cudaMalloc(&memory, bytes);
        if (status == cudaErrorMemoryAllocation) {
            cudaGetLastError();
            return nullptr;
        }
        check(status, "cudaMalloc");
        return memory;
    }

    void release(void* handle) noexcept override {
        quietly([handle] { cudaFree(handle); });
    }

    std::optional<std::size_t> freeBytes() override {
        const DeviceGuard guard(device_);
        std::size_t free = 0;
        std::size_t total = 0;
        check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
        return free;
    }

    const DeviceInfo& info() const override { return info_; }
    int largestGroup() const override { return largestGroup_; }
    std::byte* staging() override { return static_cast<std::byte*>(staging_); }

    void upload(DeviceAddress target, std::span<const std::byte> bytes) override {
        const DeviceGuard guard(device_);
        check(cudaMemcpyAsync(pointerTo(target), bytes.data(), bytes.size(), cudaMemcpyHostToDevice, stream_),
              "cudaMemcpyAsync");
    }

    void download(std::span<std::byte> bytes, DeviceAddress source) override {
        const DeviceGuard guard(device_);
        check(cudaMemcpyAsync(bytes.data(), pointerTo(source), bytes.size(), cudaMemcpyDeviceToHost, stream_),
              "cudaMemcpyAsync");
    }

    void launch(const std::string& name, gpu::Grid grid, int groupSize, std::span<const std::byte> arguments,
                std::span<const DeviceAddress> buffers) override {
        std::vector<std::byte> first(arguments.begin(), arguments.end());
        std::vector<std::byte*> pointers(buffers.size());
        std::ranges::transform(buffers, pointers.begin(), pointerTo);
        unsigned noOffset = 0;
        std::vector<void*> all{first.data()};
        for (std::byte*& pointer : pointers) {
            all.insert(all.end(), {&pointer, &noOffset});
        }
        const DeviceGuard guard(device_);
        check(cudaLaunchKernel(kernels().at(name), dim3(grid.groups, grid.items), dim3(groupSize), all.data(), 0,
                               stream_),
              name);
    }

    const char* gemmLibrary() const override { return "cuBLAS"; }
    bool gemmHasHalf() const override { return true; }

    // cuBLAS is column-major, so it is asked for the transpose: b x a.
    void gemm(const gpu::Gemm& product, bool inHalf, const DeviceBlock* /*scratch*/) override {
        const DeviceGuard guard(device_);
        if (blas_ == nullptr) {
            checkBlas(cublasCreate(&blas_), "cublasCreate");
            checkBlas(cublasSetStream(blas_, stream_), "cublasSetStream");
        }
        const float one = 1;
        const float zero = 0;
        const auto [rows, depth, columns, a, b, c] = product;
        checkBlas(cublasGemmEx(blas_, CUBLAS_OP_N, CUBLAS_OP_N, columns, rows, depth, &one, pointerTo(b), CUDA_R_32F,
                               columns, pointerTo(a), CUDA_R_32F, depth, &zero, pointerTo(c), CUDA_R_32F, columns,
                               inHalf ? CUBLAS_COMPUTE_32F_FAST_16F : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
                  "cublasGemmEx");
    }

    void mark() override {
        const DeviceGuard guard(device_);
        if (marks_ == events_.size()) {
            cudaEvent_t event = nullptr;
            check(cudaEventCreate(&event), "cudaEventCreate");
            events_.push_back(event);
        }
        check(cudaEventRecord(events_[marks_], stream_), "cudaEventRecord");
        ++marks_;
    }

    void wait() override {
        const DeviceGuard guard(device_);
        check(cudaStreamSynchronize(stream_), "the queued work");
    }

    std::vector<Clock::duration> takeMarks() override {
        const DeviceGuard guard(device_);
        std::vector<Clock::duration> times(std::exchange(marks_, 0));
        for (std::size_t index = 1; index < times.size(); ++index) {
            float milliseconds = 0;
            check(cudaEventElapsedTime(&milliseconds, events_.front(), events_[index]), "cudaEventElapsedTime");
            times[index] = std::chrono::round<Clock::duration>(std::chrono::duration<double, std::milli>(milliseconds));
        }
        return times;
    }

private:
    /// For tidying up, after the queue is done. A device that has failed has nothing left to give back.
    template <typename Work>
    void quietly(Work work) const noexcept {
        try {
            const DeviceGuard guard(device_);
            if (stream_ != nullptr) {
                cudaStreamSynchronize(stream_);
            }
            work();
            cudaGetLastError();
        } catch (const std::exception&) {
            return;
        }
    }

    int device_;
    DeviceInfo info_;
    int largestGroup_;
    cudaStream_t stream_ = nullptr;
    void* staging_ = nullptr;
    cublasHandle_t blas_ = nullptr;
    std::vector<cudaEvent_t> events_;
    std::size_t marks_ = 0;
};

} // namespace

void check(cudaError_t status, const std::string& call) {
    if (status == cudaSuccess) {
        return;
    }
    cudaGetLastError(); // Otherwise cuBLAS would take it for its own.
    if (status == cudaErrorMemoryAllocation) {
        fail(ErrorKind::DeviceMemory, "the device ran out of memory in ", call,
             ". Close any other program that holds the GPU, or choose another backend.");
    }
    fail(ErrorKind::Backend, call, " failed with ", cudaGetErrorName(status), " (", cudaGetErrorString(status), ')');
}

std::string versionText(int version) {
    return join(version / 1000, '.', version % 1000 / 10);
}

DeviceInfo describeDevice(int device) {
    cudaDeviceProp properties{};
    int driver = 0;
    check(cudaGetDeviceProperties(&properties, device), "cudaGetDeviceProperties");
    check(cudaDriverGetVersion(&driver), "cudaDriverGetVersion");
    return {.locator = std::to_string(device),
            .title = properties.name,
            .vendor = "NVIDIA",
            .version = join("compute capability ", properties.major, '.', properties.minor, ", driver for CUDA ",
                            versionText(driver)),
            .isGpu = true,
            .memoryBytes = properties.totalGlobalMem,
            .largestAllocation = properties.totalGlobalMem,
            .hasDoubles = true,
            .largestGroup = properties.maxThreadsPerBlock,
            .addressBits = 64};
}

std::unique_ptr<gpu::Runtime> openRuntime(int device) {
    auto runtime = std::make_unique<DeviceRuntime>(device);
    runtime->start();
    return runtime;
}

} // namespace glyphscope::cuda
