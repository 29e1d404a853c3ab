#pragma once

#include "core/graph/inference.h"
#include "core/runtime/arena.h"
#include "core/runtime/device.h"

namespace glyphscope {

/// What sessions run on. A node that one device refuses falls to the next; the last refuses nothing.
struct Backend {
    Backend(std::vector<std::shared_ptr<Device>> chain, HostEvaluator evaluator)
        : devices(std::move(chain)), evaluate(evaluator) {}

    std::string name() const { return devices.front()->name(); }

    std::vector<std::shared_ptr<Device>> devices;
    HostEvaluator evaluate;
    ArenaPool arenas;
};

} // namespace glyphscope
