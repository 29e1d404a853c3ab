#pragma once

#include "core/import/emitter.h"
#include "core/import/paddle/importer.h"

namespace glyphscope::paddle {

/// What each variable holds at one point of a program. Operations overwrite variables; each write is a new value.
struct Scope {
    std::map<std::string, ValueId> values;
    std::map<std::string, std::map<Dim, ValueId>> arrays;
    /// How many sequences of equal length the rows of LoD tensors form, as a list of one number.
    ValueId sequenceCount = kAbsent;
};

/// An operation while it is translated. Reading an input removes it, as for attributes.
class Layer : public Emitter, public Attributes {
public:
    Layer(Graph& graph, Scope& scope, const Program& program, const Operation& operation);

    Scope& scope() const { return scope_; }
    bool has(const std::string& slot) const { return operation_.inputs.contains(slot); }
    const std::string& inputName(const std::string& slot);
    /// None if the slot is not used.
    std::vector<std::string> outputNames(const std::string& slot) const;
    /// What the program says about the first variable of an input or output.
    const Variable& declared(const std::string& slot) const;
    Dim rank(const std::string& slot) const { return std::ssize(declared(slot).shape); }

    ValueId in(const std::string& slot = "X");
    ValueId inIfGiven(const std::string& slot) { return has(slot) ? in(slot) : kAbsent; }
    std::vector<ValueId> all(const std::string& slot);
    /// Refuses an input that is not constant.
    const Tensor& constantIn(const std::string& slot);
    /// The number in an input, if it is a constant with one element.
    std::optional<double> knownNumber(const std::string& slot);

    /// A list of integers from the first of `slots` that is given, whole or in pieces; otherwise from an attribute.
    ValueId listIn(const std::string& attribute, std::vector<std::string> slots = {});
    /// Attributes that may also come as an input of the same name. These must be constant.
    Shape fixedList(const std::string& name);
    float fixedNumber(const std::string& name, float fallback);
    Dim fixedInteger(const std::string& name, Dim fallback);
    DataType elementType(const std::string& name = "dtype") { return widenedType(storedType(integer(name, 5))); }

    void out(ValueId value, const std::string& slot = "Out") { out(std::vector{value}, slot); }
    void out(const std::vector<ValueId>& values, const std::string& slot = "Out");

    /// Refuses the layer if it has an input or an attribute that was not read and might matter.
    void finish();

private:
    Scope& scope_;
    const Program& program_;
    const Operation& operation_;
    std::set<std::string> unreadInputs_;
};

Tensor tensorOf(DataType type, Shape shape, const std::vector<double>& numbers);

using Translation = void (*)(Layer&);
using Translations = std::map<std::string, Translation>;

/// Convolution, pooling, normalisation and arithmetic.
Translations networkLayers();
/// Constants, and layers that only move elements.
Translations tensorLayers();
/// LoD sequences, recurrent cells and what loops are made of.
Translations sequenceLayers();

} // namespace glyphscope::paddle
