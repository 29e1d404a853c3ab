#pragma once

#include "core/graph/op_geometry.h"

#include <cmath>

namespace glyphscope::reference {

/// Maps an element of `target` to the element of `source` that is broadcast to it.
class BroadcastIndex {
public:
    BroadcastIndex(const Shape& source, const Shape& target) {
        const Shape strides = broadcastStrides(source, stridesOf(source), target.size());
        for (std::size_t axis = target.size(); axis-- > 0;) {
            if (!axes_.empty() && strides[axis] == axes_.back().stride * axes_.back().size) {
                axes_.back().size *= target[axis];
            } else if (target[axis] != 1) {
                axes_.push_back({target[axis], strides[axis]});
            }
        }
    }

    Dim operator()(Dim index) const {
        Dim offset = 0;
        for (const Axis& axis : axes_) {
            if (index < axis.size) {
                return offset + index * axis.stride;
            }
            offset += index % axis.size * axis.stride;
            index /= axis.size;
        }
        return offset;
    }

private:
    struct Axis {
        Dim size;
        Dim stride;
    };

    /// The innermost first. Neighbours that can be walked as one are joined, since each costs a division.
    std::vector<Axis> axes_;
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
