#pragma once

#include "core/base/bfloat.h"
#include "core/graph/shape.h"

#include <cstddef>
#include <type_traits>

namespace glyphscope::onednn {

/// A pointer to floats or to BFloats. The loops compute in f32, and convert as they load and store.
template <bool kIsConst>
struct BasicValues {
    template <typename T>
    using Pointer = std::conditional_t<kIsConst, const T*, T*>;

    BasicValues() = default;
    BasicValues(Pointer<float> floats) : bytes(reinterpret_cast<Pointer<std::byte>>(floats)) {}
    BasicValues(Pointer<std::byte> start, bool holdsBFloats) : bytes(start), isBFloat(holdsBFloats) {}

    Pointer<std::byte> bytes = nullptr;
    bool isBFloat = false;

    Dim bytesEach() const { return isBFloat ? 2 : 4; }
    template <typename T>
    Pointer<T> as() const {
        return reinterpret_cast<Pointer<T>>(bytes);
    }
    /// Calls visitor(the typed pointer).
    template <typename Visitor>
    void visit(Visitor visitor) const {
        isBFloat ? visitor(as<BFloat>()) : visitor(as<float>());
    }
    float at(Dim index) const { return isBFloat ? fromBFloat(as<BFloat>()[index]) : as<float>()[index]; }
    void set(Dim index, float value) const {
        if (isBFloat) {
            as<BFloat>()[index] = toBFloat(value);
        } else {
            as<float>()[index] = value;
        }
    }

    explicit operator bool() const { return bytes != nullptr; }
    /// A null pointer stays null.
    BasicValues operator+(Dim count) const {
        return {bytes != nullptr ? bytes + count * bytesEach() : bytes, isBFloat};
    }
};

using Values = BasicValues<false>;
using ConstValues = BasicValues<true>;

inline ConstValues readOnly(Values values) {
    return {values.bytes, values.isBFloat};
}

} // namespace glyphscope::onednn
