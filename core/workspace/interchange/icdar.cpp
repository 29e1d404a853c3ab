// ICDAR 2015: a line of eight numbers and a text for each box.

#include "core/workspace/interchange/conventions.h"
#include "core/workspace/interchange/shipment.h"
#include "core/workspace/labels/outlines.h"
#include "core/workspace/qt_strings.h"

#include <QFileInfo>

namespace glyphscope {
namespace {

/// The competition's script takes such quotes off.
bool isQuoted(const QString& text) {
    const QString trimmed = text.trimmed();
    return trimmed.size() > 1 && trimmed.startsWith('"') && trimmed.endsWith('"');
}

Annotation readIcdarLine(const QString& line) {
    constexpr int kNumbers = 8;
    const QStringList fields = line.split(',');
    if (fields.size() < kNumbers) {
        fail(ErrorKind::BadInput, "it needs eight numbers and a text, with commas between them");
    }
    QPolygonF points;
    for (int field = 0; field < kNumbers; field += 2) {
        points << QPointF(coordinateFromText(fields[field]), coordinateFromText(fields[field + 1]));
    }
    QString text = fields.mid(kNumbers).join(',');
    if (text.startsWith(' ') && fields[kNumbers - 1].startsWith(' ')) { // Every comma has a space after it.
        text.remove(0, 1);
    }
    if (isQuoted(text)) {
        text = text.trimmed().mid(1).chopped(1).replace("\\\"", "\"").replace("\\\\", "\\");
    }
    Annotation shape = shapeWith(points);
    setWrittenText(shape, text);
    return shape;
}

} // namespace

void readIcdar(Intake& intake) {
    const bool hasUsualNames = !Intake::filesIn(intake.source(), {"gt_*.txt"}).isEmpty();
    for (const QString& path : intake.files({hasUsualNames ? "gt_*.txt" : "*.txt"})) {
        intake.attempt(path, [&] {
            const QString stem = QFileInfo(path).completeBaseName();
            Intake::Arrival& arrival =
                intake.arrivalFor(intake.imageNamed(stem.mid(stem.startsWith("gt_", Qt::CaseInsensitive) ? 3 : 0)));
            intake.forEachLine(path, [&](const QString& line) { arrival.add(readIcdarLine(line)); });
        });
    }
}

void writeIcdar(Shipment& shipment) {
    for (const Shipment::Sample& sample : shipment.samples()) {
        QString lines;
        for (const Annotation& shape : shipment.areasOf(sample)) {
            if (shape.points.size() != 4) {
                shipment.note(sample, tr("Polygons that became rotated boxes"));
            }
            for (const QPoint& corner : shipment.inWholePixels(sample, polygonOf(quadOf(shape)))) {
                lines += QStringLiteral("%1,%2,").arg(corner.x()).arg(corner.y());
            }
            QString text = shipment.onOneLine(sample, shipment.textFor(sample, shape), true);
            if (isQuoted(text)) {
                shipment.note(sample, tr("Texts in quotes, which were quoted once more for the evaluation script"));
                text = '"' + text.replace('\\', "\\\\").replace('"', "\\\"") + '"';
            }
            lines += text + '\n';
        }
        shipment.addImage(sample);
        shipment.addFile("gt_" + sample.stem + ".txt", lines.toUtf8());
    }
    shipment.addSplitLists({}, [](const Shipment::Sample& sample) { return sample.fileName + '\n'; });
}

} // namespace glyphscope
