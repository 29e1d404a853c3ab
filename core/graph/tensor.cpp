#include "core/graph/tensor.h"

#include "core/base/error.h"

#include <array>
#include <cstdlib>

namespace glyphscope {

std::size_t sizeOf(DataType type) {
    std::size_t size = 0;
    withElementType(type, [&](auto zero) { size = sizeof(zero); });
    return size;
}

std::string_view nameOf(DataType type) {
    constexpr std::array kNames{"float32", "int64", "bool", "uint8"};
    return kNames.at(static_cast<std::size_t>(type));
}

// With calloc, large tensors cost no memory until they are written to.
Tensor::Tensor(DataType type, Shape shape)
    : type_(type), shape_(std::move(shape)), count_(elementCount(shape_)),
      storage_(std::calloc(std::max<Dim>(count_, 1), sizeOf(type)), std::free),
      data_(static_cast<std::byte*>(storage_.get())) {
    if (data_ == nullptr) {
        throw std::bad_alloc();
    }
}

Tensor::Tensor(DataType type, Shape shape, std::byte* borrowed)
    : type_(type), shape_(std::move(shape)), count_(elementCount(shape_)), data_(borrowed) {}

Tensor Tensor::clone() const {
    Tensor copy(type_, shape_);
    std::ranges::copy(bytes(), copy.data_);
    return copy;
}

Tensor Tensor::reshaped(Shape shape) const {
    if (elementCount(shape) != count_) {
        checkCount(shape, count_);
    }
    Tensor view(type_, std::move(shape), data_);
    view.storage_ = storage_;
    return view;
}

void Tensor::checkCount(const Shape& shape, std::size_t count) {
    require(elementCount(shape) == static_cast<Dim>(count), "a tensor of shape ", toString(shape), " holds ", count,
            " values");
}

void Tensor::checkType(DataType wanted) const {
    if ((type_ == DataType::Byte ? kTypeOf<std::uint8_t> : type_) != wanted) {
        fail(ErrorKind::BadModel, "expected ", nameOf(wanted), " values, found ", nameOf(type_));
    }
}

} // namespace glyphscope
