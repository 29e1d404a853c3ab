#include "core/vision/stage_config.h"

#include "core/import/files.h"

#include <yaml-cpp/yaml.h>

namespace glyphscope {
namespace {

constexpr std::uintmax_t kMostConfigBytes = 16 << 20;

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

int sideAt(const YAML::Node& list, std::size_t index) {
    constexpr int kLongestSide = 1024;
    const int side = list[index].as<int>();
    require(side > 0 && side <= kLongestSide, "an image size of ", side, " is out of range");
    return side;
}

void readPreparation(const YAML::Node& step, StageConfig& config) {
    if (const YAML::Node shape = child(child(step, "RecResizeImg"), "image_shape"); !shape.IsNull()) {
        config.lineHeight = sideAt(shape, 1);
    }
    if (const YAML::Node size = child(child(step, "ResizeImage"), "size"); !size.IsNull()) {
        config.orientation = {{sideAt(size, 0), sideAt(size, 1)}, true, Normalisation::imageNet(true)};
    }
    for (Normalisation* normalisation : {&config.detection.normalisation, &config.orientation.normalisation}) {
        readInto(normalisation->mean, child(child(step, "NormalizeImage"), "mean"));
        readInto(normalisation->deviation, child(child(step, "NormalizeImage"), "std"));
    }
}

StageConfig parse(const std::string& text) {
    StageConfig config;
    const YAML::Node root = YAML::Load(text);
    for (const YAML::Node& step : child(child(root, "PreProcess"), "transform_ops")) {
        readPreparation(step, config);
    }
    const YAML::Node after = child(root, "PostProcess");
    readInto(config.detection.pixelThreshold, child(after, "thresh"));
    readInto(config.detection.boxThreshold, child(after, "box_thresh"));
    readInto(config.detection.unclipRatio, child(after, "unclip_ratio"));
    readInto(config.detection.mostBoxes, child(after, "max_candidates"));
    require(config.detection.unclipRatio >= 0 && config.detection.unclipRatio <= 100, "unclip_ratio is out of range");
    // An unquoted tilde is YAML's null, and no other single character is.
    for (const YAML::Node& entry : child(after, "character_dict")) {
        config.characters.push_back(entry.IsNull() ? "~" : entry.as<std::string>());
    }
    return config;
}

} // namespace

StageConfig readStageConfig(const std::filesystem::path& network) {
    const std::vector<std::filesystem::path> neighbours =
        visibleEntries(std::filesystem::absolute(network).parent_path());
    for (const std::string& name : {lowerCase(network.stem().string()) + ".yml", std::string("inference.yml")}) {
        const auto file = std::ranges::find(
            neighbours, name, [](const std::filesystem::path& each) { return lowerCase(each.filename().string()); });
        if (file == neighbours.end()) {
            continue;
        }
        return within(file->string(), [&] {
            try {
                return parse(readFile(*file, kMostConfigBytes));
            } catch (const YAML::Exception& error) {
                fail(ErrorKind::BadModel, error.mark.is_null() ? "" : join("line ", error.mark.line + 1, ": "),
                     error.msg);
            }
        });
    }
    return {};
}

} // namespace glyphscope
