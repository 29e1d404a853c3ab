#pragma once

#include "core/vision/pipeline/box.h"
#include "core/vision/pipeline/pipeline.h"
#include "core/vision/structure_networks/block_kind.h"

#include <optional>
#include <vector>

namespace glyphscope {

struct LayoutBox {
    BlockKind kind = BlockKind::Paragraph;
    Box box{};
    float score = 0;
    bool isTitle = false; ///< The heading of the whole document.
    /// Its place in reading order, if the model tells.
    std::optional<int> order{};
};

/// Finds a page's blocks. Several threads may use one at once.
class LayoutModel {
public:
    LayoutModel() = default;
    LayoutModel(const LayoutModel&) = delete;
    LayoutModel& operator=(const LayoutModel&) = delete;
    virtual ~LayoutModel() = default;

    /// In any order, inside the page, and with doubles suppressed. Of `options`, only `run` and `onNetworkInput` apply.
    virtual std::vector<LayoutBox> findBlocks(const ImageView& page, const ReadOptions& options) = 0;
};

struct PredictedCell {
    int row = 0;
    int column = 0;
    int rowSpan = 1;
    int columnSpan = 1;
    Box box{};
    bool isHeader = false;
};

struct PredictedTable {
    /// No two take the same place in the grid. Places may be left empty, and boxes may overlap.
    std::vector<PredictedCell> cells{};
    /// The table has more rows than the model can give in one run.
    bool isCutShort = false;
};

/// Finds the cells of a table. Several threads may use one at once.
class TableModel {
public:
    TableModel() = default;
    TableModel(const TableModel&) = delete;
    TableModel& operator=(const TableModel&) = delete;
    virtual ~TableModel() = default;

    /// `table` is an upright picture of just the table. Of `options`, only `run` and `onNetworkInput` apply.
    virtual PredictedTable findCells(const ImageView& table, const ReadOptions& options) = 0;
};

} // namespace glyphscope
