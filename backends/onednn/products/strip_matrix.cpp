#include "backends/onednn/products/strip_matrix.h"

#include "backends/onednn/library.h"
#include "backends/onednn/products/column_packing.h"
#include "backends/onednn/simd/tile_product.h"
#include "backends/onednn/simd/vector_loops.h"

#include <cstring>
#include <numeric>
#include <optional>

namespace glyphscope::onednn {
namespace {

Units unitsFor(const PackedMatrix::Form& form) {
    // A quantised network's values would all be in the low bytes.
    const bool splits =
        form.precision == Precision::Int16 && form.depth >= kTileRowBytes && form.inputStep == 0 && multipliesTiles();
    return splits ? Units::SplitWords : static_cast<Units>(form.precision);
}

Instruction instructionFor(Units units) {
    if (units >= Units::BFloats && multipliesTiles()) {
        return Instruction::Tile;
    }
    return units != Units::BFloats && multipliesBytes() ? Instruction::Vector : Instruction::SpeltOut;
}

Dim stripPanelWidth(Dim columns) {
    constexpr Dim kMostColumns = 192;

    const Dim lanes = floatLanes();
    const Dim panels = roundUp(ceilDiv(columns, kMostColumns), 2); // So that threads can share even one tile.
    return columns <= kMostColumns ? roundUp(columns, lanes) : roundUp(ceilDiv(columns, panels), 2 * lanes);
}

/// A few inputs often have far larger weights than the rest, which leaves those few steps. Each input's weights are
/// divided by its factor, and its values multiplied, so that the two share the burden.
std::vector<float> balanceOf(const PackedMatrix::Form& form, const PackedMatrix::ColumnSource& source) {
    constexpr Dim kSampledColumns = 512;
    std::vector<float> weights(form.depth);
    std::vector<float> squares(form.depth, 1e-12F);
    for (Dim column = 0; column < form.columns; column += ceilDiv(form.columns, kSampledColumns)) {
        source(column, weights.data());
        const float whole = std::inner_product(weights.begin(), weights.end(), weights.begin(), 1e-30F);
        for (Dim k = 0; k < form.depth; ++k) {
            squares[k] += weights[k] * weights[k] / whole;
        }
    }
    for (float& square : squares) {
        square = std::sqrt(std::sqrt(square));
    }
    return squares;
}

} // namespace

bool keepsEightBits() {
    return multipliesBytes() || vectorWidth() == VectorWidth::Narrow;
}

bool multipliesBFloats() {
    return multipliesTiles() || vectorWidth() == VectorWidth::Narrow;
}

class StripMatrix::Use final : public Multiplier {
public:
    Use(const StripMatrix& matrix, std::byte* scratch)
        : matrix_(matrix), scratch_(scratch), sums_(reinterpret_cast<float*>(scratch + matrix.tileBytes())) {
        if (const TileBuffer buffer = bufferOfRows(); matrix.takesRowsAsTheyCome() && buffer.stride > matrix.depth()) {
            for (Dim row = 1; row <= matrix.tileRows(); ++row) { // What is past the depth could be a NaN.
                std::memset((buffer.start + row * buffer.stride).bytes - kTileRowBytes, 0, kTileRowBytes);
            }
        }
    }

    TileBuffer tileBuffer() const override {
        return matrix_.takesRowsAsTheyCome() ? bufferOfRows()
                                             : TileBuffer{reinterpret_cast<float*>(scratch_), matrix_.depth()};
    }
    void load(ConstValues tile, Dim rows) override { rows_ = matrix_.rowsOf(tile, rows, scratch_); }

    float* multiply(Dim panel, Lookahead* later) override {
        matrix_.multiply(rows_, panel, sums_, matrix_.panelWidth(), later);
        return sums_;
    }

private:
    TileBuffer bufferOfRows() const { return {{matrix_.narrowIn(scratch_), true}, matrix_.narrowStride() / 2}; }

    const StripMatrix& matrix_;
    std::byte* scratch_;
    float* sums_;
    Rows rows_{};
};

StripMatrix::Rows StripMatrix::rowsOf(ConstValues tile, Dim count, std::byte* scratch) const {
    if (units_ == Units::Floats) {
        if (tile.isBFloat) {
            copyRuns(tile, 0, reinterpret_cast<float*>(scratch), 0, 1, count * depth());
        }
        return {tile.isBFloat ? scratch : tile.bytes, depth() * Dim{sizeof(float)}, count};
    }
    std::byte* narrow = narrowIn(scratch);
    if (takesRowsAsTheyCome()) {
        const bool areWholeTiles = tile.isBFloat && 2 * depth() == narrowStride() && count % kTileSide == 0;
        if (areWholeTiles) {
            return {tile.bytes, narrowStride(), count};
        }
        if (tile.bytes != narrow) {
            copyRuns(tile, depth(), {narrow, true}, narrowStride() / 2, count, depth());
        }
        return {narrow, narrowStride(), count};
    }
    auto* scales = reinterpret_cast<Quantisation*>(narrow + narrowBytes());
    narrowRows(
        {units_, hasEightBits_, tile, count, depth(), narrow, narrowStride(), balance_.data(), scales, inputStep_});
    return {narrow, narrowStride(), count, scales};
}

Dim StripMatrix::rowsAtOnce() const {
    return instruction_ == Instruction::Tile ? kTileSide : PackedMatrix::rowsAtOnce();
}

Dim StripMatrix::unitMultiple() const {
    if (units_ == Units::SplitWords) {
        return 2 * kTileSide;
    }
    return instruction_ == Instruction::Tile ? kTileSide : units_ == Units::Bytes ? kUnitsInShortSum : 1;
}

template <typename Visitor>
void StripMatrix::forEachStrip(Dim panel, Visitor visitor) const {
    const Dim first = panel * panelWidth();
    const Dim vectors = ceilDiv(std::min(panelWidth(), columns() - first), lanes_);
    const Dim strips = instruction_ == Instruction::Tile ? ceilDiv(vectors, 2) : stripsFor(vectors);
    for (Dim strip = 0; strip < strips; ++strip) {
        const Dim begin = vectors * strip / strips;
        visitor(first + begin * lanes_, vectors * (strip + 1) / strips - begin);
    }
}

StripMatrix::StripMatrix(const Form& form, const ColumnSource& source, const Workers& workers)
    : PackedMatrix(form, stripPanelWidth(form.columns)), units_(unitsFor(form)), instruction_(instructionFor(units_)),
      inputStep_(form.inputStep), unitCount_(roundUp(ceilDiv(form.depth, valuesPer(units_)), unitMultiple())),
      columnScales_(roundUp(form.columns, lanes_)), columnSums_(columnScales_.size()) {
    if (units_ != Units::Floats && units_ != Units::BFloats) {
        balance_ = inputStep_ > 0 ? std::vector(form.depth, 1.0F) : balanceOf(form, source);
    }
    weights_.reserve(columnScales_.size() * unitCount_ * sizeof(std::uint32_t));
    workers.run(panels(), panelWidth() * depth(), [&](Dim begin, Dim end, int /*worker*/) {
        std::vector<float> values;
        for (Dim panel = begin; panel < end; ++panel) {
            forEachStrip(panel, [&](Dim first, Dim vectors) {
                for (Dim place = 0; place < vectors * lanes_; ++place) {
                    values.assign(unitCount_ * valuesPer(units_), 0);
                    if (first + place < columns()) {
                        source(first + place, values.data());
                    }
                    pack(first + place, values, stripAt(first) + place, vectors * lanes_);
                }
            });
        }
    });
}

void StripMatrix::pack(Dim column, std::vector<float>& values, std::uint32_t* target, Dim stride) {
    std::ranges::transform(balance_, values, values.begin(), [](float share, float value) { return value / share; });
    const float factor = balance_.empty() ? 1 : factorForColumn(values, units_, hasEightBits_, inputStep_ > 0);
    columnScales_[column] = 1 / factor;
    columnSums_[column] = packColumn(values, units_, factor, target, stride);
}

std::string StripMatrix::kernelName() const {
    const bool usesVnni = instruction_ == Instruction::Vector && !balance_.empty();
    return std::string(nameOf(precision())) + (instruction_ == Instruction::Tile ? " strips with AMX"
                                               : usesVnni                        ? " strips with VNNI"
                                                                                 : " strips");
}

std::unique_ptr<PackedMatrix::Multiplier> StripMatrix::multiplier(std::byte* scratch) const {
    return std::make_unique<Use>(*this, scratch);
}

void StripMatrix::multiplyOneRow(RowJob job, Dim panel) const {
    forEachStrip(panel, [&](Dim first, Dim vectors) {
        for (Dim vector = 0; vector < vectors; ++vector) {
            if (job.vectors == RowJob::kVectors) {
                multiplyRow(job);
                job.target += job.vectors * lanes_;
                job.vectors = 0;
            }
            job.weights.at(job.vectors) = stripAt(first) + vector * lanes_;
            job.strides.at(job.vectors) = vectors * lanes_;
            ++job.vectors;
        }
    });
    multiplyRow(job);
}

void StripMatrix::multiply(const Rows& rows, Dim panel, float* target, Dim targetStride, Lookahead* later) const {
    constexpr std::size_t kMostCachedBytes = 1 << 19;
    const bool usesTiles = instruction_ == Instruction::Tile;
    const Dim step =
        usesTiles ? unitCount_ : roundUp(ceilDiv(unitCount_, ceilDiv(unitCount_, kMostUnitsAtOnce)), unitMultiple());
    if (rows.count == 1 && units_ == Units::Floats) { // As in each step of a decoder.
        return multiplyOneRow({.row = reinterpret_cast<const float*>(rows.start),
                               .depth = unitCount_,
                               .depthAtOnce = step,
                               .target = target},
                              panel);
    }
    std::optional<StripJob> waiting; // Until it is known what follows it.
    const auto finishBefore = [&](const std::uint32_t* upcoming) {
        if (waiting) {
            waiting->upcoming = usesTiles && bytes() < kMostCachedBytes ? nullptr : upcoming;
            multiplyStrip(*waiting);
        }
    };
    for (Dim done = 0; done < unitCount_; done += step) {
        forEachStrip(panel, [&](Dim first, Dim vectors) {
            const std::uint32_t* weights = stripAt(first) + done * vectors * lanes_;
            finishBefore(weights);
            waiting = StripJob{units_,
                               instruction_,
                               rows.start + done * 4,
                               rows.stride,
                               rows.count,
                               std::min(step, unitCount_ - done),
                               weights,
                               vectors,
                               target + (first - panel * panelWidth()),
                               targetStride,
                               done > 0,
                               rows.scales,
                               &columnScales_[first],
                               &columnSums_[first],
                               later};
        });
    }
    finishBefore(stripAt((panel + 1) % panels() * panelWidth()));
}

} // namespace glyphscope::onednn
