#include "core/import/onnx/einsum.h"

namespace glyphscope::onnx_import {
namespace {

bool hasLetter(const std::string& term, char letter) {
    return term.find(letter) != std::string::npos;
}

std::string parseEinsumTerm(std::string term) {
    const std::size_t dots = term.find("...");
    const auto isLetter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
    require(std::ranges::count_if(term, isLetter) + (dots != std::string::npos ? 3 : 0) == std::ssize(term) &&
                term.size() <= kMaxRank + 3,
            "its equation has a term that is not understood");
    return dots != std::string::npos ? term.erase(dots, 2) : term;
}

op::Einsum parseEinsum(std::string equation) {
    std::erase(equation, ' ');
    const std::size_t arrow = equation.find("->");
    const std::string left = equation.substr(0, arrow);
    op::Einsum einsum;
    for (std::size_t start = 0; start <= left.size();) {
        const std::size_t end = std::min(left.find(',', start), left.size());
        einsum.terms.push_back(parseEinsumTerm(left.substr(start, end - start)));
        start = end + 1;
    }
    if (arrow != std::string::npos) {
        einsum.result = parseEinsumTerm(equation.substr(arrow + 2));
        return einsum;
    }
    // Without a result, it has the dots and then the letters that occur once, sorted.
    einsum.result = hasLetter(left, '.') ? "." : "";
    for (char letter = 'A'; letter <= 'z'; ++letter) {
        einsum.result.append(std::ranges::count(left, letter) == 1 ? 1 : 0, letter);
    }
    return einsum;
}

/// Two terms without dots, in which each letter occurs once, and in two or three of the terms and the result.
bool isContraction(const op::Einsum& einsum) {
    if (einsum.terms.size() != 2) {
        return false;
    }
    const std::array all{einsum.terms[0], einsum.terms[1], einsum.result};
    const std::string letters = all[0] + all[1] + all[2];
    return std::ranges::all_of(letters, [&](char letter) {
        const auto hasItOnce = [letter](const std::string& term) { return std::ranges::count(term, letter) <= 1; };
        return letter != '.' && std::ranges::count(letters, letter) > 1 && std::ranges::all_of(all, hasItOnce);
    });
}

void emitContraction(SourceNode& node, const op::Einsum& einsum) {
    std::string batch;
    std::string summed;
    std::array<std::string, 2> own;
    for (const char letter : einsum.terms[0]) {
        (!hasLetter(einsum.terms[1], letter) ? own[0] : hasLetter(einsum.result, letter) ? batch : summed) += letter;
    }
    std::ranges::copy_if(einsum.terms[1], std::back_inserter(own[1]),
                         [&](char letter) { return !hasLetter(einsum.terms[0], letter); });

    const auto reorder = [&](ValueId x, const std::string& from, const std::string& to) {
        std::vector<Dim> order(to.size());
        std::ranges::transform(to, order.begin(), [&](char letter) { return static_cast<Dim>(from.find(letter)); });
        return node.emit(op::Transpose{order}, {x});
    };
    const auto reshape = [&](ValueId x, const std::vector<ValueId>& sizes) {
        return node.emit(op::Reshape{.zeroCopiesInput = false}, {x, node.emit(op::Concat{0}, sizes)});
    };
    const op::ShapeOf batchSizes{0, std::ssize(batch)};
    const op::Reduce product{op::Reduce::Kind::Product};
    std::vector<ValueId> matrices;
    std::vector<ValueId> ownSizes;
    for (const std::size_t side : {0, 1}) {
        const ValueId x = reorder(node.input(side), einsum.terms[side], join(batch, own.at(side), summed));
        const Dim firstSummed = std::ssize(batch) + std::ssize(own.at(side));
        ownSizes.push_back(node.emit(op::ShapeOf{std::ssize(batch), firstSummed}, {x}));
        matrices.push_back(reshape(x, {node.emit(batchSizes, {x}), node.emit(product, {ownSizes.back()}),
                                       node.emit(product, {node.emit(op::ShapeOf{firstSummed}, {x})})}));
    }
    const ValueId result = node.emit(op::MatMul{.transposeB = true}, matrices);
    reorder(reshape(result, {node.emit(batchSizes, {result}), ownSizes[0], ownSizes[1]}), batch + own[0] + own[1],
            einsum.result);
}

} // namespace

void translateEinsum(SourceNode& node) {
    const std::optional<std::string> equation = node.take<std::string>("equation");
    require(equation.has_value(), "its equation is missing");
    const op::Einsum einsum = parseEinsum(equation.value_or(""));
    if (node.inputs.size() == 2 && isContraction(einsum)) {
        emitContraction(node, einsum);
    } else {
        node.emit(einsum);
    }
}

} // namespace glyphscope::onnx_import
