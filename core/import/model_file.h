#pragma once

#include "core/graph/graph.h"

#include <filesystem>

namespace glyphscope {

enum class ModelFormat { Unknown, Onnx, Tessdata };

/// By the file's extension, in any letter case.
ModelFormat formatOf(const std::filesystem::path& file);

/// The model files in a folder, and in `depth` levels of subfolders, sorted. Hidden ones are left out.
std::vector<std::filesystem::path> modelFilesIn(const std::filesystem::path& folder, int depth);

/// Imports a model file, or the only one in a folder. Errors name the file.
Graph importModel(const std::filesystem::path& fileOrFolder);

} // namespace glyphscope
