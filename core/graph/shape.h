#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace glyphscope {

using Dim = std::int64_t;
using Shape = std::vector<Dim>;

/// No tensor may hold more elements. Checking it once keeps all later index arithmetic from overflowing.
inline constexpr Dim kMaxElements = Dim{1} << 31;
inline constexpr std::size_t kMaxRank = 16;

/// Throws for a negative dimension, and for more than kMaxElements.
Dim elementCount(std::span<const Dim> shape);
/// The product of dimensions [first, last).
Dim elementCount(const Shape& shape, std::size_t first, std::size_t last);

/// Row-major strides, in elements.
Shape stridesOf(const Shape& shape);
/// Turns an axis that may count from the end into an index. Throws if it is out of range.
std::size_t axisIndex(Dim axis, std::size_t rank);

/// NumPy's broadcasting. Throws if the shapes do not fit.
Shape broadcast(const Shape& a, const Shape& b);
/// Strides that read a tensor as if it were broadcast to `rank` dimensions: 0 wherever it repeats.
Shape broadcastStrides(const Shape& shape, const Shape& strides, std::size_t rank);
/// Element i of the result is element order[i] of `values`.
Shape permuted(const Shape& values, const std::vector<Dim>& order);

/// "[1, 3, 48, 320]"
std::string toString(std::span<const Dim> shape);

constexpr Dim ceilDiv(Dim value, Dim divisor) {
    return (value + divisor - 1) / divisor;
}
constexpr Dim roundUp(Dim value, Dim multiple) {
    return ceilDiv(value, multiple) * multiple;
}

} // namespace glyphscope
