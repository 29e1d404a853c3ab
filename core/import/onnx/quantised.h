#pragma once

// Quantised models. A tensor of bytes is held as floats, and what is dequantised again never becomes one.

#include "core/import/onnx/operators.h"

#include <map>
#include <set>

namespace glyphscope::onnx_import {

/// What is known of one graph's quantised values.
struct Quantisations {
    /// Bytes that were made from `real`, which is rounded already.
    struct Origin {
        ValueId real;
        float scale;
        float zero;
    };

    /// Bytes whose scale and zero are computed in each run.
    struct DynamicOrigin {
        ValueId steps; ///< The bytes less the zero.
        ValueId real;  ///< Those times the scale.
        ValueId scale;
        ValueId zero;
    };
    /// The sums of a product of such bytes, which are `real` over `scale`.
    struct Sums {
        ValueId real;
        ValueId scale;
    };

    std::map<ValueId, Origin> origins;
    std::map<ValueId, DynamicOrigin> dynamicOrigins;
    std::map<ValueId, Sums> sums;
    std::map<ValueId, float> steps; ///< Of the values that hold 256 multiples of one.
    std::set<ValueId> byteWeights;  ///< Without their scales and zeros, these fit a signed byte.

    /// Tells the products among the nodes from `first` on of their inputs' steps.
    void markProducts(Graph& graph, std::size_t first) const;
    /// Where those nodes multiply sums by their scale again, they take the real ones, so that what follows can be
    /// fused.
    void cancelScales(Graph& graph, std::size_t first);
};

/// Null for an operator that does not deal in quantised values.
Translation quantisedTranslationOf(const std::string& type);

/// Whether it only moves or picks the elements of its inputs, and so works on bytes too.
bool keepsElements(const std::string& type);

} // namespace glyphscope::onnx_import
