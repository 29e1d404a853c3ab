#pragma once

#include "core/runtime/backend.h"

#include <filesystem>

namespace glyphscope {

struct BackendChoice {
    std::string name = "auto";
    std::filesystem::path pluginFolder{};
    DeviceOptions options{};
};

struct BackendStatus {
    std::string name;
    bool usable = false;
    std::string detail; ///< What it runs on, or why it cannot run.
};

/// Whether `name` is spelt like a backend, usable or not.
bool isBackendName(const std::string& name);

/// A named backend that cannot run is an error. "auto" takes the best that can.
std::shared_ptr<Backend> openBackend(const BackendChoice& choice);

/// Every backend, the best first.
std::vector<BackendStatus> listBackends(const std::filesystem::path& pluginFolder);

/// Where the plugins lie, for a program in `programFolder`. The same in the build tree and once installed.
std::filesystem::path pluginFolderBeside(const std::filesystem::path& programFolder);

} // namespace glyphscope
