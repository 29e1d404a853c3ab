#include "backends/registry.h"

#include "backends/reference/reference_device.h"
#include "core/graph/error.h"
#include "core/runtime/plugin.h"

namespace glyphscope {
namespace {

const std::string kAuto = "auto";
const std::string kOneDnn = "onednn";
const std::string kReference = "reference";
const std::array<std::string, 2> kGpuBackends{"cuda", "opencl"};

/// "cuda" and "cuda:1" both name a GPU.
bool namesGpu(const std::string& name) {
    const std::size_t colon = name.find(':');
    const bool numbered =
        colon + 1 < name.size() && name.find_first_not_of("0123456789", colon + 1) == std::string::npos;
    return std::ranges::count(kGpuBackends, name.substr(0, colon)) > 0 && (colon == std::string::npos || numbered);
}

std::shared_ptr<Device> openDevice(const std::string& name, const BackendChoice& choice) {
    if (name == kReference) {
        return reference::openDevice();
    }
    if (name == kOneDnn) {
        return openPlugin(choice.pluginFolder / (name + GLYPHSCOPE_PLUGIN_SUFFIX), choice.options);
    }
    fail(ErrorKind::Backend,
         namesGpu(name) ? "this version of Glyphscope has no GPU backends" : "there is no such backend");
}

} // namespace

bool isBackendName(const std::string& name) {
    return name == kAuto || name == kOneDnn || name == kReference || namesGpu(name);
}

std::shared_ptr<Backend> openBackend(const BackendChoice& choice) {
    std::vector<std::shared_ptr<Device>> devices;
    if (choice.name != kReference) {
        const std::string& name = choice.name == kAuto ? kOneDnn : choice.name;
        try {
            devices.push_back(openDevice(name, choice));
        } catch (const Error& error) {
            if (choice.name != kAuto) {
                throw error.within(join("backend ", name, " cannot run"));
            }
        }
    }
    devices.push_back(reference::openDevice());
    return std::make_shared<Backend>(std::move(devices), reference::evaluate);
}

std::vector<BackendStatus> listBackends(const std::filesystem::path& pluginFolder) {
    std::vector<BackendStatus> all;
    for (const std::string& name : {kOneDnn, kReference, kGpuBackends[0], kGpuBackends[1]}) {
        try {
            all.push_back({name, true, openDevice(name, {name, pluginFolder})->description()});
        } catch (const Error& error) {
            all.push_back({name, false, error.what()});
        }
    }
    return all;
}

std::filesystem::path pluginFolderBeside(const std::filesystem::path& programFolder) {
    return (programFolder / "../lib/glyphscope").lexically_normal();
}

} // namespace glyphscope
