#pragma once

#include "core/graph/inference.h"
#include "core/import/importer.h"
#include "core/runtime/session.h"
#include "core/vision/networks/stage_config.h"

namespace glyphscope {

/// An imported network, and what it is for. That is found from what it computes, never from its name.
struct Network : ImportedModel {
    enum class Role {
        TextDetector,
        Orientation,
        TextRecogniser,
        Classifier,
        ObjectDetector,
        LayoutDetector,
        TableRecogniser,
        Segmenter,
        MaskDecoder,
        OpenVocabularyDetector,
        Unknown
    };

    StageConfig config{};
    Role role = Role::Unknown;
    /// An input that it takes, and the shapes of the outputs for that. Empty where its format tells the role.
    Shape sampleInput{};
    std::vector<Shape> sampleOutputs{};

    /// A dimension of the input that is fixed; otherwise kDynamic.
    Dim fixedSize(std::size_t axis) const;
    /// The fixed one, or else the one that it was exported with; otherwise kDynamic.
    Dim usualSize(std::size_t axis) const;
    /// Empty if there is none.
    std::string metadata(const std::string& key) const;
    template <typename T>
    bool contains() const {
        return std::ranges::any_of(graph.nodes, [](const Node& node) { return node.as<T>() != nullptr; });
    }

    /// Whether its first outputs are shaped like DETR's: scores and a box for each query.
    bool givesScoresAndBoxes() const;

    /// Gives a recipe the batch, channels and size that the network insists on.
    void fitRecipe(InputRecipe& recipe) const;
    /// The files that it was read from.
    std::vector<std::filesystem::path> sources() const;
    /// Takes the graph.
    std::unique_ptr<Session> intoSession(const std::shared_ptr<Backend>& backend);
};

const char* nameOf(Network::Role role);

/// Keeps only the outputs that its role needs. Errors name the file.
Network loadNetwork(const std::filesystem::path& file, const ImportOptions& options, HostEvaluator evaluate);

/// Whether `value` comes from a softmax, perhaps through a few steps that only move or scale it.
bool holdsProbabilities(const Graph& graph, ValueId value);

/// The strides of YOLO's feature maps, if they have this many cells together at this input size. Otherwise none.
std::vector<Dim> stridesForCells(Dim cells, Dim width, Dim height);

/// Two numbers above 0, as Ultralytics writes them into metadata: "[640, 480]".
std::optional<Pair> pairIn(const std::string& text);

} // namespace glyphscope
