#pragma once

#include "core/vision/networks/input_recipe.h"

namespace glyphscope {

InputRecipe usualDetrRecipe();
/// ImageNet's centre crop and normalisation.
InputRecipe usualClassifierRecipe();

/// One of those two, changed by what a preprocessor_config.json says. Errors name the file.
InputRecipe readPreprocessor(const std::filesystem::path& file, InputRecipe usual);

/// Only its colours and its filter, for a network that has one size.
InputRecipe readPreprocessorColours(const std::filesystem::path& file, InputRecipe usual);

} // namespace glyphscope
