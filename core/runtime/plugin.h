#pragma once

#include "core/runtime/device.h"

#include <filesystem>

namespace glyphscope {

inline constexpr int kPluginAbi = 2;

/// What a plugin's one exported function, `extern "C" const PluginEntry* glyphscopePlugin()`, returns.
struct PluginEntry {
    int abi; ///< Stays the first member in every version.
    /// Throws Error if the device cannot be used.
    std::shared_ptr<Device> (*open)(const DeviceOptions& options);
};

/// Loads a plugin for the rest of the process, and opens its device. Throws Error with the reason if it cannot.
std::shared_ptr<Device> openPlugin(const std::filesystem::path& file, const DeviceOptions& options);

} // namespace glyphscope
