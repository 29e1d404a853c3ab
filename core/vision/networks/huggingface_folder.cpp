#include "core/vision/networks/huggingface_folder.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/import/huggingface/importer.h"
#include "core/import/model_file.h"

namespace glyphscope {
namespace {

constexpr auto kPreprocessorName = "preprocessor_config.json";

std::filesystem::path fileOfExport(const std::filesystem::path& network, const char* name) {
    if (formatOf(network) != ModelFormat::Onnx) {
        return {};
    }
    const std::filesystem::path folder = std::filesystem::absolute(network).lexically_normal().parent_path();
    const std::filesystem::path beside = findEntry(folder, name);
    return beside.empty() && folder.filename() == "onnx" ? findEntry(folder.parent_path(), name) : beside;
}

} // namespace

huggingface::Config readHuggingFaceConfig(const std::filesystem::path& configFile) {
    return within(configFile.string(),
                  [&] { return huggingface::parseConfig(readModelFile(configFile, kMaxTextBytes)); });
}

HuggingFaceFolder readHuggingFaceFolder(const std::filesystem::path& configFile) {
    const huggingface::Config config = readHuggingFaceConfig(configFile);
    const bool isDetr = config.architecture == huggingface::Config::Architecture::Detr;
    HuggingFaceFolder folder{isDetr ? usualDetrRecipe() : usualClassifierRecipe(), config.labels,
                             findEntry(configFile.parent_path(), kPreprocessorName)};
    folder.recipe.channels = config.channels == 1 ? 1 : 3;
    if (!folder.preprocessor.empty()) {
        folder.recipe = readPreprocessor(folder.preprocessor, folder.recipe);
    }
    return folder;
}

std::filesystem::path preprocessorBeside(const std::filesystem::path& network) {
    return fileOfExport(network, kPreprocessorName);
}

std::optional<cv::Size> preprocessorSizeBeside(const std::filesystem::path& network) {
    try {
        const std::filesystem::path file = preprocessorBeside(network);
        return file.empty() ? std::nullopt : std::optional(readPreprocessor(file, usualClassifierRecipe()).size);
    } catch (const Error&) {
        return std::nullopt;
    }
}

HuggingFaceLabels labelsBeside(const std::filesystem::path& network) {
    const std::filesystem::path file = fileOfExport(network, "config.json");
    if (file.empty()) {
        return {};
    }
    return within(file.string(), [&] {
        // Many programs have a file of this name, and not all of those are JSON. Zeros tell of UTF-16.
        const std::string text = readModelFile(file, kMaxTextBytes);
        const bool isOthers = text.find("id2label") == std::string::npos && text.find('\0') == std::string::npos;
        return isOthers ? HuggingFaceLabels() : HuggingFaceLabels{huggingface::parseLabels(text), file};
    });
}

} // namespace glyphscope
