#pragma once

#include "core/graph/graph.h"

#include <filesystem>

namespace glyphscope {

struct ImportOptions {
    /// If empty, they are looked for beside the network's file.
    std::filesystem::path weights{};
    /// Without weights, Paddle and Darknet networks then get zeros.
    bool weightsAreOptional = false;
    /// Of a Hugging Face model that takes prompts, the network for those and not the one for the image.
    bool wantsPromptNetwork = false;
};

struct ImportedModel {
    Graph graph;
    std::filesystem::path file;
    /// Those that were read besides `file`, except for the external data of an ONNX model.
    std::vector<std::filesystem::path> weightFiles{};
    bool lacksWeights = false;
};

/// Imports the network that `path` stands for: see findModelFile(). Errors name the file at fault.
ImportedModel importModel(const std::filesystem::path& path, const ImportOptions& options = {});

} // namespace glyphscope
