#pragma once

#include "core/graph/shape.h"
#include "core/vision/text_line.h"

#include <map>

namespace glyphscope {

/// What a recogniser's classes mean.
struct Alphabet {
    Dim blank = 0;
    /// Most characters are one class. Tesseract spells some with several, and one spelling may begin another.
    std::map<std::vector<Dim>, std::string> codes{};
};

/// Reads the best class and its probability at each step, the steps being spread evenly along `box`.
/// A character scores its peak probability, and the line the mean of its characters.
TextLine decodeCtc(std::span<const Dim> classes, std::span<const float> probabilities, const Alphabet& alphabet,
                   const Quad& box);

} // namespace glyphscope
