#include "core/documents/heading_levels.h"

#include "core/structure/page/text_patterns.h"

namespace glyphscope {

namespace {

int sizeStepOf(const DocumentPart& heading) {
    return qRound(100 * std::log(std::max(heading.textSize, 1e-4F)));
}

/// Headings of about one size.
struct SizeClass {
    int largest;
    int smallest;
    std::map<int, int> byDepth{};

    /// The commonest, or 0 if none of them has a number.
    int depth() const {
        const auto first = byDepth.upper_bound(0);
        return first == byDepth.end() ? 0 : std::ranges::max_element(first, byDepth.end(), {}, [](const auto& each) {
                                                return each.second;
                                            })->first;
    }
};

} // namespace

void HeadingLevels::note(const DocumentPart& part) {
    if (part.kind == BlockKind::Heading && part.textSize > 0) {
        ++counts_[sizeStepOf(part)][levelOfNumber(part.text)];
    }
}

int HeadingLevels::levelOf(const DocumentPart& heading) const {
    // Sizes that are measured on a scan scatter by a few percent.
    constexpr int kWidestGap = 7;
    constexpr int kWidestClass = 14;
    if (heading.level > 0) {
        return heading.level;
    }
    std::vector<SizeClass> classes;
    int leastDepth = PageBlock::kDeepestLevel;
    for (const auto& [step, byDepth] : counts_) {
        if (classes.empty() || classes.back().smallest - step > kWidestGap ||
            classes.back().largest - step > kWidestClass) {
            classes.push_back({step, step});
        }
        classes.back().smallest = step;
        for (const auto& [depth, count] : byDepth) {
            classes.back().byDepth[depth] += count;
            leastDepth = depth > 0 ? std::min(leastDepth, depth) : leastDepth;
        }
    }
    // Titles without a number that are larger than all with one come before those.
    const auto numbered = std::ranges::find_if(classes, [](const SizeClass& each) { return each.depth() > 0; });
    const int offset = (numbered == classes.begin() ? 1 : 2) - leastDepth;
    if (const int depth = levelOfNumber(heading.text); depth > 0 && numbered != classes.end()) {
        return std::clamp(depth + offset, 1, PageBlock::kDeepestLevel);
    }
    int level = 0;
    for (auto each = classes.begin(); each != classes.end() && each->largest >= sizeStepOf(heading); ++each) {
        if (each->depth() > 0) {
            level = each->depth() + offset;
        } else {
            level = each < numbered && numbered != classes.end() ? 1 : level + 1;
        }
    }
    return std::clamp(level, 1, PageBlock::kDeepestLevel);
}

std::vector<DocumentPart> HeadingLevels::applyTo(std::vector<DocumentPart> parts) const {
    for (DocumentPart& part : parts) {
        part.level = part.kind == BlockKind::Heading ? levelOf(part) : part.level;
    }
    return parts;
}

} // namespace glyphscope
