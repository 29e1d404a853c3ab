#pragma once

#include "core/vision/pipeline/region.h"

#include <algorithm>

namespace glyphscope {

/// An upright rectangle, in pixels.
struct Box {
    float left = 0;
    float top = 0;
    float right = 0;
    float bottom = 0;

    static Box around(const Quad& quad) {
        const auto [left, right] = std::minmax({quad[0].x, quad[1].x, quad[2].x, quad[3].x});
        const auto [top, bottom] = std::minmax({quad[0].y, quad[1].y, quad[2].y, quad[3].y});
        return {left, top, right, bottom};
    }

    float width() const { return right - left; }
    float height() const { return bottom - top; }
    float area() const { return std::max(width(), 0.0F) * std::max(height(), 0.0F); }
    Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
    Quad corners() const { return {Point{left, top}, Point{right, top}, Point{right, bottom}, Point{left, bottom}}; }
    bool contains(Point point) const {
        return point.x >= left && point.x <= right && point.y >= top && point.y <= bottom;
    }
    Box grownBy(float margin) const { return {left - margin, top - margin, right + margin, bottom + margin}; }
    Box movedBy(Point step) const { return {left + step.x, top + step.y, right + step.x, bottom + step.y}; }
    Box unitedWith(const Box& other) const {
        return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
                std::max(bottom, other.bottom)};
    }
    /// How far the two share their horizontal extent, and their vertical one. A gap between them is negative.
    float sharedWidth(const Box& other) const { return std::min(right, other.right) - std::max(left, other.left); }
    float sharedHeight(const Box& other) const { return std::min(bottom, other.bottom) - std::max(top, other.top); }
    float sharedArea(const Box& other) const {
        return std::max(sharedWidth(other), 0.0F) * std::max(sharedHeight(other), 0.0F);
    }
    /// The part of its own area that lies in `other`, from 0 to 1.
    float shareInside(const Box& other) const { return area() > 0 ? sharedArea(other) / area() : 0; }
    friend bool operator==(const Box&, const Box&) = default;
};

} // namespace glyphscope
