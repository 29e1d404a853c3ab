#pragma once

#include "core/graph/graph.h"

namespace glyphscope::onnx_import {

/// An attribute of a kind that no supported operator has, such as a subgraph.
struct OtherAttribute {};
using Attribute = std::variant<OtherAttribute, Dim, float, std::string, std::vector<Dim>, std::vector<float>,
                               std::vector<std::string>, Tensor>;

/// An ONNX node while it is translated. Reading an attribute marks it as understood; any left over refuse the node.
class SourceNode {
public:
    SourceNode(Graph& graph, std::string name, int opset) : graph_(graph), name_(std::move(name)), opset_(opset) {}

    std::vector<ValueId> inputs;
    std::size_t outputCount = 0;
    std::map<std::string, Attribute> attributes;
    /// The values that stand for the node's outputs, set by the translation.
    std::vector<ValueId> results;

    int opset() const { return opset_; }
    ValueId input(std::size_t index) const { return index < inputs.size() ? inputs[index] : kAbsent; }
    /// Null unless the input is given and constant.
    const Tensor* constantInput(std::size_t index) const { return graph_.constant(input(index)); }

    template <typename T>
    std::optional<T> take(const std::string& name) {
        const auto entry = attributes.extract(name);
        if (entry.empty()) {
            return std::nullopt;
        }
        if (const T* value = std::get_if<T>(&entry.mapped())) {
            return *value;
        }
        refuse("attribute " + name + " of this type");
    }
    Dim integer(const std::string& name, Dim fallback) { return take<Dim>(name).value_or(fallback); }
    bool flag(const std::string& name, bool fallback = false) { return integer(name, fallback ? 1 : 0) != 0; }
    float number(const std::string& name, float fallback) { return take<float>(name).value_or(fallback); }
    std::vector<Dim> integers(const std::string& name) {
        return take<std::vector<Dim>>(name).value_or(std::vector<Dim>());
    }

    /// The value that a string attribute names. The first option is the default.
    template <typename T>
    T choice(const std::string& name, std::initializer_list<std::pair<std::string_view, T>> options) {
        const std::string chosen = take<std::string>(name).value_or(std::string(options.begin()->first));
        for (const auto& [spelling, value] : options) {
            if (spelling == chosen) {
                return value;
            }
        }
        refuse(name + "=" + chosen);
    }
    /// Accepts an integer attribute at its default only.
    void requireDefault(const std::string& name, Dim fallback = 0);
    /// For attributes that have no effect on inference.
    void ignore(const std::string& name) { attributes.erase(name); }
    /// Throws, with a phrase that follows "Resize with".
    [[noreturn]] static void refuse(const std::string& feature);

    /// Adds a node, whose outputs become the results.
    ValueId emit(Op operation, std::vector<ValueId> operands);
    ValueId emit(Op operation) { return emit(std::move(operation), inputs); }
    ValueId emit(op::Binary::Kind kind, ValueId a, ValueId b) { return emit(op::Binary{kind}, {a, b}); }
    ValueId constant(Tensor tensor) { return graph_.addConstant(std::move(tensor)); }

private:
    Graph& graph_;
    std::string name_;
    int opset_;
};

using Translation = void (*)(SourceNode&);

/// Null for an operator that is not supported.
Translation translationOf(const std::string& type);

/// The type that stands for one of ONNX's element types. Throws if arithmetic on it would differ from ONNX's.
DataType computedType(Dim elementType);

} // namespace glyphscope::onnx_import
