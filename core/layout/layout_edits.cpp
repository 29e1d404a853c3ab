#include "core/layout/layout_edits.h"

namespace glyphscope {

namespace {

bool liesWithin(const PageBlock& block, const Box& box) {
    return block.box.shareInside(box) > 0.8F;
}

} // namespace

int resizeBlock(PageLayout& layout, int index, const Box& box) {
    PageBlock block = layout.blocks.at(index);
    const Box old = block.box;
    // A caption that stood on a figure before stays.
    const auto goes = [&](const PageBlock& other) { return liesWithin(other, box) && !liesWithin(other, old); };
    layout.blocks.erase(layout.blocks.begin() + index);
    index -= static_cast<int>(std::count_if(layout.blocks.begin(), layout.blocks.begin() + index, goes));
    std::erase_if(layout.blocks, goes);
    block.setBox(box);
    layout.blocks.insert(layout.blocks.begin() + index, block);
    return index;
}

int addBlock(PageLayout& layout, const Box& box) {
    const auto goes = [&](const PageBlock& other) { return liesWithin(other, box); };
    PageBlock block{.box = box};
    int index = nearestBlockAbove(layout, box) + 1;
    if (const auto first = std::ranges::find_if(layout.blocks, goes); first != layout.blocks.end()) {
        index = static_cast<int>(first - layout.blocks.begin());
        block.textSize = first->textSize;
    } else if (const int around = layout.blockAt(box.centre()); around >= 0) {
        index = around + (box.centre().y < layout.blocks[around].box.centre().y ? 0 : 1);
        block.textSize = layout.blocks[around].textSize;
    }
    std::erase_if(layout.blocks, goes);
    layout.blocks.insert(layout.blocks.begin() + index, block);
    return index;
}

int moveBlock(PageLayout& layout, int index, int steps) {
    const PageBlock block = layout.blocks.at(index);
    layout.blocks.erase(layout.blocks.begin() + index);
    index = std::clamp(index + steps, 0, static_cast<int>(layout.blocks.size()));
    layout.blocks.insert(layout.blocks.begin() + index, block);
    return index;
}

int nearestBlockAbove(const PageLayout& layout, const Box& box) {
    int nearest = -1;
    float least = INFINITY;
    for (int index = 0; index < std::ssize(layout.blocks); ++index) {
        const Box& other = layout.blocks[index].box;
        const float distance = std::max(-other.sharedHeight(box), 0.0F) + 4 * std::max(-other.sharedWidth(box), 0.0F);
        if (other.top < box.centre().y && distance < least) {
            least = distance;
            nearest = index;
        }
    }
    return nearest;
}

} // namespace glyphscope
