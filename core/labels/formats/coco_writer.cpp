// Writes COCO's JSON.

#include "core/labels/formats/conventions.h"
#include "core/labels/formats/label_exporter.h"
#include "core/labels/groups.h"
#include "core/labels/outlines.h"
#include "core/qt/mask_images.h"
#include "core/qt/qt_strings.h"
#include "core/vision/shapes/run_lengths.h"

#include <QDir>
#include <QJsonArray>

namespace glyphscope {
namespace {

QJsonArray cocoBox(const QRectF& box) {
    return {box.x(), box.y(), box.width(), box.height()};
}

/// Gives out the ids that came with an import, and new ones for the rest.
class CocoIds {
public:
    void reserve(const QJsonValue& id) { next_ = std::max(next_, numberOf(id) + 1); }
    qint64 take(const QJsonValue& wanted) {
        const qint64 number = numberOf(wanted);
        const qint64 id = number >= 0 && !taken_.contains(number) ? number : next_++;
        taken_ << id;
        return id;
    }

private:
    /// -1 unless it is a whole number that every JSON reader holds exactly.
    static qint64 numberOf(const QJsonValue& id) {
        constexpr qint64 kLargest = qint64{1} << 52;
        return id.toInteger(-1) <= kLargest ? id.toInteger(-1) : -1;
    }

    QSet<qint64> taken_;
    qint64 next_ = 1;
};

QJsonObject cocoPlaceOf(const Annotations& outlines, QSize image) {
    if (std::ranges::any_of(outlines, [](const Annotation& part) { return part.geometry.is<MaskShape>(); })) {
        const Mask mask = pixelsOf(outlines).croppedTo({0, 0, image.width(), image.height()});
        const std::string counts = compressedRuns(runsOf(mask, image.width(), image.height()));
        return {{"bbox", cocoBox(rectOf(mask.bounds()))},
                {"area", qint64{mask.area()}},
                {"segmentation", QJsonObject{{"size", QJsonArray{image.height(), image.width()}},
                                             {"counts", QString::fromStdString(counts)}}}};
    }
    QJsonArray lists;
    double area = 0;
    for (const Annotation& part : outlines) {
        QJsonArray list;
        for (const QPointF& point : part.points()) {
            list << point.x() << point.y();
        }
        if (!part.geometry.is<RectangleShape>() && !part.geometry.is<KeyPointShape>()) {
            lists.append(list);
        }
        area += std::abs(signedAreaOf(part.points()));
    }
    return {{"bbox", cocoBox(boundsOf(outlines))}, {"area", area}, {"segmentation", lists}};
}

/// Every object of a class with a skeleton needs them all.
void addCocoKeyPoints(QJsonObject& object, QList<KeyPoint> points, qsizetype count) {
    points.resize(count);
    QJsonArray numbers;
    for (const KeyPoint& point : std::as_const(points)) {
        const QPointF place = point.isPresent() ? point.place : QPointF();
        numbers << place.x() << place.y() << static_cast<int>(point.visibility);
    }
    object["keypoints"] = numbers;
    object["num_keypoints"] = static_cast<int>(std::ranges::count_if(points, &KeyPoint::isPresent));
}

QJsonObject cocoObjectOf(const Annotations& parts, QSize image, qsizetype keyPoints) {
    const Annotation& first = parts.front();
    const KeyPointShape* posed = keyPointsAmong(parts);
    const Annotations outlines = withoutKeyPoints(parts);
    QJsonObject own = cocoPlaceOf(outlines.isEmpty() ? parts : outlines, image);
    // What an import has kept holds while the box is the same: the area of key points, or a mask that an earlier
    // Glyphscope showed as its box.
    const QJsonValue kept = first.extra["coco"];
    const auto side = [&](int place) { return kept["bbox"][place].toVariant().toDouble(); };
    if ((outlines.isEmpty() || (first.geometry.is<RectangleShape>() && kept["segmentation"].isObject())) &&
        QRectF(side(0), side(1), side(2), side(3)) == first.geometry.bounds()) {
        own = {};
    }
    if (posed != nullptr) {
        own["bbox"] = cocoBox(posed->points.boundingRect());
    }
    if (keyPoints > 0 && (posed != nullptr || kept["keypoints"].isUndefined())) {
        addCocoKeyPoints(own, posed != nullptr ? posed->keyPoints : QList<KeyPoint>(), keyPoints);
    }
    if (const QString text = writtenTextOf(first); first.isText() || !text.isEmpty()) {
        own["text"] = text;
    }
    if (first.isUnreadable) {
        own["iscrowd"] = 1; // Which evaluation ignores.
    }
    for (const char* key : {"difficult", "group_id"}) {
        own.insert(key, first.extra[key]); // An undefined value inserts nothing.
    }
    return withKeptKeys(
        {{"iscrowd", 0}, {"segmentation", QJsonArray()}, {"area", std::abs(signedAreaOf(first.points()))}}, first.extra,
        "coco", own);
}

QJsonArray cocoCategories(LabelExporter& exporter, QHash<QString, qint64>& idsByName) {
    CocoIds ids;
    QHash<QString, QJsonObject> kept;
    for (const QJsonArray list = exporter.extra()["categories"].toArray(); const QJsonValue category : list) {
        kept[category["name"].toString()] = category.toObject();
        ids.reserve(category["id"]);
    }
    QJsonArray categories;
    for (const QString& name : exporter.classes()) {
        QJsonObject category = kept.value(exporter.firstNameOf(name), {{"supercategory", ""}});
        category["name"] = name;
        if (exporter.skeletons().contains(name)) {
            category = withKeptKeys(category, {}, "coco", exporter.skeletons()[name].toJson());
        }
        const QJsonValue keptId = category.value("id");
        idsByName[name] = ids.take(keptId);
        if (!keptId.isUndefined() && keptId != idsByName[name]) {
            exporter.remarks.note(tr("Categories that got a new id"), name);
        }
        category["id"] = idsByName[name];
        const auto isUsed = [&](const LabelExporter::Sample& sample) {
            return std::ranges::count(sample.labels.shapes, name, &Annotation::label) > 0;
        };
        if (!ClassSet::isGap(name) || std::ranges::any_of(exporter.samples(), isUsed)) {
            categories << category;
        }
    }
    return categories;
}

} // namespace

void writeCoco(LabelExporter& exporter) {
    QHash<QString, qint64> categoryIds;
    const QJsonArray categories = cocoCategories(exporter, categoryIds);
    CocoIds imageIds;
    for (const LabelExporter::Sample& sample : exporter.samples()) {
        imageIds.reserve(sample.labels.extra["coco"]["id"]);
    }
    struct Part {
        const char* suffix;
        QJsonArray images{};
        QJsonArray objects{};
    };
    std::array parts{Part{""}, Part{"_train"}, Part{"_val"}};
    for (const LabelExporter::Sample& sample : exporter.samples()) {
        if (sample.item.page > 1) {
            exporter.leaveOut(sample, tr("Pages left out because COCO can only name a file's first"));
            continue;
        }
        if (sample.needsEncoding) {
            exporter.note(sample, tr("Images that a trainer must open upright, by their EXIF orientation"));
        }
        Part& side = parts.at(sample.isForValidation ? 2 : 1);
        const qint64 id = imageIds.take(sample.labels.extra["coco"]["id"]);
        if (const QJsonValue kept = sample.labels.extra["coco"]["id"]; !kept.isUndefined() && kept != id) {
            exporter.note(sample, tr("Images that got a new id"));
        }
        side.images << withKeptKeys({}, sample.labels.extra, "coco",
                                    {{"id", id},
                                     {"file_name", sample.fileName},
                                     {"width", sample.labels.size.width()},
                                     {"height", sample.labels.size.height()}});
        parts[0].images << side.images.last();
        for (const Annotations& shapes : objectsOf(exporter.areasOf(sample, {.masks = true, .keyPoints = true}))) {
            const qsizetype keyPoints = exporter.skeletons().value(shapes.front().className()).names.size();
            QJsonObject object = cocoObjectOf(shapes, sample.labels.size, keyPoints);
            object["id"] = parts[0].objects.size() + 1; // To pycocotools, 0 means unmatched.
            object["image_id"] = id;
            object["category_id"] = categoryIds[shapes.front().className()];
            side.objects << object;
            parts[0].objects << object;
        }
    }
    const QFileInfo target(exporter.target());
    for (const Part& part : parts) {
        const bool isWhole = &part == parts.data();
        const QString name = isWhole ? target.fileName() : target.completeBaseName() + part.suffix + ".json";
        const QJsonObject own{{"categories", categories}, {"images", part.images}, {"annotations", part.objects}};
        if (isWhole || exporter.hasValidationImages()) {
            exporter.addFile(name, compactJson(withKeptKeys({{"info", QJsonObject()}, {"licenses", QJsonArray()}},
                                                            {{"coco", exporter.extra()}}, "coco", own)));
        } else if (target.dir().exists(name)) {
            exporter.remarks.note(tr("Files of an earlier split, which stay as they were"), name);
        }
    }
}

} // namespace glyphscope
