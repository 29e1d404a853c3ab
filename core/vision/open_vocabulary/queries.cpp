#include "core/vision/open_vocabulary/queries.h"

#include "core/base/files.h"
#include "core/base/json.h"

namespace glyphscope {
namespace {

/// An embedding is kept as whole numbers, of which the largest is this.
constexpr float kLargestKeptValue = 9999;

void addOnce(std::vector<std::string>& names, std::string_view name) {
    constexpr std::size_t kMostNames = 2000;
    if (!name.empty() && std::ranges::count(names, name) == 0) {
        names.emplace_back(name);
    }
    if (names.size() > kMostNames) {
        fail(ErrorKind::Limit, "more than the limit of ", kMostNames, " things are to be found");
    }
}

} // namespace

std::vector<std::string> phrasesIn(const Settings& settings) {
    constexpr std::string_view kWideComma = "，";
    std::string text = settings.has("find") ? settings.text("find") : "";
    for (std::size_t place = text.find(kWideComma); place != std::string::npos; place = text.find(kWideComma, place)) {
        text.replace(place, kWideComma.size(), ",  ");
    }
    std::vector<std::string> phrases;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find_first_of(",\n", start), text.size());
        addOnce(phrases, trimmed(std::string_view(text).substr(start, end - start)));
        start = end + 1;
    }
    return phrases;
}

std::vector<ExampleObject> examplesIn(const Settings& settings) {
    std::vector<ExampleObject> examples;
    if (settings.has("examples") && !settings.text("examples").empty()) {
        readingJson("a list of examples", [&] {
            for (const Json& each : parseJson(settings.text("examples"))) {
                examples.push_back({each.at(0).get<std::string>(), each.at(1).get<std::vector<float>>()});
            }
        });
    }
    return examples;
}

void setExamples(Settings& settings, const std::vector<ExampleObject>& examples) {
    Json all = Json::array();
    for (const auto& [name, embedding] : examples) {
        float largest = 1e-20F;
        for (const float value : embedding) {
            largest = std::max(largest, std::abs(value));
        }
        std::vector<long> kept(embedding.size());
        std::ranges::transform(embedding, kept.begin(),
                               [&](float value) { return std::lround(value / largest * kLargestKeptValue); });
        all.push_back(Json::array({name, kept}));
    }
    within(phrase("the list of examples"), [&] {
        settings.set("examples", examples.empty() ? "" : all.dump(-1, ' ', false, Json::error_handler_t::replace));
    });
}

std::vector<std::string> soughtNamesIn(const Settings& settings) {
    std::vector<std::string> names = phrasesIn(settings);
    for (const ExampleObject& example : examplesIn(settings)) {
        addOnce(names, example.name);
    }
    return names;
}

} // namespace glyphscope
