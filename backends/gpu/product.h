#pragma once

// What convolutions, matrix products and recurrent layers share.

#include "backends/gpu/walks.h"

namespace glyphscope::gpu {

/// Declines unless the input is a constant.
const Tensor& constantInput(const StepRequest& request, std::size_t input);

/// The elements of `source` at `strides` over `sizes`, densely on the device.
DeviceBlockPtr packWeights(Queue& queue, const Tensor& source, const Shape& sizes, const Shape& strides, bool asHalf);

/// Whether the library takes products with such weights. It never depends on the rows, so that a line gets the same
/// treatment in any pack.
bool suitsLibrary(const Queue& queue, Dim depth, Dim columns);

/// Where a product goes, and what is done to it on the way.
struct Destination {
    Tiling tiling{};
    Buffer bias{};
    Buffer residual{};
    Buffer output{};

    /// Chooses the tile for a product that is so wide, and gives its rows and columns.
    Pair fitTile(const Queue& queue, Dim columns);
};

/// Calls `compute` to launch a node's product, which has these shapes, and applies the node's epilogue. A residual of
/// another shape takes a second pass, and so does any if the product is `reordered` on its way to the output.
void addWithEpilogue(StepBuilder& step, const Epilogue& epilogue, const std::vector<Shape>& shapes, Layout layout,
                     bool reordered, const std::function<void(Destination&)>& compute);

void addProducts(StepBuilder& step, const std::vector<Product>& products, Buffer a, Buffer b, Destination& to);

/// Dense rows times weights [depth, columns], which are in f16 if packsHalf().
void addLinear(StepBuilder& step, Dim rows, Dim depth, Dim columns, Buffer a, Buffer weights, Destination& to);
bool packsHalf(const Queue& queue, Dim depth, Dim columns);

} // namespace glyphscope::gpu
