#pragma once

#include "core/graph/graph.h"

namespace glyphscope {

/// The line recogniser of a Tesseract language.
struct TesseractModel {
    /// From a grey line [1, 1, height, width] in [-1, 1], dark on light, to probabilities [1, steps, classes].
    Graph graph;
    Dim blankClass = 0;
    /// The text that each sequence of classes stands for. One sequence may begin another.
    std::map<std::vector<Dim>, std::string> codes;
};

/// Reads a .traineddata file with 8-bit LSTM weights, as Linux distributions ship them.
TesseractModel parseTessdata(std::string_view bytes);

} // namespace glyphscope
