#pragma once

// Winograd's transforms for 3x3 convolutions, F(2x2) and F(4x4), after Lavin and Gray (2015). A block of `side` x
// `side` outputs comes from (side + 2)^2 points, each of which is one matrix product over the channels.

#include "core/graph/shape.h"

namespace glyphscope::onednn {

/// Points of one block: the values of point p start at p * stride.
struct WinogradBlock {
    Dim side;
    float* points;
    Dim stride;
    Dim channels;
};

/// `pixels` has a pointer for each cell of the block's window, row by row.
void toWinogradPoints(const WinogradBlock& block, const float* const* pixels);
/// Writes [side, side, channels].
void fromWinogradPoints(const WinogradBlock& block, float* target);

} // namespace glyphscope::onednn
