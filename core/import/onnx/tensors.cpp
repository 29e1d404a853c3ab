#include "core/import/onnx/tensors.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/import/onnx/operators.h"
#include "core/import/stored_values.h"

#include <charconv>
#include <fstream>

#include <onnx/onnx_pb.h>

namespace glyphscope::onnx_import {
namespace {

using Proto = onnx::TensorProto;

[[noreturn]] void refuseType(Dim type) {
    const bool named = type >= 0 && type <= Proto::DataType_MAX;
    refuse(join("elements of type ",
                named ? Proto::DataType_Name(static_cast<Proto::DataType>(type)) : std::to_string(type)));
}

StoredType storedType(Dim type) {
    switch (type) {
    case Proto::FLOAT: return StoredType::Float32;
    case Proto::DOUBLE: return StoredType::Float64;
    case Proto::FLOAT16: return StoredType::Float16;
    case Proto::BFLOAT16: return StoredType::BFloat16;
    case Proto::INT32: return StoredType::Int32;
    case Proto::INT64: return StoredType::Int64;
    case Proto::BOOL: return StoredType::Boolean;
    default: refuseType(type); // Narrow and unsigned integers wrap around where int64 does not.
    }
}

std::string externalBytes(const Proto& proto, const std::filesystem::path& folder) {
    std::map<std::string, std::string> entries;
    for (const auto& entry : proto.external_data()) {
        entries[entry.key()] = entry.value();
    }
    const std::filesystem::path location = entries["location"];
    const std::filesystem::path file = fileInside(folder, location);
    return within(location.string(), [&] {
        std::error_code problem;
        const std::uintmax_t size = std::filesystem::file_size(file, problem);
        require(!problem, problem.message());
        const auto numberOr = [&](const std::string& key, std::uintmax_t number) {
            const std::string& text = entries[key];
            require(text.empty() || std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc(),
                    "the ", key, " is not a number");
            return number;
        };
        const std::uintmax_t offset = numberOr("offset", 0);
        const std::uintmax_t length = numberOr("length", size - offset);
        require(offset <= size && length <= std::min(size - offset, kMaxFileBytes), "the file is cut short");
        std::string bytes(length, '\0');
        std::ifstream stream(file, std::ios::binary);
        stream.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), static_cast<std::streamsize>(length));
        require(stream.good(), "the file cannot be read");
        return bytes;
    });
}

/// A repeated field as the bytes that raw_data would hold.
template <typename Stored, typename Field>
std::string packed(const Field& field) {
    const std::vector<Stored> values(field.begin(), field.end());
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Stored)};
}

std::string typedBytes(const Proto& proto, StoredType type) {
    switch (type) {
    case StoredType::Float32: return packed<float>(proto.float_data());
    case StoredType::Float64: return packed<double>(proto.double_data());
    case StoredType::Int64: return packed<std::int64_t>(proto.int64_data());
    case StoredType::Int32: return packed<std::int32_t>(proto.int32_data());
    case StoredType::Boolean: return packed<std::uint8_t>(proto.int32_data());
    default: return packed<std::uint16_t>(proto.int32_data());
    }
}

} // namespace

DataType computedType(Dim elementType) {
    return widenedType(storedType(elementType));
}

Tensor decodeTensor(const Proto& proto, const std::filesystem::path& folder) {
    const StoredType type = storedType(proto.data_type());
    const Shape shape(proto.dims().begin(), proto.dims().end());
    if (proto.data_location() == Proto::EXTERNAL) {
        return decodeValues(type, shape, externalBytes(proto, folder));
    }
    return proto.has_raw_data() ? decodeValues(type, shape, proto.raw_data())
                                : decodeValues(type, shape, typedBytes(proto, type));
}

ByteKind byteKindOf(const Proto& proto) {
    return proto.data_type() == Proto::INT8    ? ByteKind::Signed
           : proto.data_type() == Proto::UINT8 ? ByteKind::Unsigned
                                               : ByteKind::None;
}

Tensor decodeWeights(const Proto& proto, const std::filesystem::path& folder) {
    if (byteKindOf(proto) == ByteKind::None) {
        return decodeTensor(proto, folder);
    }
    const std::string bytes = proto.data_location() == Proto::EXTERNAL ? externalBytes(proto, folder)
                              : proto.has_raw_data()                   ? proto.raw_data()
                                                                       : packed<std::uint8_t>(proto.int32_data());
    const Tensor whole = decodeValues(byteKindOf(proto) == ByteKind::Signed ? StoredType::Int8 : StoredType::UInt8,
                                      {proto.dims().begin(), proto.dims().end()}, bytes);
    Tensor values(DataType::Float, whole.shape());
    std::ranges::transform(whole.ints(), values.floats().begin(), [](Dim each) { return static_cast<float>(each); });
    return values;
}

} // namespace glyphscope::onnx_import
