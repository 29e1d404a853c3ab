#pragma once

#include "core/graph/graph.h"
#include "core/import/huggingface/safetensors.h"

namespace glyphscope::huggingface {

/// What a config.json says that the weights do not.
struct Config {
    enum class Architecture { Detr, ResNet, Sam, Sam2, OwlVit };

    /// A block of SAM's or SAM 2's image encoder.
    struct Block {
        Dim heads = 1;
        Dim window = 0;     ///< Its side; 0 if the block attends to the whole image.
        bool pools = false; ///< It halves the sides, and starts a stage.
    };

    Architecture architecture = Architecture::ResNet;
    std::string format{};
    std::vector<std::string> labels{};

    Dim channels = 3;
    bool firstStageShrinks = false;
    bool strideBeforeBottleneck = false;
    bool lastStageDilates = false;

    Dim encoderLayers = 0;
    Dim decoderLayers = 0;
    Dim encoderHeads = 0;
    Dim decoderHeads = 0;
    Function activation = Function::Relu;
    /// As in Table Transformer: each layer norm comes before its sublayer, and the encoder ends in one more.
    bool normalisesFirst = false;

    Dim imageSide = 0; ///< For SAM, SAM 2 and OWL-ViT. The last has its text's heads in `decoderHeads`.
    std::vector<Block> blocks{};
};

/// Refuses other architectures by name.
Config parseConfig(std::string_view json);

/// The id2label of any architecture's config.json; none if it has none.
std::vector<std::string> parseLabels(std::string_view json);

/// A model that takes prompts is two networks.
enum class Part { Image, Prompt };

/// ResNet gives logits [N, classes]. DETR gives logits [N, queries, classes + 1], the last for "no object", and boxes
/// [N, queries, 4]: centre and size, as fractions of the image.
/// The others are described in segment_anything.h and owl_vit.h.
Graph buildNetwork(const Config& config, const Safetensors& weights, Part part = Part::Image);

} // namespace glyphscope::huggingface
