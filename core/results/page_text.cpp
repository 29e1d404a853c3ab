#include "core/results/page_text.h"

#include "core/vision/pipeline/bidi.h"
#include "core/vision/pipeline/geometry.h"
#include "core/vision/pipeline/page_frame.h"

#include <QStringList>

#include <unicode/uchar.h>

namespace glyphscope {
namespace {

int cellsOf(const std::u32string& text) {
    return static_cast<int>(std::ssize(text) + std::ranges::count_if(text, isWide));
}

std::u32string lettersOf(const std::string& text) {
    return QString::fromStdString(text).toStdU32String();
}

std::vector<Character> spreadEvenly(const Region& line) {
    const std::u32string letters = lettersOf(line.text);
    const auto cells = static_cast<float>(cellsOf(letters));
    std::vector<Character> characters(letters.size());
    float done = 0;
    for (const std::size_t index : visualOrderOf(letters)) {
        const float from = done / cells;
        done += isWide(letters[index]) ? 2 : 1;
        characters[index] = {QString::fromUcs4(&letters[index], 1).toStdString(), line.score,
                             partOf(line.box, from, done / cells)};
    }
    return characters;
}

bool liesBelow(const Extent& upper, const Extent& lower) {
    return lower.middle() > upper.bottom - upper.height() / 4 && lower.left < upper.right && lower.right > upper.left;
}

/// By Unicode's properties for line breaking. Korean is as wide as Chinese, but parts its words with spaces.
bool isWrittenWithoutSpaces(char32_t letter) {
    const auto property = [&](UProperty which) { return u_getIntPropertyValue(static_cast<UChar32>(letter), which); };
    const int width = property(UCHAR_EAST_ASIAN_WIDTH);
    const bool isEastAsian = width == U_EA_WIDE || width == U_EA_FULLWIDTH || width == U_EA_HALFWIDTH;
    const QChar::Script script = QChar::script(letter);
    return (isEastAsian && script != QChar::Script_Hangul && property(UCHAR_EMOJI_PRESENTATION) == 0) ||
           property(UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT || script == QChar::Script_Tibetan;
}

/// Both must lie in a line that runs `along`.
Quad boxOfBoth(const Quad& a, const Quad& b, Point along) {
    const Quad& start = (b[0] - a[0]).dot(along) < 0 ? b : a;
    const Quad& end = (b[1] - a[1]).dot(along) > 0 ? b : a;
    return {start[0], end[1], end[2], start[3]};
}

} // namespace

bool joinsWithSpace(QStringView before, QStringView after) {
    const auto needsSpace = [](char32_t letter) { return !QChar::isSpace(letter) && !isWrittenWithoutSpaces(letter); };
    return !before.isEmpty() && !after.isEmpty() && needsSpace(before.right(2).toUcs4().back()) &&
           needsSpace(after.left(2).toUcs4().front());
}

bool isWide(char32_t letter) {
    return (letter >= 0x2E80 && letter <= 0xD7A3) || (letter >= 0xF900 && letter <= 0xFAFF) ||
           (letter >= 0xFF01 && letter <= 0xFF60) || letter >= 0x1F300;
}

Joint jointBetween(QStringView before, QStringView after) {
    if (before.size() > 1 && before.back() == '-' && before[before.size() - 2].isLetter() && !after.isEmpty()) {
        return after.front().isLower() ? Joint::DroppedHyphen : Joint::Nothing;
    }
    return joinsWithSpace(before, after) ? Joint::Space : Joint::Nothing;
}

void appendLine(QString& paragraph, const QString& line) {
    const Joint joint = jointBetween(paragraph, line);
    paragraph.chop(joint == Joint::DroppedHyphen ? 1 : 0);
    paragraph += joint == Joint::Space ? ' ' + line : line;
}

std::vector<Character> charactersOf(const Region& line) {
    return line.characters.empty() ? spreadEvenly(line) : line.characters;
}

std::optional<Quad> boxOfRange(const Region& line, qsizetype from, qsizetype to) {
    std::optional<Quad> box;
    qsizetype place = 0;
    for (const Character& character : charactersOf(line)) {
        const qsizetype end = place + QString::fromStdString(character.text).size();
        if (place < to && end > from && character.text != " ") {
            box = boxOfBoth(box.value_or(character.box), character.box, line.box[1] - line.box[0]);
        }
        place = end;
    }
    return box;
}

std::vector<Word> wordsOf(const Region& line) {
    const Point along = line.box[1] - line.box[0];
    std::vector<Word> words;
    bool sawSpace = false;
    bool wasWide = false;
    for (const Character& character : charactersOf(line)) {
        const QString text = QString::fromStdString(character.text);
        if (text.trimmed().isEmpty()) {
            sawSpace = !words.empty();
            continue;
        }
        const bool changesScript = isWide(text.toUcs4().front()) != wasWide;
        wasWide = wasWide != changesScript;
        if (words.empty() || sawSpace || changesScript) {
            words.push_back({{}, character.box, 1, std::exchange(sawSpace, false)});
        }
        Word& word = words.back();
        word.text += text;
        word.score = std::min(word.score, character.score);
        word.box = boxOfBoth(word.box, character.box, along);
    }
    return words;
}

std::vector<std::span<const Region>> paragraphsOf(std::span<const Region> lines) {
    const std::vector<Extent> extents = extentsOf(lines);
    std::vector<float> pitches; // In heights of a line.
    for (std::size_t index = 1; index < extents.size(); ++index) {
        if (const Extent& upper = extents[index - 1]; liesBelow(upper, extents[index])) {
            pitches.push_back((extents[index].middle() - upper.middle()) / std::max(upper.height(), 1.0F));
        }
    }
    const float mostPitch = pitches.empty() ? 0 : std::min(1.4F * medianOf(pitches), 2.4F);

    std::vector<std::span<const Region>> paragraphs;
    float margin = 0;
    for (const Extent& line : extents) {
        const Extent& last = extents[std::max<std::size_t>(line.index, 1) - 1];
        const auto [low, high] = std::minmax({last.height(), line.height()});
        const bool sharesRow = std::abs(line.middle() - last.middle()) < low / 2 && line.left > last.left;
        const bool wasFull = std::max(margin, line.right) - last.right < 0.25F * last.width() + last.height();
        const bool goesOn = liesBelow(last, line) && wasFull && high < 1.5F * low &&
                            line.left - last.left < 0.8F * high &&
                            line.middle() - last.middle() < mostPitch * (low + high) / 2;
        if (line.index > 0 && !lines[line.index].startsParagraph.value_or(!sharesRow && !goesOn)) {
            paragraphs.back() = {paragraphs.back().data(), paragraphs.back().size() + 1};
            margin = sharesRow ? INFINITY : std::max(margin, line.right); // A form's row ends its paragraph.
        } else {
            paragraphs.push_back(lines.subspan(line.index, 1));
            margin = line.right;
        }
    }
    return paragraphs;
}

QString paragraphText(std::span<const Region> lines) {
    QStringList texts;
    for (const std::span<const Region> paragraph : paragraphsOf(lines)) {
        QString text;
        for (const Region& line : paragraph) {
            appendLine(text, QString::fromStdString(line.text));
        }
        texts << text + '\n';
    }
    return texts.join('\n');
}

QString layoutText(std::span<const Region> lines) {
    constexpr long kMostBlankLines = 4;
    constexpr long kLastColumn = 2000;
    if (lines.empty()) {
        return {};
    }
    const std::vector<Extent> extents = extentsOf(lines);
    const std::vector<Row> rows = rowsOf(extents);
    const auto cellsIn = [&](const Extent& line) { return std::max(cellsOf(lettersOf(lines[line.index].text)), 1); };
    std::vector<float> sizes(extents.size());
    std::ranges::transform(extents, sizes.begin(),
                           [&](const Extent& line) { return line.width() / static_cast<float>(cellsIn(line)); });
    // A little narrower than the usual letter, so that a long line does not push the next column aside.
    const float cell = std::max(0.9F * medianOf(sizes), 1.0F);
    std::ranges::transform(extents, sizes.begin(), &Extent::height);
    const float pitch = std::max(1.3F * medianOf(sizes), 1.0F);
    const float margin = std::ranges::min(extents, {}, &Extent::left).left;

    QString text;
    float above = rows.front().front().middle();
    for (const Row& row : rows) {
        const float distance = row.front().middle() - above;
        above = row.front().middle();
        text += QString(std::clamp(std::lround(distance / pitch - 1.25F), 0L, kMostBlankLines), '\n');
        long column = 0;
        for (const Extent& line : row) {
            const long start =
                std::max(std::min(std::lround((line.left - margin) / cell), kLastColumn), column > 0 ? column + 1 : 0);
            text += QString(start - column, ' ') + QString::fromStdString(lines[line.index].text);
            column = start + cellsIn(line);
        }
        text += '\n';
    }
    return text;
}

QString formatRegion(const Region& region) {
    if (region.isLine()) {
        return QString::fromStdString(region.text);
    }
    QStringList fields{QString::fromStdString(region.label).simplified(), QString::number(region.score, 'f', 3)};
    if (region.kind != RegionKind::ImageClass) {
        const auto [left, right] = std::ranges::minmax(region.box, {}, &Point::x);
        const auto [top, bottom] = std::ranges::minmax(region.box, {}, &Point::y);
        for (const float edge : {left.x, top.y, right.x, bottom.y}) {
            fields << QString::number(std::lround(edge));
        }
    }
    return fields.join('\t');
}

} // namespace glyphscope
