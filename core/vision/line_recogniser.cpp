#include "core/vision/line_recogniser.h"

#include "core/vision/network.h"

namespace glyphscope {
namespace {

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
    : session_(Session::optimised(std::move(name), alphabet.end ? std::move(graph) : withBestClass(std::move(graph)),
                                  backend)),
      alphabet_(std::move(alphabet)) {}

std::vector<Region> LineRecogniser::read(const std::vector<int>& widths,
                                         const std::function<LineInput(std::size_t)>& inputOf,
                                         const ReadOptions& options) {
    std::vector<Region> lines(widths.size());
    const auto prepare = [&](std::size_t index) {
        LineInput input = inputOf(index);
        lines[index].box = input.box;
        return input;
    };
    runLines(*session_, widths, options, prepare, [&](std::size_t index, const Tensors& best) {
        const std::span<const float> probabilities = best.size() > 1 ? best[1].floats() : std::span<float>();
        Region& line = lines[index];
        line = alphabet_.end ? decodeAttention(best[0].ints(), probabilities, alphabet_, line.box)
                             : decodeCtc(best[0].ints(), probabilities, alphabet_, line.box);
    });
    return lines;
}

} // namespace glyphscope
