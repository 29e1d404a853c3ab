#pragma once

#include "core/graph/shape.h"

namespace glyphscope::onednn {

/// Some queries of one head on their way through the keys. Each has a lane, so a softmax needs no work across lanes.
/// The arrays are aligned, and their rows are `width` long.
struct QueryStrip {
    Dim width;          ///< One vector, or widestQueryStrip().
    float* queries;     ///< [depth], scaled.
    float* results;     ///< [value depth], not yet divided by the totals.
    float* highest;     ///< The highest score so far,
    float* totals;      ///< and the sum of e^(score - highest).
    float* rowTerms;    ///< [key rows]
    float* columnTerms; ///< [key columns]
};

struct KeyBlock {
    static constexpr Dim kMostKeys = 96;

    Dim first;
    Dim count;
    const float* keys;
    Dim keyStride;
    Dim keyDepthStride;
    Dim depth;
    const float* values;
    Dim valueStride;
    Dim valueDepth;
    Dim keyColumns; ///< 0 without terms for rows and columns.
    float* scores;  ///< Room for [count] rows of a strip.
    bool hasBias;   ///< It is in `scores` already.
};

Dim widestQueryStrip();
void attendToBlock(const QueryStrip& strip, const KeyBlock& block);
/// Divides its results by its totals.
void finishStrip(const QueryStrip& strip, Dim valueDepth);

} // namespace glyphscope::onednn
