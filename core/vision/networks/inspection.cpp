#include "core/vision/networks/inspection.h"

#include "core/vision/networks/network.h"

namespace glyphscope {
namespace {

using Role = Network::Role;

std::vector<Shape> usualShapes(const Network& network) {
    if (network.role == Role::TextRecogniser || network.role == Role::Orientation ||
        (!network.sampleInput.empty() && !network.metadata("imgsz").empty())) {
        return {network.sampleInput};
    }
    if (network.role == Role::TableRecogniser) {
        return sampleInputShapes(network.graph, 488);
    }
    if (network.role == Role::LayoutDetector) {
        return sampleInputShapes(network.graph, network.config.layoutSize ? network.config.layoutSize->height : 800);
    }
    return sampleInputShapes(network.graph, network.role == Role::Classifier ? 224 : 640);
}

} // namespace

Inspection inspectNetwork(const std::filesystem::path& file, const std::filesystem::path& weights,
                          const std::vector<Shape>& inputs, HostEvaluator evaluate) {
    const ImportOptions options{weights, true};
    Network network = inputs.empty() ? loadNetwork(file, options, evaluate) : Network{importModel(file, options)};
    Inspection found{network.file, network.graph.format, network.role == Role::Unknown ? "" : nameOf(network.role),
                     network.lacksWeights};
    within(network.file.string(), [&] {
        found.inputs = inputs.empty() ? usualShapes(network) : inputs;
        require(found.inputs.size() == network.graph.inputs.size(), "it has ", network.graph.inputs.size(),
                " inputs, but ", found.inputs.size(), " shapes were given");
        found.layers = layerTable(network.graph, found.inputs, evaluate);
        found.importedNodes = network.graph.nodes.size();
        found.optimisedNodes = optimise(std::move(network.graph), evaluate, &found.passes).nodes.size();
    });
    return found;
}

} // namespace glyphscope
