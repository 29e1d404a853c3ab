#pragma once

// Winograd's transforms F(2x2, 3x3) and F(4x4, 3x3), after Lavin and Gray (2015). A block of outputs comes from 16 or
// 36 points, each of which is one matrix product over the channels. The larger rounds several times worse than a plain
// sum.
#include "backends/onednn/simd/values.h"

namespace glyphscope::onednn {

/// Points of one block: the values of point p start at p * stride.
struct WinogradBlock {
    Dim side; ///< Of its outputs: 2 or 4.
    float* points;
    Dim stride;
    Dim channels;
};

/// `pixels` has a pointer for each cell of the block's window, row by row. All have one element.
void toWinogradPoints(const WinogradBlock& block, const ConstValues* pixels);
/// Writes [side, side, channels].
void fromWinogradPoints(const WinogradBlock& block, float* target);

} // namespace glyphscope::onednn
