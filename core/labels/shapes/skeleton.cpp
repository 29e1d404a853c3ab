#include "core/labels/shapes/skeleton.h"

#include "core/base/error.h"

#include <QHash>
#include <QJsonArray>
#include <QSet>

namespace glyphscope {
namespace {

void checkPointCount(qsizetype count) {
    if (count > Skeleton::kMostPoints) {
        fail(ErrorKind::Limit, "a skeleton has more than the limit of ", Skeleton::kMostPoints, " points");
    }
}

/// A name that is empty or taken gets its number.
QStringList distinctPointNames(QStringList names) {
    QSet<QString> taken;
    for (qsizetype place = 0; place < names.size(); ++place) {
        while (names[place].isEmpty() || taken.contains(names[place])) {
            names[place] += (names[place].isEmpty() ? "" : " ") + QString::number(place + 1);
        }
        taken << names[place];
    }
    return names;
}

QHash<QString, int> placesByName(const QStringList& names) {
    QHash<QString, int> places;
    for (int place = 0; place < names.size(); ++place) {
        places.insert(names[place], place);
    }
    return places;
}

} // namespace

Skeleton Skeleton::person() {
    Skeleton skeleton{{"nose"},
                      {{15, 13},
                       {13, 11},
                       {16, 14},
                       {14, 12},
                       {11, 12},
                       {5, 11},
                       {6, 12},
                       {5, 6},
                       {5, 7},
                       {6, 8},
                       {7, 9},
                       {8, 10},
                       {1, 2},
                       {0, 1},
                       {0, 2},
                       {1, 3},
                       {2, 4},
                       {3, 5},
                       {4, 6}}};
    for (const QString part : {"eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle"}) {
        skeleton.names << "left_" + part << "right_" + part;
    }
    return skeleton;
}

Skeleton Skeleton::usualFor(qsizetype points) {
    static const Skeleton kPerson = person();
    return points == kPerson.names.size() ? kPerson : Skeleton().withAtLeast(points);
}

Skeleton Skeleton::withAtLeast(qsizetype points) const {
    Skeleton longer = *this;
    if (points > names.size()) {
        longer.names.resize(points);
        longer.names = distinctPointNames(longer.names);
    }
    return longer;
}

QList<int> Skeleton::mirrored() const {
    const QHash<QString, int> places = placesByName(names);
    QList<int> twins = mirror;
    for (auto place = static_cast<int>(twins.size()); place < names.size(); ++place) {
        int twin = place;
        for (const auto& [one, other] :
             {std::pair{"left", "right"}, {"right", "left"}, {"Left", "Right"}, {"Right", "Left"}}) {
            twin = names[place].contains(one) ? places.value(QString(names[place]).replace(one, other), twin) : twin;
        }
        twins << twin;
    }
    return twins;
}

void Skeleton::setMirror(const QList<int>& twins) {
    const QList<int> own = twins.mid(0, names.size());
    mirror.clear();
    if (own.size() == names.size() && own != mirrored() &&
        std::ranges::all_of(own, [&](int twin) { return twin >= 0 && twin < names.size(); })) {
        mirror = own;
    }
}

QList<int> Skeleton::takeIn(const Skeleton& other) {
    const bool isNumbered = other.names == Skeleton().withAtLeast(other.names.size()).names;
    if (names.isEmpty() ||
        (!isNumbered && other.names.size() >= names.size() && names == Skeleton().withAtLeast(names.size()).names)) {
        *this = other;
    }
    *this = withAtLeast(isNumbered ? other.names.size() : 0);
    const QHash<QString, int> known = placesByName(names);
    QList<int> places;
    for (const QString& name : other.names) {
        places << (isNumbered ? static_cast<int>(places.size()) : known.value(name, static_cast<int>(names.size())));
        if (places.back() == names.size()) {
            names << name;
        }
    }
    checkPointCount(names.size());
    const QSet<std::pair<int, int>> drawn(lines.begin(), lines.end());
    for (const auto& [from, to] : other.lines) {
        if (!drawn.contains({places[from], places[to]}) && !drawn.contains({places[to], places[from]})) {
            lines.emplace_back(places[from], places[to]);
        }
    }
    return places;
}

QList<int> Skeleton::placesIn(const Skeleton& edited) const {
    const QHash<QString, int> before = placesByName(names);
    const QHash<QString, int> after = placesByName(edited.names);
    QList<int> places;
    for (int place = 0; place < names.size(); ++place) {
        const bool isRenamed = place < edited.names.size() && !before.contains(edited.names[place]);
        places << after.value(names[place], isRenamed ? place : -1);
    }
    return places;
}

QJsonObject Skeleton::toJson() const {
    QJsonArray pairs;
    for (const auto& [from, to] : lines) {
        pairs.append(QJsonArray{from + 1, to + 1});
    }
    QJsonObject json{{"keypoints", QJsonArray::fromStringList(names)}, {"skeleton", pairs}};
    if (!mirror.isEmpty()) {
        const QList<int> all = mirrored();
        QJsonArray twins;
        std::copy(all.begin(), all.end(), std::back_inserter(twins));
        json["flip_idx"] = twins;
    }
    return json;
}

Skeleton Skeleton::fromJson(const QJsonObject& json) {
    checkPointCount(json["keypoints"].toArray().size());
    Skeleton skeleton;
    for (const QJsonArray list = json["keypoints"].toArray(); const QJsonValue name : list) {
        skeleton.names << name.toVariant().toString();
    }
    skeleton.names = distinctPointNames(skeleton.names);
    const QJsonArray pairs = json["skeleton"].toArray();
    // COCO counts from 1, and some other tools from 0.
    const int first =
        std::any_of(pairs.begin(), pairs.end(), [](const QJsonValue& pair) { return pair[0] == 0 || pair[1] == 0; })
            ? 0
            : 1;
    for (const QJsonValue pair : pairs) {
        const int from = std::max(pair[0].toInt(-1), -1) - first;
        const int to = std::max(pair[1].toInt(-1), -1) - first;
        if (std::min(from, to) >= 0 && std::max(from, to) < skeleton.names.size()) {
            skeleton.lines.emplace_back(from, to);
        }
    }
    QList<int> twins;
    for (const QJsonArray list = json["flip_idx"].toArray(); const QJsonValue twin : list) {
        twins << twin.toInt(-1);
    }
    skeleton.setMirror(twins);
    return skeleton;
}

QJsonObject skeletonsToJson(const QMap<QString, Skeleton>& skeletons) {
    QJsonObject json;
    for (auto each = skeletons.begin(); each != skeletons.end(); ++each) {
        json[each.key()] = each->toJson();
    }
    return json;
}

QMap<QString, Skeleton> skeletonsFromJson(const QJsonObject& json) {
    QMap<QString, Skeleton> skeletons;
    for (auto each = json.begin(); each != json.end(); ++each) {
        if (Skeleton skeleton = Skeleton::fromJson(each.value().toObject()); !skeleton.names.isEmpty()) {
            skeletons[each.key()] = std::move(skeleton);
        }
    }
    return skeletons;
}

} // namespace glyphscope
