#pragma once

#include <array>
#include <cstddef>

namespace glyphscope {

/// How the CPU multiplies by a layer's weights. Sums, and the tensors between layers, are always f32 or exact.
enum class Precision { Float32, BFloat16, Int8 };

/// As `--precision` spells them.
inline constexpr std::array kPrecisionNames{"f32", "bf16", "int8"};

inline const char* nameOf(Precision precision) {
    return kPrecisionNames.at(static_cast<std::size_t>(precision));
}

} // namespace glyphscope
