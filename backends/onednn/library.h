#pragma once

// Every call into oneDNN, and so every difference between its versions 2 and 3.

#include "core/graph/shape.h"

#include <cmath>
#include <functional>
#include <limits>
#include <memory>

namespace glyphscope::onednn {

/// The widest vectors that oneDNN will use here. ONEDNN_MAX_CPU_ISA lowers it.
enum class VectorWidth { Narrow, Avx2, Avx512 };

VectorWidth vectorWidth();
std::string libraryVersion();

/// Trained weights can be subnormal: too small to matter, and very slow on many processors.
inline float flushSubnormal(float weight) {
    return std::abs(weight) < std::numeric_limits<float>::min() ? 0 : weight;
}

/// Constant weights [depth, columns], packed for products with tiles of a fixed number of rows.
///
/// Creating a primitive often costs more than running it, and text lines never repeat a width. With a fixed tile,
/// one primitive serves every input shape, and a row's result cannot depend on the rows around it.
class PackedMatrix {
public:
    /// Fills in the `depth` weights of one column.
    using ColumnSource = std::function<void(Dim column, float* weights)>;

    PackedMatrix(Dim depth, Dim columns, Dim tileRows, const ColumnSource& source);
    PackedMatrix(const PackedMatrix&) = delete;
    PackedMatrix& operator=(const PackedMatrix&) = delete;
    ~PackedMatrix();

    Dim depth() const { return depth_; }
    Dim columns() const { return columns_; }
    Dim tileRows() const { return tileRows_; }
    /// Columns are multiplied a panel at a time, so that the product stays in the cache. The last is padded with zeros.
    Dim panelWidth() const { return panelWidth_; }
    Dim panels() const { return ceilDiv(columns_, panelWidth_); }
    std::string kernelName() const;
    std::size_t bytes() const;
    /// What one Multiplier needs; a multiple of 64.
    std::size_t scratchBytes() const;

    /// One thread's use of the matrix.
    class Multiplier {
    public:
        Multiplier(const PackedMatrix& matrix, std::byte* scratch);
        Multiplier(const Multiplier&) = delete;
        Multiplier& operator=(const Multiplier&) = delete;
        ~Multiplier();

        /// Room for a tile [tileRows, depth] that has to be put together.
        float* tileBuffer() const;
        /// The product [tileRows, panelWidth] of a tile and a panel, valid until the next call.
        float* multiply(const float* tile, Dim panel);

    private:
        struct Handles;
        std::unique_ptr<Handles> handles_;
    };

private:
    struct Handles;
    Dim depth_;
    Dim columns_;
    Dim tileRows_;
    Dim panelWidth_;
    std::unique_ptr<Handles> handles_;
};

/// A row-major matrix within a larger buffer.
struct MatrixView {
    const float* data;
    Dim stride;
    bool transposed;
};

/// out [rows, columns] = alpha * a * b, for operands that both change from run to run. Needs no primitive.
void multiplyUnpacked(const MatrixView& a, const MatrixView& b, float alpha, Dim rows, Dim depth, Dim columns,
                      float* out);

} // namespace glyphscope::onednn
