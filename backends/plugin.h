#pragma once

#include "core/runtime/device.h"
#include "core/runtime/device_info.h"

#include <filesystem>

#ifdef _WIN32
#define GLYPHSCOPE_EXPORT extern "C" __declspec(dllexport)
#else
#define GLYPHSCOPE_EXPORT extern "C" __attribute__((visibility("default")))
#endif

namespace glyphscope {

inline constexpr int kPluginAbi = 9;

/// What a plugin's one exported function, `extern "C" const PluginEntry* glyphscopePlugin()`, returns.
struct PluginEntry {
    int abi; ///< Stays the first member in every version.
    /// Throws Error if the device cannot be used.
    std::shared_ptr<Device> (*open)(const DeviceOptions& options);
    /// For GPU backends: reports each device after a small test. It may crash or hang with the driver, so only the
    /// probe's process calls it. If `wanted` is a device's number, CUDA starts no other device for that test.
    void (*survey)(std::optional<int> wanted, const std::function<void(const DeviceInfo&)>& found) = nullptr;
};

/// Loads a library for good, and gives a symbol's address or null. Throws Error with the reason if it cannot load it.
void* symbolIn(const std::filesystem::path& library, const char* name);
/// For the rest of the process. Throws Error with the reason if it cannot.
const PluginEntry& loadPlugin(const std::filesystem::path& file);

} // namespace glyphscope
