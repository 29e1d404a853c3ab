#include "core/labels/shapes/key_points.h"

#include "core/base/error.h"
#include "core/labels/annotation.h"
#include "core/qt/polygons.h"

#include <QJsonArray>
#include <QTransform>

namespace glyphscope {

Visibility visibilityNumbered(double number) {
    if (number == 0 || number == 1 || number == 2) {
        return static_cast<Visibility>(static_cast<int>(number));
    }
    if (number > 0 && number < 1) {
        return number >= 0.5 ? Visibility::Seen : Visibility::Absent;
    }
    fail(ErrorKind::BadInput, "a key point has the visibility ", number, ", and not 0, 1 or 2");
}

QRectF boundsOfPresent(const QList<KeyPoint>& points) {
    QPolygonF places;
    for (const KeyPoint& point : points) {
        if (point.isPresent()) {
            places << point.place;
        }
    }
    return places.boundingRect();
}

KeyPointShape::KeyPointShape(const QRectF& box, QList<KeyPoint> own)
    : CornerShape(cornersOf(box)), keyPoints(std::move(own)) {}

Geometry KeyPointShape::fromJson(const QPolygonF& corners, const QJsonValue& json) {
    KeyPointShape shape(corners.boundingRect());
    for (const QJsonArray list = json["keypoints"].toArray(); const QJsonValue point : list) {
        shape.keyPoints.append({{coordinateFromJson(point[0]), coordinateFromJson(point[1])},
                                visibilityNumbered(coordinateFromJson(point[2]))});
    }
    return shape;
}

void KeyPointShape::addToJson(QJsonObject& json) const {
    QJsonArray list;
    for (const auto& [place, visibility] : keyPoints) {
        list.append(QJsonArray{place.x(), place.y(), static_cast<int>(visibility)});
    }
    json["keypoints"] = list;
}

Geometry KeyPointShape::mapped(const QTransform& transform) const {
    KeyPointShape moved(transform.map(points).boundingRect(), keyPoints);
    for (KeyPoint& point : moved.keyPoints) {
        point.place = point.isPresent() ? transform.map(point.place) : QPointF();
    }
    return moved;
}

std::optional<Geometry> KeyPointShape::turned(const QTransform& /*rotation*/) const {
    return std::nullopt;
}

Geometry KeyPointShape::clampedTo(QSize image) const {
    KeyPointShape inside(clamped(points, image).boundingRect(), keyPoints);
    for (KeyPoint& point : inside.keyPoints) {
        point.place = keptInside(point.place, image);
    }
    return inside;
}

Geometry KeyPointShape::withHandleAt(qsizetype handle, QPointF target, QSize image) const {
    KeyPointShape changed = *this;
    if (const qsizetype index = keyPointOfHandle(handle); index >= 0) {
        changed.keyPoints[index].place = target;
    } else {
        changed.points = RectangleShape(points).withHandleAt(handle, target, image).points();
    }
    return changed;
}

std::optional<Geometry> KeyPointShape::withoutCorner(qsizetype handle) const {
    const qsizetype index = keyPointOfHandle(handle);
    if (index < 0) {
        return std::nullopt;
    }
    KeyPointShape changed = *this;
    changed.keyPoints[index] = {};
    return changed;
}

QPolygonF KeyPointShape::handles() const {
    QPolygonF all = CornerShape::handles();
    for (const KeyPoint& point : keyPoints) {
        if (point.isPresent()) {
            all << point.place;
        }
    }
    return all;
}

qsizetype KeyPointShape::keyPointOfHandle(qsizetype handle) const {
    qsizetype next = 2 * points.size();
    for (qsizetype index = 0; index < keyPoints.size(); ++index) {
        if (keyPoints[index].isPresent() && next++ == handle) {
            return index;
        }
    }
    return -1;
}

KeyPointShape KeyPointShape::reordered(const QList<int>& places) const {
    KeyPointShape changed = *this;
    changed.keyPoints.clear();
    for (qsizetype index = 0; index < keyPoints.size(); ++index) {
        if (const qsizetype place = index < places.size() ? places[index] : index; place >= 0) {
            changed.keyPoints.resize(std::max(changed.keyPoints.size(), place + 1));
            changed.keyPoints[place] = keyPoints[index];
        }
    }
    return changed;
}

} // namespace glyphscope
