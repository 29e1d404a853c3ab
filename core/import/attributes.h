#pragma once

#include "core/graph/tensor.h"
#include "core/import/refusals.h"

#include <map>
#include <optional>
#include <variant>

namespace glyphscope {

/// An attribute of a kind that no supported operator has.
struct OtherAttribute {};
struct Subgraph;
using Attribute = std::variant<OtherAttribute, Dim, float, std::string, std::vector<Dim>, std::vector<float>,
                               std::vector<std::string>, Tensor, std::shared_ptr<Subgraph>>;
using AttributeMap = std::map<std::string, Attribute>;

/// A layer's attributes while it is translated. Reading one removes it, so those left over were not understood.
class Attributes {
public:
    AttributeMap attributes;

    template <typename T>
    std::optional<T> take(const std::string& name) {
        const auto entry = attributes.extract(name);
        if (entry.empty()) {
            return std::nullopt;
        }
        if (T* value = std::get_if<T>(&entry.mapped())) {
            return std::move(*value);
        }
        refuse("attribute " + name + " of this type");
    }

    Dim integer(const std::string& name, Dim fallback) { return take<Dim>(name).value_or(fallback); }
    bool flag(const std::string& name, bool fallback = false) { return integer(name, fallback ? 1 : 0) != 0; }
    std::vector<Dim> integers(const std::string& name) { return take<std::vector<Dim>>(name).value_or(Shape()); }
    /// These two take integers as well, and the second takes a single number as a list of one.
    float number(const std::string& name, float fallback);
    std::vector<float> numbers(const std::string& name);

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
    void refuseUnread() const;
};

} // namespace glyphscope
