#pragma once

#include "core/import/attributes.h"
#include "core/import/emitter.h"

namespace glyphscope::onnx_import {

struct Quantisations;

enum class ByteKind { None, Signed, Unsigned };

/// An ONNX node while it is translated. Its `results` stand for its outputs.
class SourceNode : public Emitter, public Attributes {
public:
    SourceNode(Graph& graph, std::string name, int opset) : Emitter(graph, std::move(name)), opset_(opset) {}

    std::vector<ValueId> inputs;
    std::size_t outputCount = 0;
    Quantisations* quantisations = nullptr;
    /// Which of the inputs and results are bytes in the file. Both may be short.
    std::vector<ByteKind> bytes;
    std::vector<ByteKind> resultBytes;

    int opset() const { return opset_; }
    ValueId input(std::size_t index) const { return index < inputs.size() ? inputs[index] : kAbsent; }
    ByteKind inputBytes(std::size_t index) const { return index < bytes.size() ? bytes[index] : ByteKind::None; }
    /// Null unless the input is given and constant.
    const Tensor* constantInput(std::size_t index) const { return graph().constant(input(index)); }

    using Emitter::emit;
    ValueId emit(Op operation) { return emit(std::move(operation), inputs); }

private:
    int opset_;
};

using Translation = void (*)(SourceNode&);

/// Null for an operator that is not supported.
Translation translationOf(const std::string& type);

/// The type that stands for one of ONNX's element types. Throws if arithmetic on it would differ from ONNX's.
DataType computedType(Dim elementType);

} // namespace glyphscope::onnx_import
