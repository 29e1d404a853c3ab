// The process in which drivers may crash or hang.
//     probe PLUGIN [DRIVER_LIBRARY]          reports each device
//     probe PLUGIN LOCATOR CACHE own|both    compiles the kernels for one, and tests its matrix products

#include "backends/probe/child_process.h"
#include "backends/probe/product_test.h"
#include "core/graph/error.h"

#include <csignal>
#include <cstdio>

#include <dlfcn.h>
#include <sys/prctl.h>
#include <sys/resource.h>

namespace glyphscope::probe {
namespace {

void answer(const std::string& line) {
    dprintf(kAnswerDescriptor, "%s\n", line.c_str());
}

void reportDevices(const std::string& plugin, const std::string& driver) {
    try {
        const PluginEntry& entry = loadPlugin(plugin);
        bool foundAny = false;
        entry.survey([&](const DeviceInfo& info) {
            answer(toLine(info));
            foundAny = true;
        });
        // The loader skips a driver that it cannot load, and does not say why.
        if (!foundAny && dlopen(driver.c_str(), RTLD_LAZY) == nullptr) {
            fail(ErrorKind::Backend, dlerror());
        }
    } catch (const std::exception& error) {
        answer(toLine(DeviceInfo{.problem = error.what()}));
    }
}

} // namespace
} // namespace glyphscope::probe

int main(int argc, char** argv) {
    using namespace glyphscope;
    const rlimit noCore{};
    setrlimit(RLIMIT_CORE, &noCore);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    try {
        const std::vector<std::string> words(argv + 1, argv + argc);
        if (words.size() == 4) {
            probe::testProducts(loadPlugin(words[0]), {.locator = words[1], .cacheFolder = words[2]},
                                words[3] == "both",
                                [](const probe::Verdict& verdict) { probe::answer(toLine(verdict)); });
        } else {
            probe::reportDevices(words.at(0), words.back());
        }
    } catch (...) {
        return 1;
    }
    std::_Exit(0); // Drivers also crash and hang while they tidy up.
}
