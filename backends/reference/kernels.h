#pragma once

// One plain kernel per operator: the oracle for every other backend. Clarity comes before speed here,
// and sums are taken in double. Operands have passed the shape rules, and no output is empty.

#include "core/graph/ops.h"

namespace glyphscope::reference {

struct Operands {
    std::span<const Tensor* const> inputs;
    std::span<const Tensor> outputs;

    const Tensor& in(std::size_t index) const { return *inputs[index]; }
    const Tensor* optional(std::size_t index) const { return index < inputs.size() ? inputs[index] : nullptr; }
    const Tensor& out(std::size_t index = 0) const { return outputs[index]; }
};

// linear.cpp
void compute(const op::Conv& conv, const Operands& io);
void compute(const op::ConvTranspose& conv, const Operands& io);
void compute(const op::MatMul& matMul, const Operands& io);
void compute(const op::ExpandProject& pair, const Operands& io);
void compute(const op::Attention& attention, const Operands& io);
void compute(const op::Einsum& einsum, const Operands& io);
void compute(const op::Lstm& lstm, const Operands& io);

// elementwise.cpp
double activate(const Activation& activation, double x);
void compute(const op::Unary& unary, const Operands& io);
void compute(const op::Binary& binary, const Operands& io);
void compute(const op::Where& where, const Operands& io);
void compute(const op::Cast& cast, const Operands& io);
void compute(const op::ChannelAffine& affine, const Operands& io);
void compute(const op::Range& range, const Operands& io);

// reductions.cpp
void compute(const op::Pool& pool, const Operands& io);
void compute(const op::LayerNorm& norm, const Operands& io);
void compute(const op::Softmax& softmax, const Operands& io);
void compute(const op::Reduce& reduce, const Operands& io);
void compute(const op::CumSum& sum, const Operands& io);
void compute(const op::ArgExtreme& extreme, const Operands& io);
void compute(const op::BestClass& best, const Operands& io);

// selection.cpp
void compute(const op::TopK& top, const Operands& io);
void compute(const op::Suppress& suppress, const Operands& io);
void compute(const op::NonZero& nonZero, const Operands& io);

// movement.cpp
void compute(const op::Resize& resize, const Operands& io);
void compute(const op::Transpose& transpose, const Operands& io);
void compute(const op::Concat& concat, const Operands& io);
void compute(const op::Split& split, const Operands& io);
void compute(const op::Slice& slice, const Operands& io);
void compute(const op::Gather& gather, const Operands& io);
void compute(const op::GatherElements& gather, const Operands& io);
void compute(const op::GatherNd& gather, const Operands& io);
/// The output of these two may be their first input.
void compute(const op::ScatterNd& scatter, const Operands& io);
void compute(const op::ScatterElements& scatter, const Operands& io);
void compute(const op::GridSample& sample, const Operands& io);
void compute(const op::Expand& expand, const Operands& io);
void compute(const op::Tile& tile, const Operands& io);
void compute(const op::Pad& pad, const Operands& io);

} // namespace glyphscope::reference
