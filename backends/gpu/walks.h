#pragma once

#include "backends/gpu/step_builder.h"

namespace glyphscope::gpu {

/// How one operand is gone through, by logical axis.
struct Path {
    Dim start = 0;
    Shape strides{};
};

/// The first path is the output's. Axes run in its memory order, and are merged where they can be.
/// Declines if too many are left.
Walk walkOf(const Shape& sizes, const std::vector<Path>& paths);
/// Joins the items' walks into one if each just continues the one before, as between tensors of one shape.
void joinContiguous(std::vector<Walk>& walks);

/// One for each item, with the operand stored as `layout`.
std::vector<Path> pathsOf(const Operand& operand, Layout layout);

/// Over the output and the inputs that are broadcast to it, each input in its own layout.
std::vector<Walk> broadcastWalks(const Operand& output, Layout layout, const std::vector<const Operand*>& inputs);

/// Copies elements along walks over `to` and `from`.
void addMove(StepBuilder& step, std::vector<Walk> walks, DataType type, Buffer from, Buffer to);

/// The pool refuses tensors whose sizes or positions would not fit.
constexpr int narrow(Dim value) {
    return static_cast<int>(value);
}

inline Curve curveOf(const Activation& activation) {
    return {static_cast<int>(activation.function), activation.alpha, activation.beta};
}

} // namespace glyphscope::gpu
