#include "backends/registry.h"

#include "backends/probe/graphics_cards.h"
#include "backends/probe/opening.h"
#include "backends/reference/reference_device.h"
#include "core/graph/error.h"
#include "core/runtime/plugin.h"

#include <future>

namespace glyphscope {
namespace {

const std::string kAuto = "auto";
const std::string kOneDnn = "onednn";
const std::string kReference = "reference";
const std::array<std::string, 2> kGpuBackends{"cuda", "opencl"};

/// "cuda" and "cuda:1" both name a GPU.
bool namesGpu(const std::string& name) {
    constexpr std::size_t kMostDigits = 4;
    const std::size_t colon = name.find(':');
    const std::string number = colon == std::string::npos ? "0" : name.substr(colon + 1);
    return std::ranges::count(kGpuBackends, name.substr(0, colon)) > 0 && !number.empty() &&
           number.size() <= kMostDigits && number.find_first_not_of("0123456789") == std::string::npos;
}

std::string gpuName(const std::string& family, std::size_t index) {
    return index == 0 ? family : join(family, ':', index);
}

std::shared_ptr<Device> openDevice(const std::string& name, const BackendChoice& choice) {
    if (name == kReference) {
        return reference::openDevice();
    }
    if (name == kOneDnn) {
        return loadPlugin(choice.pluginFolder / (name + GLYPHSCOPE_PLUGIN_SUFFIX)).open(choice.options);
    }
    if (!namesGpu(name)) {
        fail(ErrorKind::Backend, "there is no such backend");
    }
    const std::size_t colon = name.find(':');
    DeviceOptions options = choice.options;
    options.index = colon == std::string::npos ? 0 : std::stoi(name.substr(colon + 1));
    return probe::openTested({name.substr(0, colon), choice.pluginFolder}, options, choice.stop, choice.announce);
}

std::shared_ptr<Device> openNamed(const std::string& name, const BackendChoice& choice) {
    return within(join("backend ", name, " cannot run"), [&] { return openDevice(name, choice); });
}

/// Null if there is none. OpenCL on the CPU is far slower than oneDNN.
std::shared_ptr<Device> openWorkingGpu(const BackendChoice& choice, std::string& passedOver) {
    for (const std::string& family : kGpuBackends) {
        const std::vector<probe::Finding>& findings = probe::survey({family, choice.pluginFolder}, choice.stop);
        for (std::size_t index = 0; index < findings.size(); ++index) {
            try {
                if (findings[index].isGpu && findings[index].problem.empty()) {
                    return openNamed(gpuName(family, index), choice);
                }
            } catch (const Error& error) {
                passedOver = error.what();
            }
        }
    }
    return nullptr;
}

} // namespace

bool isBackendName(const std::string& name) {
    return name == kAuto || name == kOneDnn || name == kReference || namesGpu(name);
}

std::shared_ptr<Backend> openBackend(const BackendChoice& choice) {
    std::vector<std::shared_ptr<Device>> devices;
    std::string passedOver;
    if (choice.name != kAuto) {
        devices.push_back(openNamed(choice.name, choice));
    } else if (std::shared_ptr<Device> gpu = probe::mayHaveGpu() ? openWorkingGpu(choice, passedOver) : nullptr) {
        devices.push_back(std::move(gpu));
    }
    if (choice.name != kReference) {
        try {
            if (choice.name != kOneDnn) {
                devices.push_back(openNamed(kOneDnn, choice));
            }
        } catch (const Error& error) {
            passedOver = devices.empty() ? error.what() : passedOver;
        }
        devices.push_back(reference::openDevice());
    }
    auto backend = std::make_shared<Backend>(std::move(devices), reference::evaluate);
    backend->passedOver = passedOver;
    // The other devices' own steps are f32 or f16, and so are those that they leave to the CPU.
    backend->precision = backend->name() == kOneDnn ? choice.precision : Precision::Float32;
    return backend;
}

std::vector<BackendStatus> listBackends(const std::filesystem::path& pluginFolder, const std::stop_token& stop) {
    std::vector<BackendStatus> all;
    for (const std::string& name : {kOneDnn, kReference}) {
        try {
            all.push_back({name, true, openDevice(name, {name, pluginFolder})->description()});
        } catch (const Error& error) {
            all.push_back({name, false, error.what(), "Install the package libdnnl2, or Glyphscope again."});
        }
    }
    const auto meanwhile = std::async(std::launch::async, [&] {
        probe::survey({kGpuBackends[1], pluginFolder}, stop);
    });
    for (const std::string& family : kGpuBackends) {
        std::size_t index = 0;
        for (const probe::Finding& found : probe::survey({family, pluginFolder}, stop)) {
            const bool isDevice = !found.locator.empty();
            all.push_back({gpuName(family, isDevice ? index++ : 0), found.problem.empty(),
                           found.problem.empty() ? found.title : found.problem, found.remedy,
                           isDevice ? std::optional<DeviceInfo>(found) : std::nullopt});
        }
    }
    return all;
}

std::filesystem::path pluginFolderBeside(const std::filesystem::path& programFolder) {
    return (programFolder / "../lib/glyphscope").lexically_normal();
}

} // namespace glyphscope
