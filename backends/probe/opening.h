#pragma once

#include "backends/probe/survey.h"
#include "core/runtime/device.h"

namespace glyphscope::probe {

/// Opens the device with this number in this process, once it has passed the survey and the test of its products.
/// That test compiles the kernels, and is remembered until the device, its driver or the plugin changes; `announce`
/// is called before it. Errors give the reason and the remedy.
std::shared_ptr<Device> openTested(const Family& family, DeviceOptions options, const std::stop_token& stop,
                                   const std::function<void(const std::string&)>& announce);

} // namespace glyphscope::probe
