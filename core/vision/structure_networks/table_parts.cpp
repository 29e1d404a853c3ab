#include "core/vision/structure_networks/table_parts.h"

namespace glyphscope {
namespace {

/// The rows and columns that a table's parts make.
class PartGrid {
public:
    /// `parts` are sorted, the best first.
    explicit PartGrid(const std::vector<TablePart>& parts)
        : rows_(bandsOf(parts, TablePart::Kind::RowBand, downwards)),
          columns_(bandsOf(parts, TablePart::Kind::ColumnBand, across)), isTaken_(rows_.size() * columns_.size()) {
        for (const TablePart& part : parts) {
            if (const Run header = covered(rows_, downwards(part.box));
                part.kind == TablePart::Kind::Header && header.first <= headerRows_ + 1) {
                headerRows_ = std::max(headerRows_, header.end);
            }
        }
    }

    /// Unless a better one has any of its places.
    void addSpan(const TablePart& part) {
        Run rows = covered(rows_, downwards(part.box));
        const Run columns = part.kind == TablePart::Kind::RowTitle ? Run{0, static_cast<int>(columns_.size())}
                                                                   : covered(columns_, across(part.box));
        // No cell lies both in the header and below it, so the smaller share is given up.
        if (rows.first < headerRows_ && rows.end > headerRows_) {
            rows = headerRows_ - rows.first >= rows.end - headerRows_ ? Run{rows.first, headerRows_}
                                                                      : Run{headerRows_, rows.end};
        }
        if (rows.length() * columns.length() > 1) {
            addIfFree(rows, columns);
        }
    }

    std::vector<PredictedCell> cells() && {
        for (int row = 0; row < std::ssize(rows_); ++row) {
            for (int column = 0; column < std::ssize(columns_); ++column) {
                addIfFree({row, row + 1}, {column, column + 1});
            }
        }
        std::ranges::sort(cells_, {}, [](const PredictedCell& cell) { return std::pair(cell.row, cell.column); });
        return std::move(cells_);
    }

private:
    /// A row's extent downwards, or a column's across.
    struct Band {
        float start;
        float end;

        float length() const { return end - start; }
        float sharedWith(const Band& other) const { return std::min(end, other.end) - std::max(start, other.start); }
    };
    /// Neighbouring rows or columns.
    struct Run {
        int first = 0;
        int end = 0;

        int length() const { return end - first; }
    };

    static Band downwards(const Box& box) { return {box.top, box.bottom}; }
    static Band across(const Box& box) { return {box.left, box.right}; }

    static std::vector<Band> bandsOf(const std::vector<TablePart>& parts, TablePart::Kind kind,
                                     Band (*extentOf)(const Box&)) {
        std::vector<Band> bands;
        for (const TablePart& part : parts) {
            const Band band = extentOf(part.box);
            const auto beats = [&](const Band& better) {
                return 2 * band.sharedWith(better) > std::min(band.length(), better.length());
            };
            if (part.kind == kind && band.length() > 0 && std::ranges::none_of(bands, beats)) {
                bands.push_back(band);
            }
        }
        std::ranges::sort(bands, {}, &Band::start);
        return bands;
    }

    static Run covered(const std::vector<Band>& bands, const Band& cover) {
        Run run;
        for (int index = 0; index < std::ssize(bands); ++index) {
            if (2 * bands[index].sharedWith(cover) > bands[index].length()) {
                run = {run.length() > 0 ? run.first : index, index + 1};
            }
        }
        return run;
    }

    void addIfFree(Run rows, Run columns) {
        std::vector<std::size_t> places;
        for (int row = rows.first; row < rows.end; ++row) {
            for (int column = columns.first; column < columns.end; ++column) {
                places.push_back(row * columns_.size() + column);
            }
        }
        if (std::ranges::any_of(places, [this](std::size_t place) -> bool { return isTaken_[place]; })) {
            return;
        }
        for (const std::size_t place : places) {
            isTaken_[place] = true;
        }
        cells_.push_back({.row = rows.first,
                          .column = columns.first,
                          .rowSpan = rows.length(),
                          .columnSpan = columns.length(),
                          .box = {columns_[columns.first].start, rows_[rows.first].start, columns_[columns.end - 1].end,
                                  rows_[rows.end - 1].end},
                          .isHeader = rows.first < headerRows_});
    }

    std::vector<Band> rows_;
    std::vector<Band> columns_;
    std::vector<bool> isTaken_;
    int headerRows_ = 0;
    std::vector<PredictedCell> cells_;
};

} // namespace

std::vector<PredictedCell> cellsOfParts(std::vector<TablePart> parts) {
    std::ranges::stable_sort(parts, std::greater{}, &TablePart::score);
    PartGrid grid(parts);
    for (const TablePart& part : parts) {
        if (part.kind == TablePart::Kind::SpanningCell || part.kind == TablePart::Kind::RowTitle) {
            grid.addSpan(part);
        }
    }
    return std::move(grid).cells();
}

} // namespace glyphscope
