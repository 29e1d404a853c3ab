#pragma once

// How each operator becomes launches. No operand is empty. Any of these may call decline().

#include "backends/gpu/operators/filter.h"

namespace glyphscope::gpu {

/// What a node keeps on the device, in one precision.
struct Weights {
    PackedFilter filter;
    PackedFilter second; ///< A projection, or recurrent weights.
};

// convolution.cpp
void prepare(const op::Conv& conv, StepBuilder& step, Weights& weights);
void prepare(const op::ConvTranspose& conv, StepBuilder& step, Weights& weights);
void prepare(const op::ExpandProject& pair, StepBuilder& step, Weights& weights);
void prepare(const op::Pool& pool, StepBuilder& step);

// matmul.cpp
void prepare(const op::MatMul& matMul, StepBuilder& step, Weights& weights);
void prepare(const op::Lstm& lstm, StepBuilder& step, Weights& weights);

// attention.cpp
void prepare(const op::Attention& attention, StepBuilder& step);

// class_head.cpp
void prepare(const op::BestClass& best, StepBuilder& step, Weights& weights);

// cut_out.cpp
Step prepareCutOut(Context& context, const Operand& input);

// elementwise.cpp
void prepare(const op::Unary& unary, StepBuilder& step);
void prepare(const op::Binary& binary, StepBuilder& step);
void prepare(const op::Where& where, StepBuilder& step);
void prepare(const op::Cast& cast, StepBuilder& step);
void prepare(const op::ChannelAffine& affine, StepBuilder& step);

// reductions.cpp
void prepare(const op::Reduce& reduce, StepBuilder& step);
void prepare(const op::Softmax& softmax, StepBuilder& step);
void prepare(const op::LayerNorm& norm, StepBuilder& step);
void prepare(const op::ArgExtreme& extreme, StepBuilder& step);
/// For one with no weights, no ranking and no list of allowed classes.
void prepareBestScore(const op::BestClass& best, StepBuilder& step);
void prepare(const op::TopK& top, StepBuilder& step);
void prepare(const op::Suppress& suppress, StepBuilder& step);

// movement.cpp
void prepareConversion(StepBuilder& step, Format target);
void prepare(const op::Transpose& transpose, StepBuilder& step);
void prepare(const op::Concat& concat, StepBuilder& step);
void prepare(const op::Split& split, StepBuilder& step);
void prepare(const op::Slice& slice, StepBuilder& step);
void prepare(const op::Expand& expand, StepBuilder& step);
void prepare(const op::Tile& tile, StepBuilder& step);

// gathering.cpp
void prepare(const op::Pad& pad, StepBuilder& step);
void prepare(const op::Resize& resize, StepBuilder& step);
void prepare(const op::GridSample& sample, StepBuilder& step);
void prepare(const op::Gather& gather, StepBuilder& step);
void prepare(const op::GatherElements& gather, StepBuilder& step);
void prepare(const op::GatherNd& gather, StepBuilder& step);
void prepare(const op::ScatterNd& scatter, StepBuilder& step);

} // namespace glyphscope::gpu
