#include "core/vision/objects/object_detector.h"

#include "core/vision/networks/class_names.h"
#include "core/vision/objects/detector_family.h"
#include "core/vision/objects/object_outlines.h"
#include "core/vision/pipeline/geometry.h"
#include "core/vision/text_detection/db_detector.h"

namespace glyphscope {
namespace {

using Outputs = DetectorFamily::Outputs;

class ObjectDetector final : public Pipeline {
public:
    ObjectDetector(Network network, const std::filesystem::path& names, const std::shared_ptr<Backend>& backend)
        : family_(familyOf(network, backend->evaluate)) {
        traits = {
            .task = Task::Detection, .kind = family_.name, .guessed = family_.guessed, .files = network.sources()};
        std::ranges::remove_copy(family_.files, std::back_inserter(traits.files), std::filesystem::path());
        nameClasses(traits, {names, family_.classNames, network.file}, family_.classes);
        traits.keyPointNames = parseKeyPointNames(network.metadata("kpt_names"));
        traits.givesMasks = family_.maskWeights > 0;
        traits.givesKeyPoints = family_.keyPoints > 0;
        within(network.file.string(), [&] { family_.recipe.describe(traits); });
        Settings& settings = traits.settings;
        if (family_.outputs == Outputs::Yolo) {
            settings.choose("layout", family_.layout);
        }
        settings.choose("nms", family_.suppression.kind);
        settings.set("nms-threshold", family_.suppression.threshold);
        settings.set("max-boxes", static_cast<int>(family_.suppression.mostBoxes));
        settings.set("threshold", family_.threshold);
        if (family_.outputs == Outputs::Yolo || family_.outputs == Outputs::Finished) {
            network.graph.outputs.resize(family_.maskWeights > 0 ? 2
                                                                 : 1); // Old YOLOv5 exports also give their raw maps.
        } else if (family_.outputs != Outputs::Darknet && family_.outputs != Outputs::RtDetr) {
            network.graph.outputs.resize(2); // Exports of DETR may also give their hidden states.
        }
        session_ = network.intoSession(backend);
    }

    std::vector<Session*> otherSessions() override { return {session_.get()}; }

private:
    std::vector<Detection> decode(const Tensors& outputs, const Decoding& decoding, const Settings& settings) const {
        switch (family_.outputs) {
        case Outputs::Darknet: return decodeDarknet(outputs, family_.heads, decoding);
        case Outputs::Yolo:
            return decodeYolo(outputs[0], settings.choice<YoloLayout>("layout"), family_.boxesLast, decoding);
        case Outputs::Finished: return decodeFinished(outputs[0], decoding);
        case Outputs::RtDetr: return decodeRtDetr(outputs[0], family_.namesClass, decoding);
        case Outputs::SigmoidDetr: return decodeSigmoidDetr(outputs[0], outputs[1], decoding);
        case Outputs::Detr: break;
        }
        return decodeDetr(outputs[0], outputs[1], decoding);
    }

    /// False for a mask with no pixel, which Ultralytics drops too.
    bool addOutline(Region& region, const Detection& found, const Tensors& outputs, const Placement& placement) const {
        const std::vector<float> values = lastValuesOf(outputs[0], found.row, family_.extraValues(), family_.boxesLast);
        if (family_.maskWeights == 0) {
            region.outline = keyPointsFrom(values, family_.valuesPerKeyPoint, placement);
            return true;
        }
        const Mask mask = maskFromPrototypes(outputs[1], values, Box::around(region.box), placement);
        region.outline = MaskOutline{mask};
        return !mask.empty();
    }

    std::vector<Region> findRegions(const ImageView& view, const ReadOptions& options) override {
        const Settings& settings = options.settings;
        const InputRecipe recipe = family_.recipe.with(settings);
        const cv::Mat image = matOf(view);
        const Placement placement = recipe.place(image.size());
        const Tensors outputs = recipe.networkInput(*session_, image).run(options).front();

        const Point inputSize{static_cast<float>(placement.input.width), static_cast<float>(placement.input.height)};
        Suppression suppression = family_.suppression;
        suppression.kind = settings.choice<Suppression::Kind>("nms");
        suppression.threshold = settings.number("nms-threshold");
        suppression.mostBoxes = settings.whole("max-boxes");
        suppression.imageSize = {static_cast<float>(placement.area.width), static_cast<float>(placement.area.height)};

        std::vector<Region> regions;
        for (const Detection& found : suppress(
                 decode(outputs, {inputSize, settings.number("threshold"), suppression.oriented, family_.extraValues()},
                        settings),
                 suppression, options.warn)) {
            Quad box = found.corners();
            for (Point& corner : box) {
                corner = placement.toImage(corner.x, corner.y);
            }
            const Quad inside = clampedTo(box, view.width, view.height);
            if (widthOf(inside) > 0 && heightOf(inside) > 0) {
                // Moving single corners would bend an oriented box.
                regions.push_back({.box = suppression.oriented ? box : inside,
                                   .score = found.score,
                                   .kind = RegionKind::Object,
                                   .label = classNameOf(traits, found.classIndex),
                                   .classIndex = found.classIndex});
                if (family_.extraValues() > 0 && !addOutline(regions.back(), found, outputs, placement)) {
                    regions.pop_back();
                }
            }
        }
        return regions;
    }

    DetectorFamily family_;
    std::unique_ptr<Session> session_;
};

class TextBoxDetector final : public Pipeline {
public:
    TextBoxDetector(Network network, const std::shared_ptr<Backend>& backend) {
        traits = {
            .task = Task::Detection, .kind = nameOf(network.role), .classNames = {"text"}, .files = network.sources()};
        detector_ = std::make_unique<DbDetector>(std::move(network), backend, traits);
        traits.settings.set("threshold", 0.25F);
    }

    std::vector<Session*> otherSessions() override { return {&detector_->session()}; }

private:
    std::vector<Region> findRegions(const ImageView& view, const ReadOptions& options) override {
        std::vector<Region> regions = detector_->detect(matOf(view), options);
        for (Region& region : regions) {
            region.kind = RegionKind::Object;
            region.label = traits.classNames.front();
        }
        return regions;
    }

    std::unique_ptr<DbDetector> detector_;
};

} // namespace

std::unique_ptr<Pipeline> makeDetector(Network network, const std::filesystem::path& names,
                                       const std::shared_ptr<Backend>& backend) {
    if (network.role == Network::Role::TextDetector) {
        return std::make_unique<TextBoxDetector>(std::move(network), backend);
    }
    return std::make_unique<ObjectDetector>(std::move(network), names, backend);
}

} // namespace glyphscope
