#pragma once

// What the JSON files of a Hugging Face folder say about using its network. Errors name the file.

#include "core/vision/networks/huggingface_preprocessor.h"

namespace glyphscope {

namespace huggingface {
struct Config;
} // namespace huggingface

huggingface::Config readHuggingFaceConfig(const std::filesystem::path& configFile);

struct HuggingFaceFolder {
    InputRecipe recipe;
    std::vector<std::string> labels;
    std::filesystem::path preprocessor; ///< Empty if there is none; the recipe is then the architecture's usual one.
};

/// For a network that is built from its config.json.
HuggingFaceFolder readHuggingFaceFolder(const std::filesystem::path& configFile);

// An ONNX export has these files beside it, or above it if it lies in a folder named onnx, as on the hub.

/// Empty if there is none.
std::filesystem::path preprocessorBeside(const std::filesystem::path& network);
/// None also if the file cannot be read, since not every kind of network has a use for it.
std::optional<cv::Size> preprocessorSizeBeside(const std::filesystem::path& network);

struct HuggingFaceLabels {
    std::vector<std::string> names{};
    std::filesystem::path file{};
};
/// None unless a config.json has id2label.
HuggingFaceLabels labelsBeside(const std::filesystem::path& network);

} // namespace glyphscope
