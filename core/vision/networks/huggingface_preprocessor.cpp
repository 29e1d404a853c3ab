#include "core/vision/networks/huggingface_preprocessor.h"

#include "core/base/files.h"
#include "core/base/json.h"

namespace glyphscope {
namespace {

using Resize = InputRecipe::Resize;

int imageSideIn(const Json& value) {
    const double side = value.is_number() ? value.get<double>() : 0;
    require(side >= 1 && side <= 4096 && side == std::floor(side), "an image size of ", value.dump(),
            " is not a whole number from 1 to 4096");
    return static_cast<int>(side);
}

bool has(const Json& object, const char* key) {
    return object.contains(key) && !object.at(key).is_null();
}

bool isOn(const Json& root, const char* key, bool usual) {
    return has(root, key) ? root.at(key).get<bool>() : usual;
}

/// One number, a list of height and width, or those two by name.
cv::Size imageSizeIn(const Json& value) {
    if (value.is_object()) {
        return {imageSideIn(value.at("width")), imageSideIn(value.at("height"))};
    }
    return value.is_array() ? cv::Size(imageSideIn(value.at(1)), imageSideIn(value.at(0)))
                            : cv::Size(imageSideIn(value), imageSideIn(value));
}

bool isOfKind(const Json& root, const char* architecture) {
    return std::ranges::any_of(std::array{"image_processor_type", "feature_extractor_type"}, [&](const char* key) {
        return has(root, key) && root.at(key).get<std::string>().starts_with(architecture);
    });
}

/// In old files the size is one number, which these kinds take for a square, and the others for the shorter side.
bool givesBothSides(const Json& root) {
    const Json& size = root.at("size");
    return has(size, "height") || size.is_array() ||
           (size.is_number() && (isOfKind(root, "ViT") || isOfKind(root, "DeiT") || isOfKind(root, "Beit")));
}

int shorterSideIn(const Json& size) {
    if (size.is_object() && !has(size, "shortest_edge")) {
        fail(ErrorKind::Unsupported, "a size of ", size.dump(), " is not supported for this kind of model");
    }
    return imageSideIn(size.is_object() ? size.at("shortest_edge") : size);
}

void readDetectorSize(const Json& root, InputRecipe& recipe) {
    const Json& size = root.at("size");
    if (givesBothSides(root)) {
        recipe.size = imageSizeIn(size);
        recipe.resize = Resize::Stretch;
    } else if (has(size, "max_height")) {
        recipe.size = {imageSideIn(size.at("max_width")), imageSideIn(size.at("max_height"))};
        recipe.fitsUpright = true;
    } else if (has(size, "longest_edge")) {
        const int longest = imageSideIn(size.at("longest_edge"));
        recipe.size = {longest, has(size, "shortest_edge") ? shorterSideIn(size) : longest};
    } else {
        recipe.size = {has(root, "max_size") ? imageSideIn(root.at("max_size")) : recipe.size.width,
                       shorterSideIn(size)};
    }
}

/// Training moves the boxes into the padded image, and Hugging Face's guide gives the network no mask. So the padding
/// is part of the input, and boxes are fractions of all of it.
void readPadding(const Json& root, InputRecipe& recipe) {
    if (!has(root, "pad_size") || !isOn(root, "do_pad", true)) {
        return;
    }
    recipe.leastInput = imageSizeIn(root.at("pad_size"));
    recipe.padsWithMean = true;
    if (recipe.resize == Resize::Fit && recipe.size == recipe.leastInput) {
        recipe.resize = Resize::Corner;
    }
}

void readClassifierSize(const Json& root, InputRecipe& recipe) {
    constexpr int kStretchesFrom = 384; // As transformers does for ResNet and ConvNeXt.
    const bool stretches = givesBothSides(root);
    const int shorter = stretches ? 0 : shorterSideIn(root.at("size"));
    const cv::Size resized = stretches ? imageSizeIn(root.at("size")) : cv::Size(shorter, shorter);
    if (!isOn(root, "do_center_crop", false) || !has(root, "crop_size")) {
        recipe.size = resized;
        recipe.resize = stretches || shorter >= kStretchesFrom ? Resize::Stretch : Resize::Crop;
        return;
    }
    // These two kinds state the size that is left after cropping.
    const float stated = has(root, "crop_pct") || isOfKind(root, "Levit") ? recipe.cropShare : 1;
    recipe.size = imageSizeIn(root.at("crop_size"));
    recipe.cropShare =
        std::min(stated * static_cast<float>(recipe.size.height) / static_cast<float>(resized.height), 1.0F);
    recipe.stretchesBeforeCrop = stretches;
}

void readTriple(const Json& root, const char* key, std::array<float, 3>& values) {
    for (std::size_t channel = 0; has(root, key) && channel < 3; ++channel) {
        const Json& stated = root.at(key);
        values.at(channel) = (stated.is_array() ? stated.at(stated.size() == 1 ? 0 : channel) : stated).get<float>();
    }
}

void readColours(const Json& root, InputRecipe& recipe) {
    constexpr int kPillowBicubic = 3;
    if (has(root, "resample")) {
        recipe.filter = root.at("resample") == kPillowBicubic ? InputRecipe::Filter::SmoothCubic
                                                              : InputRecipe::Filter::SmoothLinear;
    }

    Normalisation stated = recipe.normalisation;
    readTriple(root, "image_mean", stated.mean);
    readTriple(root, "image_std", stated.deviation);
    Normalisation& colours = recipe.normalisation;
    colours = isOn(root, "do_normalize", !isOfKind(root, "MobileViT")) ? stated : InputRecipe().normalisation;
    colours.redFirst = !isOn(root, "do_flip_channel_order", false);

    const bool rescales = isOn(root, "do_rescale", true);
    const double factor = !rescales                     ? 1
                          : has(root, "rescale_factor") ? root.at("rescale_factor").get<double>()
                                                        : 1.0 / 255;
    require(factor > 0, "its rescale_factor must be above 0");
    recipe.keepsBytes = factor == 1;
    const auto gain = static_cast<float>(recipe.keepsBytes ? 1 : 255 * factor);
    // EfficientNet's two: 1 is taken off after rescaling, and the deviation divides once more at the end.
    const float offset = rescales && isOn(root, "rescale_offset", false) ? 1 : 0;
    const bool dividesAgain = isOn(root, "include_top", false);
    for (std::size_t channel = 0; channel < 3; ++channel) {
        colours.mean.at(channel) = (colours.mean.at(channel) + offset) / gain;
        colours.deviation.at(channel) *= (dividesAgain ? stated.deviation.at(channel) : 1) / gain;
    }
}

void readRecipe(const Json& root, InputRecipe& recipe) {

    require(root.is_object(), "this is not a preprocessor config");
    const bool isDetector = recipe.resize == Resize::Fit;
    if (has(root, "crop_pct")) {
        recipe.cropShare = root.at("crop_pct").get<float>();
    }
    if (has(root, "size")) {
        isDetector ? readDetectorSize(root, recipe) : readClassifierSize(root, recipe);
    }
    if (isDetector) {
        readPadding(root, recipe);
    }
    readColours(root, recipe);
}

} // namespace

InputRecipe usualDetrRecipe() {
    InputRecipe recipe = usualClassifierRecipe();
    recipe.size = {1333, 800};
    recipe.resize = Resize::Fit;
    return recipe;
}

InputRecipe usualClassifierRecipe() {
    return {.size = {224, 224},
            .resize = Resize::Crop,
            .filter = InputRecipe::Filter::SmoothLinear,
            .normalisation = Normalisation::imageNet(true),
            .cropShare = 0.875F};
}

InputRecipe readPreprocessor(const std::filesystem::path& file, InputRecipe usual) {
    within(file.string(), [&] {
        const Json root = parseJson(readModelFile(file, kMaxTextBytes));
        readingJson("a preprocessor config", [&] { readRecipe(root, usual); });
    });
    return usual;
}

InputRecipe readPreprocessorColours(const std::filesystem::path& file, InputRecipe usual) {
    within(file.string(), [&] {
        const Json root = parseJson(readModelFile(file, kMaxTextBytes));
        readingJson("a preprocessor config", [&] { readColours(root, usual); });
    });
    return usual;
}

} // namespace glyphscope
