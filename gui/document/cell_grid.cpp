#include "gui/document/cell_grid.h"

#include "gui/document/block_commands.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QScopedValueRollback>

namespace glyphscope::gui {

CellGrid::CellGrid(ShownDocument& document, BlockCommands& commands) : document_(document), commands_(commands) {
    setObjectName("cells");
    setAccessibleName(tr("Cells of the table"));
    setSelectionMode(ContiguousSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    setWordWrap(false);
    horizontalHeader()->hide();
    verticalHeader()->hide();
    horizontalHeader()->setMinimumSectionSize(44);
    horizontalHeader()->setMaximumSectionSize(170);
    horizontalHeader()->setStretchLastSection(true);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 10);
    connect(&document, &ShownDocument::changed, this, &CellGrid::showCells);
    connect(&document, &ShownDocument::selectionChanged, this,
            [this] { document_.selection().block == block_ ? showSelection() : showCells(); });
    connect(&document, &ShownDocument::aboutToChange, this, &CellGrid::finishTyping);
    connect(this, &QTableWidget::itemSelectionChanged, this, [this] {
        if (!isFollowing_) {
            document_.select({block_, selectedCells()});
            Q_EMIT picked();
        }
    });
    connect(this, &QTableWidget::itemChanged, this, [this](const QTableWidgetItem* item) {
        if (!isFollowing_ && document_.grid() != nullptr) {
            document_.setCellText(document_.grid()->cellAt(item->row(), item->column()), item->text());
            showCells(); // Also if that was refused.
        }
    });
}

void CellGrid::editSelectedCell() {
    setFocus();
    if (currentItem() != nullptr) {
        editItem(currentItem());
    }
}

void CellGrid::finishTyping() {
    if (auto* editor = state() == EditingState ? qobject_cast<QLineEdit*>(indexWidget(currentIndex())) : nullptr) {
        commitData(editor);
        closeEditor(editor, QAbstractItemDelegate::NoHint);
    }
}

// The window has commands on single letters.
bool CellGrid::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride) {
        const auto* key = static_cast<QKeyEvent*>(event);
        if (!key->text().isEmpty() && key->key() != Qt::Key_Escape &&
            !key->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier)) {
            event->accept();
            return true;
        }
    }
    return QTableWidget::event(event);
}

void CellGrid::keyPressEvent(QKeyEvent* event) {
    if (state() != EditingState && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        editSelectedCell();
    } else if (event->key() == Qt::Key_Delete && currentItem() != nullptr && document_.canEdit()) {
        currentItem()->setText({});
    } else {
        QTableWidget::keyPressEvent(event);
    }
}

void CellGrid::contextMenuEvent(QContextMenuEvent* event) {
    commands_.showMenu(*this, event->globalPos());
}

std::optional<CellSpan> CellGrid::selectedCells() const {
    std::optional<CellSpan> all;
    for (const QTableWidgetSelectionRange& range : selectedRanges()) {
        const CellSpan own = CellSpan{range.topRow(), range.leftColumn(), range.rowCount(), range.columnCount()};
        all = own.unitedWith(all.value_or(own));
    }
    return all && document_.grid() != nullptr
               ? std::optional(all->unitedWith(document_.grid()->cellAt(all->row, all->column)))
               : std::nullopt;
}

void CellGrid::showCells() {
    const QScopedValueRollback following(isFollowing_, true);
    const TableGrid* grid = document_.grid();
    block_ = document_.selection().block;
    clearSpans();
    setRowCount(grid != nullptr ? grid->rows() : 0);
    setColumnCount(grid != nullptr ? grid->columns() : 0);
    if (grid == nullptr) {
        return;
    }
    setEditTriggers(document_.canEdit() ? DoubleClicked | EditKeyPressed | AnyKeyPressed : NoEditTriggers);
    QFont bold = font();
    bold.setBold(true);
    const int headerRows = grid->headerRows();
    for (const CellContent& cell : document_.selected()->cells) {
        const CellSpan& span = cell.span;
        if (item(span.row, span.column) == nullptr) {
            setItem(span.row, span.column, new QTableWidgetItem);
        }
        item(span.row, span.column)->setText(cell.text.simplified());
        item(span.row, span.column)->setFont(span.row < headerRows ? bold : font());
        if (span.isMerged()) {
            setSpan(span.row, span.column, span.rowSpan, span.columnSpan);
        }
    }
    resizeColumnsToContents();
    showSelection();
}

void CellGrid::showSelection() {
    const QScopedValueRollback following(isFollowing_, true);
    const std::optional<CellSpan> cells = document_.selection().cells;
    if (cells == selectedCells()) {
        return;
    }
    clearSelection();
    if (cells) {
        setCurrentCell(cells->row, cells->column);
        setRangeSelected({cells->row, cells->column, cells->endRow() - 1, cells->endColumn() - 1}, true);
    }
}

} // namespace glyphscope::gui
