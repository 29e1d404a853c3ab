#pragma once

// A Paddle program of any generation, in the words of the 2.x format.

#include "core/import/attributes.h"
#include "core/import/stored_values.h"

namespace glyphscope::paddle {

/// What a program declares about a tensor. Its rank holds; its sizes bind only for parameters.
struct Variable {
    Dim element = 0; ///< See storedType().
    Shape shape{};
    bool hasSequences = false; ///< Its rows are sequences laid end to end (LoD).
};

/// The names of the variables in each of an operation's inputs or outputs.
using Slots = std::map<std::string, std::vector<std::string>>;

struct Operation {
    std::string type;
    std::string name;
    /// An input with the name of an attribute stands for that attribute.
    Slots inputs{};
    Slots outputs{};
    AttributeMap attributes{};
    std::string origin{};
};

struct Program {
    std::string format;
    int generation = 3; ///< The major version of Paddle that wrote it.
    /// The first is the network; the others are bodies of loops.
    std::vector<std::vector<Operation>> blocks;
    std::map<std::string, Variable> variables;
    /// Sorted bytewise, as in a combined parameter file.
    std::set<std::string> parameters;
};

/// Paddle 1.x and 2.x.
Program parseProgramDesc(std::string_view bytes);
/// Paddle 3.
Program parsePir(std::string_view json);

/// From Paddle's number for an element type.
StoredType storedType(Dim element);
/// Integers if every number is whole: files do not keep to one tag for one attribute.
Attribute numberAttribute(double number);
Attribute listAttribute(const std::vector<double>& numbers);

} // namespace glyphscope::paddle
