#pragma once

#include "core/vision/pipeline/box.h"

#include <vector>

namespace glyphscope {

/// A cell, or any rectangle of places in a grid.
struct CellSpan {
    int row = 0;
    int column = 0;
    int rowSpan = 1;
    int columnSpan = 1;

    int endRow() const { return row + rowSpan; }
    int endColumn() const { return column + columnSpan; }
    bool isMerged() const { return rowSpan > 1 || columnSpan > 1; }
    bool intersects(const CellSpan& other) const {
        return row < other.endRow() && other.row < endRow() && column < other.endColumn() && other.column < endColumn();
    }
    CellSpan unitedWith(const CellSpan& other) const;
    friend bool operator==(const CellSpan&, const CellSpan&) = default;
};

/// Row lines run across a table, and column lines down it.
enum class Axis { Rows, Columns };

/// A table's lines and merged cells. It always has a cell, its lines ascend, and no two cells overlap.
class TableGrid {
public:
    /// Far above a printed page. Lines past it are not added.
    static constexpr int kMostLines = 500;

    /// One cell.
    explicit TableGrid(const Box& box = {0, 0, 1, 1});

    /// With the outer two.
    const std::vector<float>& lines(Axis axis) const { return axis == Axis::Rows ? rowLines_ : columnLines_; }
    int rows() const { return static_cast<int>(rowLines_.size()) - 1; }
    int columns() const { return static_cast<int>(columnLines_.size()) - 1; }
    Box box() const { return boxOf({0, 0, rows(), columns()}); }
    Box boxOf(const CellSpan& cell) const;
    /// The nearest row or column, also for a place outside.
    int indexAt(Axis axis, float place) const;
    CellSpan cellAt(int row, int column) const;
    CellSpan cellAt(Point point) const { return cellAt(indexAt(Axis::Rows, point.y), indexAt(Axis::Columns, point.x)); }
    /// Row by row.
    std::vector<CellSpan> cells() const;
    const std::vector<CellSpan>& mergedCells() const { return merged_; }

    /// No cell reaches from the header into the body, so this may be more than was set.
    int headerRows() const;
    void setHeaderRows(int count) { headerRows_ = std::clamp(count, 0, rows()); }

    /// It takes in the whole of each cell that it touches.
    void merge(CellSpan range);
    /// Each cell that it touches.
    void split(const CellSpan& range);
    /// Merged cells stay whole. Does nothing outside the table or within a pixel of a line.
    void addLine(Axis axis, float place);
    /// Joins the rows or columns beside an inner line.
    void removeLine(Axis axis, int index);
    /// As far as its neighbours allow.
    void moveLine(Axis axis, int index, float place);
    /// Moves the outer lines, and removes those that then lie outside.
    void setBox(const Box& box);
    void scale(float factor);
    friend bool operator==(const TableGrid&, const TableGrid&) = default;

private:
    std::vector<float>& linesToChange(Axis axis) { return axis == Axis::Rows ? rowLines_ : columnLines_; }
    void setEnds(Axis axis, float first, float last);

    std::vector<float> rowLines_;
    std::vector<float> columnLines_;
    std::vector<CellSpan> merged_; ///< Row by row.
    int headerRows_ = 0;
};

} // namespace glyphscope
