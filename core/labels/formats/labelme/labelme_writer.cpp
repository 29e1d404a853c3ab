// Writes labelme's JSON, and X-AnyLabeling's dialect of it.

#include "core/labels/formats/conventions.h"
#include "core/labels/formats/forms/form_links.h"
#include "core/labels/formats/label_exporter.h"
#include "core/labels/formats/labelme/labelme_key_points.h"
#include "core/labels/groups.h"
#include "core/labels/outlines.h"
#include "core/qt/mask_images.h"
#include "core/qt/qt_strings.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QLineF>
#include <QtMath>

namespace glyphscope {
namespace {

/// Empty if the tool has no such type.
QString labelmeTypeOf(const Annotation& shape, bool isForAnyLabeling) {
    QString original = shape.extra["shape_type"].toString();
    const Geometry& geometry = shape.geometry;
    if (geometry.is<RectangleShape>()) {
        return "rectangle";
    }
    if (geometry.is<MaskShape>()) {
        return "mask";
    }
    if (geometry.is<RotatedShape>() && (isForAnyLabeling || original == "oriented_rectangle")) {
        return isForAnyLabeling ? "rotation" : original;
    }
    if (geometry.is<QuadShape>() && isForAnyLabeling && original == "quadrilateral") {
        return original;
    }
    if (!geometry.is<ForeignShape>()) {
        return geometry.isJustOutline() ? "polygon" : QString();
    }
    const QStringList refused = isForAnyLabeling ? QStringList{"points", "mask"} : QStringList{"cuboid"};
    return refused.contains(original) ? QString() : original;
}

QJsonObject labelmeShapeOf(const Annotation& shape, const QString& type, bool isForAnyLabeling) {
    const auto* masked = shape.geometry.as<MaskShape>();
    const QRectF box =
        shape.points().boundingRect().adjusted(0, 0, masked != nullptr ? -1 : 0, masked != nullptr ? -1 : 0);
    const bool hasTwoCorners = (type == "rectangle" && !isForAnyLabeling) || masked != nullptr;
    QJsonObject own{
        {"label", shape.className()},
        {"points", glyphscope::toJson(hasTwoCorners ? QPolygonF({box.topLeft(), box.bottomRight()}) : shape.points())},
        {"shape_type", type},
        {"description", writtenTextOf(shape)},
        {"group_id", shape.extra.contains("group_id") ? shape.extra["group_id"] : QJsonValue()}};
    if (isForAnyLabeling || shape.extra.contains("difficult")) {
        own["difficult"] = shape.extra["difficult"].toVariant().toBool();
    }
    if (shape.hasScore()) {
        own["score"] = shape.score;
    }
    if (masked != nullptr) {
        own["mask"] = QString::fromLatin1(encodeImage(pictureOf(masked->mask), "png").toBase64());
    }
    if (shape.isText() && !shape.keyClass.isEmpty()) {
        own["label"] = shape.keyClass;
        own["key_class"] = shape.keyClass;
    }
    if (type == "rotation") {
        own["direction"] =
            qDegreesToRadians(std::fmod(360 - QLineF(shape.points()[0], shape.points()[1]).angle(), 360));
    }
    return withKeptKeys({{"flags", QJsonObject()}}, shape.extra, "labelme", own);
}

/// In the kinds that the tool has.
Annotations labelmeShapesOf(LabelExporter& exporter, const LabelExporter::Sample& sample, bool isForAnyLabeling) {
    Annotations shapes = splitKeyPoints(sample.labels.shapes, exporter.skeletons());
    for (Annotation& shape : shapes) {
        if (isForAnyLabeling && shape.geometry.is<MaskShape>()) {
            exporter.note(sample, tr("Circles and masks that became outlines"));
            shape.geometry = PolygonShape(shape.geometry.outline());
        }
    }
    const auto isLacking = [&](const Annotation& shape) { return labelmeTypeOf(shape, isForAnyLabeling).isEmpty(); };
    for (qsizetype lacking = shapes.removeIf(isLacking); lacking > 0; --lacking) {
        exporter.note(sample, tr("Shapes left out because the tool lacks their type"));
    }
    return shapes;
}

void writeLabelmeFiles(LabelExporter& exporter, bool isForAnyLabeling) {
    for (const LabelExporter::Sample& sample : exporter.samples()) {
        const Annotations all = labelmeShapesOf(exporter, sample, isForAnyLabeling);
        const LinkWriter links(all);
        QJsonArray shapes;
        for (const Annotation& shape : all) {
            QJsonObject json = labelmeShapeOf(shape, labelmeTypeOf(shape, isForAnyLabeling), isForAnyLabeling);
            if (links.hasAny()) {
                json["group_id"] = links.numberOf(shape);
                json["kie_linking"] = links.pairsOf(shape);
            }
            if (links.hasAny() && !shape.group().isEmpty()) {
                exporter.note(sample, tr("Shapes that lost their group, whose place the links need"));
            }
            shapes << json;
        }
        QJsonObject own{{"shapes", shapes},
                        {"imagePath", sample.fileName},
                        {"imageData", QJsonValue()},
                        {"imageWidth", sample.labels.size.width()},
                        {"imageHeight", sample.labels.size.height()}};
        if (const bool isChecked = sample.labels.state == LabelState::Confirmed; isForAnyLabeling || !isChecked) {
            own["checked"] = isChecked;
        }
        if (const QJsonObject skeletons = skeletonsUsedBy(sample.labels.shapes, exporter.skeletons());
            !skeletons.isEmpty()) {
            own["skeletons"] = skeletons;
        }
        const QJsonObject defaults{{"version", isForAnyLabeling ? "3.0.0" : "5.0.1"}, {"flags", QJsonObject()}};
        exporter.addImage(sample);
        exporter.addFile(sample.stem + ".json",
                         QJsonDocument(withKeptKeys(defaults, sample.labels.extra, "labelme", own)).toJson());
    }
    exporter.addSplitLists({}, [](const LabelExporter::Sample& sample) { return sample.fileName + '\n'; });
}

} // namespace

void writeLabelme(LabelExporter& exporter) {
    writeLabelmeFiles(exporter, false);
}

void writeAnyLabeling(LabelExporter& exporter) {
    writeLabelmeFiles(exporter, true);
}

} // namespace glyphscope
