#include "core/workspace/result_formats.h"

#include "core/workspace/qt_strings.h"

#include <QCoreApplication>
#include <QDir>
#include <QSaveFile>

#include <nlohmann/json.hpp>

namespace glyphscope {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array kTaskNames{"ocr", "detect", "classify"};

QByteArray dump(const Json& json) {
    return QByteArray::fromStdString(json.dump(-1, ' ', false, Json::error_handler_t::replace)) + '\n';
}

double rounded(double value, double steps) {
    return std::round(value * steps) / steps;
}

template <typename Part>
Json textToJson(const Part& part) {
    Json points = Json::array();
    for (const Point& corner : part.box) {
        points.push_back({std::lround(corner.x), std::lround(corner.y)});
    }
    return {{"points", points}, {"text", part.text}, {"score", rounded(part.score, 1e4)}};
}

Json objectToJson(const Region& object) {
    Json points = Json::array();
    for (const Point& corner : object.box) {
        points.push_back({rounded(corner.x, 10), rounded(corner.y, 10)});
    }
    return {{"points", points},
            {"label", object.text},
            {"class", object.classIndex},
            {"score", rounded(object.score, 1e4)}};
}

Json toJson(const PageResult& page) {
    Json regions = Json::array();
    for (const Region& region : page.regions) {
        regions.push_back(page.task == Task::Text ? textToJson(region) : objectToJson(region));
        for (const Character& character : region.characters) {
            regions.back()["characters"].push_back(textToJson(character));
        }
    }
    return {{"image", page.item.path.toStdString()},
            {"page", page.item.page},
            {"width", page.size.width()},
            {"height", page.size.height()},
            {"backend", page.backend.toStdString()},
            {"model", page.model.toStdString()},
            {"precision", page.precision.toStdString()},
            {"task", commandFor(page.task)},
            {"milliseconds", rounded(page.milliseconds, 10)},
            {"regions", regions}};
}

template <typename Part>
Part partFromJson(const Json& json) {
    Part part;
    part.text = json.at(json.contains("label") ? "label" : "text");
    part.score = json.value("score", 1.0F);
    for (std::size_t corner = 0; corner < part.box.size(); ++corner) {
        const Json& point = json.at("points").at(corner);
        part.box[corner] = {point.at(0), point.at(1)};
    }
    return part;
}

} // namespace

QString formatRegion(const Region& region, Task task) {
    QStringList fields{QString::fromStdString(region.text)};
    if (task != Task::Text) {
        fields = QStringList{fields.front().simplified(), QString::number(region.score, 'f', 3)};
    }
    if (task == Task::Detection) {
        const auto [left, right] = std::ranges::minmax(region.box, {}, &Point::x);
        const auto [top, bottom] = std::ranges::minmax(region.box, {}, &Point::y);
        for (const float edge : {left.x, top.y, right.x, bottom.y}) {
            fields << QString::number(std::lround(edge));
        }
    }
    return fields.join('\t');
}

QByteArray formatPage(const PageResult& page, ResultFormat format, bool titled) {
    if (format == ResultFormat::JsonLines) {
        return dump(toJson(page));
    }
    QByteArray text;
    for (const Region& region : page.regions) {
        text += formatRegion(region, page.task).toUtf8() + '\n';
    }
    return titled ? "==> " + page.item.withPage(page.item.path).toUtf8() + " <==\n" + text + '\n' : text;
}

const char* commandFor(Task task) {
    return kTaskNames.at(static_cast<std::size_t>(task));
}

PageResult parsePage(const QByteArray& line) {
    try {
        const Json json = Json::parse(line.begin(), line.end());
        const auto textOf = [&](const char* key, const char* usual) {
            return QString::fromStdString(json.value(key, usual));
        };
        PageResult page{{textOf("image", ""), json.value("page", 1)},
                        {json.value("width", 0), json.value("height", 0)},
                        textOf("model", "unnamed"),
                        textOf("backend", ""),
                        json.value("milliseconds", 0.0)};
        page.precision = textOf("precision", "f32");
        const bool hasLabels = json.contains("/regions/0/label"_json_pointer);
        const std::string task = json.value("task", kTaskNames.at(hasLabels ? 1 : 0));
        page.task = static_cast<Task>((std::ranges::find(kTaskNames, task) - kTaskNames.begin()) % kTaskNames.size());
        for (const Json& each : json.at("regions")) {
            Region& region = page.regions.emplace_back(partFromJson<Region>(each));
            region.classIndex = std::max(each.value("class", 0), 0);
            for (const Json& character : each.value("characters", Json::array())) {
                region.characters.push_back(partFromJson<Character>(character));
            }
        }
        return page;
    } catch (const Json::exception&) {
        fail(ErrorKind::BadInput, "a result lacks a field, or has one of the wrong type");
    }
}

void saveFile(const QString& path, const QByteArray& contents) {
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(contents) != contents.size() || !file.commit()) {
        failOn(path, ErrorKind::Storage, file.errorString());
    }
}

void refuseToOverwrite(const QString& path, const std::vector<Item>& items) {
    std::error_code problem;
    if (!std::filesystem::exists(toPath(path), problem)) {
        return;
    }
    const bool isItem = std::ranges::any_of(
        items, [&](const Item& item) { return std::filesystem::equivalent(toPath(path), toPath(item.path), problem); });
    // "--output *.png" makes the first image the output, and so takes it out of the inputs.
    if (isItem || QDir::match(imageNameFilters(), QFileInfo(path).fileName())) {
        failOn(path, ErrorKind::Storage,
               QCoreApplication::translate("Results", "this is an image, and will not be overwritten"));
    }
}

} // namespace glyphscope
