#pragma once

#include "core/import/paddle/program.h"

#include <filesystem>

namespace glyphscope::paddle {

using Parameters = std::map<std::string, Tensor>;

/// From one file that holds them all. Throws unless it fits the program exactly.
Parameters readCombined(const Program& program, std::string_view bytes);
/// From one file for each, named like the parameter. Errors name the file.
Parameters readSeparate(const Program& program, const std::filesystem::path& folder);
/// Zeros, to look at a program whose weights are not at hand.
Parameters blankParameters(const Program& program);

} // namespace glyphscope::paddle
