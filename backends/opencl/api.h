#pragma once

// OpenCL's C interface, with errors and ownership.

#include "core/runtime/device_info.h"

#include <memory>
#include <vector>

#include <CL/cl.h>

namespace glyphscope::opencl {

/// Throws Error with the status's name unless it is a success.
void check(cl_int status, const std::string& call);

template <auto Release>
struct Releaser {
    template <typename T>
    void operator()(T* object) const {
        Release(object);
    }
};

template <typename Handle, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Release>>;
using Context = Owned<cl_context, clReleaseContext>;
using CommandQueue = Owned<cl_command_queue, clReleaseCommandQueue>;
using Program = Owned<cl_program, clReleaseProgram>;
using KernelHandle = Owned<cl_kernel, clReleaseKernel>;
using Memory = Owned<cl_mem, clReleaseMemObject>;
using Event = Owned<cl_event, clReleaseEvent>;

/// Calls a function whose last argument takes the status.
template <typename Function, typename... Arguments>
auto create(const char* call, Function function, Arguments... arguments) {
    cl_int status = CL_SUCCESS;
    const auto object = function(arguments..., &status);
    check(status, call);
    return object;
}

/// Calls one of the clGet...Info functions for a list.
template <typename T, typename Function, typename... Arguments>
std::vector<T> queryAll(Function function, Arguments... arguments) {
    std::size_t bytes = 0;
    check(function(arguments..., 0, nullptr, &bytes), "a query");
    std::vector<T> values(bytes / sizeof(T) + 1);
    check(function(arguments..., bytes, values.data(), nullptr), "a query");
    return values;
}

template <typename T, typename Function, typename... Arguments>
T query(Function function, Arguments... arguments) {
    return queryAll<T>(function, arguments...).front();
}

template <typename Function, typename... Arguments>
std::string queryText(Function function, Arguments... arguments) {
    return queryAll<char>(function, arguments...).data();
}

struct FoundDevice {
    cl_device_id id;
    DeviceInfo info;
};

/// Of every driver that the loader has. Those that fall short of OpenCL 1.2 come with their problem.
std::vector<FoundDevice> findDevices();

} // namespace glyphscope::opencl
