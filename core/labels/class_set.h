#pragma once

#include "core/labels/annotation.h"
#include "core/labels/shapes/skeleton.h"
#include "core/vision/pipeline/region.h"

#include <QMap>

namespace glyphscope {

/// A folder's classes. No change gives another class a new number, unless it is about the order.
struct ClassSet {
    /// A name's place is its number. A class that is gone leaves a gap, which has a name like "unused_3".
    QStringList names{};
    QMap<QString, QString> colours{}; ///< As "#rrggbb".
    /// What a model's class is called here, where that differs. With an empty name, its boxes are left out.
    QMap<QString, QString> modelMap{};
    /// What a class was called when it came, by which an import's ids are found again.
    QMap<QString, QString> firstNames{};
    QMap<QString, Skeleton> skeletons{};

    friend bool operator==(const ClassSet&, const ClassSet&) = default;

    static bool isGap(const QString& name);
    /// Throws unless a class can be given this name.
    static void checkName(const QString& name);

    /// If `to` is there already, the two are merged; if it is empty, the class is deleted. Models' results follow.
    void rename(const QString& from, const QString& to);

    void closeGaps();

    /// The class's own, with numbers for any points past its end; or else the usual one for so many points.
    Skeleton skeletonOf(const QString& name, qsizetype points = 0) const;

    /// `modelMap`, and the COCO classes that Darknet spells in its own way, where only one spelling is among the names.
    QMap<QString, QString> fullModelMap() const;
    /// A model's objects under these names.
    std::vector<Region> mapped(std::vector<Region> regions) const;
    Annotations mapped(Annotations predicted) const;

    /// Without the names, which have a table of their own.
    QJsonObject toJson() const;
    static ClassSet fromJson(QStringList names, const QJsonObject& json);
};

/// Does to an image's shapes what ClassSet::rename() does to the list. Returns whether it has any of that class.
bool renameClass(ImageLabels& labels, const QString& from, const QString& to);

} // namespace glyphscope
