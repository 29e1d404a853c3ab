#pragma once

class QImage;

#include "core/layout/page_layout.h"

#include <QByteArray>
#include <QString>

namespace glyphscope {

struct BlockContent;

struct DocumentCell {
    CellSpan span{};
    QString text{};
};

struct DocumentTable {
    int rows = 0;
    int headerRows = 0;
    std::vector<float> columnWidths{}; ///< As shares of the page's width.
    std::vector<DocumentCell> cells{}; ///< Row by row.

    int columns() const { return static_cast<int>(columnWidths.size()); }
    /// For each place of the grid, row by row, the cell that covers it.
    std::vector<const DocumentCell*> places() const;
};

struct DocumentPicture {
    QByteArray bytes{};
    bool isJpeg = false; ///< Otherwise it is a PNG.
    float aspect = 1;    ///< Its height over its width.

    const char* suffix() const { return isJpeg ? "jpg" : "png"; }
};

/// A block with its contents, as the output formats take it.
struct DocumentPart {
    BlockKind kind = BlockKind::Paragraph;
    int level = 0;
    /// A picture's is what was read in it, and a list item's lacks its marker.
    QString text{};
    QString marker{}; ///< A list item's number as it is printed. It is empty for a bullet.
    DocumentTable table{};
    DocumentPicture picture{};
    Box place{};              ///< As shares of the page's width and height.
    float textSize = 0;       ///< As a share of the page's shorter side.
    bool startsFlush = false; ///< See BlockContent.
    bool endsFull = false;
    int block = -1; ///< Its index in the page's layout, if it has one.
};

/// Blocks with no text are left out, but for tables and pictures. With a null `image`, a picture is left empty.
std::vector<DocumentPart> partsOf(const std::vector<BlockContent>& contents, const UprightFrame& frame,
                                  const QImage& image);

/// For keeping parts aside within one process.
QByteArray packParts(const std::vector<DocumentPart>& parts);
std::vector<DocumentPart> unpackParts(const QByteArray& bytes);

} // namespace glyphscope
