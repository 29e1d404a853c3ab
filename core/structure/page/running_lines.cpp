#include "core/structure/page/running_lines.h"

#include "core/structure/page/text_patterns.h"

#include <numeric>

namespace glyphscope {

namespace {

bool isLongText(const TextLine& line) {
    return line.isLevel && line.box.width() > 8 * line.size && shareInWords(line.text) > 0.45F;
}

/// Whether a sentence runs on from one line to the next.
bool runsOn(const TextLine& upper, const TextLine& lower) {
    const bool hasNoCase =
        std::ranges::none_of(lower.text.left(3), [](QChar each) { return each.isUpper() || each.isLower(); });
    const bool isWide = upper.box.width() > 18 * upper.size && upper.box.right > lower.box.right - upper.size;
    return startsInSmallLetter(lower.text) || (isWide && hasNoCase);
}

/// `joints` counts the line ends that a sentence runs across.
TextFlow flowOfStack(const TextLine& first, std::ptrdiff_t lines, int joints) {
    if (joints == 0 || 3 * joints + 1 < lines) {
        return TextFlow::None;
    }
    return lines > 4 || first.box.width() > 26 * first.size ? TextFlow::Long : TextFlow::Short;
}

} // namespace

std::vector<TextFlow> flowOf(std::span<const TextLine> lines) {
    std::vector<std::size_t> order(lines.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t index) { return lines[index].middle(); });
    std::vector<std::vector<std::size_t>> stacks;
    std::vector<std::size_t> stackOf(lines.size(), lines.size());
    std::vector<int> joints;
    for (auto own = order.begin(); own != order.end(); ++own) {
        const TextLine& upper = lines[*own];
        if (!isLongText(upper)) {
            continue;
        }
        if (stackOf[*own] == lines.size()) {
            stackOf[*own] = stacks.size();
            stacks.push_back({*own});
            joints.push_back(0);
        }
        for (auto next = own + 1; next != order.end() && lines[*next].middle() < upper.middle() + 2.3F * upper.size;
             ++next) {
            const TextLine& lower = lines[*next];
            if (lower.box.top > upper.middle() &&
                (runsOn(upper, lower) || lower.box.top - upper.box.bottom < 0.7F * upper.size) &&
                std::abs(lower.box.left - upper.box.left) < 3 * upper.size) {
                stackOf[*next] = stackOf[*own];
                stacks[stackOf[*own]].push_back(*next);
                joints[stackOf[*own]] += runsOn(upper, lower) ? 1 : 0;
                break;
            }
        }
    }
    std::vector<TextFlow> flows(lines.size());
    for (std::size_t stack = 0; stack < stacks.size(); ++stack) {
        for (const std::size_t index : stacks[stack]) {
            flows[index] = flowOfStack(lines[stacks[stack].front()], std::ssize(stacks[stack]), joints[stack]);
        }
    }
    return flows;
}

} // namespace glyphscope
