#include "core/import/paddle/program.h"

#include <cmath>
#include <limits>

namespace glyphscope::paddle {
namespace {

bool isWhole(double number) {
    return std::trunc(number) == number && std::abs(number) <= 0x1p63;
}

Dim exactWhole(double number) {
    return number < 0x1p63 ? static_cast<Dim>(number) : std::numeric_limits<Dim>::max();
}

} // namespace

StoredType storedType(Dim element) {
    switch (element) {
    case 0: return StoredType::Boolean;
    case 1: return StoredType::Int16;
    case 2: return StoredType::Int32;
    case 3: return StoredType::Int64;
    case 4: return StoredType::Float16;
    case 5: return StoredType::Float32;
    case 6: return StoredType::Float64;
    case 22: return StoredType::BFloat16;
    default: refuse(join("elements of type ", element)); // Among them the bytes of quantised models.
    }
}

Attribute numberAttribute(double number) {
    return isWhole(number) ? Attribute(exactWhole(number)) : Attribute(static_cast<float>(number));
}

Attribute listAttribute(const std::vector<double>& numbers) {
    if (!std::ranges::all_of(numbers, isWhole)) {
        return std::vector<float>(numbers.begin(), numbers.end());
    }
    std::vector<Dim> wholes(numbers.size());
    std::ranges::transform(numbers, wholes.begin(), exactWhole);
    return wholes;
}

} // namespace glyphscope::paddle
