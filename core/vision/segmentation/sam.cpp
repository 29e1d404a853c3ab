#include "core/vision/segmentation/sam.h"

#include "core/base/error.h"
#include "core/vision/pipeline/box.h"
#include "core/vision/pipeline/network_input.h"

#include <opencv2/imgproc.hpp>

namespace glyphscope {
namespace {

/// Whether nearly all of it stays when the threshold is raised a little, from a little below.
bool isStableMask(std::span<const float> logits) {
    constexpr float kShift = 0.05F;
    constexpr double kLeastShare = 0.98;
    const auto above = [&](float level) {
        return static_cast<double>(std::ranges::count_if(logits, [level](float logit) { return logit > level; }));
    };
    return above(kShift) >= kLeastShare * above(-kShift);
}

void checkPrompt(const Prompt& prompt, const Box& image) {
    if (!prompt.words.empty() || (prompt.points.empty() && !prompt.box)) {
        fail(ErrorKind::Unsupported, "this model needs a point or a box, and finds nothing by itself");
    }
    if (prompt.points.size() + prompt.excluded.size() > Segmenter::kMostPoints) {
        fail(ErrorKind::Limit, "a prompt has more than the limit of ", Segmenter::kMostPoints, " points");
    }
    const auto isInside = [&](Point point) { return image.contains(point); };
    if (!std::ranges::all_of(prompt.points, isInside) || !std::ranges::all_of(prompt.excluded, isInside) ||
        (prompt.box && Box::around(*prompt.box).sharedArea(image) <= 0)) {
        fail(ErrorKind::BadInput, "a point or the box lies outside the image, which has ", image.right, " x ",
             image.bottom, " pixels");
    }
}

/// Where the image was padded, upstream enlarges the logits to the input, cuts the padding off, and enlarges again.
Mask maskOfLogits(const LogitGrid& grid, const Placement& placement, const PixelBox& image) {
    const cv::Rect area = placement.area;
    if (area.size() == placement.input) {
        return grid.maskWithin(image);
    }
    cv::Mat whole;
    cv::resize(cv::_InputArray(grid.values.data(), static_cast<int>(grid.values.size())).getMat().reshape(1, grid.rows),
               whole, placement.input);
    const cv::Mat cut = area.width == whole.cols ? whole(area) : whole(area).clone();
    return LogitGrid{{cut.ptr<float>(), cut.total()}, cut.cols, cut.rows, {}, quadAround(image)[2]}.maskWithin(image);
}

class Sam final : public Segmenter {
public:
    explicit Sam(SamNetworks networks) : networks_(std::move(networks)) {}

    Session* encoderSession() override { return networks_.encoder.get(); }

    ImageEncoding encode(const ImageView& image, const ReadOptions& options) override {
        return {image.width, image.height,
                networks_.recipe.networkInput(*networks_.encoder, matOf(image)).run(options).front()};
    }

    std::vector<Region> outline(const ImageEncoding& encoding, const Prompt& prompt,
                                const ReadOptions& options) override {
        const PixelBox image{0, 0, encoding.width, encoding.height};
        checkPrompt(prompt, Box::around(quadAround(image)));
        const Placement placement = networks_.recipe.place({encoding.width, encoding.height});
        Tensors inputs = encoding.tensors;
        addPrompt(inputs, prompt, placement);
        const Tensors outputs =
            NetworkInput{networks_.decoder.get(), {inputs}, {quadAround(image)}}.run(options).front();
        const Shape& shape = outputs[0].shape();
        require(shape.size() == 4 && outputs[0].count() > 0 && outputs[1].count() == shape[1],
                "its masks have the shape ", toString(shape));
        const auto logitsOf = [&](Dim mask) {
            return outputs[0].floats().subspan(mask * shape[2] * shape[3], shape[2] * shape[3]);
        };
        const bool isLoneClick = !prompt.box && prompt.points.size() == 1 && prompt.excluded.empty();
        const bool hasJointMask = shape[1] == 4;
        std::vector<Dim> order;
        for (Dim mask = hasJointMask ? 1 : 0; mask < shape[1]; ++mask) {
            order.push_back(mask);
        }
        const auto scoreOf = [&](Dim mask) {
            const float score = outputs[1].floats()[mask];
            return score > 0 ? std::min(score, 1.0F) : 0;
        };
        std::ranges::stable_sort(order, std::greater{},
                                 [&](Dim mask) { return std::fmax(outputs[1].floats()[mask], -1e9F); });
        if (hasJointMask && !isLoneClick && (!networks_.checksStability || isStableMask(logitsOf(0)))) {
            order.insert(order.begin(), 0);
        }
        std::vector<Region> regions;
        for (const Dim index : order) {
            const Mask mask = maskOfLogits(placement.gridOf(logitsOf(index), shape[2], shape[3]), placement, image);
            if (!mask.empty()) {
                regions.push_back({.box = quadAround(mask.bounds()),
                                   .score = scoreOf(index),
                                   .kind = RegionKind::Object,
                                   .label = traits.classNames.front(),
                                   .outline = MaskOutline{mask}});
            }
            if (regions.size() == (isLoneClick || prompt.wantsChoices ? 3 : 1)) {
                break;
            }
        }
        return regions;
    }

private:
    void addPrompt(Tensors& inputs, const Prompt& prompt, const Placement& placement) const {
        std::vector<float> places;
        std::vector<float> labels;
        const auto add = [&](Point place, float label) {
            places.insert(places.end(), {place.x, place.y});
            labels.push_back(label);
        };
        for (const Point point : prompt.points) {
            add(placement.toInput(point), 1);
        }
        for (const Point point : prompt.excluded) {
            add(placement.toInput(point), 0);
        }
        if (prompt.box) {
            const Box box = Box::around(*prompt.box);
            add(placement.toInput({box.left, box.top}), 2);
            add(placement.toInput({box.right, box.bottom}), 3);
        }
        using enum SamNetworks::Padding;
        if (networks_.padding == Always || (networks_.padding == WithoutBox && !prompt.box)) {
            add({}, -1);
        }
        inputs.push_back(Tensor::of({1, std::ssize(labels), 2}, places));
        inputs.push_back(Tensor::of({1, std::ssize(labels)}, labels));
    }

    SamNetworks networks_;
};

} // namespace

std::unique_ptr<Segmenter> makeSegmenter(SamNetworks networks, ModelTraits traits) {
    auto sam = std::make_unique<Sam>(std::move(networks));
    sam->traits = std::move(traits);
    sam->traits.task = Task::Segmentation;
    sam->traits.classNames = {"object"};
    sam->traits.givesMasks = true;
    sam->traits.settings.set("threshold", 0);
    return sam;
}

} // namespace glyphscope
