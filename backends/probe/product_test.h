#pragma once

#include "backends/probe/messages.h"
#include "core/runtime/plugin.h"

namespace glyphscope::probe {

/// Checks our own products against the reference, and then perhaps the library's, with a race between the two.
/// It reports after each, since the library may take the process down.
void testProducts(const PluginEntry& plugin, DeviceOptions options, bool triesLibrary,
                  const std::function<void(const Verdict&)>& report);

} // namespace glyphscope::probe
