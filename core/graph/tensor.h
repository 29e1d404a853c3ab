#pragma once

#include "core/graph/shape.h"

#include <algorithm>
#include <memory>
#include <string_view>
#include <type_traits>

namespace glyphscope {

/// Importers widen or narrow every other type to one of the first three. Only results are bytes: see Element.
enum class DataType { Float, Int, Bool, Byte };

using Bool = std::uint8_t;

template <typename T>
inline constexpr DataType kTypeOf = std::is_same_v<T, float>  ? DataType::Float
                                    : std::is_same_v<T, Bool> ? DataType::Bool
                                                              : DataType::Int;

std::size_t sizeOf(DataType type);
std::string_view nameOf(DataType type);

/// Calls `visitor` with a zero of the C++ type that stores `type`.
template <typename Visitor>
void withElementType(DataType type, Visitor&& visitor) {
    switch (type) {
    case DataType::Float: visitor(float{}); break;
    case DataType::Int: visitor(Dim{}); break;
    case DataType::Bool:
    case DataType::Byte: visitor(Bool{}); break;
    }
}

/// A dense row-major array in host memory. Copies share their elements, as spans do.
class Tensor {
public:
    /// Filled with zeros.
    Tensor(DataType type, Shape shape);
    /// Refers to memory that the caller keeps alive.
    Tensor(DataType type, Shape shape, std::byte* borrowed);

    /// Throws unless there is one value for each element of `shape`.
    template <typename T>
    static Tensor of(Shape shape, const std::vector<T>& values) {
        checkCount(shape, values.size());
        Tensor tensor(kTypeOf<T>, std::move(shape));
        std::ranges::copy(values, tensor.values<T>().begin());
        return tensor;
    }
    static Tensor scalar(float value) { return of<float>({}, {value}); }
    static Tensor list(const std::vector<Dim>& values) { return of<Dim>({std::ssize(values)}, values); }

    DataType type() const { return type_; }
    const Shape& shape() const { return shape_; }
    std::size_t rank() const { return shape_.size(); }
    Dim count() const { return count_; }
    std::span<std::byte> bytes() const { return {data_, static_cast<std::size_t>(count_) * sizeOf(type_)}; }

    /// Throws if the elements have another type.
    template <typename T>
    std::span<T> values() const {
        checkType(kTypeOf<T>);
        return {reinterpret_cast<T*>(data_), static_cast<std::size_t>(count_)};
    }
    std::span<float> floats() const { return values<float>(); }
    std::span<Dim> ints() const { return values<Dim>(); }

    /// A copy that shares nothing.
    Tensor clone() const;
    /// Shares the elements. Throws unless `shape` has as many.
    Tensor reshaped(Shape shape) const;
    /// Whether nothing else can see its elements.
    bool isSoleOwner() const { return storage_.use_count() == 1; }

private:
    static void checkCount(const Shape& shape, std::size_t count);
    void checkType(DataType wanted) const;

    DataType type_;
    Shape shape_;
    Dim count_;
    std::shared_ptr<void> storage_;
    std::byte* data_;
};

using TensorPtr = std::shared_ptr<const Tensor>;

} // namespace glyphscope
