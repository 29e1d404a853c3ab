#include "core/vision/line_recogniser.h"

#include "core/passes/optimise.h"

namespace glyphscope {
namespace {

/// A pack is full at this many input values: about 2,000 columns of a colour line. More would leave the cache.
constexpr Dim kPackValues = 300'000;

/// Ends the network in its best class per step, so that thousands of scores never leave the device.
Graph withBestClass(Graph graph) {
    const ValueId scores = graph.outputs.front();
    const bool hasSoftmax = std::ranges::any_of(graph.nodes, [&](const Node& node) {
        return node.as<op::Softmax>() != nullptr && node.outputs.front() == scores &&
               !node.as<op::Softmax>()->logarithm;
    });
    graph.add(op::BestClass{!hasSoftmax}, {scores}, "best class");
    graph.outputs = graph.nodes.back().outputs;
    return graph;
}

} // namespace

LineRecogniser::LineRecogniser(std::string name, Graph graph, Alphabet alphabet,
                               const std::shared_ptr<Backend>& backend)
    : session_(std::move(name), optimise(withBestClass(std::move(graph)), backend->evaluate), backend),
      alphabet_(std::move(alphabet)) {}

std::vector<TextLine> LineRecogniser::read(std::size_t count, const std::function<LineInput(std::size_t)>& inputOf,
                                           const ReadOptions& options) {
    std::vector<TextLine> lines;
    while (lines.size() < count) {
        std::vector<Tensors> pack;
        std::vector<Quad> boxes;
        for (Dim values = 0; values < kPackValues && std::ssize(pack) < std::max(options.batchSize, 1) &&
                             lines.size() + pack.size() < count;) {
            const LineInput input = inputOf(lines.size() + pack.size());
            values += input.pixels.count();
            pack.push_back({input.pixels});
            boxes.push_back(input.box);
        }
        const std::vector<Tensors> results = session_.runPacked(pack, options.run);
        for (std::size_t index = 0; index < results.size(); ++index) {
            lines.push_back(decodeCtc(results[index][0].ints(), results[index][1].floats(), alphabet_, boxes[index]));
        }
        options.report(static_cast<float>(lines.size()) / static_cast<float>(count));
    }
    return lines;
}

} // namespace glyphscope
