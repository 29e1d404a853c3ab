#include "core/vision/objects/object_outlines.h"

#include "core/base/error.h"

namespace glyphscope {

std::vector<float> lastValuesOf(const Tensor& output, Dim box, Dim count, bool boxesLast) {
    const Dim length = boxesLast ? output.shape()[1] : output.shape().back();
    std::vector<float> values;
    for (Dim index = length - count; index < length; ++index) {
        values.push_back(output.floats()[boxesLast ? index * output.shape()[2] + box : box * length + index]);
    }
    return values;
}

Mask maskFromPrototypes(const Tensor& prototypes, std::span<const float> weights, const Box& box,
                        const Placement& placement) {
    const Shape& shape = prototypes.shape();
    require(shape.size() == 4 && shape[1] == std::ssize(weights) && prototypes.count() > 0, "its masks have the shape ",
            toString(shape));
    const Dim rows = shape[2];
    const Dim columns = shape[3];
    const auto cellAt = [](float place, int side, Dim cells, Dim margin) {
        return std::clamp<Dim>(static_cast<Dim>(place * static_cast<float>(cells) / static_cast<float>(side)) + margin,
                               0, cells);
    };
    const Point first = placement.toInput({box.left, box.top});
    const Point last = placement.toInput({box.right + 2, box.bottom + 2});
    const Dim left = cellAt(first.x, placement.input.width, columns, -1);
    const Dim right = cellAt(last.x, placement.input.width, columns, 2);
    std::vector<float> logits(rows * columns);
    for (Dim row = cellAt(first.y, placement.input.height, rows, -1);
         row < cellAt(last.y, placement.input.height, rows, 2); ++row) {
        for (Dim plane = 0; plane < shape[1]; ++plane) {
            const float* source = &prototypes.floats()[(plane * rows + row) * columns];
            for (Dim column = left; column < right; ++column) {
                logits[row * columns + column] += weights[plane] * source[column];
            }
        }
    }
    const auto pixelFrom = [](float place) { return static_cast<int>(std::ceil(place)); };
    return placement.gridOf(logits, rows, columns)
        .maskWithin({pixelFrom(box.left), pixelFrom(box.top), pixelFrom(box.right), pixelFrom(box.bottom)});
}

KeyPointOutline keyPointsFrom(std::span<const float> values, Dim valuesEach, const Placement& placement) {
    const auto within = [](float place, int side) { return place > 0 ? std::min(place, static_cast<float>(side)) : 0; };
    KeyPointOutline pose;
    for (; !values.empty(); values = values.subspan(valuesEach)) {
        const Point place = placement.toImage(values[0], values[1]);
        pose.points.push_back({{within(place.x, placement.image.width), within(place.y, placement.image.height)},
                               valuesEach > 2 ? within(values[2], 1) : 1});
    }
    return pose;
}

} // namespace glyphscope
