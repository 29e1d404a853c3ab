#pragma once

#include "core/vision/input_recipe.h"

namespace glyphscope {

/// What the JSON files of a Hugging Face folder say about using its network.
struct HuggingFaceFolder {
    InputRecipe recipe;
    std::vector<std::string> labels;
    std::filesystem::path preprocessor; ///< Empty if there is none; the recipe is then the architecture's usual one.
};

/// Errors name the file.
HuggingFaceFolder readHuggingFaceFolder(const std::filesystem::path& configFile);

} // namespace glyphscope
