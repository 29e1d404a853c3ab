#pragma once

#include "backends/onednn/simd/lookahead.h"
#include "core/graph/shape.h"
#include "core/runtime/precision.h"

#include <cmath>
#include <functional>
#include <limits>
#include <memory>

namespace glyphscope::onednn {

/// Trained weights can be subnormal: too small to matter, and very slow on many processors.
inline float flushSubnormal(float weight) {
    return std::abs(weight) < std::numeric_limits<float>::min() ? 0 : weight;
}

inline std::size_t inCacheLines(std::size_t bytes) {
    return roundUp(static_cast<Dim>(bytes), 64);
}

/// Room for rows that have to be put together.
struct TileBuffer {
    Values start;
    Dim stride; ///< In values.
};

/// Constant weights [depth, columns], packed for products with tiles of up to a fixed number of rows. One packing
/// serves every input shape, and a row's result cannot depend on the rows around it.
class PackedMatrix {
public:
    /// Fills in the `depth` weights of one column. Any thread may call it.
    using ColumnSource = std::function<void(Dim column, float* weights)>;

    struct Form {
        Dim depth;
        Dim columns;
        Dim tileRows;
        Precision precision = Precision::Float32;
        float inputStep = 0;  ///< See Node.
        bool isRough = false; ///< The run is in a lower precision, even if this layer is not.
    };

    /// One thread's use of the matrix.
    class Multiplier {
    public:
        Multiplier() = default;
        Multiplier(const Multiplier&) = delete;
        Multiplier& operator=(const Multiplier&) = delete;
        virtual ~Multiplier() = default;

        /// For a tile [tileRows, depth]. In f32 it is dense floats.
        virtual TileBuffer tileBuffer() const = 0;
        /// The rows lie one after another, or in the buffer. They must stay in place until the next load.
        virtual void load(ConstValues tile, Dim rows) = 0;
        /// The product [rows, panelWidth] of the tile and a panel, valid until the next call.
        virtual float* multiply(Dim panel, Lookahead* later) = 0;
    };

    PackedMatrix(const PackedMatrix&) = delete;
    PackedMatrix& operator=(const PackedMatrix&) = delete;
    virtual ~PackedMatrix() = default;

    Dim depth() const { return form_.depth; }
    Dim columns() const { return form_.columns; }
    Dim tileRows() const { return form_.tileRows; }
    /// A tile whose height is no multiple of this wastes some work.
    virtual Dim rowsAtOnce() const { return 6; }
    Precision precision() const { return form_.precision; }
    bool isRough() const { return form_.isRough; }
    /// Columns are multiplied a panel at a time, so that the product stays in the cache. The last may be narrower.
    Dim panelWidth() const { return panelWidth_; }
    Dim panels() const { return ceilDiv(columns(), panelWidth_); }

    virtual std::string kernelName() const = 0;
    virtual std::size_t bytes() const = 0;
    /// What one Multiplier needs; a multiple of 64.
    virtual std::size_t scratchBytes() const = 0;
    virtual std::unique_ptr<Multiplier> multiplier(std::byte* scratch) const = 0;

protected:
    PackedMatrix(const Form& form, Dim panelWidth) : form_(form), panelWidth_(panelWidth) {}

private:
    Form form_;
    Dim panelWidth_;
};

} // namespace glyphscope::onednn
