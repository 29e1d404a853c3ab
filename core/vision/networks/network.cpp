#include "core/vision/networks/network.h"

#include "core/graph/tail.h"
#include "core/import/emitter.h"
#include "core/import/huggingface/importer.h"
#include "core/import/model_file.h"
#include "core/import/paddle/importer.h"
#include "core/vision/networks/huggingface_folder.h"

#include <charconv>

namespace glyphscope {
namespace {

using Role = Network::Role;

/// No network for lines of text takes a higher input.
constexpr Dim kHighestLine = 96;

/// Networks converted from TensorFlow take [N, H, W, C].
void putChannelsFirst(Graph& graph) {
    GraphInput& input = graph.inputs.front();
    const Shape declared = input.declaredShape.value_or(Shape());
    if (declared.size() != 4 || (declared[3] != 3 && declared[3] != 1) || declared[1] == 3 || declared[1] == 1) {
        return;
    }
    const ValueId last = std::exchange(input.value, graph.addValue());
    graph.nodes.insert(graph.nodes.begin(), {"channels last", op::Transpose{{0, 2, 3, 1}}, {input.value}, {last}});
    input.declaredShape = permuted(declared, {0, 3, 1, 2});
    input.usualShape.clear();
}

/// Hugging Face's exports of DETR also take a mask of the pixels that are no padding. It is made all ones.
void fillPixelMask(Graph& graph) {
    if (graph.inputs.size() != 2 || graph.inputs[1].name != "pixel_mask") {
        return;
    }
    const GraphInput mask = graph.inputs[1];
    const Shape declared = mask.declaredShape.value_or(Shape(3, kDynamic));
    if (declared.size() != 3) {
        return;
    }
    graph.inputs.pop_back();
    const auto ownNodes = std::ssize(graph.nodes);
    Emitter layer(graph, mask.name);
    std::vector<ValueId> sizes;
    for (const Dim imageAxis : {0, 2, 3}) {
        const Dim fixed = declared[sizes.size()];
        sizes.push_back(fixed != kDynamic ? layer.list({fixed}) : layer.sizeOf(graph.inputs.front().value, imageAxis));
    }
    layer.emit(op::Expand{}, {layer.emit(op::Cast{mask.type}, {layer.scalar(1)}), layer.emit(op::Concat{0}, sizes)});
    graph.nodes.back().outputs = {mask.value};
    std::rotate(graph.nodes.begin(), graph.nodes.begin() + ownNodes, graph.nodes.end());
}

/// Heights and widths to try, the most likely first.
std::vector<Pair> sampleSizes(const Network& network) {
    std::vector<Pair> sizes;
    if (const std::optional<Pair> stated = pairIn(network.metadata("imgsz"))) {
        sizes.push_back(*stated);
    }
    if (const std::optional<cv::Size> stated = preprocessorSizeBeside(network.file)) {
        sizes.push_back({stated->height, stated->width});
    }
    if (network.usualSize(2) != kDynamic) {
        sizes.push_back({network.usualSize(2), network.usualSize(3) != kDynamic ? network.usualSize(3) : 320});
    }
    if (network.metadata("stride").empty()) {
        if (!network.metadata("names").empty()) {
            sizes.push_back({224, 224}); // With two classes and a line's size, it would pass for an orientation model.
        }
        // The recognisers before PP-OCRv3 are recurrent and 32 high, and would take 48 without complaint.
        sizes.push_back({network.config.lineHeight.value_or(network.contains<op::Lstm>() ? 32 : 48), 320});
        sizes.insert(sizes.end(), {{32, 320}, {224, 224}});
    }
    sizes.push_back({640, 640});
    for (Pair& size : sizes) {
        for (const std::size_t axis : {0, 1}) {
            size[axis] = network.fixedSize(2 + axis) != kDynamic ? network.fixedSize(2 + axis) : size[axis];
        }
    }
    return sizes;
}

void sample(Network& network, HostEvaluator evaluate) {
    std::optional<Error> firstProblem;
    for (const auto& [height, width] : sampleSizes(network)) {
        network.sampleInput = {std::max<Dim>(network.fixedSize(0), 1), network.fixedSize(1) == 1 ? 1 : 3, height,
                               width};
        try {
            network.sampleOutputs = outputShapes(network.graph, std::array{network.sampleInput}, evaluate);
            return;
        } catch (const Error& error) {
            firstProblem = firstProblem.value_or(error);
        }
    }
    if (firstProblem) {
        throw Error(*firstProblem);
    }
}

void keepOutput(Network& network, std::size_t index) {
    network.graph.outputs = {network.graph.outputs[index]};
    network.sampleOutputs = {network.sampleOutputs[index]};
}

bool readsLines(const Network& network) {
    const Shape& input = network.sampleInput;
    const Shape& output = network.sampleOutputs.front();
    if (output.size() != 3 || output[0] != 1 || output[1] > input[3] || input[2] >= input[3] ||
        input[2] > kHighestLine) {
        return false;
    }
    const auto countsCells = [&](Dim count) { return !stridesForCells(count, input[3], input[2]).empty(); };
    return holdsProbabilities(network.graph, network.graph.outputs.front()) ||
           !(countsCells(output[1]) || countsCells(output[2]) || network.contains<op::TopK>() ||
             network.contains<op::Suppress>());
}

/// As SLANet does: for each step, a cell's four corners and the scores of its 50 tokens.
bool givesTokensAndCells(std::vector<Shape> outputs) {
    std::ranges::sort(outputs);
    return outputs.size() == 2 && outputs[0].size() == 3 && outputs[0][2] == 8 &&
           outputs[1] == Shape{outputs[0][0], outputs[0][1], 50};
}

/// PaddleDetection's exports take the image's scale besides the image, and give boxes in the original's pixels.
bool takesScaleFactor(const Graph& graph) {
    return graph.inputs.size() > 1 && std::ranges::count(graph.inputs, "scale_factor", &GraphInput::name) == 1;
}

Role roleOfHuggingFace(const std::filesystem::path& configFile) {
    using enum huggingface::Config::Architecture;
    switch (readHuggingFaceConfig(configFile).architecture) {
    case ResNet: return Role::Classifier;
    case Detr: return Role::ObjectDetector;
    case OwlVit: return Role::OpenVocabularyDetector;
    case Sam:
    case Sam2: break;
    }
    return Role::Segmenter;
}

Role findRole(Network& network) {
    const std::vector<Shape>& outputs = network.sampleOutputs;
    if (const std::string task = network.metadata("task"); !task.empty() && !network.metadata("names").empty()) {
        return task == "classify" ? Role::Classifier : Role::ObjectDetector;
    }
    if (!network.metadata(paddle::kBlankClass).empty() && outputs.size() == 2 && outputs[1].size() == 2) {
        keepOutput(network, 1); // The probabilities, which tell where each character is.
        return Role::TextRecogniser;
    }
    if (!network.metadata(paddle::kEmbeddedSymbols).empty() && outputs[0].size() == 2) {
        return Role::TextRecogniser;
    }
    if (outputs[0].size() == 4 && outputs[0][1] == 1 && outputs[0][2] > 1) {
        return Role::TextDetector;
    }
    if (givesTokensAndCells(outputs)) {
        return Role::TableRecogniser;
    }
    if (network.givesScoresAndBoxes()) {
        return Role::ObjectDetector;
    }
    if (readsLines(network)) {
        keepOutput(network, 0);
        return Role::TextRecogniser;
    }
    if (outputs[0].size() == 3 || network.contains<op::Suppress>()) {
        return Role::ObjectDetector;
    }
    const auto scores = std::ranges::find_if(outputs, [&](const Shape& shape) {
        return shape.size() >= 2 && shape[0] == network.sampleInput[0] && shape[1] > 1 &&
               elementCount(shape, 2, shape.size()) == 1;
    });
    if (scores == outputs.end()) {
        return Role::Unknown;
    }
    keepOutput(network, scores - outputs.begin());
    const bool takesLines = network.config.classifier ? network.config.classifier->size.aspectRatio() > 1
                                                      : network.sampleInput[2] < network.sampleInput[3];
    return outputs[0] == Shape{1, 2} && takesLines ? Role::Orientation : Role::Classifier;
}

} // namespace

Dim Network::fixedSize(std::size_t axis) const {
    return graph.inputs.front().declaredShape.value_or(Shape(4, kDynamic)).at(axis);
}

Dim Network::usualSize(std::size_t axis) const {
    const Shape& usual = graph.inputs.front().usualShape;
    return axis < usual.size() ? usual[axis] : fixedSize(axis);
}

std::string Network::metadata(const std::string& key) const {
    const auto found = graph.metadata.find(key);
    return found != graph.metadata.end() ? found->second : "";
}

bool Network::givesScoresAndBoxes() const {
    const std::vector<Shape>& outputs = sampleOutputs;
    return outputs.size() >= 2 && outputs[0].size() == 3 && elementCount(outputs[0]) > 0 &&
           outputs[1] == Shape{outputs[0][0], outputs[0][1], 4};
}

void Network::fitRecipe(InputRecipe& recipe) const {
    constexpr Dim kLargestBatch = 256;
    require(sampleInput[0] <= kLargestBatch, "it was exported for batches of ", sampleInput[0],
            " images, and the limit is ", kLargestBatch);
    recipe.batch = static_cast<int>(sampleInput[0]);
    recipe.channels = static_cast<int>(sampleInput[1]);
    recipe.hasFixedSize = fixedSize(2) != kDynamic && fixedSize(3) != kDynamic;
    if (recipe.hasFixedSize) {
        recipe.size = {static_cast<int>(fixedSize(3)), static_cast<int>(fixedSize(2))};
    }
}

std::vector<std::filesystem::path> Network::sources() const {
    std::vector<std::filesystem::path> files = weightFiles;
    files.insert(files.begin(), file);
    if (!config.file.empty()) {
        files.push_back(config.file);
    }
    return files;
}

std::unique_ptr<Session> Network::intoSession(const std::shared_ptr<Backend>& backend) {
    return within(file.string(), [&] { return Session::optimised(nameOf(role), std::move(graph), backend); });
}

const char* nameOf(Role role) {
    // Translated where shown.
    constexpr std::array kNames{
        "text detector",   "line orientation model",   "text recogniser",       translatable("classifier"),
        "object detector", "layout detector",          "table structure model", "Segment Anything model",
        "mask decoder",    "open-vocabulary detector", "model for another task"};
    return kNames.at(static_cast<std::size_t>(role));
}

Network loadNetwork(const std::filesystem::path& file, const ImportOptions& options, HostEvaluator evaluate) {
    Network network{importModel(file, options)};
    const ModelFormat format = formatOf(network.file);
    if (format == ModelFormat::Darknet || format == ModelFormat::HuggingFace) {
        network.role = format == ModelFormat::Darknet ? Role::ObjectDetector : roleOfHuggingFace(network.file);
        return network;
    }
    if (std::ranges::count(network.graph.inputs, "point_coords", &GraphInput::name) == 1) {
        network.role = Role::MaskDecoder;
        return network;
    }
    network.config = readStageConfig(network.file);
    if (takesScaleFactor(network.graph)) {
        network.role = Role::LayoutDetector;
        return network;
    }
    fillPixelMask(network.graph);
    const std::vector<GraphInput>& inputs = network.graph.inputs;
    if (inputs.size() != 1 || inputs.front().type != DataType::Float ||
        inputs.front().declaredShape.value_or(Shape(4)).size() != 4) {
        return network;
    }
    putChannelsFirst(network.graph);
    if (const Dim channels = network.fixedSize(1); channels == kDynamic || channels == 1 || channels == 3) {
        within(network.file.string(), [&] { sample(network, evaluate); });
        network.role = findRole(network);
        if (std::optional<Shape>& declared = network.graph.inputs.front().declaredShape) {
            declared->at(1) = network.sampleInput[1]; // Hugging Face's exports leave even the channels open.
        }
    }
    return network;
}

bool holdsProbabilities(const Graph& graph, ValueId value) {
    constexpr int kLongestChain = 8;
    for (int step = 0; step < kLongestChain; ++step) {
        const Node* node = graph.producerOf(value);
        if (node == nullptr) {
            break;
        }
        if (const auto* softmax = node->as<op::Softmax>()) {
            return !softmax->logarithm;
        }
        if (!isView(node->op) && node->as<op::Transpose>() == nullptr && node->as<op::Binary>() == nullptr &&
            node->as<op::Cast>() == nullptr) {
            break;
        }
        value = node->input(0);
    }
    return false;
}

std::vector<Dim> stridesForCells(Dim cells, Dim width, Dim height) {
    for (const std::vector<Dim>& strides :
         {Shape{8, 16, 32}, Shape{8, 16, 32, 64}, Shape{4, 8, 16, 32}, Shape{16, 32}}) {
        Dim total = 0;
        for (const Dim stride : strides) {
            total += ceilDiv(width, stride) * ceilDiv(height, stride);
        }
        if (total == cells) {
            return strides;
        }
    }
    return {};
}

std::optional<Pair> pairIn(const std::string& text) {
    Pair size{};
    const char* end = text.data() + text.size();
    const char* next = text.data();
    for (Dim& side : size) {
        next = std::from_chars(std::find_if(next, end, [](char c) { return c >= '0' && c <= '9'; }), end, side).ptr;
    }
    return size[0] > 0 && size[1] > 0 ? std::optional(size) : std::nullopt;
}

} // namespace glyphscope
