#include "core/labels/class_set.h"

#include "core/base/error.h"

#include <QRegularExpression>

#include <array>

namespace glyphscope {

namespace {

QJsonObject namesToJson(const QMap<QString, QString>& map) {
    QJsonObject json;
    for (auto entry = map.begin(); entry != map.end(); ++entry) {
        json[entry.key()] = entry.value();
    }
    return json;
}

QMap<QString, QString> namesFromJson(const QJsonObject& json) {
    QMap<QString, QString> map;
    for (auto entry = json.begin(); entry != json.end(); ++entry) {
        if (entry.value().isString()) {
            map[entry.key()] = entry.value().toString();
        }
    }
    return map;
}

/// A model's shape keeps its first class, by which it is known to have been reviewed.
void relabel(Annotation& shape, const QString& name) {
    if (shape.hasScore() && shape.label != name) {
        shape.extra[Annotation::kModelClassKey] = shape.modelClass();
    }
    shape.label = name;
}

} // namespace

bool ClassSet::isGap(const QString& name) {
    static const QRegularExpression kGap(R"(\Aunused_[0-9]+\z)");
    return name.contains(kGap);
}

void ClassSet::checkName(const QString& name) {
    if (name.isEmpty()) {
        fail(ErrorKind::BadInput, "a class needs a name");
    }
    if (isGap(name) || name == Annotation().className()) {
        fail(ErrorKind::BadInput, "'", name.toStdString(), "' has a meaning of its own, and cannot name a class");
    }
}

void ClassSet::rename(const QString& from, const QString& to) {
    if (from == to) {
        return;
    }
    modelMap = fullModelMap();
    const bool ends = to.isEmpty() || names.contains(to);
    const QString colour = colours.take(from);
    if (!ends && !colour.isEmpty() && !colours.contains(to)) {
        colours[to] = colour;
    }
    if (const Skeleton skeleton = skeletons.take(from);
        !to.isEmpty() && !skeleton.names.isEmpty() && !skeletons.contains(to)) {
        skeletons[to] = skeleton;
    }
    if (const qsizetype place = names.indexOf(from); place >= 0) {
        QString name = to;
        for (qsizetype number = place; ends && (name == to || names.contains(name)); number += names.size()) {
            name = "unused_" + QString::number(number);
        }
        names[place] = name;
        firstNames[name] = firstNames.value(from, from);
        firstNames.remove(from);
    }
    QStringList followers = modelMap.keys(from);
    if (!modelMap.contains(from)) {
        followers << from;
    }
    for (const QString& modelClass : std::as_const(followers)) {
        modelMap[modelClass] = to;
    }
}

QMap<QString, QString> ClassSet::fullModelMap() const {
    constexpr std::array<std::pair<const char*, const char*>, 6> kSpellings{{{"aeroplane", "airplane"},
                                                                             {"diningtable", "dining table"},
                                                                             {"motorbike", "motorcycle"},
                                                                             {"pottedplant", "potted plant"},
                                                                             {"sofa", "couch"},
                                                                             {"tvmonitor", "tv"}}};
    QMap<QString, QString> map = modelMap;
    for (const auto& pair : kSpellings) {
        for (const auto& [from, to] : {pair, std::pair(pair.second, pair.first)}) {
            if (!map.contains(from) && !names.contains(from) && names.contains(to)) {
                map[from] = to;
            }
        }
    }
    return map;
}

Skeleton ClassSet::skeletonOf(const QString& name, qsizetype points) const {
    return skeletons.contains(name) ? skeletons[name].withAtLeast(points) : Skeleton::usualFor(points);
}

void ClassSet::closeGaps() {
    names.removeIf(isGap);
    firstNames.removeIf([](const QMap<QString, QString>::iterator& entry) { return isGap(entry.key()); });
}

std::vector<Region> ClassSet::mapped(std::vector<Region> regions) const {
    const QMap<QString, QString> map = fullModelMap();
    if (map.isEmpty()) {
        return regions;
    }
    for (Region& region : regions) {
        if (const QString own = QString::fromStdString(region.label); region.kind == RegionKind::Object) {
            region.label = map.value(own, own).toStdString();
        }
    }
    std::erase_if(regions,
                  [](const Region& region) { return region.kind == RegionKind::Object && region.label.empty(); });
    return regions;
}

Annotations ClassSet::mapped(Annotations predicted) const {
    const QMap<QString, QString> map = fullModelMap();
    if (map.isEmpty()) {
        return predicted;
    }
    predicted.removeIf(
        [&map](const Annotation& shape) { return !shape.isText() && map.value(shape.label, shape.label).isEmpty(); });
    for (Annotation& shape : predicted) {
        relabel(shape, shape.isText() ? QString() : map.value(shape.label, shape.label));
    }
    return predicted;
}

QJsonObject ClassSet::toJson() const {
    return {{"colours", namesToJson(colours)},
            {"model_map", namesToJson(modelMap)},
            {"first_names", namesToJson(firstNames)},
            {"skeletons", skeletonsToJson(skeletons)}};
}

ClassSet ClassSet::fromJson(QStringList names, const QJsonObject& json) {
    return {.names = std::move(names),
            .colours = namesFromJson(json["colours"].toObject()),
            .modelMap = namesFromJson(json["model_map"].toObject()),
            .firstNames = namesFromJson(json["first_names"].toObject()),
            .skeletons = skeletonsFromJson(json["skeletons"].toObject())};
}

bool renameClass(ImageLabels& labels, const QString& from, const QString& to) {
    if (std::ranges::count(std::as_const(labels.shapes), from, &Annotation::label) == 0) {
        return false;
    }
    labels.lastId = labels.highestId();
    labels.shapes.removeIf([&](const Annotation& shape) { return to.isEmpty() && shape.label == from; });
    for (Annotation& shape : labels.shapes) {
        relabel(shape, shape.label == from ? to : shape.label);
    }
    return true;
}

} // namespace glyphscope
