#include "backends/probe/opening.h"

#include "backends/probe/child_process.h"
#include "backends/probe/messages.h"
#include "backends/probe/opencl_drivers.h"
#include "core/graph/error.h"
#include "core/runtime/cache_file.h"
#include "core/runtime/plugin.h"

#include <set>

namespace glyphscope::probe {
namespace {

/// Some compilers are that slow.
constexpr std::chrono::seconds kCompilingPatience{300};

Verdict verdictOn(const Family& family, const Finding& device, bool triesLibrary, const std::stop_token& stop,
                  const std::function<void(const std::string&)>& announce) {
    std::error_code problem;
    const std::string key =
        join(family.plugin(), std::filesystem::last_write_time(family.plugin(), problem).time_since_epoch().count(),
             device.locator, device.title, device.version, device.largestGroup, triesLibrary);
    if (const std::optional<std::string> line = readCached(cacheFolder(), key)) {
        return verdictFrom(*line);
    }
    if (announce) {
        announce(phrase("Compiling and testing kernels for ", device.title));
    }
    const ChildOutcome outcome =
        runChild({family.probe(), family.plugin(), device.locator, cacheFolder(), triesLibrary ? "both" : "own"},
                 DriverSelection({device.driver}).variables(), kCompilingPatience, stop);
    Verdict verdict = outcome.lines.empty() ? Verdict{phrase("the driver ", device.driver, ' ', outcome.failure)}
                                            : verdictFrom(outcome.lines.back());
    if (verdict.problem.empty()) { // A problem may pass, as when another program held the memory.
        writeCached(cacheFolder(), key, toLine(verdict));
    }
    return verdict;
}

/// The loader reads its list of drivers once, at its first call.
void startOpenClWithPassedDrivers(const std::vector<Finding>& findings, const std::function<void()>& open) {
    static std::mutex mutex;
    static bool hasStarted = false;
    const std::scoped_lock lock(mutex);
    std::set<std::string> passed;
    for (const Finding& finding : findings) {
        if (finding.problem.empty()) {
            passed.insert(finding.driver);
        }
    }
    hasStarted ? open() : withVariables(DriverSelection({passed.begin(), passed.end()}).variables(), open);
    hasStarted = true;
}

} // namespace

std::shared_ptr<Device> openTested(const Family& family, DeviceOptions options, const std::stop_token& stop,
                                   const std::function<void(const std::string&)>& announce) {
    const std::vector<Finding>& findings = survey(family, stop);
    const auto count = std::ranges::count_if(findings, [](const Finding& each) { return !each.locator.empty(); });
    if (count > 0 && options.index >= count) {
        fail(ErrorKind::Backend, "there ", count == 1 ? "is only one device" : phrase("are only ", count, " devices"),
             ", and numbers start at 0");
    }
    std::vector<std::string> reasons;
    for (const Finding& finding : count > 0 ? std::span(findings).subspan(options.index, 1) : std::span(findings)) {
        if (!finding.problem.empty()) {
            reasons.push_back(join(finding.problem, ". ", finding.remedy));
        }
    }
    if (!reasons.empty()) {
        fail(ErrorKind::Backend, listed(reasons, " Also, "));
    }

    const Finding& found = findings[options.index];
    const std::string forced = variable("GLYPHSCOPE_GEMM");
    const Verdict verdict = verdictOn(family, found, forced != "own", stop, announce);
    if (!verdict.problem.empty()) {
        fail(ErrorKind::Backend, found.title, " failed its test: ", verdict.problem);
    }
    options.locator = found.locator;
    options.cacheFolder = cacheFolder();
    options.usesGemmLibrary = verdict.libraryIsRight && (verdict.libraryIsFaster || forced == "library");
    std::shared_ptr<Device> device;
    const auto open = [&] { device = loadPlugin(family.plugin()).open(options); };
    family.name == "opencl" ? startOpenClWithPassedDrivers(findings, open) : open();
    return device;
}

} // namespace glyphscope::probe
