#include "core/labels/formats/json_lines.h"

#include "core/labels/formats/conventions.h"
#include "core/labels/formats/label_exporter.h"
#include "core/labels/groups.h"
#include "core/labels/predictions.h"
#include "core/qt/qt_strings.h"
#include "core/results/result_json.h"

#include <QFileInfo>
#include <QJsonArray>

namespace glyphscope {
namespace {

/// A value of another type would be read as if it were not there.
void expectTypes(const QJsonValue& object, std::initializer_list<std::pair<const char*, QJsonValue::Type>> types) {
    for (const auto& [key, type] : types) {
        if (const QJsonValue value = object[QLatin1String(key)];
            !value.isUndefined() && !value.isNull() && value.type() != type) {
            fail(ErrorKind::BadInput, "its '", std::string(key), "' has the wrong type");
        }
    }
}

ImageLabels labelsInJsonLine(QJsonObject json) {
    using enum QJsonValue::Type;
    expectTypes(json, {{"state", String}, {"width", Double}, {"height", Double}});
    bool hasScores = false;
    for (const QJsonArray regions = json.value("regions").toArray(); const QJsonValue region : regions) {
        expectTypes(region,
                    {{"text", String}, {"label", String}, {"form", String}, {"unreadable", Bool}, {"score", Double}});
        hasScores = hasScores || region["score"].isDouble();
    }
    json["state"] = json.value("state").toString(nameOf(hasScores ? LabelState::Predicted : LabelState::Confirmed));
    ImageLabels labels = labelsFromJson(json);
    if (labels.state == LabelState::New && !labels.shapes.isEmpty()) {
        fail(ErrorKind::BadInput, "its state is 'new', yet it has regions");
    }
    return labels;
}

void readJsonLine(LabelImporter& importer, const QByteArray& line, const QSet<QString>& elsewhere) {
    const QJsonObject json = LabelImporter::parseJson(line).object();
    const QString name = json["image"].toString();
    if (elsewhere.contains(name)) {
        importer.noteOtherFolder(name);
        return;
    }
    const int page = json.contains("page") ? json["page"].toInt() : 1;
    if (page < 1) {
        fail(ErrorKind::BadInput, "its 'page' is not a whole number from 1");
    }
    const Item& item = importer.images.named(name, page);
    const bool isResult = !json.contains("state") && json.contains("backend");
    if (isResult && importer.hasImported(item)) { // As when a job that broke off was run again.
        importer.remarks.note(tr("Results left out because their image has one already"), item.shortName());
        return;
    }
    ImageLabels labels = labelsInJsonLine(json);
    PageResult result;
    if (isResult) {
        result = parsePage(line);
        result.item = item;
        labels = labelsFrom(annotationsOf(result, 0), result.size);
        labels.state = LabelState::Predicted;
    }
    LabelImporter::ImportedImage& imported = importer.importedImageFor(item, labels.size);
    imported.labels = {labels.state, {}, imported.labels.size, labels.reviewed, labels.extra};
    importer.skeletons.insert(skeletonsFromJson(json["skeletons"].toObject()));
    const QString doubtOfSize = imported.doubt;
    importer.fill(imported, name, [&] {
        for (const Annotation& shape : numberedFrom(labels.shapes, 1)) {
            imported.add(shape);
        }
    });
    if (json.contains("state") || isResult) { // We wrote these shapes ourselves.
        imported.doubt = doubtOfSize;
    }
    if (isResult) {
        importer.predictions.push_back({result, "imported"});
    }
}

} // namespace

QJsonObject jsonLineOf(const Item& item, const ImageLabels& labels) {
    QJsonObject json = toJson(labels);
    json["image"] = item.fileName();
    json["page"] = item.page;
    return json;
}

void readJsonLines(LabelImporter& importer) {
    for (const QString& path : importer.files({"*.jsonl"})) {
        QStringList names;
        for (const QString& line : LabelImporter::previewLinesOf(path)) {
            names << QJsonDocument::fromJson(line.toUtf8())["image"].toString();
        }
        const QSet<QString> elsewhere = importer.images.namesInOtherFolders(names);
        importer.forEachLine(path, [&](const QString& line) { readJsonLine(importer, line.toUtf8(), elsewhere); });
    }
}

void writeJsonLines(LabelExporter& exporter) {
    QByteArray lines;
    for (const LabelExporter::Sample& sample : exporter.samples()) {
        QJsonObject json = jsonLineOf(sample.item, sample.labels);
        json["split"] = sample.isForValidation ? "val" : "train";
        if (const QJsonObject skeletons = skeletonsUsedBy(sample.labels.shapes, exporter.skeletons());
            !skeletons.isEmpty()) {
            json["skeletons"] = skeletons;
        }
        lines += compactJson(json);
    }
    exporter.addFile(QFileInfo(exporter.target()).fileName(), lines);
}

} // namespace glyphscope
