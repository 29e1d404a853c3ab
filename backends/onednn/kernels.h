#pragma once

// The operators that this backend runs. Each prepare() may assume that no operand is empty, and that its data is
// float unless it only moves elements or takes truth values.

#include "backends/onednn/products/tiled_product.h"
#include "core/graph/op_geometry.h"
#include "core/runtime/device.h"

#include <map>

namespace glyphscope::onednn {

/// What lasts as long as a node: its weights, in the form that its steps read them.
struct NodeState {
    Workers workers;
    float inputStep = 0; ///< See Node.
    /// By part (group or direction) and tile height, so there are a few at most.
    std::map<std::pair<Dim, Dim>, std::unique_ptr<PackedMatrix>> matrices{};
    std::vector<float> table{};
    /// What the request in hand allows, and then what its step uses.
    Precision allowed = Precision::Float32;
    Precision used = Precision::Float32;

    bool isRough() const { return allowed != Precision::Float32; }

    /// Packs the matrix when it is first asked for.
    const PackedMatrix& matrix(Dim part, Dim depth, Dim columns, Dim tileRows,
                               const PackedMatrix::ColumnSource& source) {
        std::unique_ptr<PackedMatrix>& packed = matrices[{part, tileRows}];
        if (!packed) {
            packed = packMatrix({depth, columns, tileRows, allowed, inputStep, isRough()}, source, workers);
        }
        used = std::max(used, packed->precision());
        return *packed;
    }

    std::size_t bytes() const {
        std::size_t sum = table.size() * sizeof(float);
        for (const auto& [key, packed] : matrices) {
            sum += packed ? packed->bytes() : 0;
        }
        return sum;
    }
};

// convolution.cpp
Prepared prepare(const op::Conv& conv, const StepRequest& request, NodeState& state);
Prepared prepare(const op::ConvTranspose& conv, const StepRequest& request, NodeState& state);

// expand_project.cpp
Prepared prepare(const op::ExpandProject& pair, const StepRequest& request, NodeState& state);

// winograd.cpp
bool suitsWinograd(const op::Conv& conv, const Shape& weights, Precision precision);
Step prepareWinograd(const op::Conv& conv, const StepRequest& request, NodeState& state);

// sliding.cpp
Step prepareDepthwise(const op::Conv& conv, const StepRequest& request, NodeState& state);
Prepared prepare(const op::Pool& pool, const StepRequest& request, NodeState& state);

// attention.cpp, class_head.cpp, matmul.cpp, lstm.cpp
Prepared prepare(const op::Attention& attention, const StepRequest& request, NodeState& state);
Prepared prepare(const op::BestClass& best, const StepRequest& request, NodeState& state);
Prepared prepare(const op::MatMul& matMul, const StepRequest& request, NodeState& state);
Prepared prepare(const op::Lstm& lstm, const StepRequest& request, NodeState& state);

// elementwise.cpp
Prepared prepare(const op::Unary& unary, const StepRequest& request, NodeState& state);
Prepared prepare(const op::Binary& binary, const StepRequest& request, NodeState& state);
Prepared prepare(const op::ChannelAffine& affine, const StepRequest& request, NodeState& state);

// selection.cpp
Step prepareComparison(op::Binary::Kind kind, const StepRequest& request, const Workers& workers);
Step prepareNot(const StepRequest& request, const Workers& workers);
Prepared prepare(const op::Where& where, const StepRequest& request, NodeState& state);

// reductions.cpp
Prepared prepare(const op::Reduce& reduce, const StepRequest& request, NodeState& state);
Prepared prepare(const op::LayerNorm& norm, const StepRequest& request, NodeState& state);
Prepared prepare(const op::Softmax& softmax, const StepRequest& request, NodeState& state);
Prepared prepare(const op::ArgExtreme& extreme, const StepRequest& request, NodeState& state);
Prepared prepare(const op::TopK& top, const StepRequest& request, NodeState& state);

// gathering.cpp
Prepared prepare(const op::Gather& gather, const StepRequest& request, NodeState& state);
Prepared prepare(const op::Pad& pad, const StepRequest& request, NodeState& state);
Prepared prepare(const op::Tile& tile, const StepRequest& request, NodeState& state);
Prepared prepare(const op::Resize& resize, const StepRequest& request, NodeState& state);
Prepared prepare(const op::GridSample& sample, const StepRequest& request, NodeState& state);

// movement.cpp
Prepared prepare(const op::Transpose& transpose, const StepRequest& request, NodeState& state);
Prepared prepare(const op::Concat& concat, const StepRequest& request, NodeState& state);
Prepared prepare(const op::Split& split, const StepRequest& request, NodeState& state);
Prepared prepare(const op::Slice& slice, const StepRequest& request, NodeState& state);
Prepared prepare(const op::Expand& expand, const StepRequest& request, NodeState& state);
Step prepareConversion(const Operand& operand, Format target, const Workers& workers);

} // namespace glyphscope::onednn
