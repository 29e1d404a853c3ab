#include "core/documents/document_part.h"

#include "core/input/image_view.h"
#include "core/structure/page/text_patterns.h"
#include "core/structure/page_content.h"

#include <QBuffer>
#include <QDataStream>
#include <QImage>

namespace glyphscope {

namespace {

/// A drawing is mostly paper, and stays sharp as a PNG. A photo would be many times too large as one.
bool isPhoto(const QImage& picture) {
    constexpr int kSide = 32;
    const QImage sample = picture.scaled(kSide, kSide);
    int paper = 0;
    for (int place = 0; place < kSide * kSide; ++place) {
        paper += qGray(sample.pixel(place % kSide, place / kSide)) > 235 ? 1 : 0;
    }
    return 3 * paper < kSide * kSide;
}

DocumentPicture pictureOf(const PageBlock& block, const UprightFrame& frame, const QImage& image) {
    constexpr float kLongestSide = 2400;
    constexpr int kJpegQuality = 88;
    const Box whole = frame.bounds();
    const Box box{std::max(block.box.left, 0.0F), std::max(block.box.top, 0.0F), std::min(block.box.right, whole.right),
                  std::min(block.box.bottom, whole.bottom)};
    const float scale = std::min(kLongestSide / std::max({box.width(), box.height(), 1.0F}), 1.0F);
    const QImage crop =
        box.area() >= 1 ? cropOf(image, frame.toImage(box), std::max(qRound(box.height() * scale), 1)) : QImage();
    if (crop.isNull()) {
        return {};
    }
    QBuffer file;
    const bool isJpeg = block.kind == BlockKind::Figure && isPhoto(crop);
    crop.save(&file, isJpeg ? "JPEG" : "PNG", isJpeg ? kJpegQuality : -1);
    return {file.data(), isJpeg, box.height() / box.width()};
}

DocumentTable tableOf(const BlockContent& content, const TableGrid& grid, float pageWidth) {
    DocumentTable table{grid.rows(), grid.headerRows()};
    for (int column = 0; column < grid.columns(); ++column) {
        table.columnWidths.push_back(grid.boxOf({0, column}).width() / pageWidth);
    }
    for (const CellContent& cell : content.cells) {
        table.cells.push_back({cell.span, withoutLeaders(cell.text)});
    }
    return table;
}

/// Reads or writes, by `pass`.
template <typename Part, typename Pass>
void passFields(Part& part, Pass pass) {
    pass(part.kind, part.level, part.text, part.marker, part.picture.bytes, part.picture.isJpeg, part.picture.aspect,
         part.place.left, part.place.top, part.place.right, part.place.bottom, part.textSize, part.startsFlush,
         part.endsFull, part.block, part.table.rows, part.table.headerRows);
}

} // namespace

std::vector<const DocumentCell*> DocumentTable::places() const {
    std::vector<const DocumentCell*> all(columnWidths.size() * rows);
    for (const DocumentCell& cell : cells) {
        for (std::ptrdiff_t row = cell.span.row; row < cell.span.endRow(); ++row) {
            std::fill_n(all.begin() + row * columns() + cell.span.column, cell.span.columnSpan, &cell);
        }
    }
    return all;
}

std::vector<DocumentPart> partsOf(const std::vector<BlockContent>& contents, const UprightFrame& frame,
                                  const QImage& image) {
    const Box page = frame.bounds();
    std::vector<DocumentPart> parts;
    for (const BlockContent& content : contents) {
        const PageBlock& block = content.block;
        DocumentPart part{.kind = block.kind, .level = block.level, .text = content.text};
        part.place = {block.box.left / page.right, block.box.top / page.bottom, block.box.right / page.right,
                      block.box.bottom / page.bottom};
        part.textSize = block.textSize / std::min(page.right, page.bottom);
        part.startsFlush = content.startsFlush;
        part.endsFull = content.endsFull;
        part.block = content.index;
        if (block.grid) {
            part.table = tableOf(content, *block.grid, page.right);
        } else if (block.isPicture()) {
            part.picture = pictureOf(block, frame, image);
            part.kind = part.picture.bytes.isEmpty() && !image.isNull() ? BlockKind::Paragraph : block.kind;
        } else if (block.kind == BlockKind::ListItem) {
            const ListMarker marker = listMarkerOf(part.text).value_or(ListMarker());
            part.marker = marker.isBullet ? QString() : marker.text;
            part.text.remove(0, marker.length);
            part.level = std::max(part.level, 1);
        }
        if (block.grid || (block.isPicture() && part.kind == block.kind) || !part.text.isEmpty() ||
            !part.marker.isEmpty()) {
            parts.push_back(std::move(part));
        }
    }
    return parts;
}

QByteArray packParts(const std::vector<DocumentPart>& parts) {
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    for (const DocumentPart& part : parts) {
        passFields(part, [&](const auto&... fields) { (stream << ... << fields); });
        stream << QList<float>(part.table.columnWidths.begin(), part.table.columnWidths.end())
               << static_cast<quint32>(part.table.cells.size());
        for (const auto& [span, text] : part.table.cells) {
            stream << span.row << span.column << span.rowSpan << span.columnSpan << text;
        }
    }
    return bytes;
}

std::vector<DocumentPart> unpackParts(const QByteArray& bytes) {
    std::vector<DocumentPart> parts;
    for (QDataStream stream(bytes); !stream.atEnd();) {
        DocumentPart& part = parts.emplace_back();
        passFields(part, [&](auto&... fields) { (stream >> ... >> fields); });
        QList<float> widths;
        quint32 cells = 0;
        stream >> widths >> cells;
        part.table.columnWidths.assign(widths.begin(), widths.end());
        part.table.cells.resize(cells);
        for (auto& [span, text] : part.table.cells) {
            stream >> span.row >> span.column >> span.rowSpan >> span.columnSpan >> text;
        }
    }
    return parts;
}

} // namespace glyphscope
