#pragma once

#include "core/vision/pipeline/box.h"

#include <QString>

#include <span>
#include <vector>

namespace glyphscope {

struct PlacedWord {
    QString text;
    float left = 0;
    float right = 0;
};

/// A line, or a part of one, as its ink shows it.
struct TextLine {
    QString text{};
    /// From its first ink to its last, and from the font's ascenders to its descenders.
    Box box{};
    float size = 0;                  ///< The font's.
    float stroke = 0;                ///< The thickness of the letters' lines.
    std::vector<PlacedWord> words{}; ///< From left to right, without dots that lead the eye.
    bool isLevel = true;
    bool hasBullet = false; ///< One that stands before it and was not read.

    float middle() const { return box.centre().y; }
    /// The words [first, end).
    TextLine part(std::size_t first, std::size_t end) const;
    /// Takes in what follows it on the right.
    void append(const TextLine& next);
};

using TextRow = std::vector<TextLine>;

/// From top to bottom, each from left to right.
std::vector<TextRow> textRowsOf(std::span<const TextLine> lines);
/// Neither must be empty.
Box boxAround(std::span<const TextLine> lines);
/// The size that most letters have, or another measure of theirs.
float usualOf(std::span<const TextLine> lines, float TextLine::*measure = &TextLine::size);
QString joinedText(std::span<const TextLine> lines);

} // namespace glyphscope
