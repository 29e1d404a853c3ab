#include "core/vision/line_recogniser.h"

#include "core/passes/optimise.h"
#include "core/vision/line_packs.h"

namespace glyphscope {
namespace {

/// Whether `value` comes from a softmax, perhaps through a few steps that only move or scale it.
bool holdsProbabilities(const Graph& graph, ValueId value, int steps = 8) {
    const auto node = std::ranges::find(graph.nodes, value, [](const Node& each) { return each.outputs.front(); });
    if (node == graph.nodes.end()) {
        return false;
    }
    if (const auto* softmax = node->as<op::Softmax>()) {
        return !softmax->logarithm;
    }
    const bool passesOn = isView(node->op) || node->as<op::Transpose>() != nullptr ||
                          node->as<op::Binary>() != nullptr || node->as<op::Cast>() != nullptr;
    return passesOn && steps > 0 && holdsProbabilities(graph, node->input(0), steps - 1);
}

/// Ends the network in its best class per step, so that thousands of scores never leave the device.
Graph withBestClass(Graph graph) {
    const ValueId scores = graph.outputs.front();
    graph.add(op::BestClass{!holdsProbabilities(graph, scores)}, {scores}, "best class");
    graph.outputs = graph.nodes.back().outputs;
    return graph;
}

} // namespace

LineRecogniser::LineRecogniser(std::string name, Graph graph, Alphabet alphabet,
                               const std::shared_ptr<Backend>& backend)
    : session_(std::move(name), optimise(withBestClass(std::move(graph)), backend->evaluate), backend),
      alphabet_(std::move(alphabet)) {}

std::vector<TextLine> LineRecogniser::read(const std::vector<int>& widths,
                                           const std::function<LineInput(std::size_t)>& inputOf,
                                           const ReadOptions& options) {
    std::vector<TextLine> lines(widths.size());
    const auto prepare = [&](std::size_t index) {
        const LineInput input = inputOf(index);
        lines[index].box = input.box;
        return input.pixels;
    };
    runLines(session_, widths, options, prepare, [&](std::size_t index, const Tensors& best) {
        lines[index] = decodeCtc(best[0].ints(), best[1].floats(), alphabet_, lines[index].box);
    });
    return lines;
}

} // namespace glyphscope
