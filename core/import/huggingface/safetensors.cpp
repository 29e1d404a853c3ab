#include "core/import/huggingface/safetensors.h"

#include "core/base/files.h"
#include "core/base/json.h"

#include <istream>

namespace glyphscope::huggingface {
namespace {

/// That of a network with ten thousand tensors takes about one megabyte.
constexpr std::uint64_t kLongestHeader = 16 << 20;

std::string readRange(std::istream& stream, Dim start, Dim length) {
    std::string bytes(length, '\0');
    require(stream.seekg(start).read(bytes.data(), length).good(), "the file cannot be read");
    return bytes;
}

} // namespace

Safetensors::Safetensors(std::istream& stream) : stream_(stream) {
    const Dim size = stream.seekg(0, std::ios::end).tellg();
    require(size >= 0, "the file cannot be read");
    const std::string start = readRange(stream, 0, std::min<Dim>(size, 512));
    refuseImpostor(start);
    const auto headerLength = ByteReader(start).read<std::uint64_t>();
    require(headerLength <= kLongestHeader, "this is not a safetensors file");
    const Dim dataStart = 8 + static_cast<Dim>(headerLength);
    require(dataStart <= size, "the file is cut short");

    const Json header = parseJson(readRange(stream, 8, dataStart - 8));
    Dim total = 0;
    readingJson("a safetensors file", [&] {
        for (const auto& [name, entry] : header.get_ref<const Json::object_t&>()) {
            if (name == "__metadata__") {
                continue;
            }
            const Shape range = wholeNumbers(entry.at("data_offsets"));
            require(range.size() == 2 && range[0] >= 0 && range[0] <= range[1], "tensor '", name,
                    "' has no valid place");
            require(range[1] <= size - dataStart, "the file is cut short");
            total += range[1] - range[0];
            require(total <= size - dataStart, "its tensors overlap");
            entries_[name] = {entry.at("dtype").get<std::string>(), wholeNumbers(entry.at("shape")),
                              dataStart + range[0], range[1] - range[0]};
        }
    });
}

const Shape& Safetensors::shapeOf(const std::string& name, std::size_t rank) const {
    return within(join("tensor '", name, "'"), [&]() -> const Shape& {
        require(has(name), "it is missing, so the weights do not belong to this config.json");
        const Shape& shape = entries_.at(name).shape;
        require(shape.size() == rank && elementCount(shape) > 0, "it cannot have the shape ", toString(shape));
        return shape;
    });
}

Tensor Safetensors::read(const std::string& name) const {
    static const std::map<std::string, StoredType> kTypes{{"BF16", StoredType::BFloat16},
                                                          {"F16", StoredType::Float16},
                                                          {"F32", StoredType::Float32},
                                                          {"F64", StoredType::Float64}};
    return within(join("tensor '", name, "'"), [&] {
        require(has(name), "it is missing, so the weights do not belong to this config.json");
        const Entry& entry = entries_.at(name);
        if (!kTypes.contains(entry.type)) {
            fail(ErrorKind::Unsupported, "elements of type ", entry.type, " are not supported");
        }
        return decodeValues(kTypes.at(entry.type), entry.shape, readRange(stream_, entry.start, entry.length));
    });
}

} // namespace glyphscope::huggingface
