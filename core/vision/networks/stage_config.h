#pragma once

#include "core/vision/networks/input_recipe.h"

#include <optional>

namespace glyphscope {

/// What the inference.yml beside a network says. Only the part for the network's role matters.
struct StageConfig {
    std::filesystem::path file{}; ///< Empty if there is none.

    Settings detection{};
    Normalisation detectionColours = Normalisation::imageNet(false);
    std::optional<int> lineHeight{};
    std::vector<std::string> characters{}; ///< Without the blank and the final space.
    std::optional<InputRecipe> classifier{};
    std::vector<std::string> labels{};
    /// A PaddleDetection export's.
    std::optional<cv::Size> layoutSize{};
    Normalisation layoutColours = InputRecipe().normalisation;
};

/// Errors give the line.
StageConfig parseStageConfig(const std::string& text);
/// Empty if there is no such file. Errors name the file.
StageConfig readStageConfig(const std::filesystem::path& network);

} // namespace glyphscope
