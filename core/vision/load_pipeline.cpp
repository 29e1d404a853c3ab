#include "core/vision/load_pipeline.h"

#include "core/base/files.h"
#include "core/import/model_file.h"
#include "core/vision/classification/classifier.h"
#include "core/vision/objects/object_detector.h"
#include "core/vision/ocr/paddle_reader.h"
#include "core/vision/ocr/tesseract_reader.h"
#include "core/vision/open_vocabulary/owl_vit.h"
#include "core/vision/segmentation/sam_loader.h"
#include "core/vision/structure_networks/detector_layout.h"
#include "core/vision/structure_networks/paddle_layout.h"
#include "core/vision/structure_networks/slanet.h"
#include "core/vision/structure_networks/table_transformer.h"

#include <future>

namespace glyphscope {
namespace {

namespace fs = std::filesystem;
using Role = Network::Role;

/// One detector, one orientation model and one recogniser, with room for a few that are set aside.
constexpr std::size_t kMostNetworks = 8;

std::string withArticle(Role role) {
    return role == Role::ObjectDetector || role == Role::OpenVocabularyDetector ? phrase("an ", nameOf(role))
                                                                                : phrase("a ", nameOf(role));
}

/// The stages of a text reader, each of which a user can name apart.
constexpr std::array<std::pair<Role, fs::path ModelFiles::*>, 3> kStages{
    {{Role::TextDetector, &ModelFiles::detector},
     {Role::Orientation, &ModelFiles::orientation},
     {Role::TextRecogniser, &ModelFiles::recogniser}}};

/// Null for a role that is no such stage.
fs::path ModelFiles::*stageOf(Role role) {
    const auto* found = std::ranges::find(kStages, role, [](const auto& stage) { return stage.first; });
    return found != kStages.end() ? found->second : nullptr;
}

/// A task that one network does alone.
struct SingleNetworkTask {
    Task task;
    std::vector<Role> roles; ///< The best first.
    std::unique_ptr<Pipeline> (*make)(Network network, const fs::path& names, const std::shared_ptr<Backend>& backend);
};

std::unique_ptr<Pipeline> makeAnyDetector(Network network, const fs::path& names,
                                          const std::shared_ptr<Backend>& backend) {
    return network.role == Role::OpenVocabularyDetector ? makeOwlVit(std::move(network), backend)
                                                        : makeDetector(std::move(network), names, backend);
}

/// Or a detector that gives masks.
std::unique_ptr<Pipeline> makeAnySegmenter(Network network, const fs::path& names,
                                           const std::shared_ptr<Backend>& backend) {
    if (network.role == Role::Segmenter) {
        return makeSam(std::move(network), backend);
    }
    const fs::path file = network.file;
    std::unique_ptr<Pipeline> detector = makeDetector(std::move(network), names, backend);
    require(detector->traits.givesMasks, file.string(), ": this is a detector that gives no masks");
    detector->traits.task = Task::Segmentation;
    return detector;
}

/// Where a model's networks fit several, the first wins.
const std::vector<SingleNetworkTask>& singleNetworkTasks() {
    static const std::vector<SingleNetworkTask> kAll{
        {Task::Detection, {Role::ObjectDetector, Role::OpenVocabularyDetector, Role::TextDetector}, makeAnyDetector},
        {Task::Segmentation, {Role::Segmenter, Role::ObjectDetector}, makeAnySegmenter},
        {Task::Classification, {Role::Classifier, Role::Orientation}, makeClassifier}};
    return kAll;
}

/// The networks of a model, by role.
class Networks {
public:
    Networks(const ModelFiles& files, HostEvaluator evaluate, const RunContext& context) {
        for (const auto& stage : kStages) {
            const Role role = stage.first;
            const fs::path& named = files.*stage.second;
            for (const fs::path& file : networksAt(named)) {
                context.checkpoint();
                Network network = loadNetwork(file, {}, evaluate);
                if (role == Role::Orientation && network.role == Role::Classifier &&
                    network.sampleOutputs == std::vector<Shape>{{1, 2}}) {
                    network.role = role;
                }
                if (network.role == role) {
                    add(std::move(network));
                }
            }
            require(named.empty() || has(role), named.string(), ": found no ", nameOf(role), " there");
        }
        const std::vector<fs::path> found = networksAt(files.model);
        require(files.weights.empty() || found.size() == 1, files.weights.string(),
                ": separate weights need a model of one network");
        std::vector<std::future<Network>> loading(found.size());
        std::ranges::transform(found, loading.begin(), [&](const fs::path& file) {
            return std::async(std::launch::async, loadNetwork, file, ImportOptions{files.weights}, evaluate);
        });
        for (std::future<Network>& each : loading) {
            context.checkpoint();
            Network network = each.get();
            const auto stage = stageOf(network.role);
            if (stage == nullptr || (files.*stage).empty()) {
                add(std::move(network));
            }
        }
    }

    bool has(Role role) const { return byRole_.contains(role); }

    /// Throws if there are several.
    std::optional<Network> take(Role role) {
        const auto [first, end] = byRole_.equal_range(role);
        if (first == end) {
            return std::nullopt;
        }
        if (std::next(first) != end) {
            const bool isStage = stageOf(role) != nullptr;
            throw Error(ErrorKind::BadModel,
                        phrase(first->second.file.string(), " and ", std::prev(end)->second.file.string(), " are both ",
                               withArticle(role), isStage ? "; keep one" : "; choose one of the files"),
                        isStage ? Remedy::NameStage : Remedy::None);
        }
        return std::move(byRole_.extract(first).mapped());
    }

    /// The first of `roles` that is there. Otherwise the error says what is.
    Network takeOneOf(const std::vector<Role>& roles, const fs::path& place) {
        for (const Role role : roles) {
            if (std::optional<Network> network = take(role)) {
                return std::move(*network);
            }
        }
        fail(ErrorKind::BadModel, place.string(), ": found no ", nameOf(*roles.begin()), " there",
             byRole_.empty() ? "" : phrase(", but ", describe(byRole_.begin()->second)));
    }

    Task task(const fs::path& place) const {
        if (has(Role::TextRecogniser)) {
            return Task::Text;
        }
        for (const SingleNetworkTask& each : singleNetworkTasks()) {
            if (std::ranges::any_of(each.roles, [this](Role role) { return has(role); })) {
                return each.task;
            }
        }
        fail(ErrorKind::Unsupported, place.string(), ": this is no detector, classifier or text model, but ",
             describe(byRole_.begin()->second));
    }

private:
    void add(Network network) {
        const Role role = network.role;
        byRole_.emplace(role, std::move(network));
    }

    static std::string describe(const Network& network) {
        if (network.role != Role::Unknown) {
            return withArticle(network.role);
        }
        return network.sampleOutputs.empty()
                   ? phrase("a network that does not take one image as its only input")
                   : phrase("a network with an output of shape ", toString(network.sampleOutputs.front()));
    }

    std::multimap<Role, Network> byRole_;
};

/// Of several text networks, by their roles.
void assignStages(ModelFiles& files, const std::vector<fs::path>& networks, HostEvaluator evaluate) {

    for (const fs::path& place : networks) {
        for (const fs::path& file : networksAt(place)) {
            const Role role = loadNetwork(file, {}, evaluate).role;
            if (networks.size() == 2 && (role == Role::MaskDecoder || role == Role::Unknown) &&
                networks[0].parent_path() == networks[1].parent_path() &&
                modelFilesIn(file.parent_path(), 1).size() == 2) {
                files = {.model = file.parent_path()}; // Perhaps an image encoder and its mask decoder.
                return;
            }
            const auto stage = stageOf(role);
            require(stage != nullptr && (files.*stage).empty(), file.string(), ": this is ", withArticle(role),
                    ", which cannot be combined with the other networks");
            files.*stage = file;
        }
    }
}

/// A network with that role, or else an object detector, whose classes then have to tell.
Network structureNetworkAt(const fs::path& path, Role role, HostEvaluator evaluate, const RunContext& context) {
    Network network = Networks({.model = path}, evaluate, context).takeOneOf({role, Role::ObjectDetector}, path);
    context.checkpoint();
    return network;
}

} // namespace

std::vector<fs::path> networksAt(const fs::path& path) {
    if (path.empty()) {
        return {};
    }
    if (!isFolder(path)) {
        return {path};
    }
    std::vector<fs::path> files = modelFilesIn(path, 1);
    if (files.empty()) {
        refuseCheckpointsIn(path);
        fail(
            ErrorKind::BadModel, path.string(),
            ": there are no .onnx, Paddle, Darknet, Hugging Face or Tesseract models in this folder or its subfolders");
    }
    require(files.size() <= kMostNetworks, path.string(), ": there are ", files.size(),
            " networks in this folder; choose one, or a folder with one model");
    return files;
}

ModelFiles sortIntoParts(const std::vector<fs::path>& paths, HostEvaluator evaluate) {
    ModelFiles files;
    std::vector<fs::path> networks;
    std::vector<fs::path> weights;
    for (const fs::path& path : paths) {
        if (isFolder(path) || describesNetwork(path) || formatOf(path) == ModelFormat::HuggingFace) {
            networks.push_back(path);
        } else if (isModelPart(path)) {
            weights.push_back(path);
        } else if (extensionOf(path) == ".txt") {
            files.names = files.dictionary = path; // The model takes the one that it has a use for.
        } else if (extensionOf(path) == ".names" || extensionOf(path) == ".data") {
            files.names = path;
        }
    }
    if (networks.empty()) {
        std::swap(networks, weights);
    }
    if (networks.size() != 1) {
        assignStages(files, networks, evaluate);
        return files;
    }
    files.model = networks.front();
    if (weights.size() == 1 && weights.front() != weightsBeside(files.model)) {
        files.weights = weights.front();
    }
    return files;
}

std::unique_ptr<Pipeline> loadPipeline(const ModelFiles& files, std::optional<Task> task,
                                       const std::shared_ptr<Backend>& backend, const RunContext& context) {
    if (const std::vector<fs::path> found = networksAt(files.model);
        found.size() == 1 && formatOf(found.front()) == ModelFormat::Tessdata) {
        if (files.namesTextParts() || !readsText(task.value_or(Task::Text))) {
            fail(ErrorKind::Unsupported, files.model.string(),
                 ": a Tesseract language only reads text, and cannot be combined with other stages or a dictionary");
        }
        return loadTesseractReader(found.front(), files.reader, backend);
    }

    Networks networks(files, backend->evaluate, context);
    const fs::path& place = files.model.empty() ? files.detector : files.model;
    require(!place.empty() || !files.recogniser.empty(), "a model needs at least a detector or a recogniser");
    if (networks.has(Role::MaskDecoder) && needsPrompts(task.value_or(Task::Segmentation))) {
        Network decoder = networks.takeOneOf({Role::MaskDecoder}, place);
        std::optional<Network> encoder = networks.take(Role::Unknown);
        if (!encoder) {
            fail(ErrorKind::BadModel, decoder.file.string(),
                 ": a mask decoder needs its image encoder; choose a folder that holds the two");
        }
        return makeSamFromExports(std::move(*encoder), std::move(decoder), backend);
    }
    const Task chosen = task ? *task : networks.task(place);
    for (const SingleNetworkTask& each : singleNetworkTasks()) {
        if (each.task == chosen) {
            return each.make(networks.takeOneOf(each.roles, place), files.names, backend);
        }
    }
    Network recogniser = networks.takeOneOf({Role::TextRecogniser}, place);
    return std::make_unique<PaddleReader>(networks.take(Role::TextDetector), networks.take(Role::Orientation),
                                          std::move(recogniser), files.dictionary, files.reader, backend);
}

std::shared_ptr<LayoutModel> layoutModelAt(const fs::path& path, const std::shared_ptr<Backend>& backend,
                                           const RunContext& context) {
    Network network = structureNetworkAt(path, Role::LayoutDetector, backend->evaluate, context);
    const auto make = network.role == Role::LayoutDetector ? makePaddleLayout : makeDetectorLayout;
    return make(std::move(network), backend);
}

std::shared_ptr<TableModel> tableModelAt(const fs::path& path, const std::shared_ptr<Backend>& backend,
                                         const RunContext& context) {
    Network network = structureNetworkAt(path, Role::TableRecogniser, backend->evaluate, context);
    const auto make = network.role == Role::TableRecogniser ? makeSlanet : makeTableTransformer;
    return make(std::move(network), backend);
}

} // namespace glyphscope
