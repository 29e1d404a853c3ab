#pragma once

// Every call into oneDNN, and so every difference between its versions 2 and 3.

#include "backends/onednn/products/packed_matrix.h"

namespace glyphscope::onednn {

/// The widest vectors that oneDNN will use here. ONEDNN_MAX_CPU_ISA lowers it.
enum class VectorWidth { Narrow, Avx2, Avx512 };

VectorWidth vectorWidth();
/// Whether vectors of that width have an instruction for sums of products of bytes (VNNI).
bool multipliesBytes();
/// AMX, for bytes and bf16. See also multipliesTiles().
bool hasTiles();
std::string libraryVersion();

/// For f32 only. Creating a primitive often costs more than running it, so it makes one, for a whole tile.
std::unique_ptr<PackedMatrix> packForLibrary(const PackedMatrix::Form& form, const PackedMatrix::ColumnSource& source);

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
