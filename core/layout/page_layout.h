#pragma once

#include "core/layout/table_grid.h"
#include "core/vision/structure_networks/block_kind.h"

#include <optional>
#include <span>

namespace glyphscope {

/// An image turned until its text is upright and level, with the top left corner of its bounds at the origin.
class UprightFrame {
public:
    UprightFrame() = default;
    /// The size is the image's, and the turn clockwise.
    UprightFrame(int width, int height, double degrees);

    double degrees() const { return degrees_; }
    int imageWidth() const { return width_; }
    int imageHeight() const { return height_; }
    Box bounds() const { return {0, 0, size_.x, size_.y}; }
    Point fromImage(Point point) const;
    Point toImage(Point point) const;
    Quad fromImage(Quad quad) const;
    Quad toImage(const Box& box) const;
    friend bool operator==(const UprightFrame&, const UprightFrame&) = default;

private:
    int width_ = 0;
    int height_ = 0;
    double degrees_ = 0;
    Point across_{1, 0}; ///< Where the image's x axis points.
    Point origin_;       ///< Where its first pixel lies.
    Point size_;
};

struct PageBlock {
    static constexpr int kDeepestLevel = 6;

    BlockKind kind = BlockKind::Paragraph;
    Box box{};
    /// Of a heading or a list item, from 1. With 0, a heading's size decides among those of the whole document.
    int level = 0;
    float textSize = 0; ///< The font's, in pixels; 0 if that is not known.
    bool isBold = false;
    /// Of a table, which fills its box.
    std::optional<TableGrid> grid{};

    bool isPicture() const { return kind == BlockKind::Figure || kind == BlockKind::Formula; }
    void setBox(const Box& to);
    friend bool operator==(const PageBlock&, const PageBlock&) = default;
};

/// Where a page's blocks are, in its upright frame. It holds no text: that comes from the page's lines.
struct PageLayout {
    UprightFrame frame{};
    std::vector<PageBlock> blocks{}; ///< In reading order.

    /// The smallest block that holds a point of the frame, or -1.
    int blockAt(Point point) const;
    friend bool operator==(const PageLayout&, const PageLayout&) = default;
};

/// Headers, footers and page numbers.
bool isMarginal(BlockKind kind);

struct BlockKindInfo {
    BlockKind kind;
    const char* name;  ///< In files.
    const char* title; ///< For the window, in English.
};

std::span<const BlockKindInfo> allBlockKinds();
const BlockKindInfo& infoOf(BlockKind kind);

} // namespace glyphscope
