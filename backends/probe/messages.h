#pragma once

// What the probe's process and the program tell each other, one line each.

#include "core/runtime/device_info.h"

namespace glyphscope::probe {

/// How a device did in the test of its matrix products. Each line replaces the one before.
struct Verdict {
    std::string problem{}; ///< With our own kernels, which makes the device unusable.
    bool libraryIsRight = false;
    bool libraryIsFaster = false;
};

std::string toLine(const DeviceInfo& info);
std::string toLine(const Verdict& verdict);
/// A line that makes no sense comes back as a problem.
DeviceInfo deviceInfoFrom(const std::string& line);
Verdict verdictFrom(const std::string& line);

} // namespace glyphscope::probe
