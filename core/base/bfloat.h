#pragma once

#include <bit>
#include <cstdint>

namespace glyphscope {

/// The upper half of a float: all of its range, with 8 bits of precision.
enum class BFloat : std::uint16_t {};

/// Rounds to nearest, and a tie away from zero.
inline BFloat toBFloat(float value) {
    return static_cast<BFloat>((std::bit_cast<std::uint32_t>(value) + 0x8000) >> 16);
}

inline float fromBFloat(BFloat value) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(value) << 16);
}

} // namespace glyphscope
