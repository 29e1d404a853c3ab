// Reads COCO's JSON.

#include "core/labels/formats/conventions.h"
#include "core/labels/formats/label_importer.h"
#include "core/labels/outlines.h"
#include "core/qt/qt_strings.h"
#include "core/vision/shapes/run_lengths.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QRegularExpression>

namespace glyphscope {
namespace {

/// Ids may be numbers or strings.
QString cocoKey(const QJsonValue& id) {
    return id.toVariant().toString();
}

QRectF readCocoBox(const QJsonValue& json) {
    if (json.toArray().size() != 4) {
        fail(ErrorKind::BadInput, "its bbox is not a list of four numbers");
    }
    const QRectF box(coordinateIn(json[0]), coordinateIn(json[1]), coordinateIn(json[2]), coordinateIn(json[3]));
    if (box.width() < 0 || box.height() < 0) {
        fail(ErrorKind::BadInput, "its bbox has a negative size");
    }
    return box;
}

/// Those of three points or more. Tools write the others for an object that only has a box.
Annotations readCocoOutlines(const QJsonValue& segmentation) {
    QJsonArray outlines = segmentation.toArray();
    if (segmentation[0].isDouble()) { // One outline, without the list around it.
        outlines = QJsonArray();
        outlines.append(segmentation);
    }
    Annotations parts;
    for (const QJsonValue outline : std::as_const(outlines)) {
        const qsizetype count = outline.toArray().size();
        if (!outline.isArray() || count % 2 != 0) {
            fail(ErrorKind::BadInput, "an outline is not a list of x and y in turn");
        }
        QPolygonF points;
        for (qsizetype index = 0; index < count; index += 2) {
            points << QPointF(coordinateIn(outline[index]), coordinateIn(outline[index + 1]));
        }
        if (points.size() >= 3) {
            parts << shapeWith(points);
        }
    }
    return parts;
}

/// None if it has no pixel.
Annotations readCocoMask(const QJsonValue& json, QSize image) {
    const QSize size = sizeIn(json["size"][1].toVariant(), json["size"][0].toVariant());
    if (size != image) {
        fail(ErrorKind::BadInput, "its mask has ", size.width(), " x ", size.height(), " pixels, unlike its image");
    }
    RunLengths runs = decompressedRuns(json["counts"].toString().toStdString());
    for (const QJsonArray counts = json["counts"].toArray(); const QJsonValue count : counts) {
        runs.push_back(count.toInteger(-1));
    }
    const Mask mask = maskOfRuns(runs, size.width(), size.height());
    return mask.empty() ? Annotations() : Annotations{{.geometry = MaskShape(mask)}};
}

/// None if all are absent.
Annotations readCocoKeyPoints(const QJsonValue& json) {
    const QJsonArray numbers = json["keypoints"].toArray();
    if (numbers.size() % 3 != 0) {
        fail(ErrorKind::BadInput, "its key points are not a list of x, y and visibility in turn");
    }
    QList<KeyPoint> points;
    for (qsizetype index = 0; index < numbers.size(); index += 3) {
        points.append({{coordinateIn(numbers[index]), coordinateIn(numbers[index + 1])},
                       visibilityNumbered(coordinateIn(numbers[index + 2]))});
    }
    if (std::ranges::none_of(points, &KeyPoint::isPresent)) {
        return {};
    }
    const QRectF box = json["bbox"].isUndefined() ? boundsOfPresent(points) : readCocoBox(json["bbox"]);
    return {{.geometry = KeyPointShape(box, points)}};
}

/// An object of several outlines, or with key points too, becomes a group of shapes.
void readCocoObject(LabelImporter& importer, LabelImporter::ImportedImage& imported, const QJsonValue& json,
                    const QString& name) {
    const QJsonValue segmentation = json["segmentation"];
    const bool lacksSize = segmentation.isObject() && segmentation["size"].isUndefined();
    Annotations parts = segmentation.isObject() && !lacksSize ? readCocoMask(segmentation, imported.size)
                                                              : readCocoOutlines(segmentation);
    if (segmentation[0].isArray() && parts.size() < segmentation.toArray().size()) {
        importer.remarks.note(tr("Objects with an outline of under three points, which was left out"),
                              imported.item.shortName());
    }
    QStringList known{"id", "image_id", "category_id", "text", "score", "segmentation", "keypoints", "num_keypoints"};
    const Annotations posed = readCocoKeyPoints(json);
    if (posed.isEmpty() || !parts.isEmpty()) { // Key points alone do not tell the area, by which they are scored.
        known += QStringList{"bbox", "area"};
    }
    if (lacksSize) {
        importer.remarks.note(tr("Masks that state no size, and are shown as their box"), imported.item.shortName());
        known = {"id", "image_id", "category_id", "text", "score"};
    }
    parts += posed;
    if (parts.isEmpty()) {
        parts << shapeWith(cornersOf(readCocoBox(json["bbox"])));
    }
    const qsizetype group = imported.labels.shapes.size() + 1;
    for (Annotation& part : parts) {
        setClassName(part, name);
        setWrittenText(part, textField(json, "text"));
        part.score = json["score"].toDouble(Annotation::kNoScore);
        keepOtherKeys(part.extra, "coco", json.toObject(), part.isUnreadable ? known + QStringList{"iscrowd"} : known);
        if (parts.size() > 1 && !part.extra.contains("group_id")) {
            part.extra["group_id"] = group;
        }
        imported.add(part);
    }
}

/// As opposed to COCO's files of captions, of panoptic segments, or of images alone.
bool listsCocoObjects(const QJsonObject& json) {
    const QJsonArray objects = json["annotations"].toArray();
    const auto hasPlace = [](const QJsonValue& each) {
        return !each["bbox"].isUndefined() || !each["segmentation"].isUndefined();
    };
    return objects.isEmpty() ? json["annotations"].isArray() && json["categories"].isArray()
                             : std::any_of(objects.begin(), objects.end(), hasPlace);
}

/// Names by id.
QHash<QString, QString> readCocoCategories(LabelImporter& importer, const QJsonArray& categories) {
    QHash<QString, QString> names;
    QSet<QString> taken;
    for (const QJsonValue category : categories) {
        const QString id = cocoKey(category["id"]);
        const QString stated = textField(category, "name");
        const QString name = stated.isEmpty() ? id : stated;
        if (id.isEmpty() || names.value(id, name) != name) {
            fail(ErrorKind::BadInput, "the category '", name.left(200).toStdString(), "' has no id of its own");
        }
        if (stated.isEmpty()) {
            importer.remarks.note(tr("Classes that have no name in their list, and got their number"), id.left(200));
        }
        if (taken.contains(name) && !names.contains(id)) {
            importer.remarks.note(tr("Categories joined with another of the same name"), name.left(200));
        }
        names.insert(id, name);
        taken << name;
        importer.classes << name;
        if (Skeleton skeleton = Skeleton::fromJson(category.toObject()); !skeleton.names.isEmpty()) {
            importer.skeletons[name] = std::move(skeleton);
        }
    }
    return names;
}

/// By id; null for those that are left out.
using CocoImages = QHash<QString, LabelImporter::ImportedImage*>;

CocoImages readCocoImages(LabelImporter& importer, const QString& path, const QJsonArray& images) {
    QStringList names;
    QHash<QString, int> uses;
    for (const QJsonValue image : images) {
        names << image["file_name"].toString();
        ++uses[cocoKey(image["id"])];
    }
    const QSet<QString> elsewhere = importer.images.namesInOtherFolders(names);
    CocoImages importedImages;
    for (const QJsonValue image : images) {
        const QString id = cocoKey(image["id"]);
        const QString name = image["file_name"].toString();
        importedImages.insert(id, nullptr);
        if (elsewhere.contains(name)) {
            importer.noteOtherFolder(name);
            continue;
        }
        importer.attempt(path + tr(": image ") + id, [&] {
            if (id.isEmpty() || uses[id] > 1) {
                fail(ErrorKind::BadInput, "'", name.left(200).toStdString(), "' has no id of its own");
            }
            importedImages[id] = &importer.importedImageFor(
                importer.images.named(name), sizeIn(image["width"].toVariant(), image["height"].toVariant()));
            keepOtherKeys(importedImages[id]->labels.extra, "coco", image.toObject(), {"file_name", "width", "height"});
        });
    }
    return importedImages;
}

void readCocoObjects(LabelImporter& importer, const QString& path, const QJsonArray& objects,
                     const CocoImages& importedImages, const QHash<QString, QString>& names) {
    bool hasStrays = false;
    for (const QJsonValue object : objects) {
        const QString place = path + tr(": annotation ") + cocoKey(object["id"]);
        const QString image = cocoKey(object["image_id"]);
        const QString category = cocoKey(object["category_id"]);
        if (!importedImages.contains(image)) {
            importer.remarks.addProblem(place + ": " + tr("its image is not listed, so any image may lack it"));
            hasStrays = true;
        } else if (LabelImporter::ImportedImage* imported = importedImages[image]) {
            importer.fill(*imported, place, [&] {
                if (!names.contains(category)) {
                    fail(ErrorKind::BadInput, "its category is not listed");
                }
                readCocoObject(importer, *imported, object, names[category]);
            });
        }
    }
    for (LabelImporter::ImportedImage* imported : importedImages) {
        if (hasStrays && imported != nullptr) {
            imported->isIncomplete = true;
        }
    }
}

/// False if it is COCO, but lists no objects.
bool readCocoFile(LabelImporter& importer, const QString& path) {
    QJsonObject json = LabelImporter::parseJson(LabelImporter::contentsOf(path)).object();
    if (!json.value("images").isArray()) {
        fail(ErrorKind::BadInput, "it has no list of images, so it is not COCO");
    }
    if (!listsCocoObjects(json)) {
        return false;
    }
    const QHash<QString, QString> names = readCocoCategories(importer, json.value("categories").toArray());
    const CocoImages importedImages = readCocoImages(importer, path, json.take("images").toArray());
    readCocoObjects(importer, path, json.take("annotations").toArray(), importedImages, names);
    importer.extra = json;
    return true;
}

/// A half of a split beside its whole, or COCO's people beside all its objects.
bool repeatsAnotherCocoFile(const QString& path, const QStringList& all) {
    static const QRegularExpression kHalf(R"(_(train|val)\.json$)");
    static const QRegularExpression kPeople("/person_keypoints_(?=[^/]*$)");
    return (path.contains(kHalf) && all.contains(QString(path).replace(kHalf, ".json"))) ||
           (path.contains(kPeople) && all.contains(QString(path).replace(kPeople, "/instances_")));
}

} // namespace

void readCoco(LabelImporter& importer) {
    const QStringList files = importer.files({"*.json"});
    bool hasObjects = false;
    for (const QString& path : files) {
        if (repeatsAnotherCocoFile(path, files)) {
            importer.remarks.note(tr("Files left out as parts of another beside them"), QFileInfo(path).fileName());
            continue;
        }
        importer.attempt(path, [&] {
            if (readCocoFile(importer, path)) {
                hasObjects = true;
            } else {
                importer.remarks.note(tr("Files left out because they list no objects"), QFileInfo(path).fileName());
            }
        });
    }
    if (!hasObjects && importer.remarks.problemCount() == 0) {
        failOn(importer.source(), ErrorKind::BadInput,
               tr("it has no annotations with a bbox or a segmentation, as COCO's instances have"));
    }
}

} // namespace glyphscope
