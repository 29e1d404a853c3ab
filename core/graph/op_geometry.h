#pragma once

// Index arithmetic that shape rules and kernels must agree on. Each function validates its arguments.

#include "core/graph/ops.h"

#include <algorithm>

namespace glyphscope {

/// A window's walk along one axis, with its padding resolved.
struct Sweep {
    Dim input = 0;
    Dim output = 0;
    Dim kernel = 1;
    Dim stride = 1;
    Dim dilation = 1;
    Dim padBefore = 0;
    Dim padAfter = 0;

    /// The input index that `tap` of the window at `position` reads. It may lie in the padding.
    Dim source(Dim position, Dim tap) const { return position * stride - padBefore + tap * dilation; }
    /// Taps [firstTap, endTap) of the window at `position` lie inside the input.
    Dim firstTap(Dim position) const { return tapsBelow(position, 0); }
    Dim endTap(Dim position) const { return tapsBelow(position, input); }
    /// The number of taps that read an index below `limit`.
    Dim tapsBelow(Dim position, Dim limit) const {
        const Dim room = std::max<Dim>(limit - source(position, 0), 0);
        return std::min(dilation == 1 ? room : ceilDiv(room, dilation), kernel);
    }
};

struct Sweeps {
    Sweep y;
    Sweep x;
};

Sweeps sweepsOf(const Window& window, const Pair& kernel, const Shape& input);
/// For a transposed convolution, source() maps an input position to the output index that it writes.
Sweeps sweepsOf(const op::ConvTranspose& conv, const Pair& kernel, const Shape& input);
inline Pair kernelOf(const Shape& weights) {
    return {weights[2], weights[3]};
}
/// What the sum of the window at `position` is divided by along one axis, in an average pool.
Dim averagedTaps(const Sweep& sweep, Dim position, op::Pool::Kind kind);

/// A matrix product as a batch of [rows, depth] x [depth, columns].
struct ProductGeometry {
    Shape batch;
    Shape batchStridesA; ///< In elements; 0 where the operand is broadcast.
    Shape batchStridesB;
    Dim rows = 0;
    Dim depth = 0;
    Dim columns = 0;
    Shape output;
};

ProductGeometry productGeometry(const op::MatMul& matMul, Shape a, Shape b);

/// An Attention as a batch. Strides count elements, and are 0 where an operand is broadcast.
struct AttentionGeometry {
    Shape batch;
    std::array<Shape, 4> batchStrides; ///< Of the queries, keys, values and bias.
    Dim heads = 1;
    Dim queries = 0;
    Dim keys = 0;
    Dim depth = 0;      ///< Of a head's queries and keys,
    Dim valueDepth = 0; ///< and of its values.
    Dim keyStride = 0;
    Dim keyDepthStride = 0;
    Dim biasStride = 0; ///< From one query to the next.
    Dim keyRows = 0;    ///< These two are 0 without terms for them.
    Dim keyColumns = 0;
    Shape output;
};

/// The shapes of all six inputs; null for those that are left out.
using AttentionInputs = std::array<const Shape*, 6>;

AttentionGeometry attentionGeometry(const op::Attention& attention, const AttentionInputs& inputs);

/// An Einsum as one walk through the output's axes, and then through those that are summed over.
struct EinsumGeometry {
    Shape output;
    Shape walk;
    std::vector<Shape> strides; ///< For each input, along the walk.
};

EinsumGeometry einsumGeometry(const op::Einsum& einsum, const std::vector<Shape>& inputs);

/// The offset of the `index`th element, counted row-major through `shape`, under `strides`.
Dim offsetAt(Dim index, const Shape& shape, const Shape& strides);

struct SliceGeometry {
    Shape output;
    Shape starts;
    Shape steps;
};

SliceGeometry sliceGeometry(const Shape& input, const Tensor& starts, const Tensor& ends, const Tensor* axes,
                            const Tensor* steps);

struct ResizedAxis {
    Dim input = 0;
    Dim output = 0;
    double scale = 1;
};

std::vector<ResizedAxis> resizedAxes(const op::Resize& resize, const Shape& input, const Tensor* scales,
                                     const Tensor* sizes);
/// Where output `index` lies in the input, clamped to its ends.
double sourceCoordinate(const op::Resize& resize, const ResizedAxis& axis, Dim index);
Dim nearestSource(const op::Resize& resize, const ResizedAxis& axis, Dim index);

/// The four cells around a point of a sampling grid. One outside the image has the weight 0, and lies at cell 0.
struct GridTaps {
    std::array<Dim, 4> cells{};
    std::array<float, 4> weights{};
};

GridTaps gridTaps(const op::GridSample& sample, float x, float y, Dim width, Dim height);

/// Turns an index that may count from the end into a position. Throws if it is outside the axis.
Dim positionIn(Dim index, Dim length);
/// The input position that a Pad reads for `position`, counted from the input's start; -1 for the filler.
Dim paddedSource(op::Pad::Mode mode, Dim position, Dim size);

/// The cells added before each axis, then those added after each axis.
Shape padsPerAxis(std::size_t rank, const Tensor& pads, const Tensor* axes);
std::vector<Dim> transposeOrder(const op::Transpose& transpose, std::size_t rank);
/// Whether each axis is reduced.
std::vector<bool> reducedAxes(const op::Reduce& reduce, std::size_t rank);

} // namespace glyphscope
