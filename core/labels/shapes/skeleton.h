#pragma once

#include <QJsonObject>
#include <QMap>
#include <QStringList>

namespace glyphscope {

/// The names of a class's key points, and the lines between them.
struct Skeleton {
    static constexpr qsizetype kMostPoints = 10'000;

    QStringList names{};                ///< Each is unlike the others.
    QList<std::pair<int, int>> lines{}; ///< By the points' places.
    QList<int> mirror{};                ///< Empty where the names tell it: see mirrored().

    friend bool operator==(const Skeleton&, const Skeleton&) = default;

    /// COCO's.
    static Skeleton person();
    /// A person's for 17 points, and otherwise numbers.
    static Skeleton usualFor(qsizetype points);

    /// With numbers as the names of further points.
    Skeleton withAtLeast(qsizetype points) const;
    /// For each point, the one that it becomes in a mirror, as "left_eye" becomes "right_eye".
    QList<int> mirrored() const;
    /// Ignores a list that does not fit.
    void setMirror(const QList<int>& twins);
    /// Adds the points and lines that it lacks. Returns the place of each of the other's points. Those of a skeleton
    /// that is only numbered keep theirs.
    QList<int> takeIn(const Skeleton& other);

    /// Where its points are after an edit: at their names, or else where a new name has taken their place; or -1.
    QList<int> placesIn(const Skeleton& edited) const;

    /// With the keys of a COCO category. Lines that lead nowhere are left out. Throws past the limit.
    QJsonObject toJson() const;
    static Skeleton fromJson(const QJsonObject& json);
};

QJsonObject skeletonsToJson(const QMap<QString, Skeleton>& skeletons);
QMap<QString, Skeleton> skeletonsFromJson(const QJsonObject& json);

} // namespace glyphscope
