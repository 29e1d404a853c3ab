#include "core/structure/blocks/block_roles.h"

#include "core/structure/page/text_patterns.h"
#include "core/structure/page/upright_page.h"

#include <utility>

namespace glyphscope {

namespace {

/// That of the page's running text.
struct BodyStyle {
    float size = 0;
    float stroke = 0;
};

BodyStyle bodyStyleOf(const std::vector<FoundBlock>& blocks, const UprightPage& page) {
    std::vector<TextLine> lines;
    for (const FoundBlock& block : blocks) {
        std::ranges::copy(block.lines, std::back_inserter(lines));
    }
    // A page may have nothing but a heading and a table.
    const std::span<const TextLine> sample = lines.size() > 3 ? lines : page.lines;
    return {usualOf(sample), usualOf(sample, &TextLine::stroke)};
}

/// The blocks in the first row from the top, or from the bottom, if a gap parts them from all others.
std::vector<FoundBlock*> outermostRow(std::vector<FoundBlock>& blocks, bool isTop, float size) {
    const auto extentOf = [isTop](const FoundBlock* block) {
        return isTop ? std::pair(block->box.top, block->box.bottom) : std::pair(-block->box.bottom, -block->box.top);
    };
    std::vector<FoundBlock*> row;
    for (FoundBlock& block : blocks) {
        if (!isMarginal(block.kind) && block.kind != BlockKind::Figure) {
            row.push_back(&block);
        }
    }
    std::ranges::sort(row, {}, extentOf);
    float reached = row.empty() ? 0 : extentOf(row.front()).second;
    for (std::size_t end = 1; end < row.size(); ++end) {
        if (extentOf(row[end]).first > reached + 0.6F * size) {
            row.resize(end);
            return row;
        }
        reached = std::max(reached, extentOf(row[end]).second);
    }
    return {};
}

bool hasPageNumberAtEitherEnd(const FoundBlock& block) {
    const std::vector<PlacedWord>& words = block.lines.front().words;
    return !words.empty() && (isPageNumber(words.front().text) || isPageNumber(words.back().text));
}

void markMargin(std::vector<FoundBlock>& blocks, bool isTop, const UprightPage& page, const BodyStyle& body) {
    const std::vector<FoundBlock*> row = outermostRow(blocks, isTop, body.size);
    const float height = page.sheet.height();
    const auto depthOf = [&](const FoundBlock* block) {
        return (isTop ? block->box.bottom - page.sheet.top : page.sheet.bottom - block->box.top) / height;
    };
    const auto isShort = [&](const FoundBlock* block) {
        return !block->lines.empty() && block->lines.size() <= 2 && depthOf(block) < 0.16F;
    };
    if (!std::ranges::all_of(row, isShort)) {
        return;
    }
    const bool hasNumber =
        std::ranges::any_of(row, [](const FoundBlock* block) { return isPageNumber(block->text()); });
    const bool isSheet = page.bounds.right > 28 * body.size && height > 28 * body.size;
    for (FoundBlock* block : row) {
        const QString text = block->text();
        const bool isSmall = block->textSize < 0.93F * body.size;
        const bool isPlain = block->textSize < (hasNumber ? 1.35F : 1.12F) * body.size && !startsCaption(text) &&
                             !startsNote(text) &&
                             (isSmall || (!hasHeadingNumber(text) && !endsSentence(text) && !listMarkerOf(text)));
        const float deepest = hasNumber || (isSmall && hasPageNumberAtEitherEnd(*block)) ? 0.14F : 0.075F;
        if (isPageNumber(text) && block->textSize < 1.6F * body.size && (isSheet || !isTop)) {
            block->kind = BlockKind::PageNumber;
        } else if (isSheet && isPlain && depthOf(block) < deepest && (hasNumber || isSmall || !block->isBold)) {
            block->kind = isTop ? BlockKind::Header : BlockKind::Footer;
        }
    }
}

/// Small print below a short rule, with nothing larger below it.
void markFootnotes(std::vector<FoundBlock>& blocks, const UprightPage& page, const BodyStyle& body) {
    for (const Rule& rule : rulesBetween(page.rules.horizontal, 0.55F * page.bounds.bottom, page.bounds.bottom)) {
        std::vector<FoundBlock*> below;
        bool isOwnRule = rule.isStroke && rule.length() > 4 * body.size;
        bool startsNotes = false;
        for (FoundBlock& block : blocks) {
            if (isMarginal(block.kind) || rule.sharedWith(block.box.left, block.box.right) <= 0 ||
                block.box.bottom < rule.place - body.size / 2) {
                continue;
            }
            isOwnRule = isOwnRule && !block.lines.empty() && block.textSize < 0.94F * body.size;
            startsNotes = startsNotes || block.box.top - rule.place < 2.5F * body.size;
            below.push_back(&block);
        }
        for (FoundBlock* block : isOwnRule&& startsNotes ? below : std::vector<FoundBlock*>()) {
            block->kind = BlockKind::Footnote;
        }
    }
}

bool isHeading(const FoundBlock& block, const BodyStyle& body) {
    constexpr qsizetype kLongestHeading = 160;
    const QString text = block.text();
    const bool isLarge = block.textSize > std::max(1.18F * body.size, body.size + 2.5F);
    const bool endsLikeText =
        text.endsWith('.') || text.endsWith(',') || text.endsWith(';') || text.endsWith(u'。') || text.endsWith(u'，');
    if (block.lines.size() > (isLarge ? 4 : 3) || text.size() > kLongestHeading || shareInWords(text) < 0.35F ||
        startsInSmallLetter(text) || text.count(u'，') > 1 || (endsLikeText && block.textSize < 1.6F * body.size)) {
        return false;
    }
    const bool isAlone = block.lines.size() == 1 && text.size() < 80;
    const bool isNumbered = levelOfNumber(text) > 1 || (hasHeadingNumber(text) && !listMarkerOf(text));
    const bool isItem = block.lines.front().hasBullet || listMarkerOf(text).value_or(ListMarker()).isBullet;
    return !isItem && (isLarge || (block.isBold && block.textSize > 0.85F * body.size) || (isAlone && isNumbered));
}

bool isBesideTableOrFigure(const FoundBlock& caption, const std::vector<FoundBlock>& blocks) {
    return std::ranges::any_of(blocks, [&](const FoundBlock& other) {
        return (other.kind == BlockKind::Table || other.kind == BlockKind::Figure) &&
               other.box.sharedWidth(caption.box) > -6 * caption.textSize &&
               other.box.sharedHeight(caption.box) > -5 * caption.textSize;
    });
}

/// "Table 3" alone takes the title that follows it, beside it or below.
void joinCaptionTitles(std::vector<FoundBlock>& blocks) {
    constexpr qsizetype kLongestLabel = 14;
    for (FoundBlock& label : blocks) {
        const auto isTitle = [&](const FoundBlock& other) {
            const bool isBelow = other.box.top > label.box.top && other.box.sharedWidth(label.box) > 0 &&
                                 other.box.top - label.box.bottom < label.textSize;
            const bool isBeside = other.box.left > label.box.right &&
                                  other.box.sharedHeight(label.box) > label.textSize / 2 && other.lines.size() == 1;
            return other.kind != BlockKind::Caption && !other.lines.empty() && other.lines.size() <= 4 &&
                   (isBelow || isBeside) && isBesideTableOrFigure(other, blocks);
        };
        if (label.kind != BlockKind::Caption || label.lines.empty() || label.text().size() > kLongestLabel) {
            continue;
        }
        if (const auto title = std::ranges::find_if(blocks, isTitle); title != blocks.end()) {
            label.box = label.box.unitedWith(title->box);
            std::ranges::move(std::exchange(title->lines, {}), std::back_inserter(label.lines));
            title->kind = BlockKind::Caption;
        }
    }
    std::erase_if(blocks,
                  [](const FoundBlock& block) { return block.kind == BlockKind::Caption && block.lines.empty(); });
}

} // namespace

void assignKinds(std::vector<FoundBlock>& blocks, const UprightPage& page) {
    const BodyStyle body = bodyStyleOf(blocks, page);
    for (FoundBlock& block : blocks) {
        const auto isHeavy = [&](const TextLine& line) {
            return line.stroke > 1.2F * body.stroke * std::max(std::sqrt(block.textSize / body.size), 1.0F);
        };
        block.isBold = !block.lines.empty() && std::ranges::all_of(block.lines, isHeavy);
    }
    markMargin(blocks, true, page, body);
    markMargin(blocks, false, page, body);
    markFootnotes(blocks, page, body);
    for (FoundBlock& block : blocks) {
        if (block.kind != BlockKind::Paragraph) {
            continue;
        }
        const QString text = block.text();
        if (startsCaption(text) && block.lines.size() <= 6 &&
            (isBesideTableOrFigure(block, blocks) || block.lines.size() == 1) &&
            !startsInSmallLetter(text.section(' ', 2, 2))) {
            block.kind = BlockKind::Caption;
        } else if (isHeading(block, body)) {
            block.kind = BlockKind::Heading;
        } else if (block.lines.front().hasBullet ||
                   listMarkerOf(text).value_or(ListMarker{.length = text.size()}).length < text.size()) {
            block.kind = BlockKind::ListItem;
        }
    }
    joinCaptionTitles(blocks);
}

void assignListLevels(std::vector<FoundBlock>& blocks) {
    std::vector<float> indents;
    const FoundBlock* last = nullptr;
    for (FoundBlock& block : blocks) {
        if (block.kind != BlockKind::ListItem) {
            continue;
        }
        // Where its text starts, since bullets are read only now and then, and numbers differ in width.
        const TextLine& line = block.lines.front();
        const std::optional<ListMarker> marker = listMarkerOf(line.text);
        float indent = line.box.left;
        if (marker) {
            indent = line.words.size() > 1 && line.words.front().text == marker->text ? line.words[1].left
                                                                                      : indent + line.size;
        }
        const bool isNextColumn = last != nullptr && block.box.top < last->box.top;
        if (last == nullptr || isNextColumn ||
            (last + 1 != &block && (&block - 1)->box.left < indents.front() - block.textSize)) {
            indents.clear();
        }
        while (!indents.empty() && indents.back() > indent - 0.7F * block.textSize) {
            indents.pop_back();
        }
        indents.push_back(indent);
        block.level = std::min(static_cast<int>(indents.size()), PageBlock::kDeepestLevel);
        last = &block;
    }
}

} // namespace glyphscope
