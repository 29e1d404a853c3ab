#include "core/results/result_json.h"

#include "core/layout/layout_json.h"
#include "core/qt/qt_strings.h"
#include "core/vision/pipeline/page_frame.h"
#include "core/vision/shapes/run_lengths.h"

#include <QJsonDocument>
#include <nlohmann/json.hpp>

namespace glyphscope {

namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr std::array<std::pair<RegionKind, const char*>, 3> kKindNames{
    {{RegionKind::Line, "line"}, {RegionKind::Object, "object"}, {RegionKind::ImageClass, "class"}}};
/// Far more than a table in a cell in a table needs.
constexpr int kDeepestRegion = 32;

/// Text lies on whole pixels, and all else on tenths.
OrderedJson::array_t pointsToJson(std::span<const Point> points, bool isText) {
    OrderedJson::array_t list(points.size());
    std::ranges::transform(points, list.begin(), [isText](Point point) {
        return isText ? OrderedJson::array_t{std::lround(point.x), std::lround(point.y)}
                      : OrderedJson::array_t{rounded(point.x, 10), rounded(point.y, 10)};
    });
    return list;
}

/// Built in place: a page has thousands of characters, and a braced list or a growing object would copy their points.
template <typename Part>
OrderedJson textToJson(const Part& part) {
    constexpr std::size_t kUsualFields = 5;
    OrderedJson::object_t fields;
    fields.reserve(kUsualFields);
    fields.emplace_back("points", pointsToJson(part.box, true));
    fields.emplace_back("text", part.text);
    fields.emplace_back("score", rounded(part.score, 1e4));
    return fields;
}

void addOutline(OrderedJson& /*json*/, const BoxOutline& /*outline*/, QSize /*page*/) {}

void addOutline(OrderedJson& json, const PolygonOutline& outline, QSize /*page*/) {
    json["polygon"] = pointsToJson(outline.corners, false);
}

void addOutline(OrderedJson& json, const MaskOutline& outline, QSize page) {
    json["mask"] = {{"size", {page.height(), page.width()}},
                    {"counts", compressedRuns(runsOf(outline.mask, page.width(), page.height()))}};
}

void addOutline(OrderedJson& json, const KeyPointOutline& outline, QSize /*page*/) {
    for (const auto& [place, score] : outline.points) {
        json["keypoints"].push_back({rounded(place.x, 10), rounded(place.y, 10), rounded(score, 1e4)});
    }
}

/// Fields that have their usual values are left out, and so is the kind that the task finds.
OrderedJson regionToJson(const Region& region, RegionKind usualKind, QSize page) {
    OrderedJson json = region.isLine() ? textToJson(region)
                                       : OrderedJson{{"points", pointsToJson(region.box, false)},
                                                     {"label", region.label},
                                                     {"class", region.classIndex},
                                                     {"score", rounded(region.score, 1e4)}};
    if (!region.secondCaption().empty()) {
        json[region.isLine() ? "label" : "text"] = region.secondCaption();
    }
    if (region.kind != usualKind) {
        json["kind"] = std::ranges::find(kKindNames, region.kind, [](const auto& each) { return each.first; })->second;
    }
    if (region.isVertical) {
        json["vertical"] = true;
    }
    if (region.id != 0) {
        json["id"] = region.id;
    }
    std::visit([&](const auto& outline) { addOutline(json, outline, page); }, region.outline);
    for (const Link& link : region.links) {
        json["links"].push_back({{"to", link.target}, {"relation", link.relation}});
    }
    for (const WordAlternatives& each : region.alternatives) {
        json["alternatives"][each.word] = each.others;
    }
    for (const Character& character : region.characters) {
        json["characters"].push_back(textToJson(character));
    }
    for (const Region& child : region.children) {
        json["children"].push_back(regionToJson(child, usualKind, page));
    }
    return json;
}

int wholeOf(const OrderedJson& object, const char* field, int otherwise) {
    const double value = object.value(field, static_cast<double>(otherwise));
    if (!(std::abs(value) <= std::numeric_limits<int>::max())) {
        fail(ErrorKind::BadInput, "a result's '", std::string(field), "' is out of range");
    }
    return static_cast<int>(value);
}

const OrderedJson& listOf(const OrderedJson& object, const char* field) {
    static const OrderedJson kNone = OrderedJson::array();
    const auto found = object.find(field);
    return found != object.end() ? *found : kNone;
}

Point pointFromJson(const OrderedJson& json) {
    return {json.at(0), json.at(1)};
}

Quad boxFromJson(const OrderedJson& json) {
    Quad box;
    for (std::size_t corner = 0; corner < box.size(); ++corner) {
        box[corner] = pointFromJson(json.at("points").at(corner));
    }
    return box;
}

RegionOutline outlineFromJson(const OrderedJson& json) {
    if (const OrderedJson& mask = listOf(json, "mask"); mask.is_object()) {
        const OrderedJson sides{{"height", mask.at("size").at(0)}, {"width", mask.at("size").at(1)}};
        return MaskOutline{maskOfRuns(decompressedRuns(mask.at("counts").get<std::string>()),
                                      wholeOf(sides, "width", 0), wholeOf(sides, "height", 0))};
    }
    KeyPointOutline pose;
    for (const OrderedJson& point : listOf(json, "keypoints")) {
        pose.points.push_back({pointFromJson(point), point.at(2)});
    }
    if (!pose.points.empty()) {
        return pose;
    }
    PolygonOutline polygon;
    std::ranges::transform(listOf(json, "polygon"), std::back_inserter(polygon.corners), pointFromJson);
    return polygon.corners.size() >= 3 ? RegionOutline(polygon) : RegionOutline();
}

RegionKind kindNamed(const std::string& name) {
    const auto* found = std::ranges::find(kKindNames, name, [](const auto& each) { return each.second; });
    if (found == kKindNames.end()) {
        fail(ErrorKind::BadInput, "a region is of the unknown kind '", name.substr(0, 40), "'");
    }
    return found->first;
}

Region regionFromJson(const OrderedJson& json, RegionKind usualKind, int depth) {
    if (depth > kDeepestRegion) {
        fail(ErrorKind::Limit, "a result's regions nest more than ", kDeepestRegion, " deep");
    }
    Region region;
    region.box = boxFromJson(json);
    region.kind = json.contains("kind") ? kindNamed(json.at("kind")) : usualKind;
    if (json.contains("text") && json.contains("label")) {
        region.text = json.at("text");
        region.label = json.at("label");
    } else { // Other programs use either word for either kind.
        (region.isLine() ? region.text : region.label) = json.at(json.contains("text") ? "text" : "label");
    }
    region.score = json.value("score", 1.0F);
    region.classIndex = std::max(wholeOf(json, "class", 0), 0);
    region.id = wholeOf(json, "id", 0);
    region.isVertical = json.value("vertical", false);
    region.outline = outlineFromJson(json);
    for (const OrderedJson& link : listOf(json, "links")) {
        region.links.push_back({wholeOf(link, "to", 0), link.value("relation", "")});
    }
    for (const auto& each : listOf(json, "alternatives").items()) {
        region.alternatives.push_back({each.key(), each.value()});
    }
    for (const OrderedJson& each : listOf(json, "characters")) {
        Character& character = region.characters.emplace_back();
        character.text = each.at("text");
        character.score = each.value("score", 1.0F);
        character.box = boxFromJson(each);
    }
    for (const OrderedJson& child : listOf(json, "children")) {
        region.children.push_back(regionFromJson(child, usualKind, depth + 1));
    }
    return region;
}

Task taskFromJson(const OrderedJson& json) {
    if (!json.contains("task")) {
        return json.contains("/regions/0/label"_json_pointer) ? Task::Detection : Task::Text;
    }
    const std::string name = json.at("task");
    const std::optional<Task> task = taskNamed(name);
    if (!task) {
        fail(ErrorKind::BadInput, "a result's task is '", name, "', which is none of ", listedTaskNames());
    }
    return *task;
}

} // namespace

QByteArray toJsonLine(const PageResult& page) {
    OrderedJson json{{"image", page.item.path.toStdString()},
                     {"page", page.item.page},
                     {"width", page.size.width()},
                     {"height", page.size.height()},
                     {"rotation", readsText(page.task) ? textRotation(page.regions) : 0},
                     {"backend", page.backend.toStdString()},
                     {"model", page.model.toStdString()},
                     {"precision", page.precision.toStdString()},
                     {"task", infoOf(page.task).command},
                     {"milliseconds", rounded(page.milliseconds, 10)}};
    if (!page.key.isEmpty()) {
        json["key"] = page.key.toStdString();
    }
    for (const QString& warning : page.warnings) {
        json["warnings"].push_back(warning.toStdString());
    }
    OrderedJson regions = OrderedJson::array();
    for (const Region& region : page.regions) {
        regions.push_back(regionToJson(region, infoOf(page.task).finds, page.size));
    }
    json["regions"] = std::move(regions);
    if (page.layout) {
        json["layout"] = OrderedJson::parse(QJsonDocument(toJson(*page.layout)).toJson().toStdString());
    }
    return QByteArray::fromStdString(json.dump(-1, ' ', false, OrderedJson::error_handler_t::replace)) + '\n';
}

PageResult parsePage(const QByteArray& line) {
    try {
        const OrderedJson json = OrderedJson::parse(line.begin(), line.end());
        const auto textOf = [&](const char* key, const char* usual) {
            return QString::fromStdString(json.value(key, usual));
        };
        PageResult page;
        page.item.path = textOf("image", "");
        page.item.page = wholeOf(json, "page", 1);
        page.size = {wholeOf(json, "width", 0), wholeOf(json, "height", 0)};
        page.model = textOf("model", "unnamed");
        page.backend = textOf("backend", "");
        page.milliseconds = json.value("milliseconds", 0.0);
        page.precision = textOf("precision", "f32");
        page.task = taskFromJson(json);
        page.key = textOf("key", "");
        for (const std::string& warning : json.value("warnings", std::vector<std::string>())) {
            page.warnings << QString::fromStdString(warning);
        }
        for (const OrderedJson& region : json.at("regions")) {
            page.regions.push_back(regionFromJson(region, infoOf(page.task).finds, 0));
        }
        if (json.contains("layout")) {
            page.layout =
                layoutFromJson(QJsonDocument::fromJson(QByteArray::fromStdString(json.at("layout").dump())).object());
        }
        return page;
    } catch (const OrderedJson::exception&) {
        fail(ErrorKind::BadInput, "a result lacks a field, or has one of the wrong type");
    }
}

} // namespace glyphscope
