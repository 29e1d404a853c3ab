#include "core/structure/page/text_line.h"

#include "core/vision/pipeline/page_frame.h"

namespace glyphscope {

TextLine TextLine::part(std::size_t first, std::size_t end) const {
    if (first == 0 && end == words.size()) {
        return *this;
    }
    TextLine piece{
        .box = {words[first].left, box.top, words[end - 1].right, box.bottom}, .size = size, .stroke = stroke};
    piece.hasBullet = hasBullet && first == 0;
    for (const PlacedWord& word : std::span(words).subspan(first, end - first)) {
        piece.text += piece.words.empty() ? word.text : ' ' + word.text;
        piece.words.push_back(word);
    }
    return piece;
}

void TextLine::append(const TextLine& next) {
    if (next.box.width() > box.width()) {
        size = next.size;
        stroke = next.stroke;
        box.top = next.box.top;
        box.bottom = next.box.bottom;
    }
    box.right = std::max(box.right, next.box.right);
    text += ' ' + next.text;
    words.insert(words.end(), next.words.begin(), next.words.end());
}

std::vector<TextRow> textRowsOf(std::span<const TextLine> lines) {
    std::vector<Extent> extents;
    for (const TextLine& line : lines) {
        extents.push_back({extents.size(), line.box.left, line.box.right, line.box.top, line.box.bottom});
    }
    std::vector<TextRow> rows;
    for (const Row& row : rowsOf(std::move(extents))) {
        std::ranges::transform(row, std::back_inserter(rows.emplace_back()),
                               [&](const Extent& line) { return lines[line.index]; });
    }
    return rows;
}

Box boxAround(std::span<const TextLine> lines) {
    Box box = lines.front().box;
    for (const TextLine& line : lines) {
        box = box.unitedWith(line.box);
    }
    return box;
}

float usualOf(std::span<const TextLine> lines, float TextLine::*measure) {
    std::vector<std::pair<float, qsizetype>> values;
    qsizetype letters = 0;
    for (const TextLine& line : lines) {
        values.emplace_back(line.*measure, line.text.size());
        letters += line.text.size();
    }
    std::ranges::sort(values);
    for (const auto& [value, count] : values) {
        letters -= 2 * count;
        if (letters <= 0) {
            return value;
        }
    }
    return 0;
}

QString joinedText(std::span<const TextLine> lines) {
    QString text;
    for (const TextLine& line : lines) {
        text += text.isEmpty() ? line.text : ' ' + line.text;
    }
    return text;
}

} // namespace glyphscope
