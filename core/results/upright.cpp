#include "core/results/upright.h"

#include "core/vision/pipeline/geometry.h"

#include <numbers>

namespace glyphscope {

namespace {

struct LineSlope {
    double degrees; ///< Clockwise.
    double length;
    bool isLong; ///< Only a long box has an exact angle.
};

double lengthWithin(const std::vector<LineSlope>& slopes, double degrees, double tolerance) {
    double sum = 0;
    for (const LineSlope& slope : slopes) {
        sum += std::abs(std::remainder(slope.degrees - degrees, 360)) <= tolerance ? slope.length : 0;
    }
    return sum;
}

/// What is left of the lines' angle after the quarter turns.
double skewOf(std::vector<LineSlope> slopes, int quarters) {
    constexpr std::size_t kLeastLines = 4;
    constexpr double kLeastSkew = 0.6;
    std::erase_if(slopes, [](const LineSlope& slope) { return !slope.isLong; });
    if (slopes.size() < kLeastLines) {
        return 0;
    }
    for (LineSlope& slope : slopes) {
        slope.degrees = std::remainder(slope.degrees + 90 * quarters, 360);
    }
    std::ranges::sort(slopes, {}, &LineSlope::degrees);
    const double whole = lengthWithin(slopes, 0, 180);
    auto middle = slopes.begin();
    for (double passed = middle->length; passed < whole / 2; passed += middle->length) {
        ++middle;
    }
    const bool agrees = lengthWithin(slopes, middle->degrees, 2) >= 0.7 * whole;
    return agrees && std::abs(middle->degrees) >= kLeastSkew ? -middle->degrees : 0;
}

} // namespace

PageTurn uprightTurnOf(const PageResult& page) {
    if (!readsText(page.task)) {
        return {};
    }
    constexpr qsizetype kLeastCharacters = 4; // Fewer are found in many a photo, at any turn.
    qsizetype characters = 0;
    std::vector<LineSlope> slopes;
    for (const Region& line : page.regions) {
        characters += QString::fromStdString(line.text).size();
        const Point along = directionOf(line.box);
        const double degrees = std::atan2(along.y, along.x) * 180 / std::numbers::pi;
        slopes.push_back(
            {degrees - (line.isVertical ? 90 : 0), widthOf(line.box), widthOf(line.box) >= 4 * heightOf(line.box)});
    }
    const double whole = lengthWithin(slopes, 0, 180);
    const bool isEnough = characters >= kLeastCharacters && whole > 0 &&
                          (slopes.size() >= 4 || 4 * whole >= std::min(page.size.width(), page.size.height()));
    for (int quarters = 0; isEnough && quarters < 4; ++quarters) {
        if (lengthWithin(slopes, -90.0 * quarters, 45) >= 0.6 * whole) {
            return {quarters, skewOf(slopes, quarters)};
        }
    }
    return {};
}

} // namespace glyphscope
