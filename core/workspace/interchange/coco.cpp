// COCO's one JSON file.

#include "core/workspace/interchange/conventions.h"
#include "core/workspace/interchange/shipment.h"
#include "core/workspace/labels/outlines.h"
#include "core/workspace/qt_strings.h"

#include <QFileInfo>
#include <QJsonArray>

namespace glyphscope {
namespace {

/// Ids may be numbers or strings.
QString cocoKey(const QJsonValue& id) {
    return id.toVariant().toString();
}

QJsonArray cocoBox(const QRectF& box) {
    return {box.x(), box.y(), box.width(), box.height()};
}

QRectF readCocoBox(const QJsonValue& box) {
    return {coordinateFromJson(box[0]), coordinateFromJson(box[1]), coordinateFromJson(box[2]),
            coordinateFromJson(box[3])};
}

/// An object of several outlines becomes a group of shapes.
void readCocoObject(Intake::Arrival& arrival, const QJsonValue& json, const QString& name) {
    Annotations parts;
    for (const QJsonArray outlines = json["segmentation"].toArray(); const QJsonValue outline : outlines) {
        QPolygonF points;
        for (qsizetype index = 0, count = outline.toArray().size(); index < count; index += 2) {
            points << QPointF(coordinateFromJson(outline[index]), coordinateFromJson(outline[index + 1]));
        }
        parts << shapeWith(points);
    }
    QStringList known{"id", "image_id", "category_id", "text", "score"};
    if (!json["segmentation"].isObject()) { // A mask is kept, with the box that it belongs to.
        known << "segmentation"
              << "bbox"
              << "area";
    }
    if (parts.isEmpty()) {
        parts << shapeWith(cornersOf(readCocoBox(json["bbox"])));
    }
    const qsizetype group = arrival.sheet.shapes.size() + 1;
    for (Annotation& part : parts) {
        setClassName(part, name);
        setWrittenText(part, json["text"].toString());
        part.score = json["score"].toDouble(Annotation::kNoScore);
        keepOtherKeys(part.extra, "coco", json.toObject(), part.isUnreadable ? known + QStringList{"iscrowd"} : known);
        if (parts.size() > 1 && !part.extra.contains("group_id")) {
            part.extra["group_id"] = group;
        }
        arrival.add(part);
    }
}

void readCocoFile(Intake& intake, const QString& path) {
    QJsonObject json = Intake::parseJson(Intake::contentsOf(path)).object();
    const QJsonValue images = json.take("images");
    const QJsonArray objects = json.take("annotations").toArray();
    if (!images.isArray()) {
        fail(ErrorKind::BadInput, "it has no list of images, so it is not COCO");
    }
    QHash<QString, QString> names;
    for (const QJsonArray categories = json.value("categories").toArray(); const QJsonValue category : categories) {
        intake.classes << (names[cocoKey(category["id"])] = category["name"].toString(cocoKey(category["id"])));
    }
    QHash<QString, Intake::Arrival*> arrivals;
    for (const QJsonArray list = images.toArray(); const QJsonValue image : list) {
        Intake::Arrival*& arrival = arrivals[cocoKey(image["id"])];
        intake.attempt(path + tr(": image ") + cocoKey(image["id"]), [&] {
            if (arrival != nullptr) {
                fail(ErrorKind::BadInput, "another image has the same id");
            }
            arrival = &intake.arrivalFor(intake.imageNamed(image["file_name"].toString()),
                                         {image["width"].toInt(), image["height"].toInt()});
            keepOtherKeys(arrival->sheet.extra, "coco", image.toObject(), {"file_name", "width", "height"});
        });
    }
    for (const QJsonValue object : objects) {
        intake.attempt(path + tr(": annotation ") + cocoKey(object["id"]), [&] {
            const QString image = cocoKey(object["image_id"]);
            const QString category = cocoKey(object["category_id"]);
            if (!arrivals.contains(image) || !names.contains(category)) {
                fail(ErrorKind::BadInput, "its image or its category is not listed");
            }
            if (arrivals[image] != nullptr) {
                readCocoObject(*arrivals[image], object, names[category]);
            }
        });
    }
    intake.extra = json;
}

/// Gives out the ids that came with an import, and new ones for the rest.
class CocoIds {
public:
    void reserve(const QJsonValue& id) { next_ = std::max<qint64>(next_, id.toInt() + qint64{1}); }
    qint64 take(const QJsonValue& wanted) {
        const qint64 id = wanted.toInt(-1) >= 0 && !taken_.contains(wanted.toInt()) ? wanted.toInt() : next_++;
        taken_ << id;
        return id;
    }

private:
    QSet<qint64> taken_;
    qint64 next_ = 1;
};

/// Outlines with the same class, text and group are one object.
QList<Annotations> cocoObjectsOf(const Annotations& areas) {
    QList<Annotations> objects;
    QHash<QStringList, qsizetype> groups;
    for (const Annotation& shape : areas) {
        const QStringList key{cocoKey(shape.extra["group_id"]), shape.label, writtenTextOf(shape)};
        const bool isPart = !key[0].isEmpty() && shape.form != Annotation::Form::Rectangle;
        if (isPart && groups.contains(key)) {
            objects[groups[key]] << shape;
            continue;
        }
        if (isPart) {
            groups[key] = objects.size();
        }
        objects << Annotations{shape};
    }
    return objects;
}

QJsonObject cocoObjectOf(const Annotations& parts) {
    QPolygonF all;
    QJsonArray outlines;
    double area = 0;
    for (const Annotation& part : parts) {
        QJsonArray outline;
        for (const QPointF& point : part.points) {
            outline << point.x() << point.y();
        }
        if (part.form != Annotation::Form::Rectangle) {
            outlines.append(outline);
        }
        all += part.points;
        area += std::abs(signedAreaOf(part.points));
    }
    const Annotation& first = parts.front();
    const QJsonValue kept = first.extra["coco"];
    const bool keepsMask =
        kept["segmentation"].isObject() && kept["bbox"].isArray() && readCocoBox(kept["bbox"]) == all.boundingRect();
    QJsonObject own =
        keepsMask ? QJsonObject()
                  : QJsonObject{{"bbox", cocoBox(all.boundingRect())}, {"area", area}, {"segmentation", outlines}};
    if (const QString text = writtenTextOf(first); first.isText() || !text.isEmpty()) {
        own["text"] = text;
    }
    if (first.isUnreadable) {
        own["iscrowd"] = 1; // Which evaluation ignores.
    }
    for (const char* key : {"difficult", "group_id"}) {
        own.insert(key, first.extra[key]); // An undefined value inserts nothing.
    }
    return withKeptKeys({{"iscrowd", 0}}, first.extra, "coco", own);
}

QJsonArray cocoCategories(const Shipment& shipment, QHash<QString, qint64>& idsByName) {
    CocoIds ids;
    QHash<QString, QJsonObject> kept;
    for (const QJsonArray list = shipment.extra()["categories"].toArray(); const QJsonValue category : list) {
        kept[category["name"].toString()] = category.toObject();
        ids.reserve(category["id"]);
    }
    QJsonArray categories;
    for (const QString& name : shipment.classes()) {
        QJsonObject category = kept.value(name, {{"name", name}, {"supercategory", ""}});
        category["id"] = idsByName[name] = ids.take(category.value("id"));
        categories << category;
    }
    return categories;
}

} // namespace

void readCoco(Intake& intake) {
    QStringList files = intake.files({"*.json"});
    const QStringList all = files;
    files.removeIf([&](const QString& path) { // The halves of a split that lie beside their whole.
        return all.contains(QString(path).replace("_train.json", ".json").replace("_val.json", ".json")) &&
               (path.endsWith("_train.json") || path.endsWith("_val.json"));
    });
    for (const QString& path : std::as_const(files)) {
        intake.attempt(path, [&] { readCocoFile(intake, path); });
    }
}

void writeCoco(Shipment& shipment) {
    QHash<QString, qint64> categoryIds;
    const QJsonArray categories = cocoCategories(shipment, categoryIds);
    CocoIds imageIds;
    for (const Shipment::Sample& sample : shipment.samples()) {
        imageIds.reserve(sample.sheet.extra["coco"]["id"]);
    }
    struct Part {
        const char* suffix;
        QJsonArray images{};
        QJsonArray objects{};
    };
    std::array parts{Part{""}, Part{"_train"}, Part{"_val"}};
    for (const Shipment::Sample& sample : shipment.samples()) {
        if (sample.item.page > 1) {
            shipment.note(sample, tr("Pages left out because COCO can only name a file's first"));
            continue;
        }
        if (sample.needsEncoding) {
            shipment.note(sample, tr("Images that a trainer must open upright, by their EXIF orientation"));
        }
        Part& side = parts.at(sample.isForValidation ? 2 : 1);
        const qint64 id = imageIds.take(sample.sheet.extra["coco"]["id"]);
        side.images << withKeptKeys({}, sample.sheet.extra, "coco",
                                    {{"id", id},
                                     {"file_name", sample.fileName},
                                     {"width", sample.sheet.size.width()},
                                     {"height", sample.sheet.size.height()}});
        parts[0].images << side.images.last();
        for (const Annotations& shapes : cocoObjectsOf(shipment.areasOf(sample))) {
            QJsonObject object = cocoObjectOf(shapes);
            object["id"] = parts[0].objects.size() + 1; // To pycocotools, 0 means unmatched.
            object["image_id"] = id;
            object["category_id"] = categoryIds[shapes.front().className()];
            side.objects << object;
            parts[0].objects << object;
        }
    }
    const QFileInfo target(shipment.target());
    for (const Part& part : std::span(parts).first(shipment.hasValidationImages() ? 3 : 1)) {
        const QJsonObject own{{"categories", categories}, {"images", part.images}, {"annotations", part.objects}};
        shipment.addFile(&part == parts.data() ? target.fileName() : target.completeBaseName() + part.suffix + ".json",
                         compactJson(withKeptKeys({{"info", QJsonObject()}, {"licenses", QJsonArray()}},
                                                  {{"coco", shipment.extra()}}, "coco", own)));
    }
}

} // namespace glyphscope
