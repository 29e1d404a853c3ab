#include "core/labels/formats/conventions.h"
#include "core/labels/formats/formats.h"
#include "core/labels/formats/forms/form_links.h"
#include "core/labels/formats/label_exporter.h"
#include "core/labels/formats/label_importer.h"
#include "core/qt/polygons.h"
#include "core/qt/qt_strings.h"

#include <QDir>
#include <QFileInfo>
#include <QJsonDocument>

namespace glyphscope {
namespace {

/// Its words are kept, with the text and the box that they belong to.
Annotation readFunsdEntity(const QJsonValue& json) {
    const QJsonValue box = json["box"];
    if (box.toArray().size() != 4) {
        fail(ErrorKind::BadInput, "its box is not a list of four numbers");
    }
    const QRectF place(QPointF(coordinateIn(box[0]), coordinateIn(box[1])),
                       QPointF(coordinateIn(box[2]), coordinateIn(box[3])));
    Annotation shape{.geometry = RectangleShape(cornersOf(place.normalized()))};
    setWrittenText(shape, textField(json, "text"));
    shape.keyClass = textField(json, "label");
    keepOtherKeys(shape.extra, "funsd", json.toObject(), {"label", "id", "linking"});
    return shape;
}

void readFunsdFile(LabelImporter& importer, const QString& path) {
    const QJsonObject json = LabelImporter::parseJson(LabelImporter::contentsOf(path)).object();
    const QString stem = QFileInfo(path).completeBaseName();
    if (!json["form"].isArray()) {
        if (path == importer.source() || importer.images.has(stem)) {
            fail(ErrorKind::BadInput, "it has no list named 'form'");
        }
        importer.remarks.note(tr("JSON files that hold no labels"), QFileInfo(path).fileName());
        return;
    }
    LabelImporter::ImportedImage& imported = importer.importedImageFor(importer.images.named(stem));
    keepOtherKeys(imported.labels.extra, "funsd", json, {"form"});
    LinkReader links;
    int number = 0;
    for (const QJsonArray form = json["form"].toArray(); const QJsonValue entity : form) {
        importer.fill(imported, path + tr(": shape %1").arg(++number), [&] {
            imported.add(readFunsdEntity(entity));
            links.add(imported.labels.shapes, entity["id"], entity["linking"]);
        });
    }
    importer.fill(imported, path, [&] { links.finish(imported.labels.shapes); });
}

/// Each word gets the share of the box that it has of the text.
QJsonArray funsdWordsOf(const QString& text, const QRect& box) {
    const auto placeOf = [&](qsizetype letter) {
        return box.x() + box.width() * letter / std::max<qsizetype>(text.size(), 1);
    };
    QJsonArray words;
    qsizetype start = 0;
    for (const QString& word : text.split(' ')) {
        if (!word.isEmpty() || text.isEmpty()) {
            const qsizetype right = text.isEmpty() ? box.x() + box.width() : placeOf(start + word.size());
            words << QJsonObject{{"text", word},
                                 {"box", QJsonArray{placeOf(start), box.y(), right, box.y() + box.height()}}};
        }
        start += word.size() + 1;
    }
    return words;
}

QJsonObject funsdEntityOf(LabelExporter& exporter, const LabelExporter::Sample& sample, const Annotation& shape,
                          const LinkWriter& links) {
    if (!shape.geometry.is<RectangleShape>()) {
        exporter.note(sample, tr("Shapes that became upright boxes"));
    }
    const QRect box =
        QPolygonF(exporter.inWholePixels(sample, cornersOf(shape.geometry.bounds()))).boundingRect().toRect();
    const QString keyClass = shape.keyClass.isEmpty() ? shape.label : shape.keyClass;
    QJsonObject own{{"box", QJsonArray{box.x(), box.y(), box.x() + box.width(), box.y() + box.height()}},
                    {"text", writtenTextOf(shape)},
                    {"label", keyClass.isEmpty() ? kOtherKeyClass : keyClass},
                    {"id", links.numberOf(shape)},
                    {"linking", links.pairsOf(shape)}};
    const QJsonValue kept = shape.extra["funsd"];
    if (!kept["words"].isArray() || kept["box"] != own.value("box") || kept["text"] != own.value("text")) {
        own["words"] = funsdWordsOf(writtenTextOf(shape), box);
        if (shape.text.trimmed().contains(' ')) {
            exporter.note(sample, tr("Lines whose words' boxes are estimated"));
        }
    }
    return withKeptKeys({}, shape.extra, "funsd", own);
}

} // namespace

void readFunsd(LabelImporter& importer) {
    const QString inner = QDir(importer.source()).filePath("annotations");
    const QStringList below = LabelImporter::filesIn(inner, {"*.json"});
    for (const QString& path : below.isEmpty() ? importer.files({"*.json"}) : below) {
        importer.attempt(path, [&] { readFunsdFile(importer, path); });
    }
}

void writeFunsd(LabelExporter& exporter) {
    for (const LabelExporter::Sample& sample : exporter.samples()) {
        const Annotations areas = exporter.areasOf(sample);
        const LinkWriter links(areas);
        QJsonArray form;
        for (const Annotation& shape : areas) {
            form << funsdEntityOf(exporter, sample, shape, links);
        }
        exporter.addImage(sample, "images");
        exporter.addFile("annotations/" + sample.stem + ".json",
                         QJsonDocument(withKeptKeys({}, sample.labels.extra, "funsd", {{"form", form}})).toJson());
    }
    exporter.addSplitLists({}, [](const LabelExporter::Sample& sample) { return "images/" + sample.fileName + '\n'; });
}

} // namespace glyphscope
