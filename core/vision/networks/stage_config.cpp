#include "core/vision/networks/stage_config.h"

#include "core/base/files.h"
#include "core/base/utf8.h"

#include <yaml-cpp/yaml.h>

namespace glyphscope {
namespace {

/// Null where `parent` is no map or lacks the key.
YAML::Node child(const YAML::Node& parent, const char* key) {
    return parent.IsMap() && parent[key] ? parent[key] : YAML::Node();
}

template <typename T>
void readInto(T& setting, const YAML::Node& node) {
    if (!node.IsNull()) {
        setting = node.as<T>();
    }
}

int sideOf(const YAML::Node& node) {
    constexpr int kLargestInputSide = 4096;
    const int side = node.as<int>();
    require(side > 0 && side <= kLargestInputSide, "an image size of ", side, " is out of range");
    return side;
}

/// One number, or a width and a height.
cv::Size sizeOf(const YAML::Node& node) {
    return node.IsSequence() ? cv::Size(sideOf(node[0]), sideOf(node[1])) : cv::Size(sideOf(node), sideOf(node));
}

void readPreparation(const YAML::Node& step, StageConfig& config) {
    if (const YAML::Node shape = child(child(step, "RecResizeImg"), "image_shape"); !shape.IsNull()) {
        config.lineHeight = sideOf(shape[1]);
    }
    const YAML::Node resize = child(step, "ResizeImage");
    if (const YAML::Node size = child(resize, child(resize, "size").IsNull() ? "resize_short" : "size");
        !size.IsNull()) {
        config.classifier = {.size = sizeOf(size),
                             .resize = child(resize, "size").IsNull() ? InputRecipe::Resize::Crop
                                                                      : InputRecipe::Resize::Stretch,
                             .normalisation = Normalisation::imageNet(true),
                             .roundsSides = true};
    }
    if (const YAML::Node crop = child(child(step, "CropImage"), "size"); !crop.IsNull() && config.classifier) {
        const cv::Size before = std::exchange(config.classifier->size, sizeOf(crop));
        config.classifier->resize = InputRecipe::Resize::Crop;
        config.classifier->cropShare =
            std::min(static_cast<float>(sizeOf(crop).height) / static_cast<float>(before.height), 1.0F);
    }
    Normalisation& colours = config.classifier ? config.classifier->normalisation : config.detectionColours;
    readInto(colours.mean, child(child(step, "NormalizeImage"), "mean"));
    readInto(colours.deviation, child(child(step, "NormalizeImage"), "std"));
}

/// PaddleDetection names its steps in another way, and gives a size's height first.
void readLayoutPreparation(const YAML::Node& step, StageConfig& config) {
    if (const YAML::Node size = child(step, "target_size"); !size.IsNull()) {
        const cv::Size turned = sizeOf(size);
        config.layoutSize = cv::Size(turned.height, turned.width);
    }
    if (const YAML::Node kind = child(step, "norm_type"); kind.IsNull() || kind.as<std::string>() != "none") {
        readInto(config.layoutColours.mean, child(step, "mean"));
        readInto(config.layoutColours.deviation, child(step, "std"));
    }
}

void readDetection(const YAML::Node& after, Settings& settings) {
    for (const auto& [stated, key] : {std::pair{"thresh", "pixel-threshold"},
                                      {"box_thresh", "box-threshold"},
                                      {"unclip_ratio", "unclip-ratio"},
                                      {"max_candidates", "max-boxes"}}) {
        if (const YAML::Node value = child(after, stated); !value.IsNull()) {
            settings.set(key, value.as<float>());
        }
    }
    if (const YAML::Node dilates = child(after, "use_dilation"); !dilates.IsNull()) {
        settings.choose("dilation", dilates.as<bool>());
    }
    if (const YAML::Node mode = child(after, "score_mode"); !mode.IsNull()) {
        settings.choose("box-score", mode.as<std::string>() == "slow");
    }
}

StageConfig parse(std::string text) {
    if (text.find('\n') == std::string::npos) {
        std::ranges::replace(text, '\r', '\n'); // YAML allows such line ends, and yaml-cpp does not.
    }
    StageConfig config;
    const YAML::Node root = YAML::Load(text);
    for (const YAML::Node& step : child(child(root, "PreProcess"), "transform_ops")) {
        readPreparation(step, config);
    }
    for (const YAML::Node& step : child(root, "Preprocess")) {
        readLayoutPreparation(step, config);
    }
    const YAML::Node after = child(root, "PostProcess");
    readDetection(after, config.detection);
    // Aliases could make a small file repeat a long entry very often.
    std::size_t bytes = 0;
    const auto entryOf = [&](const YAML::Node& entry) {
        std::string value = entry.IsNull() ? "~" : entry.as<std::string>();
        require((bytes += value.size()) <= kMaxTextBytes, "its lists are too long");
        require(isUtf8(value), "line ", entry.Mark().line + 1, " is not UTF-8 text; save the file as UTF-8");
        return value;
    };
    for (const YAML::Node& label : child(after.IsNull() ? root : child(after, "Topk"), "label_list")) {
        config.labels.push_back(entryOf(label));
    }
    // An unquoted tilde is YAML's null, and no other single character is.
    for (const YAML::Node& entry : child(after, "character_dict")) {
        config.characters.push_back(entryOf(entry));
    }
    return config;
}

} // namespace

StageConfig parseStageConfig(const std::string& text) {
    try {
        return parse(text);
    } catch (const YAML::Exception& error) {
        fail(ErrorKind::BadModel, error.mark.is_null() ? "" : join("line ", error.mark.line + 1, ": "), error.msg);
    }
}

StageConfig readStageConfig(const std::filesystem::path& network) {
    for (const std::string& name : {network.stem().string() + ".yml", std::string("inference.yml")}) {
        if (const std::filesystem::path file = findEntry(network.parent_path(), name); !file.empty()) {
            StageConfig config =
                within(file.string(), [&] { return parseStageConfig(readModelFile(file, kMaxTextBytes)); });
            config.file = file;
            return config;
        }
    }
    return {};
}

} // namespace glyphscope
