#include "core/base/json.h"
#include "core/import/huggingface/importer.h"
#include "core/import/refusals.h"

#include <charconv>

namespace glyphscope::huggingface {
namespace {

/// Newer files write null where older ones leave a key out.
template <typename T>
T valueOr(const Json& object, const char* key, T fallback) {
    if (!object.contains(key) || object.at(key).is_null()) {
        return fallback;
    }
    if constexpr (std::is_same_v<T, Dim>) {
        return wholeNumber(object.at(key));
    } else {
        return object.at(key).get<T>();
    }
}

std::vector<std::string> labelsOf(const Json& root) {
    if (!root.contains("id2label") || root.at("id2label").is_null()) {
        return {};
    }
    const auto& names = root.at("id2label").get_ref<const Json::object_t&>();
    std::vector<std::string> labels(names.size());
    for (const auto& [key, name] : names) {
        std::size_t index = 0;
        require(std::from_chars(key.data(), key.data() + key.size(), index).ec == std::errc() && index < labels.size(),
                "id2label has ", labels.size(), " entries, so it cannot have one for '", key, "'");
        labels[index] = name.get<std::string>();
    }
    return labels;
}

void requireText(const Json& object, const char* key, const std::string& supported, MissingFeatures& missing) {
    if (const auto value = valueOr(object, key, supported); value != supported) {
        missing.add(join(key, '=', value));
    }
}

void readResNet(const Json& object, Config& config, MissingFeatures& missing) {
    requireText(object, "hidden_act", "relu", missing);
    config.firstStageShrinks = valueOr(object, "downsample_in_first_stage", false);
    config.strideBeforeBottleneck = valueOr(object, "downsample_in_bottleneck", false);
}

void readDetr(const Json& root, Config& config, MissingFeatures& missing) {

    config.encoderLayers = valueOr<Dim>(root, "encoder_layers", 6);
    config.decoderLayers = valueOr<Dim>(root, "decoder_layers", 6);
    config.encoderHeads = valueOr<Dim>(root, "encoder_attention_heads", 8);
    config.decoderHeads = valueOr<Dim>(root, "decoder_attention_heads", 8);
    config.lastStageDilates = valueOr(root, "dilation", false);
    requireText(root, "position_embedding_type", "sine", missing);
    if (valueOr<std::string>(root, "activation_function", "relu") == "gelu") {
        config.activation = Function::Gelu;
    } else {
        requireText(root, "activation_function", "relu", missing);
    }

    const Json backbone = valueOr(root, "backbone_config", Json::object());
    const auto family = valueOr<std::string>(backbone, "model_type", "timm_backbone");
    const auto name = valueOr(backbone, "backbone", valueOr<std::string>(root, "backbone", "resnet50"));
    const std::set<std::string> plain{"resnet18", "resnet34", "resnet50", "resnet101", "resnet152"};
    if (family == "resnet") {
        readResNet(backbone, config, missing);
        config.lastStageDilates = false; // Only timm's backbones heed it.
    } else if (family != "timm_backbone" || !plain.contains(name.substr(0, name.find('.')))) {
        missing.add(join("the backbone ", family == "timm_backbone" ? name : family));
    }
}

/// A count or a side, small enough to compute with.
Dim sizeOr(const Json& object, const char* key, Dim usual) {
    const Dim size = valueOr(object, key, usual);
    require(size > 0 && size <= 4096, "its ", std::string(key), " of ", size, " is not between 1 and 4096");
    return size;
}

Shape listOr(const Json& object, const char* key, const Shape& usual) {
    return object.contains(key) && !object.at(key).is_null() ? wholeNumbers(object.at(key)) : usual;
}

void requireList(const Json& object, const char* key, const Shape& supported, MissingFeatures& missing) {
    if (const Shape value = listOr(object, key, supported); value != supported) {
        missing.add(join(key, '=', toString(value)));
    }
}

void readSam(const Json& root, Config& config, MissingFeatures& missing) {
    const Json vision = valueOr(root, "vision_config", Json::object());
    requireText(vision, "hidden_act", "gelu", missing);
    config.imageSide = sizeOr(vision, "image_size", 1024);
    config.decoderHeads = sizeOr(valueOr(root, "mask_decoder_config", Json::object()), "num_attention_heads", 8);
    const Shape global = listOr(vision, "global_attn_indexes", {2, 5, 8, 11});
    for (Dim index = 0; index < sizeOr(vision, "num_hidden_layers", 12); ++index) {
        config.blocks.push_back({sizeOr(vision, "num_attention_heads", 12),
                                 std::ranges::count(global, index) > 0 ? 0 : sizeOr(vision, "window_size", 14)});
    }
}

void readSam2(const Json& root, Config& config, MissingFeatures& missing) {
    constexpr Dim kLargest = 256;
    const Json vision = valueOr(root, "vision_config", Json::object());
    const Json backbone = valueOr(vision, "backbone_config", Json::object());
    requireText(backbone, "model_type", "sam2_hiera_det_model", missing);
    requireText(backbone, "hidden_act", "gelu", missing);
    requireList(backbone, "query_stride", {2, 2}, missing);
    requireList(backbone, "patch_stride", {4, 4}, missing);
    requireList(vision, "fpn_top_down_levels", {2, 3}, missing);
    config.imageSide = sizeOr(valueOr(root, "prompt_encoder_config", Json::object()), "image_size", 1024);
    config.decoderHeads = sizeOr(valueOr(root, "mask_decoder_config", Json::object()), "num_attention_heads", 8);
    const std::array stages{listOr(backbone, "blocks_per_stage", {1, 2, 7, 2}),
                            listOr(backbone, "num_attention_heads_per_stage", {1, 2, 4, 8}),
                            listOr(backbone, "window_size_per_stage", {8, 4, 14, 7})};
    for (const Shape& list : stages) {
        require(list.size() == 4 && std::ranges::min(list) > 0 && std::ranges::max(list) <= kLargest,
                "its four stages cannot have the sizes ", toString(list));
    }
    const auto& [depths, heads, windows] = stages;
    const Shape global = listOr(backbone, "global_attention_blocks", {5, 7, 9});
    for (std::size_t stage = 0; stage < depths.size(); ++stage) {
        for (Dim block = 0; block < depths[stage]; ++block) {
            const bool pools = stage > 0 && block == 0;
            const bool isGlobal = std::ranges::count(global, std::ssize(config.blocks)) > 0;
            config.blocks.push_back({heads[stage], isGlobal ? 0 : windows[pools ? stage - 1 : stage], pools});
        }
    }
}

void readOwlVit(const Json& root, Config& config, MissingFeatures& missing) {
    const Json vision = valueOr(root, "vision_config", Json::object());
    const Json text = valueOr(root, "text_config", Json::object());
    requireText(vision, "hidden_act", "quick_gelu", missing);
    requireText(text, "hidden_act", "quick_gelu", missing);
    config.imageSide = sizeOr(vision, "image_size", 768);
    config.encoderHeads = sizeOr(vision, "num_attention_heads", 12);
    config.decoderHeads = sizeOr(text, "num_attention_heads", 8);
}

struct Family {
    const char* modelType;
    const char* className;
    Config::Architecture architecture;
    void (*read)(const Json& root, Config& config, MissingFeatures& missing);
};

constexpr std::array kFamilies{
    Family{"detr", "DetrForObjectDetection", Config::Architecture::Detr, readDetr},
    Family{"table-transformer", "TableTransformerForObjectDetection", Config::Architecture::Detr, readDetr},
    Family{"resnet", "ResNetForImageClassification", Config::Architecture::ResNet, readResNet},
    Family{"sam", "SamModel", Config::Architecture::Sam, readSam},
    Family{"sam2", "Sam2Model", Config::Architecture::Sam2, readSam2},
    Family{"sam2_video", "Sam2VideoModel", Config::Architecture::Sam2, readSam2},
    Family{"owlvit", "OwlViTForObjectDetection", Config::Architecture::OwlVit, readOwlVit}};

} // namespace

std::vector<std::string> parseLabels(std::string_view json) {
    const Json root = parseJson(json);
    return readingJson("a Hugging Face config", [&] { return labelsOf(root); });
}

Config parseConfig(std::string_view json) {
    const Json root = parseJson(json);
    return readingJson("a Hugging Face config", [&] {
        const auto family = root.at("model_type").get<std::string>();
        const auto* known = std::ranges::find(kFamilies, family, &Family::modelType);
        const std::string usual = known != kFamilies.end() ? known->className : family;
        const auto architectures = valueOr(root, "architectures", std::vector{usual});
        const std::string architecture = architectures.empty() ? usual : architectures.front();
        if (architecture != usual || known == kFamilies.end()) {
            std::array<std::string, kFamilies.size()> names;
            std::ranges::transform(kFamilies, names.begin(), &Family::className);
            fail(ErrorKind::Unsupported, architecture,
                 " is not supported. Of Hugging Face's architectures, Glyphscope runs ", listed(names),
                 "; export others to ONNX");
        }
        Config config{.architecture = known->architecture,
                      .format = join("Hugging Face ", architecture, ", transformers ",
                                     valueOr<std::string>(root, "transformers_version", "of unknown version")),
                      .labels = labelsOf(root),
                      .channels = valueOr<Dim>(root, "num_channels", 3),
                      .normalisesFirst = family == "table-transformer"};
        MissingFeatures missing;
        known->read(root, config, missing);
        missing.throwIfAny();
        return config;
    });
}

} // namespace glyphscope::huggingface
