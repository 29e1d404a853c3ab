#include "core/labels/annotation.h"

#include "core/base/error.h"
#include "core/labels/outlines.h"

#include <QJsonArray>

namespace glyphscope {
namespace {

constexpr std::array kStateNames{"new", "predicted", "edited", "confirmed"};

qint64 idFromJson(const QJsonValue& json) {
    constexpr qint64 kHighestId = qint64{1} << 53; // So that counting on cannot overflow.
    return std::min(json.toInteger(), kHighestId);
}

qint64 highestIdAmong(const Annotations& shapes) {
    return shapes.isEmpty() ? 0 : std::ranges::max_element(shapes, {}, &Annotation::id)->id;
}

} // namespace

void Annotation::forgetKept(const char* format, const char* key) {
    if (QJsonObject kept = extra.value(format).toObject(); !kept.take(key).isUndefined()) {
        extra[format] = kept;
    }
}

void Annotation::setKeyClass(const QString& name) {
    keyClass = name;
    forgetKept("ppocr", "key_cls");
    forgetKept("ppocr", "label");
}

qint64 ImageLabels::highestId() const {
    return std::max(lastId, highestIdAmong(shapes));
}

qint64 ImageLabels::add(Annotation shape, qsizetype position) {
    lastId = highestId() + 1;
    shape.id = lastId;
    return shapes.insert(position < 0 ? shapes.size() : position, shape)->id;
}

const char* nameOf(LabelState state) {
    return kStateNames.at(static_cast<std::size_t>(state));
}

LabelState stateNamed(const QString& name) {
    const auto* found = std::ranges::find(kStateNames, name, [](const char* each) { return QString(each); });
    if (found == kStateNames.end()) {
        fail(ErrorKind::BadInput, "'", name.left(40).toStdString(), "' is none of ", listed(kStateNames));
    }
    return static_cast<LabelState>(found - kStateNames.begin());
}

QJsonArray toJson(const QPolygonF& points) {
    QJsonArray list;
    for (const QPointF& point : points) {
        list.append(QJsonArray{point.x(), point.y()});
    }
    return list;
}

double coordinateFromJson(const QJsonValue& json) {
    constexpr double kFarthest = 1e7;
    if (const bool isSound = json.isDouble() && std::abs(json.toDouble()) <= kFarthest; !isSound) {
        fail(ErrorKind::BadInput, "a coordinate is missing, no number, or far outside any image");
    }
    return json.toDouble();
}

QPolygonF pointsFromJson(const QJsonValue& json) {
    QPolygonF points;
    for (const QJsonArray list = json.toArray(); const QJsonValue point : list) {
        points.append({coordinateFromJson(point[0]), coordinateFromJson(point[1])});
    }
    if (points.isEmpty()) {
        fail(ErrorKind::BadInput, "a shape has no points");
    }
    return points;
}

QJsonObject toJson(const Annotation& shape) {
    QJsonObject json{{"id", shape.id}, {"points", toJson(shape.points())}};
    shape.geometry.addToJson(json);
    const auto addIf = [&](bool matters, const char* key, const QJsonValue& value) {
        if (matters) {
            json[key] = value;
        }
    };
    QJsonArray doubts;
    std::copy(shape.doubts.begin(), shape.doubts.end(), std::back_inserter(doubts));
    addIf(!shape.isText(), "label", shape.label);
    addIf(shape.isText() || !shape.text.isEmpty(), "text", shape.text);
    addIf(shape.isUnreadable, "unreadable", true);
    addIf(shape.hasScore(), "score", shape.score);
    addIf(!doubts.isEmpty(), "doubts", doubts);
    addIf(!shape.alternatives.isEmpty(), "alternatives", shape.alternatives);
    QJsonArray links;
    std::copy(shape.links.begin(), shape.links.end(), std::back_inserter(links));
    addIf(!shape.keyClass.isEmpty(), "key_class", shape.keyClass);
    addIf(!links.isEmpty(), "links", links);
    addIf(!shape.extra.isEmpty(), "extra", shape.extra);
    return json;
}

Annotation annotationFromJson(const QJsonValue& json) {
    Annotation shape;
    shape.geometry = Geometry::fromJson(pointsFromJson(json["points"]), json);
    shape.id = idFromJson(json["id"]);
    shape.label = json["label"].toString();
    shape.text = json["text"].toString();
    shape.isUnreadable = json["unreadable"].toBool();
    shape.score = json["score"].toDouble(Annotation::kNoScore);
    shape.extra = json["extra"].toObject();
    shape.alternatives = json["alternatives"].toObject();
    shape.keyClass = json["key_class"].toString();
    for (const QJsonArray links = json["links"].toArray(); const QJsonValue link : links) {
        shape.links << idFromJson(link.isObject() ? link["to"] : link);
    }
    for (const QJsonArray doubts = json["doubts"].toArray(); const QJsonValue place : doubts) {
        if (place.toInt(-1) >= 0 && place.toInt() < shape.text.size()) {
            shape.doubts << place.toInt();
        }
    }
    return shape;
}

QJsonObject toJson(const ImageLabels& labels) {
    QJsonArray regions;
    for (const Annotation& shape : labels.shapes) {
        regions.append(toJson(shape));
    }
    QJsonObject json{{"state", nameOf(labels.state)},
                     {"width", labels.size.width()},
                     {"height", labels.size.height()},
                     {"regions", regions}};
    if (QStringList reviewed = labels.reviewed.values(); !reviewed.isEmpty()) {
        reviewed.sort();
        json["reviewed"] = QJsonArray::fromStringList(reviewed);
    }
    if (labels.lastId > highestIdAmong(labels.shapes)) {
        json["last_id"] = labels.lastId;
    }
    if (!labels.extra.isEmpty()) {
        json["extra"] = labels.extra;
    }
    return json;
}

ImageLabels labelsFromJson(const QJsonObject& json) {
    if (!json["regions"].isArray()) {
        fail(ErrorKind::BadInput, "it has no list of regions");
    }
    ImageLabels labels;
    labels.state = stateNamed(json["state"].toString());
    labels.size = {json["width"].toInt(-1), json["height"].toInt(-1)};
    labels.extra = json["extra"].toObject();
    labels.lastId = idFromJson(json["last_id"]);
    for (const QJsonArray regions = json["regions"].toArray(); const QJsonValue region : regions) {
        labels.shapes << annotationFromJson(region);
    }
    for (const QJsonArray keys = json["reviewed"].toArray(); const QJsonValue key : keys) {
        labels.reviewed << key.toString();
    }
    return labels;
}

} // namespace glyphscope
