#include "core/base/error.h"
#include "core/graph/op_geometry.h"
#include "core/passes/rules.h"

namespace glyphscope::passes {
namespace {

/// Small scores stay in the cache, and a GPU multiplies them on its tensor cores.
constexpr Dim kLeastFusedScores = Dim{1} << 22;

struct SpeltAttention {
    Editor::Match match;
    std::vector<ValueId> inputs = std::vector<ValueId>(6, kAbsent);

    /// The node that wrote `value`, if it is a T. It joins the match.
    template <typename T>
    const Node* take(const Editor& editor, ValueId value) {
        const Node* node = editor.producerIf<T>(value);
        if (node != nullptr) {
            match.push_back(node);
        }
        return node;
    }
};

bool isBareProduct(const Node& node) {
    const auto* product = node.as<op::MatMul>();
    return product != nullptr && !product->transposeA && product->epilogue.isEmpty() &&
           node.input(Epilogue::kBiasInput) == kAbsent;
}

/// Segment Anything's: the scores as [..., rows, columns], plus a term for each row, plus one for each column.
/// Returns the scores without them.
ValueId takeGridTerms(const Editor& editor, ValueId scores, SpeltAttention& found) {
    const Node* flat = found.take<op::Reshape>(editor, scores);
    const Node* sum = flat;
    for (const std::size_t input : {op::Attention::kColumnInput, op::Attention::kRowInput}) {
        sum = found.take<op::Binary>(editor, sum->input(0));
        if (sum == nullptr || !isBinary(*sum, op::Binary::Kind::Add)) {
            return kAbsent;
        }
        const Shape* grid = editor.sampleShape(sum->input(0));
        const Shape* terms = editor.sampleShape(sum->input(1));
        if (grid == nullptr || terms == nullptr || grid->size() < 3) {
            return kAbsent;
        }
        Shape wanted = *grid;
        wanted.end()[input == op::Attention::kRowInput ? -1 : -2] = 1;
        if (*terms != wanted) {
            return kAbsent;
        }
        found.inputs[input] = sum->input(1);
    }
    const Node* split = found.take<op::Reshape>(editor, sum->input(0));
    return split != nullptr ? split->input(0) : kAbsent;
}

/// Returns the product of queries and keys.
ValueId takeTerms(const Editor& editor, ValueId scores, SpeltAttention& found) {
    if (editor.producerIf<op::Reshape>(scores) != nullptr) {
        return takeGridTerms(editor, scores, found);
    }
    const Node* sum = editor.producerIf(scores, op::Binary::Kind::Add);
    if (sum == nullptr) {
        return scores;
    }
    const std::size_t side = editor.producerIf<op::MatMul>(sum->input(0)) != nullptr ? 0 : 1;
    found.match.push_back(sum);
    found.inputs[op::Attention::kBiasInput] = sum->input(1 - side);
    return sum->input(side);
}

bool givesShapeOf(const Editor& editor, const op::Attention& attention, const SpeltAttention& found, ValueId result) {
    AttentionInputs shapes{};
    for (std::size_t input = 0; input < shapes.size(); ++input) {
        shapes.at(input) = editor.sampleShape(found.inputs[input]);
        if (shapes.at(input) == nullptr && found.inputs[input] != kAbsent) {
            return false;
        }
    }
    try {
        return attentionGeometry(attention, shapes).output == *editor.sampleShape(result);
    } catch (const Error&) {
        return false;
    }
}

} // namespace

void recogniseAttention(Editor& editor, const Node& node) {
    if (!isBareProduct(node) || node.input(Epilogue::kResidualInput) != kAbsent || node.as<op::MatMul>()->transposeB ||
        node.as<op::MatMul>()->alpha != 1 || editor.sampleShape(node.outputs.front()) == nullptr) {
        return;
    }
    SpeltAttention found{{&node}};
    const Node* softmax = found.take<op::Softmax>(editor, node.input(0));
    const Shape* scores = editor.sampleShape(node.input(0));
    if (softmax == nullptr || scores == nullptr || elementCount(*scores) < kLeastFusedScores ||
        softmax->as<op::Softmax>()->logarithm ||
        axisIndex(softmax->as<op::Softmax>()->axis, scores->size()) + 1 != scores->size()) {
        return;
    }
    const ValueId bare = takeTerms(editor, softmax->input(0), found);
    const Node* product = found.take<op::MatMul>(editor, bare);
    if (product == nullptr || !isBareProduct(*product) || editor.sampleShape(bare) == nullptr ||
        *editor.sampleShape(bare) != *scores) {
        return;
    }
    if (const ValueId residual = product->input(Epilogue::kResidualInput); residual != kAbsent) {
        if (found.inputs[op::Attention::kBiasInput] != kAbsent) {
            return;
        }
        found.inputs[op::Attention::kBiasInput] = residual;
    }
    std::ranges::copy(std::array{product->input(0), product->input(1), node.input(1)}, found.inputs.begin());
    const op::Attention attention{1, product->as<op::MatMul>()->alpha, !product->as<op::MatMul>()->transposeB};
    if (givesShapeOf(editor, attention, found, node.outputs.front())) {
        editor.fuse(found.match, attention, found.inputs);
    }
}

} // namespace glyphscope::passes
