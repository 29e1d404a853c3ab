#include "core/runtime/plugin.h"

#include "backends/cuda/device_runtime.h"
#include "backends/gpu/gpu_device.h"
#include "backends/gpu/kernels/arguments.h"
#include "backends/gpu/queue.h"
#include "core/graph/error.h"

#include <cuda_runtime_api.h>

namespace glyphscope::cuda {
namespace {

DeviceInfo whyNone(cudaError_t status) {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0 || status == cudaErrorStubLibrary) {
        return {.problem = translatable("NVIDIA's driver is not installed"),
                .remedy = translatable("Install the package nvidia-driver, and restart the computer.")};
    }
    switch (status) {
    case cudaErrorInsufficientDriver:
        return {.problem = join("NVIDIA's driver is too old: it has CUDA ", versionText(driver),
                                ", and this build needs ", CUDART_VERSION / 1000, ".0"),
                .remedy = translatable(
                    "Update the driver, or use the card through OpenCL with the package nvidia-opencl-icd.")};
    case cudaErrorSystemDriverMismatch:
        return {.problem = translatable("NVIDIA's kernel module and libraries differ in version"),
                .remedy = translatable("Restart the computer.")};
    case cudaSuccess:
    case cudaErrorNoDevice:
        return {.problem = translatable("NVIDIA's driver finds no GPU"),
                .remedy =
                    translatable("See whether nvidia-smi lists one, and that CUDA_VISIBLE_DEVICES does not hide it.")};
    default:
        return {.problem = join("NVIDIA's driver fails with ", cudaGetErrorName(status), " (",
                                cudaGetErrorString(status), ')'),
                .remedy = translatable("Restart the computer, or reinstall the driver.")};
    }
}

void testBriefly(int device) {
    gpu::Queue queue(openRuntime(device), join("cuda:", device), {});
    std::array<float, 3> values{2, -3, 4};
    Walk walk{};
    walk.count = values.size();
    Walking how{};
    how.after.function = static_cast<int>(Function::Relu);
    const DeviceBlockPtr table = queue.store(std::as_bytes(std::span(&walk, 1)));
    const DeviceBlockPtr data = queue.store(std::as_bytes(std::span(values)));
    queue.launch("unary", {1}, std::as_bytes(std::span(&how, 1)),
                 std::array<DeviceAddress, 3>{{{table.get()}, {data.get()}, {data.get()}}});
    queue.download(std::as_writable_bytes(std::span(values)), {data.get()});
    if (values != std::array<float, 3>{2, 0, 4}) {
        fail(ErrorKind::Backend, "it gives wrong results");
    }
}

void survey(const std::function<void(const DeviceInfo&)>& found) {
    int count = 0;
    if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess || count == 0) {
        found(whyNone(status));
        return;
    }
    for (int device = 0; device < count; ++device) {
        DeviceInfo info{.locator = std::to_string(device)};
        try {
            info = describeDevice(device);
            testBriefly(device);
        } catch (const Error& error) {
            info.problem = error.what();
            const auto is = [&](cudaError_t status) {
                return info.problem.find(cudaGetErrorName(status)) != std::string::npos;
            };
            info.remedy =
                is(cudaErrorNoKernelImageForDevice) || is(cudaErrorUnsupportedPtxVersion)
                    ? translatable("This build has no code for the card. Build it on this machine, or use the card "
                                   "through OpenCL with the package nvidia-opencl-icd.")
                    : translatable("See whether nvidia-smi shows another program on it, and start Glyphscope again.");
        }
        found(info);
    }
}

std::shared_ptr<Device> open(const DeviceOptions& options) {
    return gpu::makeDevice("cuda", openRuntime(std::stoi(options.locator)), options);
}

} // namespace
} // namespace glyphscope::cuda

GLYPHSCOPE_EXPORT const glyphscope::PluginEntry* glyphscopePlugin() {
    static constexpr glyphscope::PluginEntry kEntry{glyphscope::kPluginAbi, glyphscope::cuda::open,
                                                    glyphscope::cuda::survey};
    return &kEntry;
}
