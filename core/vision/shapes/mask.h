#pragma once

#include "core/vision/shapes/point.h"

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace glyphscope {

/// Whole pixels, without the right and bottom edges.
struct PixelBox {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;

    int width() const { return right - left; }
    int height() const { return bottom - top; }
    friend bool operator==(const PixelBox&, const PixelBox&) = default;
};

/// A closed outline.
using Ring = std::vector<Point>;

/// A set of pixels, with any parts and holes. Its memory grows with its outline and not with its area. Copies share it,
/// and any thread may read it.
class Mask {
public:
    /// Past these, making one throws.
    static constexpr std::size_t kMostSpans = 4'000'000;
    static constexpr int kFarthest = 1 << 22;

    /// The pixels [left, right) of a row.
    struct Span {
        int y;
        int left;
        int right;

        friend bool operator==(const Span&, const Span&) = default;
    };

    Mask() = default;
    /// From the top, and from the left in each row. They may touch, or be empty.
    explicit Mask(std::vector<Span> spans);
    /// The pixels whose centres lie in an odd number of the rings.
    static Mask inside(std::span<const Ring> rings);
    /// Throws if so many spans are past the limit.
    static void checkSpanCount(std::size_t count);

    std::span<const Span> spans() const { return spans_ ? std::span(*spans_) : std::span<const Span>(); }
    /// Those of the rows [top, bottom).
    std::span<const Span> rows(int top, int bottom) const;
    bool empty() const { return !spans_; }
    std::int64_t area() const { return area_; }
    const PixelBox& bounds() const { return bounds_; }
    bool contains(Point point) const;
    /// Along the pixels' edges: clockwise around each part, and the other way around each hole.
    std::vector<Ring> rings() const;

    Mask movedBy(int x, int y) const;
    /// For an affine map. Moving by whole pixels, mirroring and quarter turns lose nothing.
    Mask mapped(const PointMap& map) const;
    Mask croppedTo(const PixelBox& box) const;
    Mask unitedWith(const Mask& other) const;
    Mask sharedWith(const Mask& other) const;
    Mask without(const Mask& other) const;

    friend bool operator==(const Mask& a, const Mask& b);

private:
    std::shared_ptr<const std::vector<Span>> spans_;
    PixelBox bounds_;
    std::int64_t area_ = 0;
};

} // namespace glyphscope
