#include "core/structure/blocks/model_blocks.h"

#include "core/structure/page/text_patterns.h"
#include "core/structure/page/upright_page.h"
#include "core/structure/tables/grid_builder.h"
#include "core/structure/tables/table_finder.h"

namespace glyphscope {

namespace {

constexpr float kLeastBlockScore = 0.5F;

bool overlapWell(const Box& one, const Box& other) {
    return one.sharedArea(other) > 0.2F * std::min(one.area(), other.area());
}

const LayoutBox* suggestionFor(const FoundBlock& block, const std::vector<LayoutBox>& suggested) {
    const LayoutBox* best = nullptr;
    for (const LayoutBox& each : suggested) {
        if (block.box.shareInside(each.box) > 0.6F && (best == nullptr || each.score > best->score)) {
            best = &each;
        }
    }
    return best;
}

bool fitsKind(const FoundBlock& block, const LayoutBox& suggestion, const UprightPage& page) {
    const float place = block.box.centre().y / page.bounds.bottom;
    switch (suggestion.kind) {
    case BlockKind::Heading:
        return block.lines.size() <= 3 && !block.text().endsWith('.') && !block.lines.front().hasBullet;
    case BlockKind::Caption: return block.kind != BlockKind::ListItem;
    case BlockKind::Footnote: return place > 0.6F;
    case BlockKind::Header:
    case BlockKind::Footer:
    case BlockKind::PageNumber:
        return block.lines.size() <= 2 && block.textSize < 1.3F * page.textSize && std::min(place, 1 - place) < 0.1F;
    default: return false;
    }
}

} // namespace

std::vector<LayoutBox> blocksByModel(const UprightPage& page, LayoutModel& model, const ReadOptions& options) {
    const cv::Mat pixels = page.colours(page.bounds);
    return model.findBlocks({pixels.data, pixels.cols, pixels.rows, pixels.step}, options);
}

std::vector<TableGrid> withTablesOfModel(const UprightPage& page, std::vector<TableGrid> found,
                                         const std::vector<LayoutBox>& suggested) {
    for (const LayoutBox& each : suggested) {
        if (each.kind != BlockKind::Table || each.score < kLeastBlockScore ||
            std::ranges::any_of(found, [&](const TableGrid& table) { return overlapWell(table.box(), each.box); })) {
            continue;
        }
        // A model's box often cuts through the outer words.
        Box box = each.box;
        for (const TextLine& line : page.lines) {
            box = line.box.shareInside(each.box) > 0.3F ? box.unitedWith(line.box) : box;
        }
        const TableGrid grid = gridByRules(TableText(page, box));
        if (isPlausibleTable(page, grid)) {
            found.push_back(grid);
        }
    }
    return found;
}

std::vector<Box> withPicturesOfModel(const UprightPage& page, std::vector<Box> found, BlockKind kind,
                                     const std::vector<LayoutBox>& suggested, const std::vector<Box>& taken) {
    for (const LayoutBox& each : suggested) {
        const auto overlaps = [&](const Box& other) { return overlapWell(other, each.box); };
        if (each.kind != kind || each.score < kLeastBlockScore || each.box.area() > 0.8F * page.bounds.area() ||
            std::ranges::any_of(taken, overlaps)) {
            continue;
        }
        std::vector<TextLine> inside;
        std::ranges::copy_if(page.lines, std::back_inserter(inside),
                             [&](const TextLine& line) { return each.box.contains(line.box.centre()); });
        float textArea = 0;
        for (const TextLine& line : inside) {
            textArea += line.box.area();
        }
        const bool isText = kind == BlockKind::Formula
                                ? shareInWords(joinedText(inside)) > 0.5F
                                : textArea > 0.2F * each.box.area() || page.runningShareIn(each.box) > 0.5F;
        if (!isText) {
            Box box = each.box;
            std::erase_if(found, [&](const Box& other) {
                box = overlaps(other) ? box.unitedWith(other) : box;
                return overlaps(other);
            });
            found.push_back(box);
        }
    }
    return found;
}

void takeKindsOfModel(std::vector<FoundBlock>& blocks, const std::vector<LayoutBox>& suggested,
                      const UprightPage& page) {
    for (FoundBlock& block : blocks) {
        const bool isPlain = block.kind == BlockKind::Paragraph || block.kind == BlockKind::ListItem;
        const LayoutBox* suggestion = isPlain ? suggestionFor(block, suggested) : nullptr;
        if (suggestion != nullptr && suggestion->score >= kLeastBlockScore && fitsKind(block, *suggestion, page)) {
            block.kind = suggestion->kind;
            block.level = suggestion->isTitle ? 1 : 0;
        }
    }
}

void takeOrderOfModel(std::vector<FoundBlock>& blocks, const std::vector<LayoutBox>& suggested) {
    std::vector<std::pair<int, FoundBlock*>> ranked;
    std::size_t known = 0;
    int rank = -1;
    for (FoundBlock& block : blocks) {
        const LayoutBox* suggestion = isMarginal(block.kind) ? nullptr : suggestionFor(block, suggested);
        const std::optional<int> order = suggestion != nullptr ? suggestion->order : std::nullopt;
        known += order || isMarginal(block.kind) ? 1 : 0;
        rank = order.value_or(rank);
        ranked.emplace_back(rank, &block);
    }
    if (5 * known >= 4 * blocks.size()) {
        std::ranges::stable_sort(ranked, {}, [](const auto& each) { return each.first; });
        std::vector<FoundBlock> sorted;
        std::ranges::transform(ranked, std::back_inserter(sorted),
                               [](const auto& each) { return std::move(*each.second); });
        blocks = std::move(sorted);
    }
}

} // namespace glyphscope
