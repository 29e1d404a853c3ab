// Reads labelme's JSON, and X-AnyLabeling's dialect of it.

#include "core/labels/formats/conventions.h"
#include "core/labels/formats/forms/form_links.h"
#include "core/labels/formats/label_importer.h"
#include "core/labels/formats/labelme/labelme_key_points.h"
#include "core/labels/groups.h"
#include "core/labels/outlines.h"
#include "core/qt/mask_images.h"
#include "core/qt/qt_strings.h"

#include <QBuffer>
#include <QFileInfo>
#include <QImageReader>
#include <QJsonArray>
#include <QLineF>

namespace glyphscope {
namespace {

bool hasPointsFor(const QString& type, qsizetype count) {
    return type == "polygon" ? count >= 3 : count == 4 || (type == "rectangle" && count == 2);
}

/// A picture as large as the box, whose corners are pixels of it.
Mask readLabelmeMask(const QString& encoded, const QRectF& box) {
    QByteArray bytes = QByteArray::fromBase64(encoded.toLatin1());
    QBuffer file(&bytes);
    QImageReader reader(&file, "png");
    const QSize size = reader.size();
    const QImage image =
        size.width() <= box.width() + 2 && size.height() <= box.height() + 2 ? reader.read() : QImage();
    if (image.isNull()) {
        fail(ErrorKind::BadInput, "its mask is no PNG picture of the size of its box");
    }
    const std::map<QRgb, Mask> masks = masksByValue(image.convertToFormat(QImage::Format_Grayscale8), 256);
    Mask all;
    for (const auto& [value, mask] : masks) {
        all = all.unitedWith(mask);
    }
    return all.movedBy(static_cast<int>(box.left()), static_cast<int>(box.top()));
}

/// Empty for any other type.
Mask maskOfLabelmeShape(const QJsonValue& json, const QString& type, const QPolygonF& points) {
    return type == "mask" && json["mask"].isString() ? readLabelmeMask(json["mask"].toString(), points.boundingRect())
                                                     : Mask();
}

Annotation readLabelmeShape(const QJsonValue& json, bool isForm) {
    const QString stated = textField(json, "shape_type").trimmed().toLower();
    const QString type = stated.isEmpty() ? "polygon" : stated;
    const QPolygonF points = pointsIn(json["points"]);
    const bool isRotated = type == "rotation" || type == "oriented_rectangle";
    const bool isOurs = isRotated || type == "rectangle" || type == "polygon" || type == "quadrilateral";
    if (isOurs && !hasPointsFor(type, points.size())) {
        fail(ErrorKind::BadInput, "the type '", type.toStdString(), "' cannot have ", points.size(), " points");
    }
    Annotation shape;
    shape.geometry = isOurs ? Geometry::through(type == "rectangle" ? cornersOf(points.boundingRect()) : points)
                            : ForeignShape(points, type);
    if (textField(json, "label").isEmpty()) {
        fail(ErrorKind::BadInput, "it has no label");
    }
    setClassName(shape, textField(json, "label"));
    setWrittenText(shape, textField(json, "description"));
    if (isOurs && type != "rectangle" && points.size() == 4) {
        const Geometry plain =
            type == "polygon" && !shape.isText() ? Geometry(PolygonShape(points)) : QuadShape(points);
        shape.geometry = isRotated && isRectangular(points) ? RotatedShape(points) : plain;
    }
    shape.score = json["score"].toDouble(Annotation::kNoScore);
    QStringList known{"label", "points", "shape_type", "description", "score", "direction", "key_class"};
    if (const Mask mask = maskOfLabelmeShape(json, type, points); !mask.empty()) {
        shape.geometry = MaskShape(mask);
        known << "mask";
    }
    if (isForm) { // X-AnyLabeling then has a line's key class as its label, and its number as its group.
        known += QStringList{"kie_linking", "group_id"};
    }
    if (json["key_class"].isString() || (isForm && !shape.text.isEmpty())) {
        shape.keyClass = shape.label;
        shape.label.clear();
    }
    keepOtherKeys(shape.extra, "labelme", json.toObject(), known);
    if (type != "rectangle" && type != "polygon" && !shape.geometry.is<MaskShape>()) {
        shape.extra["shape_type"] = type;
    }
    return shape;
}

void addLabelmeShape(LabelImporter::ImportedImage& imported, const QJsonValue& json, bool isForm) {
    static const QStringList kOtherTypes{"circle", "cuboid", "line", "linestrip", "mask", "point", "points"};
    const Annotation shape = readLabelmeShape(json, isForm);
    imported.add(shape);
    if (shape.geometry.is<ForeignShape>() && !kOtherTypes.contains(shape.extra["shape_type"].toString())) {
        imported.doubt = tr("Images left unconfirmed because a shape has an unknown type");
    }
}

void readLabelmeFile(LabelImporter& importer, const QString& path) {
    const QJsonObject json = LabelImporter::parseJson(LabelImporter::contentsOf(path)).object();
    const QString stem = QFileInfo(path).completeBaseName();
    if (!json["shapes"].isArray()) {
        if (path == importer.source() || importer.images.has(stem)) {
            fail(ErrorKind::BadInput, "it has no list of shapes");
        }
        importer.remarks.note(tr("JSON files that hold no labels"), QFileInfo(path).fileName());
        return;
    }
    const Item& image = importer.imageOf(path, json["imagePath"].toString().replace('\\', '/'));
    LabelImporter::ImportedImage& imported =
        importer.importedImageFor(image, sizeIn(json["imageWidth"].toVariant(), json["imageHeight"].toVariant()));
    const bool isChecked = !json.contains("checked") || json["checked"] == true;
    imported.labels.state = isChecked ? LabelState::Confirmed : LabelState::Edited;
    keepOtherKeys(imported.labels.extra, "labelme", json,
                  {"shapes", "imagePath", "imageData", "imageWidth", "imageHeight", "checked", "skeletons"});
    int number = 0;
    const QJsonArray shapes = json["shapes"].toArray();
    const bool isForm = std::any_of(shapes.begin(), shapes.end(),
                                    [](const QJsonValue& shape) { return !shape["kie_linking"].toArray().isEmpty(); });
    LinkReader links;
    for (const QJsonValue shape : shapes) {
        importer.fill(imported, path + tr(": shape %1").arg(++number), [&] {
            addLabelmeShape(imported, shape, isForm);
            if (isForm) {
                links.add(imported.labels.shapes, shape["group_id"], shape["kie_linking"]);
            }
        });
    }
    importer.fill(imported, path, [&] {
        links.finish(imported.labels.shapes);
        joinKeyPoints(imported.labels.shapes, skeletonsFromJson(json["skeletons"].toObject()), importer.skeletons);
    });
}

} // namespace

void readLabelme(LabelImporter& importer) {
    for (const QString& path : importer.files({"*.json"})) {
        importer.attempt(path, [&] { readLabelmeFile(importer, path); });
    }
}

} // namespace glyphscope
