#pragma once

#include "core/graph/op_geometry.h"
#include "core/runtime/device.h"

namespace glyphscope::onednn {

/// One image of a channels-last pack. A window never leaves its image, which is what keeps text lines apart.
struct Image {
    Sweeps sweeps;
    Dim firstInputPixel;
    Dim firstOutputPixel;

    Dim inputPixels() const { return sweeps.y.input * sweeps.x.input; }
    Dim outputPixels() const { return sweeps.y.output * sweeps.x.output; }
};

/// Every image of every item's batch, in memory order. `geometry` is a Window or an op::ConvTranspose.
template <typename Geometry>
std::vector<Image> imagesOf(const Operand& input, const Geometry& geometry, const Pair& kernel) {
    std::vector<Image> images;
    Image next{};
    for (const Shape& shape : input.shapes) {
        next.sweeps = sweepsOf(geometry, kernel, shape);
        for (Dim member = 0; member < shape[0]; ++member) {
            images.push_back(next);
            next.firstInputPixel += next.inputPixels();
            next.firstOutputPixel += next.outputPixels();
        }
    }
    return images;
}

} // namespace glyphscope::onednn
