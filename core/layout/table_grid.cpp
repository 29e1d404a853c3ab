#include "core/layout/table_grid.h"

#include <utility>

namespace glyphscope {

namespace {

/// A cell's first row and its rows, or the same for columns.
std::pair<int&, int&> extentAlong(CellSpan& cell, Axis axis) {
    return axis == Axis::Rows ? std::pair<int&, int&>(cell.row, cell.rowSpan)
                              : std::pair<int&, int&>(cell.column, cell.columnSpan);
}

} // namespace

CellSpan CellSpan::unitedWith(const CellSpan& other) const {
    const int top = std::min(row, other.row);
    const int left = std::min(column, other.column);
    return {top, left, std::max(endRow(), other.endRow()) - top, std::max(endColumn(), other.endColumn()) - left};
}

TableGrid::TableGrid(const Box& box)
    : rowLines_{box.top, std::max(box.bottom, box.top + 1)}, columnLines_{box.left, std::max(box.right, box.left + 1)} {
}

Box TableGrid::boxOf(const CellSpan& cell) const {
    return {columnLines_.at(cell.column), rowLines_.at(cell.row), columnLines_.at(cell.endColumn()),
            rowLines_.at(cell.endRow())};
}

int TableGrid::indexAt(Axis axis, float place) const {
    const std::vector<float>& all = lines(axis);
    return static_cast<int>(std::upper_bound(all.begin() + 1, all.end() - 1, place) - all.begin()) - 1;
}

CellSpan TableGrid::cellAt(int row, int column) const {
    const CellSpan place{row, column};
    const auto found = std::ranges::find_if(merged_, [&](const CellSpan& cell) { return cell.intersects(place); });
    return found != merged_.end() ? *found : place;
}

std::vector<CellSpan> TableGrid::cells() const {
    std::vector<CellSpan> all;
    std::vector<int> takenUntil(columns());
    auto next = merged_.begin();
    for (int row = 0; row < rows(); ++row) {
        for (int column = 0; column < columns(); ++column) {
            if (takenUntil[column] <= row) {
                const bool isMerged = next != merged_.end() && next->row == row && next->column == column;
                all.push_back(isMerged ? *next++ : CellSpan{row, column});
                std::fill_n(takenUntil.begin() + column, all.back().columnSpan, all.back().endRow());
            }
        }
    }
    return all;
}

int TableGrid::headerRows() const {
    int count = headerRows_;
    for (const CellSpan& cell : merged_) {
        count = cell.row < count ? std::max(count, cell.endRow()) : count;
    }
    return count;
}

void TableGrid::merge(CellSpan range) {
    if (range.row < 0 || range.column < 0 || range.rowSpan < 1 || range.columnSpan < 1 ||
        range.rowSpan > rows() - range.row || range.columnSpan > columns() - range.column) {
        return;
    }
    const auto touches = [&range](const CellSpan& cell) { return cell.intersects(range); };
    for (auto other = std::ranges::find_if(merged_, touches); other != merged_.end();
         other = std::ranges::find_if(merged_, touches)) {
        range = range.unitedWith(*other);
        merged_.erase(other);
    }
    if (range.isMerged()) {
        const auto cornerOf = [](const CellSpan& cell) { return std::pair(cell.row, cell.column); };
        merged_.insert(std::ranges::upper_bound(merged_, cornerOf(range), {}, cornerOf), range);
    }
}

void TableGrid::split(const CellSpan& range) {
    std::erase_if(merged_, [&](const CellSpan& cell) { return cell.intersects(range); });
}

void TableGrid::addLine(Axis axis, float place) {
    std::vector<float>& all = linesToChange(axis);
    const int parted = indexAt(axis, place);
    const bool hasRoom = place >= all[parted] + 1 && place <= all[parted + 1] - 1;
    if (!hasRoom || std::ssize(all) >= kMostLines) {
        return;
    }
    all.insert(all.begin() + parted + 1, place);
    headerRows_ += axis == Axis::Rows && parted < headerRows_ ? 1 : 0;
    for (CellSpan& cell : merged_) {
        const auto [first, count] = extentAlong(cell, axis);
        count += first <= parted && parted < first + count ? 1 : 0;
        first += first > parted ? 1 : 0;
    }
}

void TableGrid::removeLine(Axis axis, int index) {
    std::vector<float>& all = linesToChange(axis);
    if (index < 1 || index + 1 >= std::ssize(all)) {
        return;
    }
    all.erase(all.begin() + index);
    headerRows_ -= axis == Axis::Rows && index < headerRows_ ? 1 : 0;
    for (CellSpan& cell : std::exchange(merged_, {})) {
        const auto [first, count] = extentAlong(cell, axis);
        count -= first < index && index < first + count ? 1 : 0;
        first -= first >= index ? 1 : 0;
        merge(cell);
    }
}

void TableGrid::moveLine(Axis axis, int index, float place) {
    std::vector<float>& all = linesToChange(axis);
    place = index > 0 ? std::max(place, all.at(index - 1) + 1) : place;
    all.at(index) = index + 1 < std::ssize(all) ? std::min(place, all[index + 1] - 1) : place;
}

void TableGrid::setEnds(Axis axis, float first, float last) {
    std::vector<float>& all = linesToChange(axis);
    while (all.size() > 2 && all[1] < first + 1) {
        removeLine(axis, 1);
    }
    while (all.size() > 2 && all[all.size() - 2] > last - 1) {
        removeLine(axis, static_cast<int>(all.size()) - 2);
    }
    all.front() = first;
    all.back() = std::max(last, first + 1);
}

void TableGrid::setBox(const Box& box) {
    setEnds(Axis::Rows, box.top, box.bottom);
    setEnds(Axis::Columns, box.left, box.right);
}

void TableGrid::scale(float factor) {
    for (const Axis axis : {Axis::Rows, Axis::Columns}) {
        for (float& line : linesToChange(axis)) {
            line *= factor;
        }
    }
}

} // namespace glyphscope
