#include "gui/document/block_commands.h"

#include "core/layout/layout_edits.h"
#include "core/qt/qt_strings.h"
#include "gui/commands/actions.h"
#include "gui/document/shown_document.h"

#include <QMenu>

namespace glyphscope::gui {

QString titleOfKind(BlockKind kind, int level) {
    if (level > 0 && kind == BlockKind::Heading) {
        return BlockCommands::tr("Heading %1").arg(level);
    }
    return level > 1 && kind == BlockKind::ListItem ? BlockCommands::tr("List item, level %1").arg(level)
                                                    : tr(infoOf(kind).title);
}

BlockCommands::BlockCommands(ShownDocument& document, QMenu& menu)
    : kinds(menu.addMenu(tr("&Kind"))),
      moveEarlier(addCommand(&menu, "blockEarlier", tr("Read &earlier"), {tr("Ctrl+Up")}, "up")),
      moveLater(addCommand(&menu, "blockLater", tr("Read &later"), {tr("Ctrl+Down")}, "down")),
      remove(addCommand(&menu, "removeBlock", tr("Remove the &block or line"), {}, "delete")),
      mergeCells(addCommand(&menu, "mergeCells", tr("&Merge the cells"), {tr("Ctrl+G")}, "merge-cells")),
      splitCells(addCommand(&menu, "splitCells", tr("&Split the merged cells"), {tr("Ctrl+Shift+G")}, "split-cells")),
      addRowLine(addCommand(&menu, "addRowLine", tr("Add a &row line"), {}, "add-row")),
      addColumnLine(addCommand(&menu, "addColumnLine", tr("Add a &column line"), {}, "add-column")),
      removeRowLine(addCommand(&menu, "removeRowLine", tr("Remove the line &above"), {}, "remove-row")),
      removeColumnLine(addCommand(&menu, "removeColumnLine", tr("Remove the line on the le&ft"), {}, "remove-column")),
      endHeader(addCommand(&menu, "endHeader", tr("&Header down to this row"), {}, "header-row")),
      findAnew(addCommand(&menu, "findBlocks", tr("Find the blocks a&new"))), document_(document) {
    menu.insertSeparator(mergeCells);
    menu.insertSeparator(findAnew);
    endHeader->setCheckable(true);
    addKinds();
    for (const auto& [action, steps] : {std::pair(moveEarlier, -1), std::pair(moveLater, 1)}) {
        connect(action, &QAction::triggered, this, [this, by = steps] {
            document_.edit(tr("order of blocks"),
                           [&](PageLayout& layout) { return moveBlock(layout, document_.selection().block, by); });
        });
    }
    const auto cells = [this] { return document_.selection().cells.value_or(CellSpan()); };
    connect(remove, &QAction::triggered, this, &BlockCommands::removeSelected);
    connect(mergeCells, &QAction::triggered, this,
            [this, cells] { document_.editGrid(tr("merging cells"), [&](TableGrid& grid) { grid.merge(cells()); }); });
    connect(splitCells, &QAction::triggered, this, [this, cells] {
        document_.editGrid(tr("splitting cells"), [&](TableGrid& grid) { grid.split(cells()); });
    });
    connect(addRowLine, &QAction::triggered, this, [this] { addLine(Axis::Rows); });
    connect(addColumnLine, &QAction::triggered, this, [this] { addLine(Axis::Columns); });
    connect(removeRowLine, &QAction::triggered, this, [this] { removeLine(Axis::Rows); });
    connect(removeColumnLine, &QAction::triggered, this, [this] { removeLine(Axis::Columns); });
    connect(endHeader, &QAction::triggered, this, [this, cells](bool isOn) {
        document_.editGrid(tr("header rows"),
                           [&](TableGrid& grid) { grid.setHeaderRows(isOn ? cells().endRow() : cells().row); });
        refresh();
    });
    connect(findAnew, &QAction::triggered, &document, &ShownDocument::dropOwnLayout);
    connect(&document, &ShownDocument::statusChanged, this, &BlockCommands::refresh);
    connect(&document, &ShownDocument::selectionChanged, this, &BlockCommands::refresh);
    refresh();
}

void BlockCommands::addKinds() {
    constexpr int kDeepestItem = 3;
    for (const BlockKindInfo& info : allBlockKinds()) {
        const int items = info.kind == BlockKind::ListItem ? kDeepestItem : 0;
        const int levels = info.kind == BlockKind::Heading ? PageBlock::kDeepestLevel : items;
        for (int level = std::min(levels, 1); level <= levels; ++level) {
            kinds->addAction(titleOfKind(info.kind, level), this,
                             [this, kind = info.kind, level] { document_.setKind(kind, level); });
        }
    }
}

void BlockCommands::addLine(Axis axis) {
    const CellSpan cells = document_.selection().cells.value_or(CellSpan());
    document_.editGrid(axis == Axis::Rows ? tr("row line") : tr("column line"), [&](TableGrid& grid) {
        const Point place = place_.value_or(grid.boxOf({cells.row, cells.column}).centre());
        grid.addLine(axis, axis == Axis::Rows ? place.y : place.x);
    });
}

std::optional<int> BlockCommands::lineToRemove(Axis axis) const {
    const ShownDocument::Selection& selection = document_.selection();
    if (selection.line) {
        return selection.line->axis == axis ? std::optional(selection.line->index) : std::nullopt;
    }
    const CellSpan cells = selection.cells.value_or(CellSpan());
    const int index = axis == Axis::Rows ? cells.row : cells.column;
    return index > 0 ? std::optional(index) : std::nullopt;
}

void BlockCommands::removeLine(Axis axis) {
    if (const std::optional<int> index = lineToRemove(axis)) {
        document_.editGrid(axis == Axis::Rows ? tr("row line") : tr("column line"),
                           [&](TableGrid& grid) { grid.removeLine(axis, *index); });
        document_.select({document_.selection().block});
    }
}

void BlockCommands::removeSelected() {
    if (const std::optional<ShownDocument::GridLine> line = document_.selection().line) {
        removeLine(line->axis);
        return;
    }
    document_.edit(tr("removing a block"), [this](PageLayout& layout) {
        layout.blocks.erase(layout.blocks.begin() + document_.selection().block);
        return -1;
    });
}

void BlockCommands::refresh() {
    const ShownDocument::Selection& selection = document_.selection();
    const bool isOn = document_.isActive() && document_.canEdit();
    const bool hasBlock = isOn && document_.selected() != nullptr;
    const TableGrid* grid = isOn ? document_.grid() : nullptr;
    const bool hasCells = grid != nullptr && selection.cells;
    const CellSpan cells = selection.cells.value_or(CellSpan());
    kinds->setEnabled(hasBlock);
    remove->setEnabled(hasBlock);
    moveEarlier->setEnabled(hasBlock && selection.block > 0);
    moveLater->setEnabled(hasBlock && selection.block + 1 < std::ssize(document_.layout()->blocks));
    mergeCells->setEnabled(hasCells && cells.isMerged() && grid->cellAt(cells.row, cells.column) != cells);
    splitCells->setEnabled(hasCells && std::ranges::any_of(grid->mergedCells(), [&](const CellSpan& each) {
                               return each.intersects(cells);
                           }));
    for (QAction* action : {addRowLine, addColumnLine, endHeader}) {
        action->setEnabled(hasCells);
    }
    removeRowLine->setEnabled(grid != nullptr && lineToRemove(Axis::Rows));
    removeColumnLine->setEnabled(grid != nullptr && lineToRemove(Axis::Columns));
    endHeader->setChecked(hasCells && cells.endRow() <= grid->headerRows());
    findAnew->setEnabled(isOn && document_.hasOwnLayout());
}

void BlockCommands::showMenu(QWidget& parent, QPoint onScreen, std::optional<Point> place) {
    QMenu menu(&parent);
    if (document_.grid() != nullptr) {
        menu.addActions(
            {addRowLine, addColumnLine, removeRowLine, removeColumnLine, mergeCells, splitCells, endHeader});
        menu.addSeparator();
    }
    menu.addMenu(kinds);
    menu.addActions({moveEarlier, moveLater, remove, findAnew});
    place_ = place;
    menu.exec(onScreen);
    place_.reset();
}

} // namespace glyphscope::gui
