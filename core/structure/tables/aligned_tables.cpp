#include "core/structure/page/text_patterns.h"
#include "core/structure/page/upright_page.h"
#include "core/structure/tables/grid_builder.h"
#include "core/structure/tables/table_finder.h"

namespace glyphscope {

namespace {

/// Neighbours in one line of text with no running text between them.
std::vector<TextRow> cellRunsOf(const UprightPage& page, const std::vector<Box>& taken, TextFlow leastRunning) {

    std::vector<TextLine> loose;
    std::vector<Box> barriers = taken;
    for (std::size_t index = 0; index < page.lines.size(); ++index) {
        const TextLine& line = page.lines[index];
        if (page.flows[index] >= leastRunning) {
            barriers.push_back(line.box.grownBy(0.4F * line.size));
        } else if (line.isLevel &&
                   std::ranges::none_of(taken, [&](const Box& box) { return box.contains(line.box.centre()); })) {
            loose.push_back(line);
        }
    }
    std::vector<TextRow> runs;
    for (const TextRow& row : phraseRowsOf(loose, page.rules)) {
        for (std::size_t index = 0; index < row.size(); ++index) {
            const TextLine& phrase = row[index];
            const Box gap{row[index > 0 ? index - 1 : 0].box.right, phrase.box.top, phrase.box.left, phrase.box.bottom};
            if (index == 0 || std::ranges::any_of(barriers, [&](const Box& box) {
                    return box.sharedWidth(gap) > 2 * phrase.size && box.sharedHeight(gap) > 0;
                })) {
                runs.emplace_back();
            }
            const bool followsMarker =
                runs.back().size() == 1 && gap.width() < 3 * phrase.size && !isFigure(phrase.text) &&
                listMarkerOf(runs.back().back().text).value_or(ListMarker()).length == runs.back().back().text.size();
            if (followsMarker || (!runs.back().empty() && gap.width() < 0.6F * phrase.size)) {
                runs.back().back().append(phrase);
            } else {
                runs.back().push_back(phrase);
            }
        }
    }
    return runs;
}

/// Whether half of the gaps of the one with fewer phrases are gaps in the other too.
bool shareGutters(const TextRow& one, const TextRow& other) {
    std::size_t shared = 0;
    for (std::size_t gap = 1; gap < one.size(); ++gap) {
        for (std::size_t next = 1; next < other.size(); ++next) {
            if (std::min(one[gap].box.left, other[next].box.left) >
                std::max(one[gap - 1].box.right, other[next - 1].box.right)) {
                ++shared;
                break;
            }
        }
    }
    return shared > 0 && 2 * shared >= std::min(one.size(), other.size()) - 1;
}

/// Lines with cells below one another, and perhaps single labels between them.
struct AlignedStack {
    std::vector<TextRow> rows;
    Box box;
    float reached;  ///< The bottom of the last label.
    int labels = 0; ///< Since the last row.
};

void addToStacks(const TextRow& run, std::vector<AlignedStack>& stacks) {
    const Box box = boxAround(run);
    const float size = usualOf(run);
    for (std::size_t place = stacks.size(); place-- > 0;) {
        auto* stack = &stacks[place];
        if (box.top - stack->reached > 2.6F * size || stack->labels > 2 || box.sharedWidth(stack->box) <= 0) {
            continue;
        }
        const bool isClose = box.top - stack->reached < 0.5F * size;
        stack->reached = box.bottom;
        if (run.size() > 1 && shareGutters(run, stack->rows.back())) {
            stack->rows.push_back(run);
            stack->box = stack->box.unitedWith(box);
            stack->labels = 0;
            return;
        }
        const bool isLabel =
            run.size() == 1 && box.width() < 0.7F * stack->box.width() && !startsCaption(run.front().text);
        if (isLabel && isClose && stack->labels == 0 && startsInSmallLetter(run.front().text)) {
            stack->box = stack->box.unitedWith(box); // A cell's text goes on.
        } else {
            stack->labels += isLabel ? 1 : 3;
        }
    }
    if (run.size() > 1) {
        stacks.push_back({{run}, box, box.bottom});
    }
}

/// Two columns are also what side notes, answers and forms look like, so they need figures or many rows.
bool isTabular(const AlignedStack& stack, const TableGrid& grid) {
    const auto withFigures = std::ranges::count_if(
        stack.rows, [](const TextRow& row) { return std::ranges::any_of(row, isFigure, &TextLine::text); });
    const auto full = std::ranges::count_if(
        stack.rows, [&](const TextRow& row) { return 3 * std::ssize(row) >= qsizetype{2} * grid.columns(); });
    const auto fields = std::ranges::count_if(
        stack.rows, [](const TextRow& row) { return row.back().text.contains(':') && !isFigure(row.back().text); });
    const auto equations =
        std::ranges::count_if(stack.rows, [](const TextRow& row) { return joinedText(row).contains('='); });
    const auto rows = std::ssize(stack.rows);
    const bool isRegular = 3 * full >= 2 * std::min<std::ptrdiff_t>(rows, grid.rows()) && grid.rows() > 2 &&
                           2 * fields < rows && 2 * equations < rows &&
                           3 * std::ssize(grid.mergedCells()) < std::ssize(grid.cells());
    return isRegular && (grid.columns() > 2 || (rows >= 4 && 2 * withFigures > rows) || grid.rows() >= 6);
}

/// Takes in the rules close above and below.
Box withNearRules(const UprightPage& page, Box box, float size) {
    for (const Rule& rule : rulesBetween(page.rules.horizontal, box.top - 1.5F * size, box.bottom + 1.5F * size)) {
        if (rule.sharedWith(box.left, box.right) > 0.8F * box.width() && rule.length() < 1.3F * box.width()) {
            box = box.unitedWith({rule.from, rule.place, rule.to, rule.place});
        }
    }
    return box;
}

void addAlignedTables(const UprightPage& page, TextFlow leastRunning, std::vector<Box>& boxes,
                      std::vector<TableGrid>& tables) {
    constexpr std::size_t kLeastRows = 3;
    std::vector<AlignedStack> stacks;
    for (const TextRow& run : cellRunsOf(page, boxes, leastRunning)) {
        addToStacks(run, stacks);
    }
    std::ranges::stable_sort(stacks, std::greater{}, [](const AlignedStack& stack) { return stack.rows.size(); });

    for (const AlignedStack& stack : stacks) {
        const float size = usualOf(stack.rows.front());
        const auto overlaps = [&](const Box& other) {
            return other.sharedArea(stack.box) > 0.1F * std::min(other.area(), stack.box.area());
        };
        if (stack.rows.size() < kLeastRows || std::ranges::any_of(boxes, overlaps)) {
            continue;
        }
        const TableGrid grid = gridByRules(TableText(page, withNearRules(page, stack.box.grownBy(0.2F * size), size)));
        if (isTabular(stack, grid) && isPlausibleTable(page, grid)) {
            tables.push_back(grid);
            boxes.push_back(grid.box());
        }
    }
}

} // namespace

std::vector<TableGrid> findAlignedTables(const UprightPage& page, const std::vector<Box>& taken) {
    std::vector<Box> boxes = taken;
    std::vector<TableGrid> tables;
    // Short paragraphs are cells if all else fits, and otherwise text beside a table.
    for (const TextFlow leastRunning : {TextFlow::Long, TextFlow::Short}) {
        addAlignedTables(page, leastRunning, boxes, tables);
    }
    return tables;
}

} // namespace glyphscope
