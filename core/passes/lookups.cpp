// A quantised tensor holds one of 256 values, so whatever is computed from it element by element is a table.
#include "core/passes/rules.h"

#include <algorithm>

namespace glyphscope::passes {
namespace {

constexpr Dim kEntries = std::tuple_size_v<Activation::Table>;

/// Null unless the value is written by Quantise or Lookup.
const Node* roundingBefore(const Editor& editor, ValueId value) {
    const Node* node = editor.producerIf(value, Function::Quantise);
    return node != nullptr ? node : editor.producerIf(value, Function::Lookup);
}

const Activation& activationOf(const Node& node) {
    return node.as<op::Unary>()->activation;
}

bool roundsAlike(const Node& a, const Node& b) {
    return a.input(0) == b.input(0) && activationOf(a).alpha == activationOf(b).alpha &&
           activationOf(a).beta == activationOf(b).beta;
}

/// What it gives for each multiple.
Tensor resultsOf(const Activation& rounding) {
    Tensor results(DataType::Float, {kEntries});
    for (Dim index = 0; index < kEntries; ++index) {
        results.floats()[index] =
            rounding.table ? rounding.table->at(index) : (rounding.beta + static_cast<float>(index)) * rounding.alpha;
    }
    return results;
}

bool mapsFloatsToFloats(const Node& node) {
    const auto* binary = node.as<op::Binary>();
    return node.as<op::Unary>() != nullptr || (binary != nullptr && !op::Binary::givesTruthValues(binary->kind));
}

} // namespace

void tabulate(Editor& editor, const Node& node) {
    if (!mapsFloatsToFloats(node)) {
        return;
    }
    Editor::Match roundings;
    std::vector<Tensor> operands;
    for (std::size_t side = 0; side < node.inputs.size(); ++side) {
        const Node* rounding = roundingBefore(editor, node.input(side));
        if (rounding != nullptr && (roundings.empty() || roundsAlike(*rounding, *roundings.front()))) {
            operands.push_back(resultsOf(activationOf(*rounding)));
            if (std::ranges::count(roundings, rounding) == 0) {
                roundings.push_back(rounding);
            }
        } else if (editor.scalar(node.input(side), node.input(1 - side)).has_value()) {
            operands.push_back(Tensor::scalar(editor.weights(node.input(side))->floats()[0]));
        } else {
            return;
        }
    }
    if (roundings.empty()) {
        return;
    }
    const Tensor results = editor.resultOf(node.op, operands, {kEntries});
    const auto table = std::make_shared<Activation::Table>();
    std::ranges::copy(results.floats(), table->begin());
    const Activation& first = activationOf(*roundings.front());
    const op::Unary lookup{{Function::Lookup, first.alpha, first.beta, table}};
    const ValueId x = roundings.front()->input(0);

    // One that others read too stays, until the last of them takes it over.
    std::erase_if(roundings, [&](const Node* each) { return !editor.isReadOnlyBy(each->outputs.front(), node); });
    roundings.insert(roundings.begin(), &node);
    editor.fuse(roundings, lookup, {x});
}

} // namespace glyphscope::passes
