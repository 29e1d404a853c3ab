#include "core/labels/groups.h"

#include "core/qt/mask_images.h"
#include "core/qt/polygons.h"
#include "core/vision/shapes/mask_polygons.h"

#include <QHash>

namespace glyphscope {

QList<Annotations> objectsOf(const Annotations& shapes) {
    QList<Annotations> objects;
    QHash<QStringList, qsizetype> places;
    for (const Annotation& shape : shapes) {
        const QStringList key{shape.group(), shape.label, shape.text, shape.isUnreadable ? "unreadable" : ""};
        const bool isPart = !key[0].isEmpty() && !shape.geometry.is<RectangleShape>();
        if (const qsizetype place = isPart ? places.value(key, -1) : -1;
            place >= 0 && (!shape.geometry.is<KeyPointShape>() || keyPointsAmong(objects[place]) == nullptr)) {
            objects[place] << shape;
            continue;
        }
        if (isPart) {
            places[key] = objects.size();
        }
        objects << Annotations{shape};
    }
    return objects;
}

bool hasOutlineInGroup(const Annotations& shapes, const Annotation& member) {
    return std::ranges::any_of(shapes, [&](const Annotation& shape) {
        return shape.geometry.hasInside() && !shape.geometry.is<RectangleShape>() &&
               !shape.geometry.is<KeyPointShape>() && shape.label == member.label && shape.group() == member.group();
    });
}

QRectF boundsOf(const Annotations& parts) {
    QPolygonF corners;
    for (const Annotation& part : parts) {
        corners += part.geometry.is<ForeignShape>() ? part.geometry.outline() : part.points();
    }
    return corners.boundingRect();
}

Mask pixelsOf(const Annotations& parts) {
    Mask all;
    for (const Annotation& part : parts) {
        all = all.empty() ? part.geometry.pixels() : all.unitedWith(part.geometry.pixels());
    }
    return all;
}

QPolygonF joinedOutlineOf(const Annotations& parts) {
    if (parts.size() == 1) {
        return parts.front().geometry.outline();
    }
    std::vector<Ring> rings;
    for (const Annotation& part : parts) {
        if (Ring& ring = rings.emplace_back(ringOf(part.geometry.outline())); signedAreaOfRing(ring) < 0) {
            std::ranges::reverse(ring);
        }
    }
    return polygonOf(joinedRings(rings));
}

const KeyPointShape* keyPointsAmong(const Annotations& parts) {
    const auto found =
        std::ranges::find_if(parts, [](const Annotation& part) { return part.geometry.is<KeyPointShape>(); });
    return found != parts.end() ? found->geometry.as<KeyPointShape>() : nullptr;
}

Annotations withoutKeyPoints(Annotations parts) {
    parts.removeIf([](const Annotation& part) { return part.geometry.is<KeyPointShape>(); });
    return parts;
}

qint64 unusedGroupAmong(const Annotations& shapes) {
    constexpr qint64 kLargest = qint64{1} << 52;
    qint64 highest = 0;
    for (const Annotation& shape : shapes) {
        const qint64 number = shape.group().toLongLong();
        highest = number < kLargest ? std::max(highest, number) : highest;
    }
    return highest + 1;
}

Annotations numberedFrom(Annotations shapes, qint64 firstId) {
    const std::vector<std::pair<qsizetype, qsizetype>> links = linksAmong(shapes);
    for (qint64 id = firstId; Annotation & shape : shapes) {
        shape.id = id++;
        shape.links.clear();
    }
    for (const auto& [from, to] : links) {
        shapes[from].links << shapes[to].id;
    }
    return shapes;
}

QList<qint64> addCopies(ImageLabels& labels, const Annotations& shapes) {
    const qint64 firstGroup = unusedGroupAmong(labels.shapes);
    QHash<QString, qint64> groups;
    QList<qint64> ids;
    for (Annotation& shape : numberedFrom(shapes, labels.highestId() + 1)) {
        if (const QString group = shape.group(); !group.isEmpty()) {
            groups.insert(group, groups.value(group, firstGroup + groups.size()));
            shape.extra[Annotation::kGroupKey] = groups[group];
        }
        ids << shape.id;
        labels.lastId = shape.id;
        labels.shapes << shape;
    }
    return ids;
}

bool isLabelledForm(const Annotations& shapes) {
    return std::ranges::any_of(shapes, [](const Annotation& shape) { return !shape.keyClass.isEmpty(); }) ||
           !linksAmong(shapes).empty();
}

std::vector<std::pair<qsizetype, qsizetype>> linksAmong(const Annotations& shapes) {
    QHash<qint64, qsizetype> places;
    std::vector<std::pair<qsizetype, qsizetype>> links;
    for (qsizetype from = 0; from < shapes.size(); ++from) {
        for (const qint64 target : shapes[from].links) {
            for (qsizetype place = places.isEmpty() ? 0 : shapes.size(); place < shapes.size(); ++place) {
                places.insert(shapes[place].id, place);
            }
            if (places.contains(target)) {
                links.emplace_back(from, places[target]);
            }
        }
    }
    return links;
}

void relinkTo(Annotations& shapes, qint64 whole, const Annotations& parts) {
    QSet<qint64> merged;
    QList<qint64> outgoing;
    for (const Annotation& part : parts) {
        merged << part.id;
        outgoing += part.links;
    }
    for (Annotation& shape : shapes) {
        QList<qint64> links;
        for (const qint64 old : std::as_const(shape.id == whole ? outgoing : shape.links)) {
            if (const qint64 target = merged.contains(old) ? whole : old;
                target != shape.id && !links.contains(target)) {
                links << target;
            }
        }
        shape.links = links;
    }
}

} // namespace glyphscope
