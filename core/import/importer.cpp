#include "core/import/importer.h"

#include "core/base/files.h"
#include "core/import/darknet/importer.h"
#include "core/import/huggingface/importer.h"
#include "core/import/model_file.h"
#include "core/import/onnx/importer.h"
#include "core/import/paddle/importer.h"
#include "core/import/tessdata/importer.h"

#include <fstream>

namespace glyphscope {
namespace {

namespace fs = std::filesystem;

/// Real ones are under 1 MB, and as a tree JSON takes some twenty times its size.
constexpr std::uintmax_t kMaxJsonProgramBytes = 64 << 20;

template <typename Parse>
auto parseFile(const fs::path& file, std::uintmax_t maxBytes, Parse parse) {
    return within(file.string(), [&] { return parse(readModelFile(file, maxBytes)); });
}

void noteMissingWeights(ImportedModel& model, const ImportOptions& options, const fs::path& usualName) {
    require(options.weightsAreOptional, model.file.string(), ": its weights, ", usualName.string(),
            ", are not beside it");
    model.lacksWeights = true;
}

void importPaddle(ImportedModel& model, const fs::path& weights, const ImportOptions& options) {
    const paddle::Program program = formatOf(model.file) == ModelFormat::PaddleJson
                                        ? parseFile(model.file, kMaxJsonProgramBytes, paddle::parsePir)
                                        : parseFile(model.file, kMaxFileBytes, paddle::parseProgramDesc);
    const fs::path folder = weights.empty() ? fs::absolute(model.file).parent_path() : weights;
    const auto liesInFolder = [&](const std::string& name) {
        std::error_code problem;
        return fs::is_regular_file(folder / name, problem);
    };
    paddle::Parameters parameters;
    if (!isFolder(folder)) {
        parameters = parseFile(weights, kMaxFileBytes,
                               [&](const std::string& bytes) { return paddle::readCombined(program, bytes); });
    } else if (!weights.empty() || program.parameters.empty() ||
               std::ranges::any_of(program.parameters, liesInFolder)) {
        parameters = paddle::readSeparate(program, folder);
        model.weightFiles.clear();
        std::ranges::transform(program.parameters, std::back_inserter(model.weightFiles),
                               [&](const std::string& name) { return folder / name; });
    } else {
        noteMissingWeights(model, options,
                           model.file.has_extension() ? model.file.filename().replace_extension(".pdiparams")
                                                      : "params");
        parameters = within(model.file.string(), [&] { return paddle::blankParameters(program); });
    }
    model.graph = within(model.file.string(), [&] { return paddle::translate(program, parameters); });
}

void importDarknet(ImportedModel& model, const fs::path& weights, const ImportOptions& options) {
    darknet::Network network = parseFile(model.file, kMaxTextBytes, [](const std::string& text) {
        return darknet::Network(darknet::parseConfig(text));
    });
    if (weights.empty()) {
        noteMissingWeights(model, options, model.file.filename().replace_extension(".weights"));
        model.graph = std::move(network).withoutWeights();
    } else {
        model.graph = parseFile(weights, kMaxFileBytes,
                                [&](const std::string& bytes) { return std::move(network).withWeights(bytes); });
    }
}

void importHuggingFace(ImportedModel& model, const fs::path& weights, const ImportOptions& options) {
    const huggingface::Config config = parseFile(model.file, kMaxTextBytes, huggingface::parseConfig);
    if (weights.empty()) {
        refuseCheckpointsIn(fs::absolute(model.file).parent_path());
        noteMissingWeights(model, {}, "model.safetensors");
    }
    model.graph = within(weights.string(), [&] {
        std::ifstream stream(weights, std::ios::binary);
        require(stream.is_open(), std::generic_category().message(errno));
        return huggingface::buildNetwork(config, huggingface::Safetensors(stream),
                                         options.wantsPromptNetwork ? huggingface::Part::Prompt
                                                                    : huggingface::Part::Image);
    });
}

} // namespace

ImportedModel importModel(const fs::path& path, const ImportOptions& options) {
    ImportedModel model{Graph(), findModelFile(path)};
    const fs::path weights = !options.weights.empty()               ? options.weights
                             : model.file == path || isFolder(path) ? weightsBeside(model.file)
                                                                    : path;
    if (!weights.empty()) {
        model.weightFiles = {weights};
    }
    const ModelFormat format = formatOf(model.file);
    require(options.weights.empty() || hasSeparateWeights(format), model.file.string(),
            ": this kind of file holds its own weights, and takes no others");
    switch (format) {
    case ModelFormat::PaddleProgram:
    case ModelFormat::PaddleJson: importPaddle(model, weights, options); break;
    case ModelFormat::Darknet: importDarknet(model, weights, options); break;
    case ModelFormat::HuggingFace: importHuggingFace(model, weights, options); break;
    case ModelFormat::Tessdata: model.graph = parseFile(model.file, kMaxFileBytes, parseTessdata).graph; break;
    case ModelFormat::Onnx:
    case ModelFormat::Unknown:
        model.graph = parseFile(model.file, kMaxFileBytes, [&](std::string bytes) {
            return parseOnnx(std::move(bytes), model.file.parent_path());
        });
    }
    return model;
}

} // namespace glyphscope
