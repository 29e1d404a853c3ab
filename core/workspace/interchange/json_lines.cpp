#include "core/workspace/interchange/json_lines.h"

#include "core/workspace/interchange/conventions.h"
#include "core/workspace/interchange/shipment.h"
#include "core/workspace/labels/predictions.h"
#include "core/workspace/qt_strings.h"
#include "core/workspace/result_formats.h"

#include <QFileInfo>

namespace glyphscope {
namespace {

void readJsonLine(Intake& intake, const QByteArray& line) {
    QJsonObject json = Intake::parseJson(line).object();
    const Item& item = intake.imageNamed(json.value("image").toString(), json.value("page").toInt(1));
    const bool isResult = !json.contains("state") && json.contains("backend");
    if (isResult && intake.hasArrived(item)) { // As when a job that broke off was run again.
        intake.remarks.note(tr("Results left out because their image has one already"), item.shortName());
        return;
    }
    json["state"] = json.value("state").toString(nameOf(LabelState::Confirmed));
    Sheet sheet = sheetFromJson(json);
    if (isResult) {
        PageResult result = parsePage(line);
        result.item = item;
        sheet = sheetFrom(annotationsOf(result, 0), result.size);
        sheet.state = LabelState::Predicted;
        intake.predictions.push_back({result, "imported"});
    }
    Intake::Arrival& arrival = intake.arrivalFor(item, sheet.size);
    arrival.sheet = {sheet.state, {}, arrival.sheet.size, sheet.reviewed, sheet.extra};
    for (const Annotation& shape : std::as_const(sheet.shapes)) {
        arrival.add(shape);
    }
}

} // namespace

QJsonObject jsonLineOf(const Item& item, const Sheet& sheet) {
    QJsonObject json = toJson(sheet);
    json["image"] = item.fileName();
    json["page"] = item.page;
    return json;
}

void readJsonLines(Intake& intake) {
    for (const QString& path : intake.files({"*.jsonl"})) {
        intake.forEachLine(path, [&](const QString& line) { readJsonLine(intake, line.toUtf8()); });
    }
}

void writeJsonLines(Shipment& shipment) {
    QByteArray lines;
    for (const Shipment::Sample& sample : shipment.samples()) {
        QJsonObject json = jsonLineOf(sample.item, sample.sheet);
        json["split"] = sample.isForValidation ? "val" : "train";
        lines += compactJson(json);
    }
    shipment.addFile(QFileInfo(shipment.target()).fileName(), lines);
}

} // namespace glyphscope
