#include "core/vision/objects/detector_family.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/graph/tail.h"
#include "core/import/model_file.h"
#include "core/vision/networks/class_names.h"
#include "core/vision/networks/huggingface_folder.h"

namespace glyphscope {
namespace {

using Outputs = DetectorFamily::Outputs;
using Resize = InputRecipe::Resize;
using Kind = Suppression::Kind;

constexpr int kYoloStride = 32;

DetectorFamily darknetFamily(const Network& network) {
    const darknet::Config config = darknet::parseConfig(readModelFile(network.file, kMaxTextBytes));
    require(!config.heads.empty() && (config.channels == 1 || config.channels == 3),
            "images have 1 or 3 channels, and it takes ", config.channels);
    const darknet::Head& last = config.heads.back();
    require(std::ranges::count(config.heads, last.classes, &darknet::Head::classes) == std::ssize(config.heads),
            "its [yolo] sections differ in their number of classes");
    return {.outputs = Outputs::Darknet,
            .name = translatable("Darknet YOLO detector"),
            .recipe = InputRecipe{.size = {static_cast<int>(config.width), static_cast<int>(config.height)},
                                  .resize = config.letterbox ? Resize::Letterbox : Resize::Stretch,
                                  .filter = InputRecipe::Filter::CornersAligned,
                                  .padding = 127.5F,
                                  .sideMultiple = kYoloStride,
                                  .channels = static_cast<int>(config.channels)},
            // Darknet too takes any other word for the default.
            .suppression = {.kind = last.suppression == "greedynms" ? Kind::Greedy
                                    : last.suppression == "diounms" ? Kind::Diou
                                                                    : Kind::Iou,
                            .distancePower = last.distancePower,
                            .mostBoxes = 1000},
            .classes = last.classes,
            .heads = config.heads};
}

void refuseDeformableAttention(const Network& network) {
    if (network.contains<op::GridSample>()) {
        fail(ErrorKind::Unsupported,
             "of the detectors with deformable attention, only Ultralytics' exports of RT-DETR are supported");
    }
}

/// All but its classes. `preprocessor` is empty if there is none.
DetectorFamily detrFamilyWith(const InputRecipe& recipe, const std::filesystem::path& preprocessor) {
    return {.outputs = Outputs::Detr,
            .name = translatable("DETR detector"),
            .recipe = recipe,
            .suppression = {.kind = Kind::None},
            .threshold = 0.5F,
            .guessed = preprocessor.empty() ? preparationKeys() : std::set<std::string>(),
            .files = {preprocessor}};
}

DetectorFamily detrFamily(const Network& network, HostEvaluator evaluate) {
    HuggingFaceFolder folder = readHuggingFaceFolder(network.file);
    const std::vector<Shape> outputs = within(network.weightFiles.front().string(), [&] {
        return outputShapes(network.graph, std::array{Shape{1, folder.recipe.channels, 32, 32}}, evaluate);
    });
    require(outputs[0].back() > 1 && outputs[1].back() == 4, network.weightFiles.front().string(),
            ": its heads give no classes or no boxes");
    DetectorFamily family = detrFamilyWith(folder.recipe, folder.preprocessor);
    family.classes = outputs[0].back() - 1;
    family.classNames = std::move(folder.labels);
    return family;
}

/// SSD and its kin give scores and boxes too, but as probabilities, and as corners or offsets.
bool isDetrExport(const Network& network) {
    if (!network.givesScoresAndBoxes() || holdsProbabilities(network.graph, network.graph.outputs[0])) {
        return false;
    }
    const Node* last = network.graph.producerOf(network.graph.outputs[1]);
    const auto* unary = last != nullptr ? last->as<op::Unary>() : nullptr;
    return (unary != nullptr && unary->activation.function == Function::Sigmoid) ||
           !preprocessorBeside(network.file).empty() || !labelsBeside(network.file).names.empty();
}

DetectorFamily detrExportFamily(const Network& network) {
    refuseDeformableAttention(network);
    const std::filesystem::path preprocessor = preprocessorBeside(network.file);
    DetectorFamily family = detrFamilyWith(
        preprocessor.empty() ? usualDetrRecipe() : readPreprocessor(preprocessor, usualDetrRecipe()), preprocessor);
    InputRecipe& recipe = family.recipe;
    network.fitRecipe(recipe);
    if (recipe.hasFixedSize && recipe.resize == Resize::Fit) {
        recipe.resize = recipe.leastInput.empty() ? Resize::Stretch : Resize::Corner;
    }
    family.classNames = exportedNamesOf(network, family.files);
    // Only the kinds that end in a softmax have a score more than they have labels.
    const Dim scores = network.sampleOutputs[0].back();
    const Dim labels = std::ssize(family.classNames.empty() ? labelsBeside(network.file).names : family.classNames);
    const bool hasSigmoids = scores == labels || scores == 1;
    family.outputs = hasSigmoids ? Outputs::SigmoidDetr : Outputs::Detr;
    family.classes = hasSigmoids ? scores : scores - 1;
    return family;
}

/// Reads an ONNX export. Metadata may have been stripped, so it only confirms what the graph shows.
class YoloExport {
public:
    YoloExport(const Network& network, HostEvaluator evaluate)
        : network_(network), output_(network.sampleOutputs.front()), task_(network.metadata("task")) {
        for (last_ = network.graph.producerOf(network.graph.outputs.front());
             last_ != nullptr && last_->as<op::Cast>() != nullptr;) {
            last_ = network.graph.producerOf(last_->input(0));
        }
        if (last_ != nullptr && last_->as<op::Concat>() != nullptr && last_->inputs.size() == 3 &&
            output_.size() == 3 && countsCells(output_[2])) {
            const Shape third =
                inferShapes(network.graph, std::array{network.sampleInput}, evaluate)[last_->input(2)].shape;
            extraValues_ = third.size() == 3 && third[2] == output_[2] ? third[1] : 0;
        }
    }

    DetectorFamily family() && {
        readExtraValues();
        const bool knowsSize = network_.usualSize(2) != kDynamic || !network_.metadata("imgsz").empty();
        family_.recipe = {.resize = Resize::Letterbox, .roundsSides = true, .sideMultiple = kYoloStride};
        if (knowsSize) {
            family_.recipe.size = {static_cast<int>(network_.sampleInput[3]),
                                   static_cast<int>(network_.sampleInput[2])};
        } else if (network_.metadata("stride").empty()) {
            family_.guessed = {"input-width", "input-height"};
        }
        if (network_.metadata("stride") == "64") {
            family_.recipe.sideMultiple = 64;
        }
        family_.classNames = exportedNamesOf(network_, family_.files);
        const bool selects = network_.contains<op::TopK>() || network_.contains<op::Suppress>();
        const Dim boxValues = output_.empty() ? 0 : output_.back() - family_.extraValues();
        if (network_.contains<op::GridSample>() && output_.size() == 3 && output_[2] > 4 &&
            network_.sampleOutputs.size() == 1) {
            readRtDetr();
        } else if (selects && (output_.size() == 2 || output_.size() == 3) && (boxValues == 6 || boxValues == 7)) {
            readFinished();
        } else if (output_.size() == 3 && std::min(output_[1], output_[2]) > 4) {
            readRaw();
        } else {
            fail(ErrorKind::Unsupported, "its output has shape ", toString(output_),
                 ", which is not that of a detector that Glyphscope knows");
        }
        if (family_.outputs != Outputs::RtDetr) {
            refuseDeformableAttention(network_);
        }
        if (family_.extraValues() > 0) {
            family_.name =
                family_.maskWeights > 0 ? translatable("YOLO segmentation model") : translatable("YOLO pose model");
        }
        network_.fitRecipe(family_.recipe);
        return std::move(family_);
    }

private:
    bool countsCells(Dim count) const {
        return !stridesForCells(count, network_.sampleInput[3], network_.sampleInput[2]).empty();
    }

    void readExtraValues() {
        if (const std::set<std::string> known{"", "detect", "obb", "segment", "pose"}; !known.contains(task_)) {
            fail(ErrorKind::Unsupported, "this is a '", task_, "' model, which Glyphscope does not run");
        }
        const std::vector<Shape>& outputs = network_.sampleOutputs;
        if (outputs.size() >= 2 && outputs[1].size() == 4 && outputs[1][2] * 4 == network_.sampleInput[2]) {
            family_.maskWeights = outputs[1][1];
        } else if (const std::optional<Pair> shape = pairIn(network_.metadata("kpt_shape"))) {
            require(shape->front() < 10'000 && (shape->back() == 2 || shape->back() == 3),
                    "kpt_shape is not a number of key points followed by 2 or 3");
            family_.keyPoints = shape->front();
            family_.valuesPerKeyPoint = shape->back();
        } else if (extraValues_ > 1) {
            family_.valuesPerKeyPoint = extraValues_ % 3 == 0 ? 3 : 2;
            family_.keyPoints = extraValues_ / family_.valuesPerKeyPoint;
        }
        require((task_ != "segment" || family_.maskWeights > 0) && (task_ != "pose" || family_.keyPoints > 0),
                "it calls itself a '", task_, "' model, but its outputs are not those of one");
    }

    /// Six values are a score and a class if the class was an integer.
    void readRtDetr() {
        const Node* label = last_ != nullptr && last_->as<op::Concat>() != nullptr
                                ? network_.graph.producerOf(last_->inputs.back())
                                : nullptr;
        family_.outputs = Outputs::RtDetr;
        family_.name = translatable("RT-DETR detector");
        family_.recipe.resize = Resize::Stretch;
        family_.suppression = {.kind = Kind::None};
        family_.namesClass = output_[2] == 6 && (std::ssize(family_.classNames) != 2 || label == nullptr ||
                                                 last_->inputs.size() > 2 || label->as<op::Cast>() != nullptr);
        family_.classes = family_.namesClass ? std::ssize(family_.classNames) : output_[2] - 4;
    }

    void readFinished() {
        family_.outputs = Outputs::Finished;
        family_.suppression = {.kind = Kind::None,
                               .oriented = output_.size() == 3 && output_.back() == 7 && family_.extraValues() == 0};
        family_.name = family_.suppression.oriented ? translatable("end-to-end YOLO detector of oriented boxes")
                                                    : translatable("end-to-end YOLO detector");
        family_.classes = std::ssize(family_.classNames);
    }

    bool hasAngles() const { return task_ == "obb" || (extraValues_ == 1 && family_.extraValues() == 0); }

    void readRaw() {
        const bool hasAnchors = output_[1] % 3 == 0 && countsCells(output_[1] / 3);
        family_.boxesLast =
            countsCells(output_[2]) || (!hasAnchors && !countsCells(output_[1]) && output_[2] > output_[1]);
        const Dim values = output_[family_.boxesLast ? 1 : 2] - family_.extraValues();
        const auto isExp = [](const Node& node) {
            return node.as<op::Unary>() != nullptr && node.as<op::Unary>()->activation.function == Function::Exp;
        };
        const bool isUndecoded = last_ != nullptr && last_->as<op::Transpose>() != nullptr && !endsInDecodedBoxes();
        if (family_.boxesLast || std::ssize(family_.classNames) == values - 4) {
            family_.layout = YoloLayout::V8;
            family_.suppression = {.threshold = 0.7F, .oriented = hasAngles()};
            family_.name = family_.suppression.oriented ? translatable("YOLOv8 or later detector of oriented boxes")
                                                        : translatable("YOLOv8 or later detector");
        } else if (countsCells(output_[1]) && (isUndecoded || std::ranges::any_of(network_.graph.nodes, isExp))) {
            family_.layout = isUndecoded ? YoloLayout::X : YoloLayout::V5;
            family_.name = translatable("YOLOX detector");
            family_.recipe.resize = Resize::Corner;
            family_.recipe.normalisation.redFirst = false;
            family_.recipe.keepsBytes = true;
            family_.recipe.roundsSides = false;
        } else {
            family_.name = hasAnchors ? translatable("YOLOv5 detector") : translatable("YOLO detector");
        }
        if (family_.name == "YOLO detector" || (family_.boxesLast && !countsCells(output_[2]) && task_.empty())) {
            family_.guessed.merge(preparationKeys());
            family_.guessed.insert("layout");
        }
        family_.classes = values - (family_.layout == YoloLayout::V8 ? 4 : 5) - (family_.suppression.oriented ? 1 : 0);
        require(family_.extraValues() == 0 || family_.classes > 0, "an output of shape ", toString(output_),
                " has no room for classes in this layout");
    }

    /// A YOLOv8 head that was transposed afterwards joins boxes and scores last; YOLOX's joins its maps.
    bool endsInDecodedBoxes() const {
        const Node* joined = network_.graph.producerOf(last_->input(0));
        return joined == nullptr || joined->as<op::Concat>() == nullptr || joined->as<op::Concat>()->axis == 1;
    }

    const Network& network_;
    const Shape& output_;
    std::string task_;
    const Node* last_ = nullptr;
    Dim extraValues_ = 0; ///< After the classes of a YOLOv8 head: an angle, key points or mask weights.
    DetectorFamily family_;
};

} // namespace

DetectorFamily familyOf(const Network& network, HostEvaluator evaluate) {
    const ModelFormat format = formatOf(network.file);
    if (format == ModelFormat::HuggingFace) {
        return detrFamily(network, evaluate);
    }
    return within(network.file.string(), [&] {
        return format == ModelFormat::Darknet ? darknetFamily(network)
               : isDetrExport(network)        ? detrExportFamily(network)
                                              : YoloExport(network, evaluate).family();
    });
}

} // namespace glyphscope
