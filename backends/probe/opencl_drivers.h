#pragma once

#include "backends/probe/environment.h"

namespace glyphscope::probe {

/// The libraries that the ICD loader would load.
std::vector<std::string> openClDrivers();

/// While it lives, its variables show a loader just these drivers.
class DriverSelection {
public:
    /// Throws if there is no temporary folder for it.
    explicit DriverSelection(const std::vector<std::string>& drivers);
    DriverSelection(const DriverSelection&) = delete;
    DriverSelection& operator=(const DriverSelection&) = delete;
    ~DriverSelection();

    Variables variables() const { return {{"OCL_ICD_VENDORS", folder_}, {"OCL_ICD_FILENAMES", ""}}; }

private:
    std::string folder_;
};

} // namespace glyphscope::probe
