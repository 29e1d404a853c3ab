#include "core/layout/page_layout.h"

#include "core/base/error.h"

#include <numbers>

namespace glyphscope {

namespace {

constexpr std::array kBlockKinds{
    BlockKindInfo{BlockKind::Paragraph, "paragraph", translatable("Paragraph")},
    BlockKindInfo{BlockKind::Heading, "heading", translatable("Heading")},
    BlockKindInfo{BlockKind::ListItem, "list_item", translatable("List item")},
    BlockKindInfo{BlockKind::Table, "table", translatable("Table")},
    BlockKindInfo{BlockKind::Figure, "figure", translatable("Figure")},
    BlockKindInfo{BlockKind::Caption, "caption", translatable("Caption")},
    BlockKindInfo{BlockKind::Formula, "formula", translatable("Formula")},
    BlockKindInfo{BlockKind::Footnote, "footnote", translatable("Footnote")},
    BlockKindInfo{BlockKind::Header, "header", translatable("Page header")},
    BlockKindInfo{BlockKind::Footer, "footer", translatable("Page footer")},
    BlockKindInfo{BlockKind::PageNumber, "page_number", translatable("Page number")},
};

/// So that quarter turns are exact.
float withoutRoundingError(double value) {
    return std::abs(value) < 1e-9 ? 0 : static_cast<float>(value);
}

} // namespace

UprightFrame::UprightFrame(int width, int height, double degrees) : width_(width), height_(height), degrees_(degrees) {
    const double radians = degrees * std::numbers::pi / 180;
    across_ = {withoutRoundingError(std::cos(radians)), withoutRoundingError(std::sin(radians))};
    const Box turned = Box::around(fromImage(wholeImage(width, height)));
    origin_ = Point{} - Point{turned.left, turned.top};
    size_ = {turned.width(), turned.height()};
}

Point UprightFrame::fromImage(Point point) const {
    return origin_ + across_ * point.x + Point{-across_.y, across_.x} * point.y;
}

Point UprightFrame::toImage(Point point) const {
    return {(point - origin_).dot(across_), (point - origin_).dot({-across_.y, across_.x})};
}

Quad UprightFrame::fromImage(Quad quad) const {
    std::ranges::transform(quad, quad.begin(), [this](Point point) { return fromImage(point); });
    return quad;
}

Quad UprightFrame::toImage(const Box& box) const {
    Quad quad = box.corners();
    std::ranges::transform(quad, quad.begin(), [this](Point point) { return toImage(point); });
    return quad;
}

void PageBlock::setBox(const Box& to) {
    if (grid) {
        grid->setBox(to);
    }
    box = grid ? grid->box() : to;
}

int PageLayout::blockAt(Point point) const {
    int found = -1;
    for (int index = 0; index < std::ssize(blocks); ++index) {
        if (blocks[index].box.contains(point) && (found < 0 || blocks[index].box.area() < blocks[found].box.area())) {
            found = index;
        }
    }
    return found;
}

bool isMarginal(BlockKind kind) {
    return kind == BlockKind::Header || kind == BlockKind::Footer || kind == BlockKind::PageNumber;
}

std::span<const BlockKindInfo> allBlockKinds() {
    return kBlockKinds;
}

const BlockKindInfo& infoOf(BlockKind kind) {
    return *std::ranges::find(kBlockKinds, kind, &BlockKindInfo::kind);
}

} // namespace glyphscope
