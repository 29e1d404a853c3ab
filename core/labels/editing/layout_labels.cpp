#include "core/labels/editing/layout_labels.h"

#include "core/labels/editing/labelled_text.h"
#include "core/labels/edits.h"
#include "core/labels/outlines.h"
#include "core/labels/predictions.h"
#include "core/layout/layout_json.h"
#include "core/structure/page_content.h"

#include <set>

namespace glyphscope {

namespace {

/// Among the labels' extras, which an earlier Glyphscope keeps.
constexpr auto kLayoutKey = "layout";

/// In a cell, with room for the line's rounding.
Annotation lineIn(const Box& cell, const Box& box, const UprightFrame& frame) {
    const Box inner = cell.grownBy(-std::min({1.0F, cell.width() / 4, cell.height() / 4}));
    const Box cut{std::max(box.left, inner.left), std::max(box.top, inner.top), std::min(box.right, inner.right),
                  std::min(box.bottom, inner.bottom)};
    return shapeWith(polygonOf(frame.toImage(cut.area() > 0 ? cut : inner)));
}

/// The texts of a cell's lines that join to `text`. If more than one has changed, the first takes it all.
QStringList spreadOver(QStringList pieces, const QString& old, const QString& text) {
    for (qsizetype index = 0, from = 0; index < pieces.size(); ++index) {
        from = old.indexOf(pieces[index], from);
        if (from < 0) {
            break;
        }
        const qsizetype after = old.size() - from - pieces[index].size();
        const QString own = text.mid(from, text.size() - from - after);
        if (text.size() > from + after && text.startsWith(old.left(from)) && text.endsWith(old.right(after)) &&
            own == own.trimmed()) {
            pieces[index] = own;
            return pieces;
        }
        from += pieces[index].size();
    }
    return {text};
}

} // namespace

bool hasLayout(const ImageLabels& labels) {
    return labels.extra.contains(kLayoutKey);
}

std::optional<PageLayout> layoutIn(const ImageLabels& labels) {
    return hasLayout(labels) ? std::optional(layoutFromJson(labels.extra[kLayoutKey].toObject())) : std::nullopt;
}

void setLayout(ImageLabels& labels, const std::optional<PageLayout>& layout) {
    if (layout) {
        labels.extra[kLayoutKey] = toJson(*layout);
    } else {
        labels.extra.remove(kLayoutKey);
    }
}

namespace {

/// By their places among the lines that can be read. Only the geometry and the text are taken.
void replaceLines(ImageLabels& labels, const std::map<std::size_t, Annotations>& replacements) {
    labels.lastId = labels.highestId();
    std::size_t line = 0;
    for (const Annotation& shape : std::exchange(labels.shapes, {})) {
        const auto found = shape.hasReadableText() ? replacements.find(line++) : replacements.end();
        if (found == replacements.end()) {
            labels.shapes << shape;
            continue;
        }
        for (const Annotation& part : std::as_const(found->second)) {
            Annotation& added = labels.shapes.emplace_back(shape);
            added.id = &part == &found->second.constFirst() ? shape.id : ++labels.lastId;
            added.geometry = part.geometry;
            setCorrectedText(added, part.text);
        }
    }
}

} // namespace

ImageLabels withCellText(ImageLabels labels, const PageResult& predicted, const PageLayout& layout, int block,
                         const CellSpan& cell, const QString& text) {
    const std::vector<Region> lines = withLabels(predicted, labels).regions;
    const std::vector<BlockContent> contents = contentOf(layout, lines);
    const BlockContent& table = *std::ranges::find(contents, block, &BlockContent::index);
    const TableGrid grid = table.block.grid.value_or(TableGrid());
    const auto own = std::ranges::find(table.cells, cell, &CellContent::span);
    if (own == table.cells.end()) {
        return labels;
    }
    const auto textOf = [&](const LinePiece& piece) {
        return QString::fromStdString(lines[piece.line].text).mid(piece.from, piece.to - piece.from);
    };
    QStringList texts;
    std::set<std::size_t> touched;
    Box whole = own->pieces.empty() ? grid.boxOf(cell) : own->pieces.front().box;
    for (const LinePiece& piece : own->pieces) {
        texts << textOf(piece).trimmed();
        touched.insert(piece.line);
        whole = whole.unitedWith(piece.box);
    }
    const QStringList changed = spreadOver(texts, own->text.simplified(), text.simplified());

    // A line that crosses cells becomes one for each.
    std::map<std::size_t, Annotations> replacements;
    const auto replace = [&](const LinePiece& piece, const CellSpan& span, const Box& box, const QString& with) {
        Annotation line = lineIn(grid.boxOf(span), box, layout.frame);
        line.text = with;
        replacements[piece.line] += Annotations(with.isEmpty() ? 0 : 1, line);
    };
    for (const CellContent& each : table.cells) {
        for (qsizetype index = 0; const LinePiece& piece : each.pieces) {
            const bool isWhole = textOf(piece).toStdString() == lines[piece.line].text;
            if (each.span != cell && touched.contains(piece.line)) {
                replace(piece, each.span, piece.box, textOf(piece));
            } else if (each.span == cell && (!isWhole || changed.value(index) != texts[index])) {
                replace(piece, cell, changed.size() < texts.size() ? whole : piece.box, changed.value(index));
            }
            ++index;
        }
    }
    replaceLines(labels, replacements);
    if (own->pieces.empty() && !changed.front().isEmpty()) {
        Annotation added = lineIn(whole, whole, layout.frame);
        added.text = changed.front();
        labels.add(added, placeInReadingOrder(labels.shapes, added));
    }
    return labels;
}

} // namespace glyphscope
