#pragma once

#include "core/graph/op_geometry.h"

#include <cmath>

namespace glyphscope::reference {

/// Maps an element of `target` to the element of `source` that is broadcast to it.
class BroadcastIndex {
public:
    BroadcastIndex(const Shape& source, const Shape& target)
        : target_(target), strides_(broadcastStrides(source, stridesOf(source), target.size())),
          same_(source == target) {}

    Dim operator()(Dim index) const { return same_ ? index : offsetAt(index, target_, strides_); }

private:
    Shape target_;
    Shape strides_;
    bool same_;
};

/// A tensor seen as independent lanes that run along axes [first, last).
struct Lanes {
    Lanes(const Shape& shape, std::size_t first, std::size_t last)
        : length(elementCount(shape, first, last)), inner(elementCount(shape, last, shape.size())),
          count(elementCount(shape, 0, first) * inner) {}

    Dim at(Dim lane, Dim position) const { return (lane / inner * length + position) * inner + lane % inner; }

    Dim length;
    Dim inner;
    Dim count;
};

/// Converts as a cast does, but saturates where a cast would be undefined.
template <typename To, typename From>
To convert(From value) {
    if constexpr (std::is_same_v<To, Bool>) {
        return value != 0 ? 1 : 0;
    } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
        constexpr double kLargest = 9.2e18;
        return std::isnan(value) ? 0 : static_cast<To>(std::clamp<double>(value, -kLargest, kLargest));
    } else {
        return static_cast<To>(value);
    }
}

} // namespace glyphscope::reference
