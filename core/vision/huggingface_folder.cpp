#include "core/vision/huggingface_folder.h"

#include "core/import/files.h"
#include "core/import/huggingface/importer.h"
#include "core/import/json.h"

namespace glyphscope {
namespace {

using Resize = InputRecipe::Resize;

int sideOf(const Json& value) {
    const Dim side = wholeNumber(value);
    require(side > 0 && side <= 4096, "an image size of ", side, " is out of range");
    return static_cast<int>(side);
}

bool has(const Json& object, const char* key) {
    return object.contains(key) && !object.at(key).is_null();
}

void readSize(const Json& root, InputRecipe& recipe) {
    constexpr int kStretchesFrom = 384; // As transformers does for ResNet.
    const Json& size = root.at("size");
    if (has(size, "height")) {
        recipe.size = {sideOf(size.at("width")), sideOf(size.at("height"))};
        recipe.resize = Resize::Stretch;
        return;
    }
    const int shortest = sideOf(size.is_object() ? size.at("shortest_edge") : size);
    if (recipe.resize == Resize::Fit) {
        recipe.size = {has(size, "longest_edge") ? sideOf(size.at("longest_edge"))
                       : has(root, "max_size")   ? sideOf(root.at("max_size"))
                                                 : recipe.size.width,
                       shortest};
    } else {
        recipe.size = {shortest, shortest};
        recipe.resize = shortest < kStretchesFrom ? Resize::Crop : Resize::Stretch;
    }
}

void readPreprocessor(const Json& root, InputRecipe& recipe) {
    constexpr int kPillowBicubic = 3;
    if (has(root, "size")) {
        readSize(root, recipe);
    }
    if (has(root, "crop_pct")) {
        recipe.cropShare = root.at("crop_pct").get<float>();
    }
    if (has(root, "resample")) {
        recipe.filter = root.at("resample") == kPillowBicubic ? InputRecipe::Filter::SmoothCubic
                                                              : InputRecipe::Filter::SmoothLinear;
    }
    recipe.keepsBytes = has(root, "do_rescale") && !root.at("do_rescale").get<bool>();
    if (has(root, "do_normalize") && !root.at("do_normalize").get<bool>()) {
        recipe.normalisation = InputRecipe().normalisation;
        return;
    }
    for (const auto& [key, values] : {std::pair{"image_mean", &recipe.normalisation.mean},
                                      std::pair{"image_std", &recipe.normalisation.deviation}}) {
        for (std::size_t channel = 0; has(root, key) && channel < 3; ++channel) {
            const Json& stated = root.at(key);
            values->at(channel) =
                (stated.is_array() ? stated.at(stated.size() == 1 ? 0 : channel) : stated).get<float>();
        }
    }
}

} // namespace

HuggingFaceFolder readHuggingFaceFolder(const std::filesystem::path& configFile) {
    const huggingface::Config config =
        within(configFile.string(), [&] { return huggingface::parseConfig(readModelFile(configFile, kMaxTextBytes)); });
    const bool isDetr = config.architecture == huggingface::Config::Architecture::Detr;
    HuggingFaceFolder folder{InputRecipe{.size = isDetr ? cv::Size(1333, 800) : cv::Size(224, 224),
                                         .resize = isDetr ? Resize::Fit : Resize::Crop,
                                         .filter = InputRecipe::Filter::SmoothLinear,
                                         .normalisation = Normalisation::imageNet(true),
                                         .cropShare = 0.875F,
                                         .channels = config.channels == 1 ? 1 : 3},
                             config.labels, findEntry(configFile.parent_path(), "preprocessor_config.json")};
    if (!folder.preprocessor.empty()) {
        within(folder.preprocessor.string(), [&] {
            const Json root = parseJson(readModelFile(folder.preprocessor, kMaxTextBytes));
            readingJson("a preprocessor config", [&] { readPreprocessor(root, folder.recipe); });
        });
    }
    return folder;
}

} // namespace glyphscope
