#pragma once

#include "backends/onednn/products/packed_matrix.h"
#include "backends/onednn/simd/product_loops.h"
#include "backends/onednn/workers.h"
#include "core/runtime/arena.h"

namespace glyphscope::onednn {

/// Whether rows keep all 8 bits in int8.
bool keepsEightBits();
/// Whether a run in bf16 multiplies in it. Where there are wide vectors and no AMX, int16 is as fast and more exact, so
/// only the tensors are bf16.
bool multipliesBFloats();

/// Weights packed for our own product, in any precision. With integers, each column has a scale, and each row gets one
/// as it is loaded, so a model needs no calibration. Panels are whole vectors wide.
class StripMatrix final : public PackedMatrix {
public:
    StripMatrix(const Form& form, const ColumnSource& source, const Workers& workers);

    Dim rowsAtOnce() const override;
    std::string kernelName() const override;
    std::size_t bytes() const override { return weights_.size(); }
    std::size_t scratchBytes() const override { return tileBytes() + productBytes() + narrowBytes() + scaleBytes(); }
    std::unique_ptr<Multiplier> multiplier(std::byte* scratch) const override;

    /// Rows in this matrix's units.
    struct Rows {
        const std::byte* start;
        Dim stride; ///< In bytes.
        Dim count;
        const Quantisation* scales = nullptr;
    };
    /// Up to tileRows() of them. They are valid while both the tile and `scratch`, of scratchBytes(), stay as they are.
    Rows rowsOf(ConstValues tile, Dim count, std::byte* scratch) const;
    /// Writes the panel's columns, and zeros up to a whole vector. It may spoil rows up to a multiple of rowsAtOnce().
    void multiply(const Rows& rows, Dim panel, float* target, Dim targetStride, Lookahead* later = nullptr) const;

private:
    class Use;

    std::byte* narrowIn(std::byte* scratch) const { return scratch + tileBytes() + productBytes(); }
    /// Calls visitor(first column, vectors) for each strip of a panel.
    template <typename Visitor>
    void forEachStrip(Dim panel, Visitor visitor) const;
    void multiplyOneRow(RowJob job, Dim panel) const;
    void pack(Dim column, std::vector<float>& values, std::uint32_t* target, Dim stride);
    /// The depth in units, and each part of it, is a multiple of this.
    Dim unitMultiple() const;
    std::uint32_t* stripAt(Dim column) const {
        return reinterpret_cast<std::uint32_t*>(weights_.data()) + column * unitCount_;
    }

    Dim narrowStride() const {
        return units_ == Units::Floats ? 0 : std::max(roundUp(depth(), 16) / valuesPer(units_), unitCount_) * 4;
    }
    /// Whether a tile is put together right where the product reads it.
    bool takesRowsAsTheyCome() const { return units_ == Units::BFloats && instruction_ == Instruction::Tile; }
    std::size_t tileBytes() const {
        return takesRowsAsTheyCome() ? 0 : inCacheLines(tileRows() * depth() * sizeof(float));
    }
    std::size_t productBytes() const { return inCacheLines(tileRows() * panelWidth() * sizeof(float)); }
    std::size_t narrowBytes() const { return inCacheLines(tileRows() * narrowStride()); }
    std::size_t scaleBytes() const { return inCacheLines(tileRows() * sizeof(Quantisation)); }

    Dim lanes_ = floatLanes();
    Units units_;
    Instruction instruction_;
    float inputStep_;
    bool hasEightBits_ = keepsEightBits();
    Dim unitCount_;
    Arena weights_;
    std::vector<float> columnScales_;
    std::vector<float> columnSums_;
    std::vector<float> balance_;
};

} // namespace glyphscope::onednn
