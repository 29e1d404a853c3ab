#pragma once

#include "core/graph/tensor.h"

#include <filesystem>

namespace glyphscope {

/// Reads NumPy's .npy format, versions 1 to 3: little-endian numbers in C or Fortran order.
Tensor parseNpy(std::string_view bytes);
Tensor readNpy(const std::filesystem::path& file);

std::string toNpy(const Tensor& tensor);

} // namespace glyphscope
