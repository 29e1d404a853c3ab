#include "core/import/onnx/source_node.h"

#include "core/graph/error.h"

namespace glyphscope::onnx_import {

void SourceNode::requireDefault(const std::string& name, Dim fallback) {
    if (const Dim value = integer(name, fallback); value != fallback) {
        refuse(join(name, '=', value));
    }
}

void SourceNode::refuse(const std::string& feature) {
    throw Error(ErrorKind::Unsupported, feature);
}

ValueId SourceNode::emit(Op operation, std::vector<ValueId> operands) {
    const ValueId first = graph_.add(std::move(operation), std::move(operands), name_);
    results = graph_.nodes.back().outputs;
    return first;
}

} // namespace glyphscope::onnx_import
