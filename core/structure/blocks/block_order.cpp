#include "core/structure/blocks/block_order.h"

#include "core/vision/pipeline/bidi.h"

#include <array>

namespace glyphscope {

namespace {

struct OrderedBlock {
    Box box; ///< Mirrored where the text runs from right to left, and a little smaller, so that neighbours do not
             ///< touch.
    FoundBlock* block;

    bool isTall() const { return block->lines.size() != 1; }
};

using BlockGroup = std::vector<OrderedBlock>;

/// At each gap that no block crosses.
std::vector<BlockGroup> cutAtGaps(BlockGroup group, float Box::*start, float Box::*end) {
    std::ranges::stable_sort(group, {}, [start](const OrderedBlock& each) { return each.box.*start; });
    std::vector<BlockGroup> parts;
    float reached = -INFINITY;
    for (const OrderedBlock& each : group) {
        if (each.box.*start > reached) {
            parts.emplace_back();
        }
        parts.back().push_back(each);
        reached = std::max(reached, each.box.*end);
    }
    return parts;
}

BlockGroup flattened(std::span<const BlockGroup> parts) {
    BlockGroup all;
    for (const BlockGroup& part : parts) {
        std::ranges::copy(part, std::back_inserter(all));
    }
    return all;
}

Box boundsOf(const BlockGroup& group) {
    Box box = group.front().box;
    for (const OrderedBlock& each : group) {
        box = box.unitedWith(each.box);
    }
    return box;
}

class BlockSorter {
public:
    explicit BlockSorter(float textSize) : size_(textSize) {}

    void append(const BlockGroup& group, int depth) {
        constexpr int kDeepest = 24;
        if (group.size() <= 1 || depth > kDeepest) {
            std::ranges::transform(group, std::back_inserter(order_), &OrderedBlock::block);
            return;
        }
        const std::vector<BlockGroup> bands = cutAtGaps(group, &Box::top, &Box::bottom);
        if (bands.size() == 1) {
            appendBand(group, depth);
            return;
        }
        for (std::size_t first = 0; first < bands.size();) {
            const std::size_t end = endOfColumns(bands, first);
            const std::vector<BlockGroup> sides = sidesOf(flattened(std::span(bands).subspan(first, end - first)));
            // Asking again after each of a long form's rows would take their number cubed.
            const std::size_t rows = std::max<std::size_t>((end - first) / 8, 1);
            for (const BlockGroup& part : sides.empty() ? std::span(bands).subspan(first, rows) : std::span(sides)) {
                append(part, depth + 1);
            }
            first = sides.empty() ? first + rows : end;
        }
    }

    const std::vector<FoundBlock*>& order() const { return order_; }

private:
    /// Where blocks overlap both ways, the widest parts those above it from those below.
    void appendBand(const BlockGroup& band, int depth) {
        std::vector<BlockGroup> parts = cutAtGaps(band, &Box::left, &Box::right);
        if (parts.size() == 1) {
            const auto widest =
                std::ranges::max_element(band, {}, [](const OrderedBlock& each) { return each.box.width(); });
            parts = {{}, {*widest}, {}};
            for (const OrderedBlock& each : band) {
                if (each.block != widest->block) {
                    parts[each.box.top < widest->box.top ? 0 : 2].push_back(each);
                }
            }
        }
        for (const BlockGroup& part : parts) {
            append(part, depth + 1);
        }
    }

    /// The end of the bands from `first` on that share a gutter.
    std::size_t endOfColumns(const std::vector<BlockGroup>& bands, std::size_t first) const {
        constexpr std::size_t kMostBands = 200;
        BlockGroup columns;
        std::size_t end = first + 1;
        for (std::size_t next = first; next < std::min(bands.size(), first + kMostBands); ++next) {
            std::ranges::copy(bands[next], std::back_inserter(columns));
            const std::vector<BlockGroup> parts = cutAtGaps(columns, &Box::left, &Box::right);
            if (parts.size() == 1 && (end > first + 1 || next > first + 2 || hasGutter(bands[first]))) {
                // A short heading belongs to the wide block below it.
                const BlockKind kind = bands[end - 1].front().block->kind;
                const bool leadsOn =
                    bands[end - 1].size() == 1 && (kind == BlockKind::Heading || kind == BlockKind::Caption);
                return leadsOn && end > first + 1 ? end - 1 : end;
            }
            end = parts.size() > 1 ? next + 1 : end;
            // A date at the right margin comes before the letter that starts below it.
            if (next == first && parts.size() == 1 && next + 1 < bands.size() &&
                boundsOf(bands[next + 1]).right < boundsOf(columns).left + size_ && !columns.front().isTall()) {
                break;
            }
        }
        return end;
    }

    static bool hasGutter(const BlockGroup& group) { return cutAtGaps(group, &Box::left, &Box::right).size() > 1; }

    /// What lies before the first gutter between two columns, and what lies behind it. Empty if there is none.
    std::vector<BlockGroup> sidesOf(const BlockGroup& group) const {
        const std::vector<BlockGroup> parts = cutAtGaps(group, &Box::left, &Box::right);
        for (std::size_t cut = 1; cut < parts.size(); ++cut) {
            std::vector sides{flattened(std::span(parts).first(cut)), flattened(std::span(parts).subspan(cut))};
            if (areColumns(sides[0], sides[1])) {
                return sides;
            }
        }
        return {};
    }

    bool areColumns(const BlockGroup& one, const BlockGroup& other) const {
        const BlockGroup& fewer = one.size() < other.size() ? one : other;
        const BlockGroup& more = one.size() < other.size() ? other : one;
        const auto paired = std::ranges::count_if(fewer, [&](const OrderedBlock& each) {
            return std::ranges::any_of(more, [&](const OrderedBlock& partner) {
                return std::abs(partner.box.top - each.box.top) < 0.6F * size_;
            });
        });
        const auto [narrow, wide] = std::minmax({boundsOf(one).width(), boundsOf(other).width()});
        const auto tallIn = [](const BlockGroup& side) { return std::ranges::count_if(side, &OrderedBlock::isTall); };
        const bool arePairs = 5 * paired >= 4 * std::ssize(fewer);
        if (boundsOf(one).sharedHeight(boundsOf(other)) <= 0) {
            return false;
        }
        if (tallIn(one) > 0 && tallIn(other) > 0) {
            return !arePairs || wide < 2 * narrow;
        }
        return !arePairs && fewer.size() >= 3 && narrow > 8 * size_ && 2 * paired < std::ssize(fewer);
    }

    float size_;
    std::vector<FoundBlock*> order_;
};

} // namespace

void sortBlocks(std::vector<FoundBlock>& blocks, float textSize) {
    QString text;
    float middle = 0;
    for (const FoundBlock& block : blocks) {
        text += block.text();
        middle += block.box.centre().y / static_cast<float>(blocks.size());
    }
    const bool isMirrored = isRightToLeft(text.toStdString());
    std::array<BlockGroup, 4> parts;
    for (FoundBlock& block : blocks) {
        Box box = block.box.grownBy(-std::min({0.3F * textSize, block.box.width() / 3, block.box.height() / 3}));
        box = isMirrored ? Box{-box.right, box.top, -box.left, box.bottom} : box;
        const bool isAbove =
            block.kind == BlockKind::Header || (block.kind == BlockKind::PageNumber && block.box.bottom < middle);
        const int inBody = block.kind == BlockKind::Footnote ? 2 : 1;
        const int inMargin = isAbove ? 0 : 3;
        parts.at(isMarginal(block.kind) ? inMargin : inBody).push_back({box, &block});
    }
    BlockSorter sorter(textSize);
    for (const BlockGroup& part : parts) {
        sorter.append(part, 0);
    }
    std::vector<FoundBlock> sorted;
    std::ranges::transform(sorter.order(), std::back_inserter(sorted),
                           [](FoundBlock* block) { return std::move(*block); });
    blocks = std::move(sorted);
}

} // namespace glyphscope
