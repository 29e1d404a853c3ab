#include "core/passes/half_values.h"

namespace glyphscope {
namespace {

bool isProduct(const Node& node) {
    return node.as<op::Conv>() != nullptr || node.as<op::ConvTranspose>() != nullptr ||
           node.as<op::MatMul>() != nullptr || node.as<op::ExpandProject>() != nullptr ||
           node.as<op::Attention>() != nullptr || node.as<op::Lstm>() != nullptr ||
           (node.as<op::BestClass>() != nullptr && node.input(1) != kAbsent);
}

/// Whether moderate operands can give results that a half cannot hold.
bool widensRange(const Node& node) {
    if (const auto* unary = node.as<op::Unary>()) {
        return unary->activation.function == Function::Exp || unary->activation.function == Function::Reciprocal;
    }
    if (const auto* reduce = node.as<op::Reduce>()) {
        return reduce->kind == op::Reduce::Kind::Sum || reduce->kind == op::Reduce::Kind::Product;
    }
    const auto* binary = node.as<op::Binary>();
    return binary != nullptr && (binary->kind == op::Binary::Kind::Pow ||
                                 (binary->kind == op::Binary::Kind::Mul && node.input(0) == node.input(1)));
}

/// Whether its results jump, so that rounding an operand could change them by far more, as for an index.
bool isDiscrete(const Node& node) {
    if (const auto* unary = node.as<op::Unary>()) {
        const Function function = unary->activation.function;
        return function == Function::Floor || function == Function::Ceil || function == Function::Round;
    }
    if (const auto* binary = node.as<op::Binary>()) {
        using enum op::Binary::Kind;
        return std::ranges::count(std::array{Mod, FMod, Equal, Less, LessOrEqual, Greater, GreaterOrEqual},
                                  binary->kind) > 0;
    }
    const auto* cast = node.as<op::Cast>();
    return cast != nullptr && cast->to != DataType::Float;
}

std::vector<bool> valuesBeforeProducts(const Graph& graph) {
    std::vector<bool> isBefore(graph.valueCount());
    for (std::size_t index = graph.nodes.size(); index-- > 0;) {
        const Node& node = graph.nodes[index];
        const bool passesOn = !isDiscrete(node) &&
                              std::ranges::any_of(node.outputs, [&](ValueId value) -> bool { return isBefore[value]; });
        for (const ValueId value : node.inputs) {
            if (value != kAbsent && (passesOn || isProduct(node))) {
                isBefore[value] = true;
            }
        }
    }
    return isBefore;
}

} // namespace

std::vector<bool> valuesForHalves(const Graph& graph) {
    const std::vector<bool> isBeforeProduct = valuesBeforeProducts(graph);
    std::vector<bool> isHalf(graph.valueCount());
    for (const GraphInput& input : graph.inputs) {
        isHalf[input.value] = isBeforeProduct[input.value];
    }
    for (const Node& node : graph.nodes) {
        const bool readsHalves =
            std::ranges::any_of(node.inputs, [&](ValueId value) { return value != kAbsent && isHalf[value]; });
        for (const ValueId value : node.outputs) {
            isHalf[value] = isBeforeProduct[value] && (isProduct(node) || (readsHalves && !widensRange(node)));
        }
    }
    return isHalf;
}

} // namespace glyphscope
