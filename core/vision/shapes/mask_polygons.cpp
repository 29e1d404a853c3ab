#include "core/vision/shapes/mask_polygons.h"

#include <algorithm>
#include <limits>
#include <opencv2/imgproc.hpp>

namespace glyphscope {
namespace {

/// A step of one pixel is replaced by its middle.
std::vector<cv::Point2f> withoutStairs(const Ring& ring) {
    std::vector<cv::Point2f> points;
    for (std::size_t corner = 0; corner < ring.size(); ++corner) {
        const Point own = ring[corner];
        const Point onward = ring[(corner + 1) % ring.size()] - own;
        const Point back = ring[(corner + ring.size() - 1) % ring.size()] - own;
        if (onward.dot(onward) == 1) {
            points.emplace_back(own.x + onward.x / 2, own.y + onward.y / 2);
        } else if (back.dot(back) > 1) {
            points.emplace_back(own.x, own.y);
        }
    }
    return points;
}

Ring smoothRing(const Ring& ring, float tolerance) {
    constexpr double kMostChange = 0.1;
    std::vector<cv::Point2f> corners;
    cv::approxPolyDP(withoutStairs(ring), corners, tolerance, true);
    Ring smooth;
    for (const cv::Point2f& corner : corners) {
        smooth.push_back({corner.x, corner.y});
    }
    const double area = signedAreaOfRing(ring);
    return std::abs(signedAreaOfRing(smooth) - area) <= kMostChange * std::abs(area) ? smooth : ring;
}

struct RingCorner {
    std::size_t ring;
    std::size_t corner;
};

/// A short line from one of `earlier` to a ring. Only some corners are tried, so that many rings cost little.
std::pair<RingCorner, std::size_t> bridgeTo(const Ring& ring, const std::vector<RingCorner>& earlier,
                                            const std::vector<Ring>& rings) {
    constexpr std::size_t kTriedHere = 32;
    constexpr std::size_t kTriedThere = 128;
    std::pair<RingCorner, std::size_t> best{};
    float shortest = std::numeric_limits<float>::infinity();
    for (std::size_t index = 0; index < earlier.size(); index += earlier.size() / kTriedThere + 1) {
        for (std::size_t corner = 0; corner < ring.size(); corner += ring.size() / kTriedHere + 1) {
            const Point step = ring[corner] - rings[earlier[index].ring][earlier[index].corner];
            if (step.dot(step) < shortest) {
                shortest = step.dot(step);
                best = {earlier[index], corner};
            }
        }
    }
    return best;
}

} // namespace

double signedAreaOfRing(const Ring& ring) {
    double twice = 0;
    for (std::size_t corner = 0; corner < ring.size(); ++corner) {
        const Point next = ring[(corner + 1) % ring.size()];
        twice += double{ring[corner].x} * next.y - double{next.x} * ring[corner].y;
    }
    return twice / 2;
}

std::vector<Ring> smoothRingsOf(const Mask& mask, float tolerance) {
    std::vector<Ring> rings = mask.rings();
    for (Ring& ring : rings) {
        ring = smoothRing(ring, tolerance);
    }
    return rings;
}

Ring joinedRings(const std::vector<Ring>& rings) {
    // A list whose links are changed: each bridge adds a second visit to both of its ends.
    std::vector<Point> points;
    std::vector<std::size_t> next;
    std::vector<std::size_t> starts;
    std::vector<RingCorner> earlier;
    for (const Ring& ring : rings) {
        const std::size_t start = starts.emplace_back(points.size());
        for (std::size_t corner = 0; corner < ring.size(); ++corner) {
            points.push_back(ring[corner]);
            next.push_back(start + (corner + 1) % ring.size());
        }
        if (start > 0) {
            const auto [from, corner] = bridgeTo(ring, earlier, rings);
            const std::size_t outer = starts[from.ring] + from.corner;
            const std::size_t inner = start + corner;
            next.insert(next.end(), {next[inner], next[outer]});
            next[outer] = points.size();
            next[inner] = points.size() + 1;
            points.insert(points.end(), {points[inner], points[outer]});
        }
        for (std::size_t corner = 0; corner < ring.size(); ++corner) {
            earlier.push_back({starts.size() - 1, corner});
        }
    }
    Ring joined;
    for (std::size_t place = 0; joined.size() < points.size(); place = next[place]) {
        joined.push_back(points[place]);
    }
    return joined;
}

Mask withoutSpecks(const Mask& mask, double share) {
    std::vector<Ring> rings = mask.rings();
    double largest = 0;
    for (const Ring& ring : rings) {
        largest = std::max(largest, signedAreaOfRing(ring));
    }
    // What lies within a speck is smaller still, and goes with it.
    std::erase_if(rings, [&](const Ring& ring) { return std::abs(signedAreaOfRing(ring)) < share * largest; });
    return Mask::inside(rings);
}

std::vector<Ring> editablePolygonsOf(const Mask& mask) {
    constexpr double kLeastShare = 0.03;
    constexpr float kToleranceOfSize = 0.003F;
    Mask filled;
    for (const Ring& ring : withoutSpecks(mask, kLeastShare).rings()) {
        filled = signedAreaOfRing(ring) > 0 ? filled.unitedWith(Mask::inside({&ring, 1})) : filled;
    }
    const auto size = static_cast<float>(std::max(filled.bounds().width(), filled.bounds().height()));
    return smoothRingsOf(filled, std::max(kToleranceOfSize * size, 0.7F));
}

} // namespace glyphscope
