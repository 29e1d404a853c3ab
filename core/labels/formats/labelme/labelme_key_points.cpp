#include "core/labels/formats/labelme/labelme_key_points.h"

#include "core/labels/groups.h"

#include <QHash>
#include <QJsonArray>

namespace glyphscope {
namespace {

bool isLabelmePoint(const Annotation& shape) {
    return shape.geometry.is<ForeignShape>() && shape.extra["shape_type"] == "point" && shape.points().size() == 1;
}

bool isBarePoint(const Annotation& shape) {
    const QJsonObject others = shape.extra["labelme"].toObject();
    return shape.text.isEmpty() && std::all_of(others.begin(), others.end(), [](const QJsonValue& value) {
               return value.isNull() || value == false || value == QJsonObject() || value == QJsonArray();
           });
}

struct PointGroup {
    QList<qsizetype> boxes;
    QList<qsizetype> points;
    QStringList names;
    bool isBare = true;
};

} // namespace

void joinKeyPoints(Annotations& shapes, const QMap<QString, Skeleton>& stated, QMap<QString, Skeleton>& skeletons) {
    QMap<QString, PointGroup> groups;
    for (qsizetype place = 0; place < shapes.size(); ++place) {
        const Annotation& shape = shapes.at(place);
        if (PointGroup& group = groups[shape.group()]; isLabelmePoint(shape)) {
            group.points << place;
            group.names << shape.className();
            group.isBare = group.isBare && isBarePoint(shape);
        } else if (shape.geometry.is<RectangleShape>()) {
            group.boxes << place;
        }
    }
    groups.remove({});
    QSet<qint64> joined;
    for (PointGroup& group : groups) {
        if (group.boxes.size() != 1 || group.points.isEmpty() || !group.isBare || group.names.removeDuplicates() > 0) {
            continue;
        }
        Annotation& box = shapes[group.boxes.front()];
        Skeleton& skeleton = skeletons[box.className()];
        const Skeleton person = Skeleton::person();
        const bool isPerson =
            std::ranges::all_of(group.names, [&](const QString& name) { return person.names.contains(name); }) &&
            (group.names.size() > 5 || box.label == "person");
        skeleton.takeIn(stated.value(box.className(), isPerson ? person : Skeleton()));
        KeyPointShape posed(box.geometry.bounds(), QList<KeyPoint>(skeleton.names.size()));
        for (const qsizetype place : std::as_const(group.points)) {
            const Annotation& point = shapes.at(place);
            if (!skeleton.names.contains(point.className())) {
                skeleton.names << point.className();
                posed.keyPoints.emplace_back();
            }
            posed.keyPoints[skeleton.names.indexOf(point.className())] = {
                point.points().front(),
                point.extra["difficult"].toVariant().toBool() ? Visibility::Hidden : Visibility::Seen};
            joined << point.id;
        }
        box.geometry = posed;
    }
    shapes.removeIf([&](const Annotation& shape) { return joined.contains(shape.id); });
}

Annotations splitKeyPoints(const Annotations& shapes, const QMap<QString, Skeleton>& skeletons) {
    QHash<QString, int> boxesIn;
    for (const Annotation& shape : shapes) {
        boxesIn[shape.group()] += shape.geometry.is<RectangleShape>() || shape.geometry.is<KeyPointShape>() ? 1 : 0;
    }
    qint64 nextGroup = unusedGroupAmong(shapes);
    Annotations all;
    for (const Annotation& shape : shapes) {
        all << shape;
        const auto* posed = shape.geometry.as<KeyPointShape>();
        if (posed == nullptr) {
            continue;
        }
        const bool needsGroup = shape.group().isEmpty() || boxesIn[shape.group()] > 1;
        const QJsonValue group = needsGroup ? QJsonValue(nextGroup++) : shape.extra[Annotation::kGroupKey];
        all.back().geometry = RectangleShape(posed->points);
        all.back().extra[Annotation::kGroupKey] = group;
        const QStringList names = skeletons[shape.className()].names;
        for (qsizetype index = 0; index < posed->keyPoints.size(); ++index) {
            if (const KeyPoint& point = posed->keyPoints[index]; point.isPresent()) {
                all.append({.geometry = ForeignShape(QList{point.place}, "point"),
                            .label = names[index],
                            .extra = {{"shape_type", "point"},
                                      {Annotation::kGroupKey, group},
                                      {"difficult", point.visibility == Visibility::Hidden}}});
            }
        }
    }
    return all;
}

} // namespace glyphscope
