// Pascal VOC's XML. Its boxes count pixels from 1, though many tools write them from 0.

#include "core/workspace/interchange/conventions.h"
#include "core/workspace/interchange/shipment.h"
#include "core/workspace/labels/outlines.h"
#include "core/workspace/qt_strings.h"

#include <QDomDocument>
#include <QFile>
#include <QRegularExpression>
#include <QTextStream>
#include <QXmlStreamWriter>

namespace glyphscope {
namespace {

QString childText(const QDomElement& parent, const QString& name) {
    return parent.firstChildElement(name).text();
}

void keepOtherElements(QJsonObject& extra, const QDomElement& parent, const QStringList& known) {
    QString xml;
    QTextStream stream(&xml);
    for (QDomElement child = parent.firstChildElement(); !child.isNull(); child = child.nextSiblingElement()) {
        if (!known.contains(child.tagName()) && child.hasChildNodes()) {
            child.save(stream, -1);
        }
    }
    if (!xml.isEmpty()) {
        extra["voc"] = xml;
    }
}

Annotation readVocObject(const QDomElement& object, int origin) {
    const QDomElement outline = object.firstChildElement("polygon");
    QPolygonF points;
    for (QDomElement x = outline.firstChildElement(); !x.nextSiblingElement().isNull();
         x = x.nextSiblingElement().nextSiblingElement()) {
        points << QPointF(coordinateFromText(x.text()), coordinateFromText(x.nextSiblingElement().text()));
    }
    if (const QDomElement box = object.firstChildElement("bndbox"); points.size() < 3) {
        if (box.isNull()) {
            fail(ErrorKind::BadInput, "an object has no bndbox");
        }
        const auto side = [&](const char* name) { return coordinateFromText(childText(box, name)); };
        points =
            QPolygonF(QList<QPointF>{{side("xmin") - origin, side("ymin") - origin}, {side("xmax"), side("ymax")}});
        const QStringList exact = box.attribute("exact").split(' ');
        const QPolygonF finer(QList<QPointF>{{exact.value(0).toDouble(), exact.value(1).toDouble()},
                                             {exact.value(2).toDouble(), exact.value(3).toDouble()}});
        const auto isNear = [](QPointF a, QPointF b) { return (a - b).manhattanLength() <= 1; };
        points = exact.size() == 4 && std::ranges::equal(finer, points, isNear) ? finer
                                                                                : points; // Unless it was moved since.
    }
    Annotation shape = shapeWith(points);
    setClassName(shape, childText(object, "name").trimmed());
    setWrittenText(shape, childText(object, "text"));
    if (childText(object, "difficult").toInt() != 0) {
        shape.extra["difficult"] = true;
    }
    if (const QString group = childText(object, "group_id"); !group.isEmpty()) {
        shape.extra["group_id"] = group.toInt();
    }
    keepOtherElements(shape.extra, object, {"name", "text", "bndbox", "polygon", "difficult", "group_id"});
    return shape;
}

/// Qt's tree is recursive, and a document type may define text without end.
QDomDocument parseVoc(const QByteArray& text) {
    constexpr int kDeepest = 32;
    QXmlStreamReader reader(text);
    for (int depth = 0; !reader.atEnd();) {
        reader.readNext();
        depth += static_cast<int>(reader.isStartElement()) - static_cast<int>(reader.isEndElement());
        if (depth > kDeepest || !reader.entityDeclarations().isEmpty()) {
            reader.raiseError(tr("it nests too deeply or declares entities"));
        }
    }
    QDomDocument document;
    if (reader.hasError() || !document.setContent(text)) {
        fail(ErrorKind::BadInput, "line ", reader.lineNumber(), ": ", reader.errorString().toStdString());
    }
    return document;
}

void readVocFile(Intake& intake, const QString& path, int origin) {
    const QDomElement root = parseVoc(Intake::contentsOf(path)).documentElement();
    if (root.tagName() != "annotation") {
        fail(ErrorKind::BadInput, "it does not begin with <annotation>");
    }
    const Item& image = intake.imageOf(path, childText(root, "filename").trimmed());
    const QDomElement size = root.firstChildElement("size");
    Intake::Arrival& arrival =
        intake.arrivalFor(image, {childText(size, "width").toInt(), childText(size, "height").toInt()});
    keepOtherElements(arrival.sheet.extra, root, {"folder", "filename", "path", "size", "object"});
    for (QDomElement object = root.firstChildElement("object"); !object.isNull();
         object = object.nextSiblingElement("object")) {
        intake.attempt(path + tr(": line %1").arg(object.lineNumber()),
                       [&] { arrival.add(readVocObject(object, origin)); });
    }
}

bool countsFromZero(const QString& path) {
    static const QRegularExpression kSign(R"(<[xy]min>\s*(0|-|\d+\.))");
    QFile file(path);
    return file.size() <= Intake::kMaxFileBytes && file.open(QIODevice::ReadOnly) &&
           kSign.match(QString::fromUtf8(file.readAll())).hasMatch();
}

QString vocNumber(double number) {
    return QString::number(number, 'f', QLocale::FloatingPointShortest);
}

class VocWriter {
public:
    VocWriter(Shipment& shipment, const Shipment::Sample& sample) : shipment_(shipment), sample_(sample) {
        xml_.setAutoFormatting(true);
    }

    QByteArray write() {
        xml_.writeStartElement("annotation");
        xml_.writeTextElement("folder", "JPEGImages");
        addText("filename", sample_.fileName);
        addNumbers("size",
                   {{"width", sample_.sheet.size.width()}, {"height", sample_.sheet.size.height()}, {"depth", 3}});
        addKept(sample_.sheet.extra["voc"].toString());
        for (const Annotation& shape : shipment_.areasOf(sample_)) {
            addObject(shape);
        }
        xml_.writeEndElement();
        return bytes_.trimmed() + '\n';
    }

private:
    void addObject(const Annotation& shape) {
        const QRectF bounds = shape.points.boundingRect();
        const QRectF inside = bounds & QRectF({}, sample_.sheet.size);
        if (inside != bounds) {
            shipment_.note(sample_, inside.isEmpty() ? tr("Shapes left out, being without area")
                                                     : tr("Shapes cut off at the image's edge"));
        }
        if (inside.isEmpty()) {
            return;
        }
        xml_.writeStartElement("object");
        addText("name", shape.className());
        const QString kept = shape.extra["voc"].toString();
        addKept(QString(kept.contains("<pose>") ? "" : "<pose>Unspecified</pose>") +
                (kept.contains("<truncated>") ? "" : "<truncated>0</truncated>") + kept);
        xml_.writeTextElement("difficult",
                              shape.isUnreadable || shape.extra["difficult"].toVariant().toBool() ? "1" : "0");
        const QPolygonF corners({inside.topLeft(), inside.bottomRight()});
        const bool isBox = shape.form == Annotation::Form::Rectangle;
        const QPolygon box = corners.toPolygon();
        // Trainers want integers, so fractions go into an attribute that they ignore.
        const QString exact = QStringList{vocNumber(inside.left()), vocNumber(inside.top()), vocNumber(inside.right()),
                                          vocNumber(inside.bottom())}
                                  .join(' ');
        addNumbers("bndbox",
                   {{"xmin", box[0].x() + 1}, {"ymin", box[0].y() + 1}, {"xmax", box[1].x()}, {"ymax", box[1].y()}},
                   isBox && QPolygonF(box) != corners ? exact : QString());
        if (!isBox) {
            QList<std::pair<QString, double>> numbers;
            for (const QPointF& point : shape.points) {
                const QString place = QString::number(numbers.size() / 2 + 1);
                numbers.append({{'x' + place, point.x()}, {'y' + place, point.y()}});
            }
            addNumbers("polygon", numbers);
        }
        addText("text", writtenTextOf(shape));
        addText("group_id", shape.extra["group_id"].toVariant().toString());
        xml_.writeEndElement();
    }

    void addNumbers(const QString& name, const QList<std::pair<QString, double>>& numbers, const QString& exact = {}) {
        xml_.writeStartElement(name);
        if (!exact.isEmpty()) {
            xml_.writeAttribute("exact", exact);
        }
        for (const auto& [key, number] : numbers) {
            xml_.writeTextElement(key, vocNumber(number));
        }
        xml_.writeEndElement();
    }

    void addText(const QString& name, QString text) {
        static const QRegularExpression kForbidden(R"([\x00-\x08\x0B-\x1F\x{FFFE}\x{FFFF}])");
        if (text.contains(kForbidden)) {
            shipment_.note(sample_, tr("Texts whose control characters became spaces"));
        }
        if (!text.isEmpty()) {
            xml_.writeTextElement(name, text.replace(kForbidden, " "));
        }
    }

    void addKept(const QString& elements) {
        QXmlStreamReader reader("<kept>" + elements + "</kept>");
        reader.setNamespaceProcessing(false);
        reader.readNextStartElement();
        for (int depth = 0; reader.readNext() != QXmlStreamReader::Invalid;) {
            depth += static_cast<int>(reader.isStartElement()) - static_cast<int>(reader.isEndElement());
            if (depth < 0) {
                break;
            }
            xml_.writeCurrentToken(reader);
        }
    }

    Shipment& shipment_;
    const Shipment::Sample& sample_;
    QByteArray bytes_;
    QXmlStreamWriter xml_{&bytes_};
};

} // namespace

void readVoc(Intake& intake) {
    using enum IntakeOptions::VocOrigin;
    const QStringList files = intake.files({"*.xml"}, 1);
    const bool guesses = intake.options.vocOrigin == Guess;
    const bool isFromZero = guesses ? std::ranges::any_of(files, countsFromZero) : intake.options.vocOrigin == Zero;
    for (const QString& path : files) {
        intake.attempt(path, [&] { readVocFile(intake, path, isFromZero ? 0 : 1); });
        if (guesses) {
            intake.remarks.note(tr("Files taken to count pixels from %1").arg(isFromZero ? 0 : 1));
        }
    }
}

void writeVoc(Shipment& shipment) {
    for (const Shipment::Sample& sample : shipment.samples()) {
        shipment.addImage(sample, "JPEGImages");
        shipment.addFile("Annotations/" + sample.stem + ".xml", VocWriter(shipment, sample).write());
    }
    shipment.addSplitLists("ImageSets/Main/", [](const Shipment::Sample& sample) { return sample.stem + '\n'; });
}

} // namespace glyphscope
