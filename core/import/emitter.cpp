#include "core/import/emitter.h"

namespace glyphscope {

ValueId Emitter::emit(Op operation, std::vector<ValueId> operands) {
    const ValueId first = graph_.add(std::move(operation), std::move(operands), name_);
    graph_.nodes.back().origin = origin_;
    results = graph_.nodes.back().outputs;
    return first;
}

ValueId Emitter::slice(ValueId x, Dim axis, Dim start, Dim end) {
    return emit(op::Slice{}, {x, list({start}), list({end}), list({axis})});
}

// All but the last node read constants only, and are folded.
ValueId Emitter::batchNorm(ValueId x, const BatchNorm& norm, float epsilon) {
    using enum op::Binary::Kind;
    const ValueId factor = emit(Div, norm.scale, emit(Function::Sqrt, emit(Add, norm.variance, scalar(epsilon))));
    const ValueId shift = emit(Sub, norm.bias, emit(Mul, norm.mean, factor));
    return emit(op::ChannelAffine{}, {x, factor, shift});
}

} // namespace glyphscope
