#pragma once

#include "backends/onednn/elements.h"
#include "backends/onednn/products/tiled_product.h"
#include "backends/onednn/simd/vector_loops.h"
#include "core/runtime/device.h"

namespace glyphscope::onednn {

/// Why the bias or the residual cannot be applied tile by tile, if so. `products` are the shapes before the epilogue.
std::optional<Refusal> refuseEpilogue(const StepRequest& request, const std::vector<Shape>& products);

/// A step that reads `operands`, the bias and the residual, and writes the output in `layout`.
Step stepWithEpilogue(std::string kernel, const StepRequest& request, Layout layout, std::vector<std::size_t> operands);

/// Such a step for channels-last images, whose input, residual and output may be bf16.
Step convolutionStep(std::string kernel, const Epilogue& epilogue, const StepRequest& request);

/// The output of a convolution or matrix product, seen as rows of `width` values.
struct FusedOutput {
    const Epilogue& epilogue;
    const Buffers& buffers;
    Dim width;
    const Elements& elements;
    bool biasIsAdded = false;

    /// Takes a tile through the epilogue into its place.
    void store(const ProductTile& tile) const;
    void prefetch(Dim firstRow, Dim rows, Lookahead& later) const;
    PrefetchHint prefetchHint() const { return std::bind_front(&FusedOutput::prefetch, this); }
};

} // namespace glyphscope::onednn
