#include "core/structure/page_content.h"

#include "core/layout/layout_edits.h"
#include "core/results/page_text.h"
#include "core/structure/page/text_patterns.h"
#include "core/vision/pipeline/geometry.h"
#include "core/vision/pipeline/page_frame.h"

#include <map>

namespace glyphscope {

namespace {

struct PlacedPiece {
    LinePiece piece;
    Region region; ///< Its text, and its box in the upright frame.
};

struct CellLetter {
    qsizetype from;
    qsizetype to;
    Quad box;
    bool isSpace;
    CellSpan cell;
};

/// A word that only reaches over a border stays whole. `word` must not be empty.
void keepOverhangWith(std::span<CellLetter> word) {
    const CellSpan main = word[word.size() / 2].cell;
    const auto others = std::ranges::count_if(word, [&](const CellLetter& letter) { return letter.cell != main; });
    if (word.size() > 2 && (others == 1 || 5 * others < std::ssize(word))) {
        std::ranges::for_each(word, [&](CellLetter& letter) { letter.cell = main; });
    }
}

std::vector<CellLetter> lettersInCells(const Region& line, const UprightFrame& frame, const TableGrid& grid) {
    const Quad whole = frame.fromImage(line.box);
    const bool isLevel = directionOf(whole).x > 0.9F && !line.isVertical;
    std::vector<CellLetter> letters;
    qsizetype place = 0;
    for (const Character& character : charactersOf(line)) {
        const QString text = QString::fromStdString(character.text);
        const Quad box = frame.fromImage(character.box);
        const CellSpan cell = grid.cellAt({centreOf(isLevel ? box : whole).x, centreOf(whole).y});
        letters.push_back({place, place + text.size(), box, text.trimmed().isEmpty(), cell});
        place += text.size();
    }
    std::erase_if(letters, [](const CellLetter& letter) { return letter.isSpace; });
    for (std::size_t first = 0, end = 1; end <= letters.size(); ++end) {
        if (end == letters.size() || letters[end].from > letters[end - 1].to) {
            keepOverhangWith(std::span(letters).subspan(first, end - first));
            first = end;
        }
    }
    return letters;
}

using PiecesByCell = std::map<std::pair<int, int>, std::vector<PlacedPiece>>;

void cutIntoCells(const PlacedPiece& whole, const Region& line, const UprightFrame& frame, const TableGrid& grid,
                  PiecesByCell& cells) {
    const std::vector<CellLetter> letters = lettersInCells(line, frame, grid);
    const QString text = QString::fromStdString(line.text);
    for (std::size_t first = 0, end = 1; end <= letters.size(); ++end) {
        if (end < letters.size() && letters[end].cell == letters[first].cell) {
            continue;
        }
        PlacedPiece part = whole;
        if (end - first < letters.size()) {
            part.piece = {whole.piece.line, letters[first].from, letters[end - 1].to,
                          Box::around(letters[first].box).unitedWith(Box::around(letters[end - 1].box))};
            part.region.box = part.piece.box.corners();
            part.region.text = text.mid(part.piece.from, part.piece.to - part.piece.from).toStdString();
        }
        cells[{letters[first].cell.row, letters[first].cell.column}].push_back(std::move(part));
        first = end;
    }
}

/// Puts them in reading order, and returns where each row of them lies.
std::vector<Row> sortPieces(std::vector<PlacedPiece>& pieces) {
    std::vector<Region> regions(pieces.size());
    std::ranges::transform(pieces, regions.begin(), &PlacedPiece::region);
    std::vector<Row> rows = rowsOf(extentsOf(regions));
    std::vector<PlacedPiece> sorted;
    for (const Row& row : rows) {
        std::ranges::transform(row, std::back_inserter(sorted),
                               [&](const Extent& each) { return std::move(pieces[each.index]); });
    }
    pieces = std::move(sorted);
    return rows;
}

QString textOfPieces(const std::vector<PlacedPiece>& pieces, const std::vector<Row>& rows, bool partsItems) {
    QString text;
    auto piece = pieces.begin();
    for (const Row& row : rows) {
        QString line;
        for (std::size_t left = row.size(); left > 0; --left, ++piece) {
            const QString part = QString::fromStdString(piece->region.text).trimmed();
            line += joinsWithSpace(line, part) ? ' ' + part : part;
        }
        if (partsItems && !text.isEmpty() && listMarkerOf(line).value_or(ListMarker()).isBullet) {
            text += '\n';
        }
        appendLine(text, line);
    }
    return text;
}

std::vector<CellContent> cellsOf(const TableGrid& grid, const std::vector<PlacedPiece>& inside,
                                 std::span<const Region> lines, const UprightFrame& frame) {
    PiecesByCell byCell;
    for (const PlacedPiece& whole : inside) {
        cutIntoCells(whole, lines[whole.piece.line], frame, grid, byCell);
    }
    std::vector<CellContent> cells;
    for (const CellSpan& span : grid.cells()) {
        CellContent& cell = cells.emplace_back();
        cell.span = span;
        if (const auto found = byCell.find({span.row, span.column}); found != byCell.end()) {
            const std::vector<Row> rows = sortPieces(found->second);
            cell.text = textOfPieces(found->second, rows, true);
            std::ranges::transform(found->second, std::back_inserter(cell.pieces), &PlacedPiece::piece);
        }
    }
    return cells;
}

void fillText(BlockContent& content, std::vector<PlacedPiece>& pieces) {
    const std::vector<Row> rows = sortPieces(pieces);
    content.text = textOfPieces(pieces, rows, false);
    float start = INFINITY;
    float end = -INFINITY;
    for (const Row& row : rows) {
        start = std::min(start, row.front().left);
        end = std::max(end, row.back().right);
    }
    if (!rows.empty()) {
        const float height = rows.front().front().height();
        content.startsFlush = rows.front().front().left - start < 0.6F * height;
        content.endsFull =
            end - rows.back().back().right < std::max(0.2F * (end - start), height) && end - start > 8 * height;
    }
}

/// The smallest that holds most of the line, or else its middle; -1 if there is none. A slanted stamp has its middle in
/// blocks that are not its own.
int ownerOf(const PageLayout& layout, const Box& line) {
    int owner = -1;
    std::pair<bool, float> best;
    for (int index = 0; index < std::ssize(layout.blocks); ++index) {
        const Box& box = layout.blocks[index].box;
        const std::pair rank(line.height() < 2.5F * box.height() && line.sharedWidth(box) > 0.6F * line.width(),
                             -box.area());
        if (box.contains(line.centre()) && (owner < 0 || rank > best)) {
            owner = index;
            best = rank;
        }
    }
    return owner;
}

} // namespace

std::vector<BlockContent> contentOf(const PageLayout& layout, std::span<const Region> lines) {
    std::vector<std::vector<PlacedPiece>> inside(layout.blocks.size());
    std::map<int, std::vector<BlockContent>> strays;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const QString text = QString::fromStdString(lines[index].text);
        const Quad quad = layout.frame.fromImage(lines[index].box);
        const Box box = Box::around(quad);
        if (const int owner = ownerOf(layout, box); owner >= 0) {
            inside[owner].push_back({{index, 0, text.size(), box}, {.box = quad, .text = lines[index].text}});
        } else {
            BlockContent& stray = strays[nearestBlockAbove(layout, box)].emplace_back();
            stray.block.box = box;
            stray.text = text.trimmed();
        }
    }
    std::vector<BlockContent> all = std::move(strays[-1]);
    for (int index = 0; index < std::ssize(layout.blocks); ++index) {
        BlockContent& content = all.emplace_back();
        content.block = layout.blocks[index];
        content.index = index;
        if (content.block.grid) {
            content.cells = cellsOf(*content.block.grid, inside[index], lines, layout.frame);
        } else {
            fillText(content, inside[index]);
        }
        std::ranges::move(strays[index], std::back_inserter(all));
    }
    return all;
}

} // namespace glyphscope
