#include "core/vision/shapes/logit_grid.h"

#include <algorithm>

namespace glyphscope {

Mask LogitGrid::maskWithin(const PixelBox& box) const {
    const double cellWidth = (double{bottomRight.x} - topLeft.x) / columns;
    const double cellHeight = (double{bottomRight.y} - topLeft.y) / rows;
    // In cells, with the centre of the first at 0.
    const auto columnAt = [&](int x) {
        return std::clamp((x + 0.5 - topLeft.x) / cellWidth - 0.5, 0.0, columns - 1.0);
    };
    const auto pixelFrom = [&](double column) {
        const double x = std::ceil(topLeft.x + (column + 0.5) * cellWidth - 0.5);
        return x > box.left ? static_cast<int>(std::min<double>(x, box.right)) : box.left;
    };
    const auto first = static_cast<int>(columnAt(box.left));
    const auto last = static_cast<int>(std::ceil(columnAt(box.right)));
    std::vector<Mask::Span> spans;
    for (int y = box.top; y < box.bottom; ++y) {
        const double row = std::clamp((y + 0.5 - topLeft.y) / cellHeight - 0.5, 0.0, rows - 1.0);
        const float* upper = &values[static_cast<std::size_t>(row) * columns];
        const float* lower = &values[static_cast<std::size_t>(std::ceil(row)) * columns];
        const auto share = static_cast<float>(row - std::floor(row));
        float before = 0;
        for (int column = first; column <= last; ++column) {
            const float value = upper[column] + share * (lower[column] - upper[column]);
            if ((value > 0) != (before > 0)) {
                const int x = column == first ? box.left : pixelFrom(column - 1 + double{before} / (before - value));
                if (value > 0) {
                    spans.push_back({y, x, box.right});
                } else {
                    spans.back().right = x;
                }
            }
            before = value;
        }
    }
    return Mask(std::move(spans));
}

} // namespace glyphscope
