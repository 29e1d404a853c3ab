#include "core/vision/ocr_model.h"

#include "core/import/files.h"
#include "core/import/importer.h"
#include "core/import/model_file.h"
#include "core/passes/optimise.h"
#include "core/vision/dictionary.h"
#include "core/vision/paddle_reader.h"
#include "core/vision/stage_config.h"
#include "core/vision/tesseract_reader.h"

namespace glyphscope {
namespace {

namespace fs = std::filesystem;

enum class Role { Detector, Orientation, Recogniser, None };

const char* nameOf(Role role) {
    constexpr std::array kNames{"text detector", "line orientation model", "text recogniser", "model for another task"};
    return kNames.at(static_cast<std::size_t>(role));
}

struct Stage {
    fs::path file;
    Graph graph;
    StageConfig config;
    Role role = Role::None;
    Dim classes = 0;
};

/// Gives the network a sample of each kind, and looks at the shape that would come out.
void findRole(Stage& stage, HostEvaluator evaluate) {
    const std::vector<GraphInput>& inputs = stage.graph.inputs;
    const Shape declared = inputs.size() == 1 ? inputs.front().declaredShape.value_or(Shape(4, kDynamic)) : Shape();
    if (declared.size() != 4 || (declared[1] != 3 && declared[1] != kDynamic)) {
        return;
    }
    std::optional<Error> problem;
    for (const Dim height : {Dim{stage.config.lineHeight}, Dim{32}}) {
        const Shape input{1, 3, declared[2] == kDynamic ? height : declared[2],
                          declared[3] == kDynamic ? 320 : declared[3]};
        Shape output;
        try {
            output = inferShapes(stage.graph, std::array{input}, evaluate)[stage.graph.outputs.front()].shape;
        } catch (const Error& error) {
            problem = error;
            continue;
        }
        if (output.size() == 4 && output[1] == 1) {
            stage.role = Role::Detector;
        } else if (output == Shape{1, 2}) {
            stage.role = Role::Orientation;
        } else if (output.size() == 3 && output[0] == 1 && output[1] <= input[3] && input[2] < input[3]) {
            stage.role = Role::Recogniser;
            stage.classes = output[2];
            stage.config.lineHeight = static_cast<int>(input[2]);
        }
        return;
    }
    if (problem) {
        throw Error(*problem);
    }
}

Stage loadStage(const fs::path& file, HostEvaluator evaluate) {
    Stage stage{file, importModel(file).graph, readStageConfig(file)};
    within(file.string(), [&] { findRole(stage, evaluate); });
    return stage;
}

std::vector<fs::path> networksAt(const fs::path& path) {
    if (path.empty()) {
        return {};
    }
    if (!isFolder(path)) {
        return {path};
    }
    std::vector<fs::path> files = modelFilesIn(path, 1);
    if (files.empty()) {
        fail(ErrorKind::BadModel, path.string(),
             ": there are no .onnx or .traineddata files in this folder or its subfolders");
    }
    return files;
}

/// The networks of a pipeline, by role.
class Stages {
public:
    Stages(const OcrFiles& files, HostEvaluator evaluate, const RunContext& context) {
        const std::array named{files.detector, files.orientation, files.recogniser};
        for (std::size_t role = 0; role < named.size(); ++role) {
            for (const fs::path& file : networksAt(named.at(role))) {
                context.checkpoint();
                Stage stage = loadStage(file, evaluate);
                if (stage.role == static_cast<Role>(role)) {
                    add(std::move(stage));
                }
            }
            if (!named.at(role).empty()) {
                expect(static_cast<Role>(role), named.at(role));
            }
        }
        for (const fs::path& file : networksAt(files.model)) {
            context.checkpoint();
            Stage stage = loadStage(file, evaluate);
            if (stage.role != Role::None && named.at(static_cast<std::size_t>(stage.role)).empty()) {
                add(std::move(stage));
            }
        }
        expect(Role::Detector, files.model);
        expect(Role::Recogniser, files.model);
    }

    /// Null for an orientation model that is not there.
    Stage* find(Role role) { return stages_.contains(role) ? &stages_.at(role) : nullptr; }

private:
    void add(Stage stage) {
        if (const Stage* rival = find(stage.role)) {
            fail(ErrorKind::BadModel, rival->file.string(), " and ", stage.file.string(), " are both a ",
                 nameOf(stage.role), "; keep one, or name it with --det, --cls or --rec");
        }
        const Role role = stage.role;
        stages_.emplace(role, std::move(stage));
    }

    void expect(Role role, const fs::path& place) const {
        if (!stages_.contains(role)) {
            fail(ErrorKind::BadModel, place.string(), ": found no ", nameOf(role), " there");
        }
    }

    std::map<Role, Stage> stages_;
};

Alphabet alphabetOf(const Stage& recogniser, const fs::path& dictionary) {
    std::vector<std::string> entries = dictionary.empty() ? recogniser.config.characters : readDictionary(dictionary);
    return within((dictionary.empty() ? recogniser.file : dictionary).string(), [&] {
        const auto embedded = recogniser.graph.metadata.find("character");
        if (dictionary.empty() && embedded != recogniser.graph.metadata.end()) {
            entries = parseDictionary(embedded->second);
        }
        if (dictionary.empty() && entries.empty()) {
            entries = dictionaryBeside(recogniser.file, recogniser.classes);
        }
        return paddleAlphabet(entries, recogniser.classes);
    });
}

OrientationSettings orientationSettingsOf(const Stage& stage) {
    const Shape declared = stage.graph.inputs.front().declaredShape.value_or(Shape(4, kDynamic));
    OrientationSettings settings = stage.config.orientation;
    if (declared[2] == kDynamic || declared[3] == kDynamic) {
        return settings;
    }
    settings.size = {static_cast<int>(declared[3]), static_cast<int>(declared[2])};
    const bool isLcNet = settings.size == cv::Size(160, 80); // For exports that came without their inference.yml.
    return isLcNet && !settings.stretches ? OrientationSettings{settings.size, true, Normalisation::imageNet(true)}
                                          : settings;
}

} // namespace

std::unique_ptr<TextReader> loadTextReader(const OcrFiles& files, const std::shared_ptr<Backend>& backend,
                                           const RunContext& context) {
    if (const std::vector<fs::path> networks = networksAt(files.model);
        networks.size() == 1 && formatOf(networks.front()) == ModelFormat::Tessdata) {
        if (!files.detector.empty() || !files.orientation.empty() || !files.recogniser.empty() ||
            !files.dictionary.empty()) {
            fail(ErrorKind::Unsupported, files.model.string(),
                 ": a Tesseract language cannot be combined with other stages or a dictionary");
        }
        return loadTesseractReader(networks.front(), backend);
    }

    Stages stages(files, backend->evaluate, context);
    const auto sessionOf = [&](Stage& stage) {
        return within(stage.file.string(), [&] {
            return std::make_unique<Session>(nameOf(stage.role), optimise(std::move(stage.graph), backend->evaluate),
                                             backend);
        });
    };
    std::optional<OrientationClassifier> orientation;
    if (Stage* stage = stages.find(Role::Orientation)) {
        const OrientationSettings settings = orientationSettingsOf(*stage);
        orientation.emplace(sessionOf(*stage), settings);
    }
    Stage& detector = *stages.find(Role::Detector);
    Stage& recogniser = *stages.find(Role::Recogniser);
    Alphabet alphabet = alphabetOf(recogniser, files.dictionary);
    return std::make_unique<PaddleReader>(
        DbDetector(sessionOf(detector), detector.config.detection), std::move(orientation),
        std::make_unique<LineRecogniser>(nameOf(recogniser.role), std::move(recogniser.graph), std::move(alphabet),
                                         backend),
        recogniser.config.lineHeight);
}

} // namespace glyphscope
