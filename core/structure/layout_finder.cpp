#include "core/structure/layout_finder.h"

#include "core/input/image_view.h"
#include "core/results/page_text.h"
#include "core/results/upright.h"
#include "core/structure/blocks/block_order.h"
#include "core/structure/blocks/block_roles.h"
#include "core/structure/blocks/figure_finder.h"
#include "core/structure/blocks/formula_finder.h"
#include "core/structure/blocks/model_blocks.h"
#include "core/structure/page/text_patterns.h"
#include "core/structure/page/upright_page.h"
#include "core/structure/tables/grid_builder.h"
#include "core/structure/tables/model_grid.h"
#include "core/structure/tables/table_finder.h"

#include <QImage>
#include <QPainter>

namespace glyphscope {

namespace {

bool liesInAny(const TextLine& line, const std::vector<Box>& boxes) {
    return std::ranges::any_of(boxes, [&](const Box& box) { return box.contains(line.box.centre()); });
}

Box scaledBy(const Box& box, float factor) {
    return {box.left * factor, box.top * factor, box.right * factor, box.bottom * factor};
}

class LayoutFinder {
public:
    LayoutFinder(const UprightPage& page, std::span<const Region> read, const StructureOptions& options,
                 const ReadOptions& reading)
        : page_(page), read_(read), options_(options), reading_(reading) {}

    std::vector<FoundBlock> find() {
        if (options_.isOneTable) {
            addTable(gridByRules(TableText(page_, page_.bounds)));
            return blocks_;
        }
        const std::vector<LayoutBox> suggested =
            options_.layoutModel ? blocksByModel(page_, *options_.layoutModel, reading_) : std::vector<LayoutBox>();
        std::ranges::for_each(withTablesOfModel(page_, findRuledTables(page_), suggested),
                              [this](const TableGrid& grid) { addTable(grid); });

        std::ranges::for_each(findAlignedTables(page_, taken_), [this](const TableGrid& grid) { addTable(grid); });
        addPictures(BlockKind::Formula, withPicturesOfModel(page_, findFormulas(linesOutside(taken_), page_.textSize),
                                                            BlockKind::Formula, suggested, taken_));
        reading_.run.checkpoint();
        const std::vector<Box> withoutFigures = taken_;
        addPictures(BlockKind::Figure,
                    withPicturesOfModel(page_, findFigures(page_, taken_), BlockKind::Figure, suggested, taken_));

        const std::vector<TextLine> text = textOutsideFigures(withoutFigures);
        if (isWrittenDownwards()) {
            addVerticalParagraphs();
            return blocks_;
        }
        std::vector<TextLine> level;
        std::ranges::copy_if(text, std::back_inserter(level), &TextLine::isLevel);
        std::ranges::move(findParagraphs(level, page_.rules), std::back_inserter(blocks_));
        assignKinds(blocks_, page_);
        takeKindsOfModel(blocks_, suggested, page_);
        addTurnedLines(text);
        sortBlocks(blocks_, page_.textSize);
        takeOrderOfModel(blocks_, suggested);
        assignListLevels(blocks_);
        return blocks_;
    }

private:
    void addTable(const TableGrid& byRules) {
        reading_.run.checkpoint();
        FoundBlock& block = blocks_.emplace_back();
        block.kind = BlockKind::Table;
        block.grid = options_.tableModel ? gridWithModel(page_, byRules, *options_.tableModel, reading_) : byRules;
        block.box = byRules.box();
        taken_.push_back(block.box);
    }

    void addPictures(BlockKind kind, const std::vector<Box>& boxes) {
        for (const Box& box : boxes) {
            FoundBlock& block = blocks_.emplace_back();
            block.kind = kind;
            block.box = box;
            taken_.push_back(box);
        }
    }

    std::vector<TextLine> linesOutside(const std::vector<Box>& boxes) const {
        std::vector<TextLine> lines;
        std::ranges::copy_if(page_.lines, std::back_inserter(lines),
                             [&](const TextLine& line) { return !liesInAny(line, boxes); });
        return lines;
    }

    /// A title or a caption on a picture stays text, and so does all of it where pictures hold most of the page's.
    std::vector<TextLine> textOutsideFigures(const std::vector<Box>& withoutFigures) const {
        std::vector<TextLine> lines = linesOutside(withoutFigures);
        if (2 * (joinedText(lines).size() - joinedText(linesOutside(taken_)).size()) > joinedText(page_.lines).size()) {
            return lines;
        }
        std::erase_if(lines, [&](const TextLine& line) {
            const bool isText = line.isLevel && shareInWords(line.text) > 0.5F &&
                                (line.size > 1.3F * page_.textSize || line.box.width() > 20 * line.size ||
                                 page_.runningShareIn(line.box) > 0.5F);
            return liesInAny(line, taken_) && !isText && !startsCaption(line.text);
        });
        return lines;
    }

    bool isWrittenDownwards() const {
        return 2 * std::ranges::count_if(read_, &Region::isVertical) > std::ssize(read_);
    }

    /// In the order in which they were read, before the page's tables and pictures.
    void addVerticalParagraphs() {
        std::vector<FoundBlock> paragraphs;
        for (const std::span<const Region> paragraph : paragraphsOf(read_)) {
            const auto lines = std::span(page_.lines).subspan(paragraph.data() - read_.data(), paragraph.size());
            if (!liesInAny(lines.front(), taken_)) {
                paragraphs.emplace_back().box = boxAround(lines);
            }
        }
        blocks_.insert(blocks_.begin(), paragraphs.begin(), paragraphs.end());
    }

    /// One along the page's edge, or across its text as a watermark is, stands apart like a header.
    void addTurnedLines(const std::vector<TextLine>& text) {
        std::optional<Box> body;
        for (const FoundBlock& block : blocks_) {
            body = block.isPicture() ? body : block.box.unitedWith(body.value_or(block.box));
        }
        for (const TextLine& line : text) {
            if (!line.isLevel) {
                const auto isCrossed = [&](const FoundBlock& other) {
                    return other.lines.size() > 1 && other.box.sharedArea(line.box) > 0 &&
                           line.box.shareInside(other.box) < 0.5F;
                };
                const bool isAcross = line.size > 1.5F * page_.textSize && std::ranges::any_of(blocks_, isCrossed);
                FoundBlock& block = blocks_.emplace_back();
                const float edge = std::min(line.box.right, page_.bounds.right - line.box.left);
                block.kind = isAcross || (body && body->sharedWidth(line.box) < 0 && edge < 0.1F * page_.bounds.right)
                                 ? BlockKind::Header
                                 : BlockKind::Paragraph;
                block.box = line.box;
                block.lines = {line};
            }
        }
    }

    const UprightPage& page_;
    std::span<const Region> read_;
    const StructureOptions& options_;
    const ReadOptions& reading_;
    std::vector<FoundBlock> blocks_;
    std::vector<Box> taken_; ///< By tables and pictures.
};

std::vector<FoundBlock> blocksOf(const UprightPage& page, std::span<const Region> read, const StructureOptions& options,
                                 const ReadOptions& reading) {
    try {
        return LayoutFinder(page, read, options, reading).find();
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::DeviceLost || error.kind() == ErrorKind::DeviceMemory || !reading.warn) {
            throw;
        }
        reading.warn(phrase("a model failed on it, so the rules found its blocks: ", std::string(error.what())));
        return LayoutFinder(page, read, {.isOneTable = options.isOneTable}, reading).find();
    }
}

QImage blankOutside(const QImage& image, const Area& area) {
    QImage part(image.size(), image.format());
    part.fill(Qt::white);
    const QRect kept(area.left, area.top, area.width, area.height);
    QPainter(&part).drawImage(kept, image, kept);
    return part;
}

} // namespace

PageLayout findLayout(const QImage& image, const PageResult& page, const StructureOptions& options,
                      const ReadOptions& reading) {
    const PageTurn own = uprightTurnOf(page);
    const bool isOverruled = page.turn && *page.turn != own.quarters;
    PageLayout layout{.frame = {image.width(), image.height(), isOverruled ? 90.0 * *page.turn : own.degrees()}};
    const QImage wanted = reading.area ? blankOutside(image, *reading.area) : image;
    const UprightPage upright(viewOf(wanted), page.regions, layout.frame);
    for (FoundBlock& found : blocksOf(upright, page.regions, options, reading)) {
        PageBlock& block = layout.blocks.emplace_back(static_cast<PageBlock&>(found));
        block.box =
            scaledBy(found.lines.empty() ? found.box : found.box.grownBy(0.1F * found.textSize), 1 / upright.scale);
        block.textSize /= upright.scale;
        if (block.grid) {
            block.grid->scale(1 / upright.scale);
            block.box = block.grid->box();
        }
    }
    return layout;
}

TableGrid findGrid(const QImage& image, std::span<const Region> lines, const UprightFrame& frame, const Box& box) {
    const UprightPage page(viewOf(image), lines, frame);
    TableGrid grid = gridByRules(TableText(page, scaledBy(box, page.scale)));
    grid.scale(1 / page.scale);
    return grid;
}

} // namespace glyphscope
