#include "core/import/attributes.h"

namespace glyphscope {

float Attributes::number(const std::string& name, float fallback) {
    const std::vector<float> values = numbers(name);
    require(values.size() <= 1, "attribute ", name, " must be one number");
    return values.empty() ? fallback : values.front();
}

std::vector<float> Attributes::numbers(const std::string& name) {
    const auto found = attributes.find(name);
    if (found == attributes.end()) {
        return {};
    }
    if (const float* value = std::get_if<float>(&found->second)) {
        found->second = std::vector{*value};
    } else if (const Dim* whole = std::get_if<Dim>(&found->second)) {
        found->second = std::vector{static_cast<float>(*whole)};
    } else if (const auto* list = std::get_if<std::vector<Dim>>(&found->second)) {
        found->second = std::vector<float>(list->begin(), list->end());
    }
    return take<std::vector<float>>(name).value_or(std::vector<float>());
}

void Attributes::requireDefault(const std::string& name, Dim fallback) {
    if (const Dim value = integer(name, fallback); value != fallback) {
        refuse(join(name, '=', value));
    }
}

void Attributes::refuseUnread() const {
    std::string unread;
    for (const auto& [name, value] : attributes) {
        unread += (unread.empty() ? "attribute " : ", ") + name;
    }
    if (!unread.empty()) {
        refuse(unread);
    }
}

} // namespace glyphscope
