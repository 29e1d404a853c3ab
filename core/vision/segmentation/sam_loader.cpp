#include "core/vision/segmentation/sam_loader.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/graph/tail.h"
#include "core/import/emitter.h"
#include "core/import/huggingface/importer.h"
#include "core/vision/networks/huggingface_folder.h"
#include "core/vision/networks/huggingface_preprocessor.h"
#include "core/vision/segmentation/sam.h"

namespace glyphscope {
namespace {

constexpr Dim kUsualSamSide = 1024;

/// SAM 2 stretches the image, and SAM pads it.
InputRecipe samRecipe(Dim width, Dim height, bool isSecond) {
    require(std::max(width, height) <= 4096, "an image size of ", std::max(width, height),
            " is not a whole number from 1 to 4096");
    return {.size = {static_cast<int>(width), static_cast<int>(height)},
            .resize = isSecond ? InputRecipe::Resize::Stretch : InputRecipe::Resize::Corner,
            .filter = InputRecipe::Filter::SmoothLinear,
            .normalisation = Normalisation::imageNet(true),
            .padsWithMean = true,
            .roundsSides = true,
            .hasFixedSize = true};
}

std::unique_ptr<Session> sessionNamed(const char* name, ImportedModel& model, const std::shared_ptr<Backend>& backend) {
    return within(model.file.string(), [&] { return Session::optimised(name, std::move(model.graph), backend); });
}

/// Gives it the input [1, 3, rows, columns], normalised. Some exports take [rows, columns, 3] from 0 to 255.
void takeNormalisedPlanes(Graph& graph) {
    const Shape declared = graph.inputs.size() == 1 ? graph.inputs.front().declaredShape.value_or(Shape()) : Shape();
    require(declared.size() == 3 || declared.size() == 4, "an image encoder takes one image as its only input");
    const auto sideAt = [&](std::size_t axis) { return declared[axis] > 0 ? declared[axis] : kUsualSamSide; };
    const std::size_t rows = declared.size() == 3 ? 0 : 2;
    GraphInput& input = graph.inputs.front();
    input.declaredShape = Shape{1, 3, sideAt(rows), sideAt(rows + 1)};
    if (declared.size() == 4) {
        return;
    }
    const ValueId bytes = std::exchange(input.value, graph.addValue());
    const auto ownNodes = std::ssize(graph.nodes);
    Emitter layer(graph, input.name);
    const auto inBytes = [&](const std::array<float, 3>& shares) {
        return layer.floats({shares[0] * 255, shares[1] * 255, shares[2] * 255});
    };
    const Normalisation colours = Normalisation::imageNet(true);
    const ValueId pixels =
        layer.emit(op::Transpose{{1, 2, 0}}, {layer.reshape(input.value, {3, sideAt(0), sideAt(1)})});
    layer.emit(op::Binary::Kind::Add, layer.emit(op::Binary::Kind::Mul, pixels, inBytes(colours.deviation)),
               inBytes(colours.mean));
    graph.nodes.back().outputs = {bytes};
    std::rotate(graph.nodes.begin(), graph.nodes.begin() + ownNodes, graph.nodes.end());
}

/// There is no mask from an earlier click. And the image is said to have the size of the coarse masks, which keeps the
/// shapes from depending on the data. None for other inputs.
std::optional<Tensor> constantForDecoder(const GraphInput& input) {
    constexpr Dim kMaskSide = kUsualSamSide / 4;
    if (input.name == "orig_im_size") {
        return input.type == DataType::Int ? Tensor::list({kMaskSide, kMaskSide})
                                           : Tensor::of<float>({2}, {kMaskSide, kMaskSide});
    }
    if (input.name != "mask_input" && input.name != "has_mask_input") {
        return std::nullopt;
    }
    return Tensor(input.type, input.name == "mask_input" ? Shape{1, 1, kMaskSide, kMaskSide} : Shape{1});
}

/// The encoder's maps are told apart by their channels.
void arrangeDecoderInputs(Graph& graph, const std::vector<Shape>& maps) {
    std::vector<GraphInput> inputs(maps.size() + 2);
    for (GraphInput input : graph.inputs) {
        if (std::optional<Tensor> constant = constantForDecoder(input)) {
            graph.constants[input.value] = std::make_shared<const Tensor>(std::move(*constant));
            continue;
        }
        const Shape declared = input.declaredShape.value_or(Shape());
        std::size_t place =
            std::ranges::find_if(
                maps,
                [&](const Shape& map) { return map.size() == 4 && declared.size() == 4 && map[1] == declared[1]; }) -
            maps.begin();
        if (place < maps.size()) {
            input.declaredShape = maps[place];
        } else if (input.name == "point_labels") {
            ++place;
        } else {
            require(input.name == "point_coords", "the image encoder beside it gives nothing for its input '",
                    input.name, "'");
        }
        inputs[place] = input;
    }
    require(std::ranges::count(inputs, kAbsent, &GraphInput::value) == 0,
            "it does not take all that the image encoder beside it gives");
    graph.inputs = inputs;
}

/// The coarse masks are the last output with 4 dimensions.
void arrangeDecoderOutputs(Graph& graph, HostEvaluator evaluate) {
    const std::vector<Shape> shapes = outputShapes(graph, sampleInputShapes(graph, 2), evaluate);
    std::vector<ValueId> kept(2, kAbsent);
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        if (shapes[index].size() == 4) {
            kept[0] = graph.outputs[index];
        } else if (kept[1] == kAbsent) {
            kept[1] = graph.outputs[index];
        }
    }
    require(std::ranges::count(kept, kAbsent) == 0, "it gives no masks, or no scores for them");
    graph.outputs = kept;
}

} // namespace

std::unique_ptr<Pipeline> makeSam(Network encoder, const std::shared_ptr<Backend>& backend) {
    const huggingface::Config config = readHuggingFaceConfig(encoder.file);
    const bool isSecond = config.architecture == huggingface::Config::Architecture::Sam2;
    ModelTraits traits{.kind = isSecond ? translatable("SAM 2 model") : translatable("SAM model"),
                       .files = encoder.sources()};
    SamNetworks networks;
    networks.recipe = samRecipe(config.imageSide, config.imageSide, isSecond);
    networks.padding = isSecond ? SamNetworks::Padding::Always : SamNetworks::Padding::WithoutBox;
    networks.checksStability = isSecond;
    if (const auto file = findEntry(encoder.file.parent_path(), "preprocessor_config.json"); !file.empty()) {
        networks.recipe = readPreprocessorColours(file, networks.recipe);
        traits.files.push_back(file);
    }
    ImportedModel decoder =
        importModel(encoder.file, {.weights = encoder.weightFiles.front(), .wantsPromptNetwork = true});
    networks.encoder = sessionNamed("image encoder", encoder, backend);
    networks.decoder = sessionNamed("mask decoder", decoder, backend);
    return makeSegmenter(std::move(networks), std::move(traits));
}

std::unique_ptr<Pipeline> makeSamFromExports(Network encoder, Network decoder,
                                             const std::shared_ptr<Backend>& backend) {
    Shape image;
    const std::vector<Shape> maps = within(encoder.file.string(), [&] {
        takeNormalisedPlanes(encoder.graph);
        image = sampleInputShapes(encoder.graph, kUsualSamSide).front();
        return outputShapes(encoder.graph, std::array{image}, backend->evaluate);
    });
    within(decoder.file.string(), [&] {
        arrangeDecoderInputs(decoder.graph, maps);
        arrangeDecoderOutputs(decoder.graph, backend->evaluate);
    });
    const bool isSecond = maps.size() > 1;
    SamNetworks networks;
    networks.recipe = within(encoder.file.string(), [&] { return samRecipe(image[3], image[2], isSecond); });
    networks.padding = isSecond ? SamNetworks::Padding::Never : SamNetworks::Padding::WithoutBox;
    networks.encoder = sessionNamed("image encoder", encoder, backend);
    networks.decoder = sessionNamed("mask decoder", decoder, backend);
    return makeSegmenter(std::move(networks),
                         {.kind = isSecond ? "SAM 2 model" : "SAM model", .files = {encoder.file, decoder.file}});
}

} // namespace glyphscope
