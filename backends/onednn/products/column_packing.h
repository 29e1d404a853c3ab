#pragma once

// One column of weights, as the units that our product reads.

#include "backends/onednn/simd/product_loops.h"

#include <span>

namespace glyphscope::onednn {

/// What makes whole numbers of a column, as large as the kernel allows. Those of a quantised model get their own back.
float factorForColumn(std::span<const float> values, Units units, bool hasEightBits, bool wasQuantised);

/// Writes a unit every `stride`. Integers are the values times `factor`, and their sum is returned.
float packColumn(std::span<const float> values, Units units, float factor, std::uint32_t* target, Dim stride);

} // namespace glyphscope::onednn
