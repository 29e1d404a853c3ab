#include "core/import/emitter.h"

#include "core/base/error.h"

namespace glyphscope {

ValueId Subgraph::capture(const Graph& outer, ValueId value) {
    if (outer.constant(value) != nullptr) {
        const ValueId own = graph.addValue();
        graph.constants[own] = outer.constants[value];
        return own;
    }
    captured.push_back(value);
    return graph.addInput({}, DataType::Float, std::nullopt); // Its type shows when it runs.
}

ValueId Emitter::emit(Op operation, std::vector<ValueId> operands) {
    const ValueId first = graph_.add(std::move(operation), std::move(operands), name_);
    graph_.nodes.back().origin = origin_;
    results = graph_.nodes.back().outputs;
    return first;
}

ValueId Emitter::slice(ValueId x, Dim axis, Dim start, Dim end) {
    return emit(op::Slice{}, {x, list({start}), list({end}), list({axis})});
}

ValueId Emitter::emitLoop(Subgraph body, std::vector<ValueId> operands) {
    require(operands.size() >= op::Loop::kFirstCarried &&
                operands.size() + body.captured.size() == body.graph.inputs.size(),
            "its body does not take its inputs");
    const std::size_t carried = operands.size() - op::Loop::kFirstCarried;
    require(body.graph.outputs.size() > std::max<std::size_t>(carried, 1), "its body has too few outputs");
    operands.insert(operands.end(), body.captured.begin(), body.captured.end());
    require(std::count(operands.begin() + op::Loop::kFirstCarried, operands.end(), kAbsent) == 0,
            "its input is missing");
    return emit(op::Loop{std::make_shared<const Graph>(std::move(body.graph)), carried}, std::move(operands));
}

ValueId Emitter::emitIf(ValueId condition, Subgraph whenTrue, Subgraph whenFalse) {
    require(!whenTrue.graph.outputs.empty() && whenTrue.graph.outputs.size() == whenFalse.graph.outputs.size(),
            "its branches differ in their number of outputs");
    std::vector<ValueId> operands{condition};
    op::If choice;
    for (std::size_t index = 0; Subgraph * branch : {&whenTrue, &whenFalse}) {
        require(branch->graph.inputs.size() == branch->captured.size(), "a branch cannot have inputs");
        operands.insert(operands.end(), branch->captured.begin(), branch->captured.end());
        choice.branches.at(index++) = std::make_shared<const Graph>(std::move(branch->graph));
    }
    require(std::ranges::count(operands, kAbsent) == 0, "its input is missing");
    return emit(std::move(choice), std::move(operands));
}

// All but the last node read constants only, and are folded.
ValueId Emitter::batchNorm(ValueId x, const BatchNorm& norm, float epsilon) {
    using enum op::Binary::Kind;
    const ValueId factor = emit(Div, norm.scale, emit(Function::Sqrt, emit(Add, norm.variance, scalar(epsilon))));
    const ValueId shift = emit(Sub, norm.bias, emit(Mul, norm.mean, factor));
    return emit(op::ChannelAffine{}, {x, factor, shift});
}

} // namespace glyphscope
