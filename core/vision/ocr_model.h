#pragma once

#include "core/runtime/backend.h"
#include "core/vision/text_reader.h"

#include <filesystem>

namespace glyphscope {

/// Where an OCR model's parts lie. A part that is named replaces the one in `model`.
struct OcrFiles {
    /// A Tesseract language file, or networks: a file, or a folder with files or subfolders.
    std::filesystem::path model{};
    std::filesystem::path detector{};
    std::filesystem::path orientation{};
    std::filesystem::path recogniser{};
    std::filesystem::path dictionary{};
};

/// Each network's role is found from the shape of its output, never from its name. Errors name the file.
std::unique_ptr<TextReader> loadTextReader(const OcrFiles& files, const std::shared_ptr<Backend>& backend,
                                           const RunContext& context = {});

} // namespace glyphscope
