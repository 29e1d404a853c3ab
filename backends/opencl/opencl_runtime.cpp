#include "backends/opencl/opencl_runtime.h"

#include "backends/opencl/program.h"
#include "core/graph/error.h"

#include <algorithm>
#include <array>
#include <map>

#include <clblast_c.h>

namespace glyphscope::opencl {
namespace {

cl_mem memoryOf(DeviceAddress address) {
    return static_cast<cl_mem>(address.block->handle);
}

std::size_t floatsBefore(DeviceAddress address) {
    return address.offset / sizeof(float);
}

class OpenClRuntime final : public gpu::Runtime {
public:
    OpenClRuntime(const FoundDevice& device, const Compiled& compiled)
        : info_(device.info), context_(compiled.context.get()),
          queue_(create("clCreateCommandQueue", clCreateCommandQueue, context_, device.id,
                        cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE})),
          pinned_(create("clCreateBuffer", clCreateBuffer, context_, cl_mem_flags{CL_MEM_ALLOC_HOST_PTR}, kStagingBytes,
                         nullptr)),
          largestGroup_(query<std::size_t>(clGetDeviceInfo, device.id, CL_DEVICE_MAX_WORK_ITEM_SIZES)) {
        std::istringstream names(queryText(clGetProgramInfo, compiled.program.get(), CL_PROGRAM_KERNEL_NAMES));
        for (std::string name; std::getline(names, name, ';');) {
            const KernelHandle& kernel = kernels_[name] =
                KernelHandle(create("clCreateKernel", clCreateKernel, compiled.program.get(), name.c_str()));
            largestGroup_ = std::min(largestGroup_, query<std::size_t>(clGetKernelWorkGroupInfo, kernel.get(),
                                                                       device.id, CL_KERNEL_WORK_GROUP_SIZE));
        }
        staging_ = create("clEnqueueMapBuffer", clEnqueueMapBuffer, queue_.get(), pinned_.get(), cl_bool{CL_TRUE},
                          cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}, 0U, kStagingBytes, 0U, nullptr, nullptr);
    }

    ~OpenClRuntime() override {
        clEnqueueUnmapMemObject(queue_.get(), pinned_.get(), staging_, 0, nullptr, nullptr);
        clFinish(queue_.get());
    }

    // Drivers find the memory only when a buffer is first used, so it is used at once.
    void* allocate(std::size_t bytes) override {
        cl_int status = CL_SUCCESS;
        Memory memory(clCreateBuffer(context_, CL_MEM_READ_WRITE, bytes, nullptr, &status));
        if (const cl_int zero = 0; status == CL_SUCCESS) {
            status =
                clEnqueueWriteBuffer(queue_.get(), memory.get(), CL_TRUE, 0, sizeof(zero), &zero, 0, nullptr, nullptr);
        }
        if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
            (!memory && status == CL_OUT_OF_RESOURCES)) {
            return nullptr;
        }
        check(status, "allocating a buffer");
        return memory.release();
    }

    void release(void* handle) noexcept override {
        clFinish(queue_.get()); // Otherwise the memory might not be free for the next request.
        clReleaseMemObject(static_cast<cl_mem>(handle));
    }

    std::optional<std::size_t> freeBytes() override { return std::nullopt; }
    const DeviceInfo& info() const override { return info_; }
    int largestGroup() const override { return static_cast<int>(largestGroup_); }
    std::byte* staging() override { return static_cast<std::byte*>(staging_); }

    void upload(DeviceAddress target, std::span<const std::byte> bytes) override {
        check(clEnqueueWriteBuffer(queue_.get(), memoryOf(target), CL_FALSE, target.offset, bytes.size(), bytes.data(),
                                   0, nullptr, nullptr),
              "clEnqueueWriteBuffer");
    }

    void download(std::span<std::byte> bytes, DeviceAddress source) override {
        check(clEnqueueReadBuffer(queue_.get(), memoryOf(source), CL_FALSE, source.offset, bytes.size(), bytes.data(),
                                  0, nullptr, nullptr),
              "clEnqueueReadBuffer");
    }

    void launch(const std::string& name, gpu::Grid grid, int groupSize, std::span<const std::byte> arguments,
                std::span<const DeviceAddress> buffers) override {
        cl_kernel kernel = kernels_.at(name).get();
        cl_uint index = 0;
        const auto pass = [&](std::size_t bytes, const void* value) {
            check(clSetKernelArg(kernel, index++, bytes, value), name);
        };
        pass(arguments.size(), arguments.data());
        for (const DeviceAddress& buffer : buffers) {
            const auto offset = static_cast<cl_uint>(buffer.offset);
            pass(sizeof(buffer.block->handle), &buffer.block->handle);
            pass(sizeof(offset), &offset);
        }
        const std::array<std::size_t, 2> local{static_cast<std::size_t>(groupSize), 1};
        const std::array global{grid.groups * local[0], grid.items};
        check(
            clEnqueueNDRangeKernel(queue_.get(), kernel, 2, nullptr, global.data(), local.data(), 0, nullptr, nullptr),
            name);
    }

    const char* gemmLibrary() const override { return "CLBlast"; }

    std::size_t gemmScratchBytes(const gpu::Gemm& product) override {
        const auto [rows, depth, columns, a, b, c] = product;
        cl_command_queue queue = queue_.get();
        std::size_t bytes = 0;
        check(CLBlastSGemmTempBufferSize(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, rows, columns,
                                         depth, floatsBefore(a), depth, floatsBefore(b), columns, floatsBefore(c),
                                         columns, &queue, &bytes),
              "CLBlast");
        return bytes;
    }

    void gemm(const gpu::Gemm& product, bool /*inHalf*/, const DeviceBlock* scratch) override {
        const auto [rows, depth, columns, a, b, c] = product;
        cl_command_queue queue = queue_.get();
        check(CLBlastSgemmWithTempBuffer(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, rows, columns,
                                         depth, 1, memoryOf(a), floatsBefore(a), depth, memoryOf(b), floatsBefore(b),
                                         columns, 0, memoryOf(c), floatsBefore(c), columns, &queue, nullptr,
                                         scratch != nullptr ? memoryOf({scratch}) : nullptr),
              "CLBlast");
    }

    // Markers, and not the kernels' own events: CLBlast gives only that of its last kernel.
    void mark() override {
        cl_event event = nullptr;
        check(clEnqueueMarkerWithWaitList(queue_.get(), 0, nullptr, &event), "clEnqueueMarkerWithWaitList");
        marks_.emplace_back(event);
    }

    void wait() override { check(clFinish(queue_.get()), "clFinish"); }

    std::vector<Clock::duration> takeMarks() override {
        std::vector<Clock::duration> times;
        cl_ulong first = 0;
        cl_ulong latest = 0;
        for (const Event& event : std::vector(std::move(marks_))) {
            cl_ulong time = 0;
            clGetEventProfilingInfo(event.get(), CL_PROFILING_COMMAND_END, sizeof(time), &time, nullptr);
            latest = std::max(latest, time); // Some drivers give no time for a marker behind no work.
            first = first == 0 ? latest : first;
            const std::chrono::nanoseconds elapsed(latest - first);
            times.push_back(elapsed);
        }
        return times;
    }

private:
    DeviceInfo info_;
    cl_context context_;
    CommandQueue queue_;
    Memory pinned_;
    std::size_t largestGroup_;
    void* staging_ = nullptr;
    std::map<std::string, KernelHandle> kernels_;
    std::vector<Event> marks_;
};

} // namespace

std::unique_ptr<gpu::Runtime> openRuntime(const FoundDevice& device, const std::string& cacheFolder) {
    return std::make_unique<OpenClRuntime>(device, kernelsFor(device, cacheFolder));
}

} // namespace glyphscope::opencl
