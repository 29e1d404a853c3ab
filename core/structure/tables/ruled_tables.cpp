#include "core/structure/page/text_patterns.h"
#include "core/structure/page/upright_page.h"
#include "core/structure/tables/grid_builder.h"
#include "core/structure/tables/grid_measures.h"
#include "core/structure/tables/row_finder.h"
#include "core/structure/tables/table_finder.h"

#include <map>
#include <numeric>

namespace glyphscope {

namespace {

/// Around each set of rules that cross or touch, and that has two in one direction at least.
std::vector<Box> ruleNetworksOf(const UprightPage& page) {
    const std::vector<Rule>& across = page.rules.horizontal;
    const std::vector<Rule>& down = page.rules.vertical;
    const float reach = 0.5F * page.textSize;
    std::vector<std::size_t> parents(across.size() + down.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto rootOf = [&](std::size_t index) {
        while (parents[index] != index) {
            parents[index] = parents[parents[index]];
            index = parents[index];
        }
        return index;
    };
    for (std::size_t index = 0; index < across.size(); ++index) {
        for (const Rule& rule : rulesBetween(down, across[index].from - reach, across[index].to + reach)) {
            if (rule.from - reach <= across[index].place && across[index].place <= rule.to + reach) {
                parents[rootOf(across.size() + (&rule - down.data()))] = rootOf(index);
            }
        }
    }
    std::map<std::size_t, std::pair<Box, int>> networks;
    for (std::size_t index = 0; index < parents.size(); ++index) {
        const Rule& rule = index < across.size() ? across[index] : down[index - across.size()];
        const Box box = index < across.size() ? Box{rule.from, rule.place, rule.to, rule.place}
                                              : Box{rule.place, rule.from, rule.place, rule.to};
        auto& [around, count] = networks.try_emplace(rootOf(index), box, 0).first->second;
        around = around.unitedWith(box);
        ++count;
    }
    std::vector<Box> boxes;
    for (const auto& [root, network] : networks) {
        if (network.second > 2 && network.first.height() > 2 * page.textSize &&
            network.first.width() > 4 * page.textSize) {
            boxes.push_back(network.first);
        }
    }
    std::ranges::sort(boxes, std::greater{}, &Box::area);
    return boxes;
}

/// Without a title or notes that share the table's frame.
Box withoutFramedText(const UprightPage& page, const TableGrid& grid) {
    const auto textOfRow = [&](int row) {
        const Box box = grid.boxOf({row, 0, 1, grid.columns()});
        const TableText text(page, box);
        QString joined;
        for (const TextRow& phrases : text.rows) {
            joined += joinedText(phrases) + ' ';
        }
        return grid.cellAt(row, 0).columnSpan == grid.columns() ? joined : QString();
    };
    constexpr qsizetype kLongestLabel = 100;
    Box box = grid.box();
    if (grid.rows() > 2 && startsCaption(textOfRow(0))) {
        box.top = grid.lines(Axis::Rows)[1];
    }
    for (int row = grid.rows() - 1; row > 1 && !textOfRow(row).isEmpty(); --row) {
        if (startsNote(textOfRow(row)) || textOfRow(row).size() > kLongestLabel) {
            box.bottom = grid.lines(Axis::Rows)[row];
        }
    }
    return box;
}

/// Whether a strip beside the table has one line with a phrase for most of its columns.
bool holdsRowOf(const TableGrid& grid, const TableText& strip) {
    if (strip.rows.size() != 1) {
        return false;
    }
    int last = -1;
    for (const TextLine& phrase : strip.rows.front()) {
        const std::pair<int, int> columns = columnsUnder(phrase.box, grid, strip.size);
        if (columns.first <= last || columns.second > columns.first) {
            return false;
        }
        last = columns.first;
    }
    return (strip.rows.front().size() > 2 || grid.columns() == 2) &&
           3 * std::ssize(strip.rows.front()) > qsizetype{2} * grid.columns();
}

/// The first and the last row may have no rule on their outer side.
Box withOuterRows(const UprightPage& page, const TableGrid& grid, Box box) {
    const float reach = 1.8F * page.textSize;
    for (const Box& strip : {Box{box.left, box.top - reach, box.right, box.top},
                             Box{box.left, box.bottom, box.right, box.bottom + reach}}) {
        if (const TableText text(page, strip); holdsRowOf(grid, text)) {
            const Box row = boxAround(text.rows.front()).grownBy(0.2F * text.size);
            box = box.unitedWith({box.left, row.top, box.right, row.bottom});
        }
    }
    return box;
}

std::optional<TableGrid> tableIn(const UprightPage& page, const Box& box) {
    TableGrid grid = gridByRules(TableText(page, box));
    if (const Box own = withOuterRows(page, grid, withoutFramedText(page, grid)); own != grid.box()) {
        grid = gridByRules(TableText(page, own));
    }
    return isPlausibleTable(page, grid) ? std::optional(grid) : std::nullopt;
}

enum class BandKind { Empty, Cells, Label, Text };

BandKind kindOfBand(const UprightPage& page, const Box& band) {
    const TableText text(page, band);
    if (text.rows.empty()) {
        return band.height() < 2.5F * text.size ? BandKind::Empty : BandKind::Text;
    }
    std::vector<TextLine> phrases;
    for (const TextRow& row : text.rows) {
        if (startsCaption(row.front().text) || startsNote(row.front().text)) {
            return BandKind::Text;
        }
        std::ranges::copy(row, std::back_inserter(phrases));
    }
    const Box around = boxAround(phrases);
    if (std::max(around.top - band.top, band.bottom - around.bottom) > 3 * text.size ||
        (text.rows.size() > 1 && around.width() < 0.45F * band.width())) {
        return BandKind::Text;
    }

    const auto withCells = std::ranges::count_if(text.rows, [](const TextRow& row) { return row.size() > 1; });
    const auto running = std::ranges::count(flowOf(phrases), TextFlow::Long);
    if (withCells > 0 && 4 * withCells >= std::ssize(text.rows) &&
        (2 * running < std::ssize(phrases) || text.rows.size() < 8)) {
        return BandKind::Cells;
    }
    return text.rows.size() == 1 ? BandKind::Label : BandKind::Text;
}

/// Stretches between rules of one width in which text stands in columns.
std::vector<Box> ruledBandsOf(const UprightPage& page) {
    const float size = page.textSize;
    std::vector<Rule> rules;
    std::ranges::copy_if(page.rules.horizontal, std::back_inserter(rules),
                         [&](const Rule& rule) { return rule.length() > 8 * size; });
    std::vector<Box> boxes;
    while (!rules.empty()) {
        const Rule first = rules.front();
        std::vector<float> places;
        std::erase_if(rules, [&](const Rule& rule) {
            const bool isAlike =
                std::abs(rule.from - first.from) < 1.5F * size && std::abs(rule.to - first.to) < 1.5F * size;
            places.insert(places.end(), isAlike ? 1 : 0, rule.place);
            return isAlike;
        });
        bool isOpen = false;
        for (std::size_t index = 1; index < places.size(); ++index) {
            const Box band{first.from, places[index - 1], first.to, places[index]};
            const BandKind kind = kindOfBand(page, band);
            if (kind == BandKind::Cells && isOpen) {
                boxes.back().bottom = band.bottom;
            } else if (kind == BandKind::Cells) {
                boxes.push_back(band);
            }
            isOpen = kind == BandKind::Cells || (isOpen && kind != BandKind::Text);
        }
    }
    return boxes;
}

/// Whether text runs on past the table's side.
bool sticksOut(const TableText& text) {
    return std::ranges::any_of(text.rows, [&](const TextRow& row) {
        return std::max(text.box.left - row.front().box.left, row.back().box.right - text.box.right) > 2 * text.size;
    });
}

/// Whether nearly all cells have text that starts afresh, level with that of its row. Columns of paragraphs do not.
bool startsCellsTogether(const TableGrid& grid, const TableText& text) {
    std::map<int, float> rowStarts;
    std::map<std::pair<int, int>, bool> isLevel;
    for (const TextRow& row : text.rows) {
        for (const TextLine& phrase : row) {
            const CellSpan cell = grid.cellAt(phrase.box.centre());
            const float start = rowStarts.try_emplace(cell.row, phrase.middle()).first->second;
            isLevel.try_emplace({cell.row, cell.column},
                                phrase.middle() - start < 0.4F * text.size && !startsInSmallLetter(phrase.text));
        }
    }
    return 4 * std::ranges::count_if(isLevel, [](const auto& cell) { return cell.second; }) >=
           qsizetype{3} * grid.rows() * grid.columns();
}

} // namespace

bool isPlausibleTable(const UprightPage& page, const TableGrid& grid) {
    if (grid.rows() < 2 || grid.columns() < 2) {
        return false;
    }
    const TableText text(page, grid.box());
    std::map<std::pair<int, int>, int> lineCounts;

    for (const TextRow& row : text.rows) {
        for (const TextLine& phrase : row) {
            const CellSpan cell = grid.cellAt(phrase.box.centre());
            ++lineCounts[{cell.row, cell.column}];
        }
    }
    std::map<int, int> filledByRow;
    int mostLines = 0;
    for (const auto& [place, count] : lineCounts) {
        ++filledByRow[place.first];
        mostLines = std::max(mostLines, count);
    }
    // A blank form has only its header, a chart's grid has scattered labels, and a framed page has long columns.
    constexpr int kMostLinesInCell = 20;
    const auto withSeveral = std::ranges::count_if(filledByRow, [](const auto& row) { return row.second > 1; });
    const bool isForm = filledByRow[0] == grid.columns() && grid.mergedCells().empty();
    const bool isFilled =
        withSeveral >= 2 && 3 * lineCounts.size() >= grid.cells().size() && 3 * withSeveral >= grid.rows();
    const bool isDrawn =
        drawnShareOf(grid, Axis::Rows, text) > 0.8F && (withSeveral > 3 || mostLines <= kMostLinesInCell);
    const bool hasHeader = filledByRow[0] == grid.columns() && grid.headerRows() > 0 && grid.rows() > 2;
    const bool isText = page.runningShareIn(grid.box(), TextFlow::Long) > (hasHeader ? 0.8F : 0.35F) ||
                        (page.runningShareIn(grid.box()) > 0.15F && !startsCellsTogether(grid, text)) ||
                        crossingShareOf(grid, text) > 0.2F || (grid.rows() == 2 && mostLines > 3) || sticksOut(text);
    const bool isPartlyFilledIn = withSeveral > 3 && 6 * lineCounts.size() >= grid.cells().size() && isDrawn &&
                                  drawnShareOf(grid, Axis::Columns, text) > 0.8F;
    return isPartlyFilledIn ||
           (isForm && mostLines <= kMostLinesInCell && drawnShareOf(grid, Axis::Columns, text) > 0.8F &&
            (isDrawn || !isText)) ||
           (isFilled && (isDrawn || !isText));
}

std::vector<TableGrid> findRuledTables(const UprightPage& page) {
    std::vector<Box> candidates;
    for (const Box& box : ruleNetworksOf(page)) {
        // A bare frame says no more than the white space in it.
        const Rules inner = page.rules.within(box.grownBy(-page.textSize));
        const auto isLong = [&](const Rule& rule) { return rule.length() > 0.4F * box.width(); };
        const auto isHigh = [&](const Rule& rule) { return rule.length() > 0.3F * (box.height() - 2 * page.textSize); };
        const auto across = std::ranges::count_if(inner.horizontal, isLong);
        if ((across > 0 && !inner.vertical.empty()) || std::ranges::count_if(inner.vertical, isHigh) > 1) {
            candidates.push_back(box);
        }
    }
    const std::size_t networks = candidates.size();
    std::ranges::copy(ruledBandsOf(page), std::back_inserter(candidates));

    std::vector<TableGrid> tables;
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        const Box& box = candidates[index];
        const auto blocks = [&](const TableGrid& other) {
            const bool isPart =
                index >= networks && other.box().shareInside(box) > 0.9F && box.shareInside(other.box()) < 0.5F;
            return other.box().sharedArea(box) > 0.1F * std::min(box.area(), other.box().area()) && !isPart;
        };
        if (const std::optional<TableGrid> table =
                std::ranges::any_of(tables, blocks) ? std::nullopt : tableIn(page, box)) {
            std::erase_if(tables, [&](const TableGrid& other) { return other.box().shareInside(box) > 0.9F; });
            tables.push_back(*table);
        }
    }
    return tables;
}

} // namespace glyphscope
