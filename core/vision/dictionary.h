#pragma once

#include "core/vision/ctc.h"

#include <filesystem>

namespace glyphscope {

/// One entry per line. A line of exactly one space is an entry; other spaces, tabs and blank lines are ignored.
std::vector<std::string> parseDictionary(std::string_view text);
std::vector<std::string> readDictionary(const std::filesystem::path& file);

/// The entries of the text file beside `network` that fits its classes. Throws if there is none, or several differ.
std::vector<std::string> dictionaryBeside(const std::filesystem::path& network, Dim classes);

/// PaddleOCR's layout: the blank, the entries, and a space if there is a class left. Throws with both counts.
Alphabet paddleAlphabet(const std::vector<std::string>& entries, Dim classes);

} // namespace glyphscope
