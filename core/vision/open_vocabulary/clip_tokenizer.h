#pragma once

#include "core/graph/shape.h"

#include <filesystem>
#include <string>
#include <unordered_map>

namespace glyphscope {

/// CLIP's byte-level pair encoding. Any thread may use it.
class ClipTokenizer {
public:
    /// Errors name the file.
    ClipTokenizer(const std::filesystem::path& vocabulary, const std::filesystem::path& merges);

    /// With the start and end tokens.
    std::vector<Dim> tokensOf(const std::string& text) const;

private:
    std::vector<std::string> piecesOf(const std::string& word) const;
    Dim idOf(const std::string& piece) const;

    std::string vocabularyFile_;
    std::unordered_map<std::string, Dim> ids_;
    std::unordered_map<std::string, std::size_t> ranks_; ///< By two pieces with a space between.
};

} // namespace glyphscope
