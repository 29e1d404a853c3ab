#pragma once

// Lines in reading order as running text, as a page of fixed-width letters, and as words.

#include "core/vision/pipeline/region.h"

#include <QString>

#include <span>

namespace glyphscope {

/// A line's text; or with tabs between them a label, its score and, for an object, its left, top, right and bottom.
QString formatRegion(const Region& region);

/// Chinese, Japanese and Korean letters, and the punctuation that goes with them, take two cells.
bool isWide(char32_t letter);

/// Its own. A line with none, as after a correction, is shared out by its letters' usual widths.
std::vector<Character> charactersOf(const Region& line);
/// Around a range of its text, in UTF-16 units. None if that holds no character.
std::optional<Quad> boxOfRange(const Region& line, qsizetype from, qsizetype to);

struct Word {
    QString text;
    Quad box;
    float score;
    bool followsSpace; ///< Words also part where the script changes between wide letters and narrow ones.
};

/// In writing order.
std::vector<Word> wordsOf(const Region& line);

/// Whether a space belongs between two lines that become one. None does beside a script that is written without
/// spaces, such as Chinese, Japanese, Thai, Lao, Khmer or Burmese.
bool joinsWithSpace(QStringView before, QStringView after);

/// What stands between two lines of a paragraph. A hyphen after a letter goes if a small letter follows.
enum class Joint { Nothing, Space, DroppedHyphen };
Joint jointBetween(QStringView before, QStringView after);
/// With that joint.
void appendLine(QString& paragraph, const QString& line);

std::vector<std::span<const Region>> paragraphsOf(std::span<const Region> lines);
/// Each paragraph on one line, with a blank one between. Words that a line end had parted are joined.
QString paragraphText(std::span<const Region> lines);
/// With spaces and blank lines that keep everything about where it stands on the page.
QString layoutText(std::span<const Region> lines);

} // namespace glyphscope
