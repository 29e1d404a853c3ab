#pragma once

#include "core/vision/db_detector.h"
#include "core/vision/orientation.h"

#include <filesystem>

namespace glyphscope {

/// What the inference.yml beside a network says, over the defaults. Only the part for the network's role matters.
struct StageConfig {
    DbSettings detection{};
    OrientationSettings orientation{};
    int lineHeight = 48;
    std::vector<std::string> characters{}; ///< Without the blank and the final space.
};

/// The defaults if there is no such file. Errors name the file.
StageConfig readStageConfig(const std::filesystem::path& network);

} // namespace glyphscope
