#pragma once

#include "core/vision/shapes/mask.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace glyphscope {

/// Corners, clockwise from the text's top left.
using Quad = std::array<Point, 4>;

inline Quad wholeImage(int width, int height) {
    const Point size{static_cast<float>(width), static_cast<float>(height)};
    return {Point{}, Point{size.x, 0}, size, Point{0, size.y}};
}

inline Quad quadAround(const PixelBox& box) {
    const Point first{static_cast<float>(box.left), static_cast<float>(box.top)};
    const Point last{static_cast<float>(box.right), static_cast<float>(box.bottom)};
    return {first, Point{last.x, first.y}, last, Point{first.x, last.y}};
}

struct Character {
    std::string text; ///< One entry of the model's alphabet, in UTF-8.
    float score = 0;
    Quad box{};

    friend bool operator==(const Character&, const Character&) = default;
};

/// What else a doubtful word of a line might be.
struct WordAlternatives {
    std::string word;
    std::vector<std::string> others; ///< The likeliest first.

    friend bool operator==(const WordAlternatives&, const WordAlternatives&) = default;
};

/// The region is just its box.
struct BoxOutline {
    void mapPoints(const PointMap& /*map*/) {}
    friend bool operator==(const BoxOutline&, const BoxOutline&) = default;
};

struct PolygonOutline {
    std::vector<Point> corners;

    void mapPoints(const PointMap& map) { std::ranges::transform(corners, corners.begin(), map); }
    friend bool operator==(const PolygonOutline&, const PolygonOutline&) = default;
};

struct MaskOutline {
    Mask mask;

    void mapPoints(const PointMap& map) { mask = mask.mapped(map); }
    friend bool operator==(const MaskOutline&, const MaskOutline&) = default;
};

/// Points in the order of the class's skeleton, such as a person's joints.
struct KeyPointOutline {
    struct KeyPoint {
        Point place;
        float score = 1;

        /// Below this score, Ultralytics too takes a point to be absent.
        bool isFound() const { return score >= 0.5F; }
        friend bool operator==(const KeyPoint&, const KeyPoint&) = default;
    };

    std::vector<KeyPoint> points;

    void mapPoints(const PointMap& map) {
        for (KeyPoint& point : points) {
            point.place = map(point.place);
        }
    }
    friend bool operator==(const KeyPointOutline&, const KeyPointOutline&) = default;
};

/// What a region covers, within its box.
using RegionOutline = std::variant<BoxOutline, PolygonOutline, MaskOutline, KeyPointOutline>;

enum class RegionKind { Line, Object, ImageClass };

/// Points at another region of the page, as a question does at its answer.
struct Link {
    int target = 0; ///< Its id.
    std::string relation{};

    friend bool operator==(const Link&, const Link&) = default;
};

/// A node of a page's tree. Every one has a box, by which it is sorted, cropped and written to formats that know no
/// other outline.
struct Region {
    Quad box{};
    std::string text{};
    float score = 0;
    std::vector<Character> characters{}; ///< Their texts, joined, are `text`.
    RegionKind kind = RegionKind::Line;
    std::string label{}; ///< The name of its class, if it has one,
    int classIndex = 0;  ///< and that class's number.
    RegionOutline outline{};
    int id = 0; ///< Unique on its page, or 0 if nothing refers to it.
    std::vector<Region> children{};
    std::vector<Link> links{};
    std::vector<WordAlternatives> alternatives{};
    bool isVertical = false; ///< Its characters stand upright, one below the other.
    /// Where a person has said so. Otherwise the lines' places decide.
    std::optional<bool> startsParagraph{};

    bool isLine() const { return kind == RegionKind::Line; }
    /// What lists show: a line's text, and otherwise the label.
    const std::string& caption() const { return isLine() ? text : label; }
    /// The other of the two.
    const std::string& secondCaption() const { return isLine() ? label : text; }

    friend bool operator==(const Region&, const Region&) = default;
};

/// Changes its box, and likewise its outline, its characters and its children.
template <typename Change>
void changeBoxes(Region& region, Change change) {
    region.box = change(region.box);
    const PointMap map = [&](Point point) { return change(Quad{point, point, point, point})[0]; };
    std::visit([&](auto& outline) { outline.mapPoints(map); }, region.outline);
    for (Character& character : region.characters) {
        character.box = change(character.box);
    }
    for (Region& child : region.children) {
        changeBoxes(child, change);
    }
}

} // namespace glyphscope
