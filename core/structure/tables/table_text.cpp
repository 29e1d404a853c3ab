#include "core/structure/tables/table_text.h"

#include "core/structure/page/text_patterns.h"
#include "core/structure/page/upright_page.h"

namespace glyphscope {

namespace {

bool isRuledBetween(const Rules& rules, float left, float right, const Box& line) {
    return drawnShare(rules.vertical, (left + right) / 2, std::abs(right - left) / 2 + 1, line.top, line.bottom) > 0.6F;
}

bool leadsIn(const TextLine& phrase, const TextLine& next) {
    if (phrase.text.size() != 1) {
        return false;
    }
    const QChar sign = phrase.text.front();
    const std::optional<ListMarker> marker = listMarkerOf(phrase.text);
    const bool isBullet =
        marker && marker->isBullet && sign.category() != QChar::Punctuation_Dash && !isFigure(next.text);
    return sign.category() == QChar::Symbol_Currency ? isFigure(next.text) && next.text.size() > 1
                                                     : isBullet && next.box.left - phrase.box.right < 3 * next.size;
}

} // namespace

std::vector<TextRow> phraseRowsOf(std::span<const TextLine> lines, const Rules& rules) {
    std::vector<TextLine> phrases;
    for (const TextLine& line : lines) {
        if (!line.isLevel) {
            phrases.push_back(line);
            phrases.back().words = {{line.text, line.box.left, line.box.right}};
            phrases.back().box.top = line.middle() - line.size / 2;
            phrases.back().box.bottom = line.middle() + line.size / 2;
        }
        for (std::size_t first = 0, end = 1; end <= line.words.size(); ++end) {
            const float right = line.words[end - 1].right;
            if (end == line.words.size() || line.words[end].left - right > 0.95F * line.size ||
                isRuledBetween(rules, right, line.words[end].left, line.box)) {
                phrases.push_back(line.part(first, end));
                first = end;
            }
        }
    }
    std::vector<TextRow> rows;
    for (TextRow& row : textRowsOf(phrases)) {
        TextRow& joined = rows.emplace_back();
        for (TextLine& phrase : row) {
            if (!joined.empty() && leadsIn(joined.back(), phrase) &&
                !isRuledBetween(rules, joined.back().box.right, phrase.box.left, phrase.box)) {
                joined.back().append(phrase);
            } else {
                joined.push_back(std::move(phrase));
            }
        }
    }
    return rows;
}

TableText::TableText(const UprightPage& page, const Box& table)
    : box(table), rules(page.rules.within(table.grownBy(2))), size(page.textSize) {
    std::vector<TextLine> inside;
    std::ranges::copy_if(page.lines, std::back_inserter(inside),
                         [&](const TextLine& line) { return box.contains(line.box.centre()); });
    if (!inside.empty()) {
        size = std::max(usualOf(inside), 2.0F);
    }
    for (TextLine& line : inside) {
        // The ink of a dash says nothing of its font.
        if (line.isLevel && line.text.size() < 3) {
            line.box = {line.box.left, line.middle() - size / 2, line.box.right, line.middle() + size / 2};
        }
    }
    rows = phraseRowsOf(inside, rules);
}

} // namespace glyphscope
