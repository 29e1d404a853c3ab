#include "core/documents/part_joiner.h"

#include "core/base/edit_distance.h"
#include "core/results/page_text.h"
#include "core/structure/page/text_patterns.h"
#include "core/vision/pipeline/prose.h"

#include <numeric>

namespace glyphscope {

namespace {

bool isRunningText(const DocumentPart& part) {
    return part.kind == BlockKind::Paragraph || part.kind == BlockKind::ListItem;
}

bool goesOnIn(const DocumentPart& first, const DocumentPart& second, bool isNextPage) {
    if (second.kind != BlockKind::Paragraph || !first.endsFull || !second.startsFlush || endsSentence(first.text) ||
        !isWordy(first.text.right(60).toStdString())) {
        return false;
    }
    const auto [smaller, larger] = std::minmax(first.textSize, second.textSize);
    const bool isNextColumn = second.place.top < first.place.top && second.place.sharedWidth(first.place) < 0;
    const bool isAlike = larger < 1.15F * smaller && second.place.width() < 1.3F * first.place.width();
    const bool isLong = first.text.size() > 100 || isWide(first.text.back().unicode());
    return startsInSmallLetter(second.text) ||
           ((isNextPage || isNextColumn) && isAlike && isLong && endsInSentence(first.text.right(4).toStdString()));
}

QString headerTextOf(const DocumentTable& table, int rows) {
    QString text;
    for (const DocumentCell& cell : table.cells) {
        text += cell.span.row < rows ? cell.text : QString();
    }
    return text.removeIf([](QChar each) { return !each.isLetterOrNumber(); });
}

bool repeatsHeader(const DocumentTable& first, const DocumentTable& second) {
    constexpr double kMostMisread = 0.2;
    const std::u32string own = headerTextOf(first, first.headerRows).toStdU32String();
    const bool hasWholeCells = std::ranges::none_of(second.cells, [&](const DocumentCell& cell) {
        return cell.span.row < first.headerRows && cell.span.endRow() > first.headerRows;
    });
    return !own.empty() && hasWholeCells && second.rows >= first.headerRows &&
           static_cast<double>(editDistance(own, headerTextOf(second, first.headerRows).toStdU32String())) <=
               kMostMisread * static_cast<double>(own.size());
}

/// Whether a first row has words above figures, in all such columns, and so is a header of its own.
bool hasOwnHeader(const DocumentTable& table) {
    const std::vector<const DocumentCell*> places = table.places();
    int figureColumns = 0;
    int titled = 0;
    for (int column = 0; table.rows > 1 && column < table.columns(); ++column) {
        const QString& last = places[places.size() - table.columns() + column]->text;
        const bool hasFigures = !last.isEmpty() && isFigure(last);
        figureColumns += hasFigures ? 1 : 0;
        titled += hasFigures && !isFigure(places[column]->text) ? 1 : 0;
    }
    return figureColumns > 0 && titled == figureColumns;
}

bool isRestOfTable(const DocumentPart& first, const DocumentPart& second) {
    // A picture of just a table has no margins.
    const bool meetAtPageEnd = first.place.bottom > 0.7F && second.place.top < 0.25F &&
                               std::max(first.place.height(), second.place.height()) < 0.97F;
    if (second.kind != BlockKind::Table || first.table.columns() != second.table.columns() || !meetAtPageEnd) {
        return false;
    }
    const float shift = std::transform_reduce(first.table.columnWidths.begin(), first.table.columnWidths.end(),
                                              second.table.columnWidths.begin(), 0.0F, std::plus{},
                                              [](float one, float other) { return std::abs(one - other); });
    return repeatsHeader(first.table, second.table) ||
           (shift < 0.3F * first.place.width() && !hasOwnHeader(second.table));
}

void appendRows(DocumentTable& table, const DocumentTable& rest) {
    const int skipped = repeatsHeader(table, rest) ? table.headerRows : 0;
    for (DocumentCell cell : rest.cells) {
        if (cell.span.row >= skipped) {
            cell.span.row += table.rows - skipped;
            table.cells.push_back(std::move(cell));
        }
    }
    table.rows += rest.rows - skipped;
}

} // namespace

bool PartJoiner::mayWait(const DocumentPart& part) const {
    if (isMarginal(part.kind) || part.kind == BlockKind::Footnote) {
        return true;
    }
    if (held_.front().kind == BlockKind::Table) {
        return part.text.size() < 200 && saysContinued(part.text);
    }
    return held_.front().endsFull && !endsSentence(held_.front().text) &&
           (part.kind == BlockKind::Table || part.kind == BlockKind::Figure || part.kind == BlockKind::Caption);
}

bool PartJoiner::join(const DocumentPart& part) {
    DocumentPart& open = held_.front();
    if (isRunningText(open) && goesOnIn(open, part, pagesSince_ > 0)) {
        appendLine(open.text, part.text);
    } else if (open.kind == BlockKind::Table && pagesSince_ == 1 && isRestOfTable(open, part)) {
        appendRows(open.table, part.table);
    } else {
        return false;
    }
    open.place = part.place;
    open.endsFull = part.endsFull;
    pagesSince_ = 0;
    return true;
}

void PartJoiner::addPage(std::vector<DocumentPart> parts) {
    if (++pagesSince_ > 1) {
        flush();
    }
    for (DocumentPart& part : parts) {
        if (!held_.empty() && join(part)) {
            continue;
        }
        // A table that ends its page may go on itself, which matters more than the paragraph before it.
        const bool mayGoOn = part.kind == BlockKind::Table && part.place.bottom > 0.7F;
        if (held_.empty() || mayGoOn || !mayWait(part)) {
            flush();
            pagesSince_ = 0;
        }
        held_.push_back(std::move(part));
    }
}

void PartJoiner::flush() {
    std::ranges::for_each(held_, sink_);
    held_.clear();
}

} // namespace glyphscope
