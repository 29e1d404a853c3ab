#include "gui/document/document_clipboard.h"

#include "core/documents/formats/markup.h"
#include "core/documents/formatter.h"
#include "core/qt/qt_strings.h"
#include "gui/document/shown_document.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>

namespace glyphscope::gui {

namespace {

DocumentTable partOfTable(const DocumentTable& table, CellSpan range) {
    for (CellSpan before{-1, -1}; before != range;) {
        before = range;
        for (const DocumentCell& cell : table.cells) {
            range = cell.span.intersects(range) ? range.unitedWith(cell.span) : range;
        }
    }
    DocumentTable part{range.rowSpan, std::clamp(table.headerRows - range.row, 0, range.rowSpan),
                       std::vector<float>(range.columnSpan)};
    for (const auto& [span, text] : table.cells) {
        if (span.intersects(range)) {
            part.cells.push_back(
                {{span.row - range.row, span.column - range.column, span.rowSpan, span.columnSpan}, text});
        }
    }
    return part;
}

} // namespace

QString copyDocument(const ShownDocument& document, bool takesPage) {
    const ShownDocument::Selection& selection = document.selection();
    takesPage = takesPage || selection.block < 0;
    std::vector<DocumentPart> parts = document.parts(true);
    std::erase_if(parts, [&](const DocumentPart& part) { return !takesPage && part.block != selection.block; });
    if (parts.empty()) {
        return tr("Nothing was copied, since there is no text.");
    }
    auto* data = new QMimeData;
    QString done = takesPage ? tr("Copied the page") : tr("Copied the block");
    if (parts.size() == 1 && parts.front().kind == BlockKind::Table) {
        // A click on a table always selects one of its cells.
        const bool isRange = !takesPage && selection.cells &&
                             document.grid()->cellAt(selection.cells->row, selection.cells->column) != *selection.cells;
        const DocumentTable table = isRange ? partOfTable(parts.front().table, *selection.cells) : parts.front().table;
        data->setHtml(R"(<meta charset="utf-8">)" + htmlOfTable(table, true));
        data->setText(tabbedTextOfTable(table));
        done = isRange ? tr("Copied the cells") : tr("Copied the table");
    } else {
        data->setHtml(QString::fromUtf8(formatPage(parts, makeHtmlFormatter)));
        data->setText(takesPage ? QString::fromUtf8(formatPage(parts, makeMarkdownFormatter)) : parts.front().text);
        if (!takesPage && !parts.front().picture.bytes.isEmpty()) {
            data->setImageData(QImage::fromData(parts.front().picture.bytes));
        }
    }
    QGuiApplication::clipboard()->setMimeData(data);
    return done;
}

} // namespace glyphscope::gui
