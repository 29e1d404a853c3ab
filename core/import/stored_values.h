#pragma once

#include "core/graph/tensor.h"

namespace glyphscope {

/// Element types as files store them.
enum class StoredType { Float16, BFloat16, Float32, Float64, Int8, UInt8, Int16, UInt16, Int32, Int64, Boolean };

DataType widenedType(StoredType type);
std::size_t sizeOf(StoredType type);

/// Converts packed little-endian elements. Throws, before allocating, unless they fill `shape` exactly.
Tensor decodeValues(StoredType type, Shape shape, std::string_view bytes);

} // namespace glyphscope
