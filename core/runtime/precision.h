#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace glyphscope {

/// How a device multiplies by a layer's weights. Sums are always f32 or exact. The tensors between layers are f16
/// in f16, which only GPUs have, may be bf16 in bf16 and int8, and otherwise are f32.
enum class Precision { Float32, Int16, BFloat16, Int8, Float16 };

/// Those of the CPU, as `--precision` spells them.
inline constexpr std::array kPrecisionNames{"f32", "int16", "bf16", "int8"};

inline const char* nameOf(Precision precision) {
    return precision == Precision::Float16 ? "f16" : kPrecisionNames.at(static_cast<std::size_t>(precision));
}

constexpr std::size_t bytesPerWeight(Precision precision) {
    return precision == Precision::Float32 ? 4 : precision == Precision::Int8 ? 1 : 2;
}

inline std::optional<Precision> precisionNamed(std::string_view name) {
    const auto* found = std::ranges::find(kPrecisionNames, name);
    return found != kPrecisionNames.end() ? std::optional(static_cast<Precision>(found - kPrecisionNames.begin()))
                                          : std::nullopt;
}

} // namespace glyphscope
