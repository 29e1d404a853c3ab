#pragma once

#include "core/import/stored_values.h"

#include <iosfwd>
#include <map>

namespace glyphscope::huggingface {

/// The tensors of a .safetensors file, each read when it is asked for.
class Safetensors {
public:
    /// Reads the header, and checks that every tensor lies inside the file. `stream` must outlive this.
    explicit Safetensors(std::istream& stream);

    bool has(const std::string& name) const { return entries_.contains(name); }
    /// Throws if there is no such tensor.
    Tensor read(const std::string& name) const;
    /// Likewise, and unless it has `rank` dimensions, none of them 0.
    const Shape& shapeOf(const std::string& name, std::size_t rank) const;

private:
    struct Entry {
        std::string type;
        Shape shape;
        Dim start;
        Dim length;
    };

    std::istream& stream_;
    std::map<std::string, Entry> entries_;
};

} // namespace glyphscope::huggingface
