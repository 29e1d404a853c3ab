#pragma once

#include <cmath>
#include <functional>

namespace glyphscope {

/// In pixels of the upright image.
struct Point {
    float x = 0;
    float y = 0;

    friend bool operator==(const Point&, const Point&) = default;
    friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
    friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
    friend Point operator*(Point a, float factor) { return {a.x * factor, a.y * factor}; }
    float length() const { return std::hypot(x, y); }
    float dot(Point other) const { return x * other.x + y * other.y; }
};

using PointMap = std::function<Point(Point)>;

} // namespace glyphscope
