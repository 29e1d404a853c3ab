#include "gui/document/document_preview.h"

#include "core/input/image_view.h"
#include "gui/document/block_commands.h"
#include "gui/widgets/theme.h"

#include <QMouseEvent>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextTable>

namespace glyphscope::gui {

namespace {

QTextCharFormat lookOf(const DocumentPart& part, const QFont& font) {
    constexpr std::array kHeadingScales{1.5, 1.3, 1.15, 1.05, 1.0, 1.0};
    const bool isSmall = isMarginal(part.kind) || part.kind == BlockKind::Footnote || part.kind == BlockKind::Table;
    const double scale = part.kind == BlockKind::Heading ? kHeadingScales.at(part.level - 1) : 1;
    QTextCharFormat look;
    look.setFontPointSize(QFontInfo(font).pointSizeF() * (isSmall ? 0.85 : scale));
    look.setFontWeight(part.kind == BlockKind::Heading ? QFont::DemiBold : QFont::Normal);
    look.setFontItalic(part.kind == BlockKind::Caption);
    look.setForeground(isMarginal(part.kind) ? colours().muted : colours().text);
    return look;
}

QTextBlockFormat blockFormatOf(const DocumentPart& part) {
    constexpr double kIndent = 18;
    QTextBlockFormat place;
    place.setTopMargin(part.kind == BlockKind::Heading ? 10 : 3);
    place.setBottomMargin(part.kind == BlockKind::ListItem ? 1 : 5);
    if (part.kind == BlockKind::ListItem) {
        place.setLeftMargin(kIndent * part.level);
        place.setTextIndent(-0.7 * kIndent);
    }
    return place;
}

QTextTable* insertTable(QTextCursor& cursor, const DocumentTable& table, const QTextCharFormat& look) {
    QTextTableFormat frame;
    frame.setBorderCollapse(true);
    frame.setBorder(1);
    frame.setBorderBrush(colours().faint);
    frame.setCellSpacing(0);
    frame.setCellPadding(3);
    frame.setTopMargin(6);
    frame.setBottomMargin(8);
    QTextTable* grid = cursor.insertTable(table.rows, table.columns(), frame);
    for (const auto& [span, text] : table.cells) {
        if (span.isMerged()) {
            grid->mergeCells(span.row, span.column, span.rowSpan, span.columnSpan);
        }
        QTextCharFormat own = look;
        own.setFontWeight(span.row < table.headerRows ? QFont::DemiBold : QFont::Normal);
        grid->cellAt(span.row, span.column).firstCursorPosition().insertText(text, own);
    }
    cursor.movePosition(QTextCursor::End);
    return grid;
}

} // namespace

DocumentPreview::DocumentPreview(ShownDocument& document, BlockCommands& commands)
    : shown_(document), commands_(commands) {
    setObjectName("preview");
    setAccessibleName(tr("Preview of the document"));
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setTextInteractionFlags(Qt::NoTextInteraction);
    setWordWrapMode(QTextOption::WordWrap);
    QTextEdit::document()->setDocumentMargin(12);
    viewport()->setCursor(Qt::ArrowCursor);
    connect(&document, &ShownDocument::changed, this, &DocumentPreview::rebuild);
    // Queued, since a selected table's cells take some of its room.
    connect(&document, &ShownDocument::selectionChanged, this, &DocumentPreview::markSelection, Qt::QueuedConnection);
}

void DocumentPreview::insertPicture(QTextCursor& cursor, const DocumentPart& part) {
    constexpr double kPageWidth = 640;
    const auto& box = shown_.layout()->blocks.at(part.block).box;
    const double width = std::max(std::min(kPageWidth * part.place.width(), builtWidth_ - 44.0), 1.0);
    const double height = std::max(width * box.height() / std::max(box.width(), 1.0F), 1.0);
    const QImage picture =
        cropOf(shown_.image(), shown_.layout()->frame.toImage(box), qRound(height * devicePixelRatio()));
    QTextImageFormat format;
    format.setName("block" + QString::number(part.block));
    format.setWidth(width);
    format.setHeight(height);
    document()->addResource(QTextDocument::ImageResource, format.name(), picture);
    cursor.insertImage(format);
}

void DocumentPreview::rebuild() {
    const int scrolled = verticalScrollBar()->value();
    builtWidth_ = width();
    stretches_.clear();
    setExtraSelections({});
    clear();
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    for (const DocumentPart& part : shown_.parts(false)) {
        const QTextCharFormat look = lookOf(part, font());
        if (part.kind != BlockKind::Table) {
            cursor.block().length() > 1 ? cursor.insertBlock(blockFormatOf(part))
                                        : cursor.setBlockFormat(blockFormatOf(part));
        }
        Stretch stretch{part.block, cursor.position(), 0};
        if (part.kind == BlockKind::Table) {
            stretch.table = insertTable(cursor, part.table, look);
        } else if (part.kind == BlockKind::Figure || part.kind == BlockKind::Formula) {
            insertPicture(cursor, part);
        } else {
            const QString marker = part.marker.isEmpty() ? QStringLiteral("•") : part.marker;
            cursor.insertText(part.kind == BlockKind::ListItem ? marker + ' ' + part.text : part.text, look);
        }
        stretch.to = cursor.position();
        stretches_.push_back(stretch);
    }
    cursor.endEditBlock();
    verticalScrollBar()->setValue(scrolled);
    markSelection();
}

void DocumentPreview::markSelection() {
    const auto stretch = std::ranges::find(stretches_, shown_.selection().block, &Stretch::block);
    if (shown_.selection().block < 0 || stretch == stretches_.end()) {
        setExtraSelections({});
        return;
    }
    ExtraSelection mark{QTextCursor(document()), {}};
    mark.format.setBackground(colours().selection);
    mark.cursor.setPosition(stretch->table != nullptr ? stretch->table->firstPosition() : stretch->from);
    int end = stretch->table != nullptr ? stretch->table->lastPosition() : stretch->to;
    if (const std::optional<CellSpan>& cells = shown_.selection().cells; cells && stretch->table != nullptr) {
        mark.cursor = stretch->table->cellAt(cells->row, cells->column).firstCursorPosition();
        end = stretch->table->cellAt(cells->endRow() - 1, cells->endColumn() - 1).lastCursorPosition().position();
    }
    const int top = cursorRect(mark.cursor).top();
    mark.cursor.setPosition(end, QTextCursor::KeepAnchor);
    setExtraSelections({mark});
    if (cursorRect(mark.cursor).bottom() < 0 || top > viewport()->height() - 30) {
        verticalScrollBar()->setValue(verticalScrollBar()->value() + top - viewport()->height() / 3);
    }
}

void DocumentPreview::mousePressEvent(QMouseEvent* event) {
    const QTextCursor cursor = cursorForPosition(event->pos());
    const auto stretch = std::ranges::find_if(stretches_, [&](const Stretch& each) {
        return cursor.currentTable() == each.table && each.from <= cursor.position() && cursor.position() <= each.to;
    });
    ShownDocument::Selection selection{stretch != stretches_.end() ? stretch->block : -1};
    if (const QTextTable* table = cursor.currentTable()) {
        const QTextTableCell cell = table->cellAt(cursor);
        selection.cells = CellSpan{cell.row(), cell.column(), cell.rowSpan(), cell.columnSpan()};
    }
    Q_EMIT shown_.aboutToChange();
    shown_.select(selection);
    Q_EMIT picked();
}

void DocumentPreview::contextMenuEvent(QContextMenuEvent* event) {
    commands_.showMenu(*this, event->globalPos());
}

void DocumentPreview::changeEvent(QEvent* event) {
    QTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        QMetaObject::invokeMethod(this, &DocumentPreview::rebuild, Qt::QueuedConnection);
    }
}

void DocumentPreview::resizeEvent(QResizeEvent* event) {
    QTextEdit::resizeEvent(event);
    if (std::abs(width() - builtWidth_) > 16) { // Pictures follow the width.
        QMetaObject::invokeMethod(this, &DocumentPreview::rebuild, Qt::QueuedConnection);
        builtWidth_ = width();
    }
}

} // namespace glyphscope::gui
