// A text file for each image with fractions of its size, as Ultralytics and Darknet read them.

#include "core/workspace/interchange/conventions.h"
#include "core/workspace/interchange/shipment.h"
#include "core/workspace/labels/edits.h"
#include "core/workspace/labels/outlines.h"
#include "core/workspace/qt_strings.h"

#include <QDir>

#include <yaml-cpp/yaml.h>

namespace glyphscope {
namespace {

constexpr int kMostYoloClasses = 100'000;

QStringList namesInYaml(const QByteArray& text) {
    try {
        QStringList names;
        const YAML::Node list = YAML::Load(text.toStdString())["names"];
        for (const auto& entry : list) {
            const int id = list.IsMap() ? entry.first.as<int>() : static_cast<int>(names.size());
            if (id < 0 || id >= kMostYoloClasses) {
                fail(ErrorKind::Limit, "class ", id, " is not between 0 and the limit of ", kMostYoloClasses);
            }
            while (names.size() <= id) {
                names << QString::number(names.size());
            }
            names[id] = QString::fromStdString(list.IsMap() ? entry.second.as<std::string>() : entry.as<std::string>());
        }
        return names;
    } catch (const YAML::Exception& error) {
        fail(ErrorKind::BadInput, "line ", error.mark.line + 1, ": ", error.msg);
    }
}

/// From the nearest list, at `folder` or up to two above it.
QStringList yoloNames(Intake& intake, QDir folder) {
    QStringList names;
    for (int level = 0; level < 3 && names.isEmpty(); ++level, folder.cdUp()) {
        for (const char* pattern : {"data.y*ml", "classes.txt", "*.names", "*.y*ml"}) {
            const QString path = Intake::filesIn(folder.path(), {pattern}).value(0);
            if (path.isEmpty() || !names.isEmpty()) {
                continue;
            }
            if (path.endsWith("ml", Qt::CaseInsensitive)) {
                intake.attempt(path, [&] { names = namesInYaml(Intake::contentsOf(path)); });
            } else {
                intake.forEachLine(path, [&](const QString& line) { names << line.trimmed(); });
            }
        }
    }
    return names;
}

Annotation readYoloLine(const QString& line, const QStringList& names, QSize size) {
    constexpr double kFarOutside = 1.5;
    const QStringList fields = line.simplified().split(' ');
    if (fields.size() < 5) {
        fail(ErrorKind::BadInput, "it has ", fields.size(), " fields, and needs a class and at least four numbers");
    }
    const double id = coordinateFromText(fields[0]);
    if (id < 0 || id != std::floor(id) ||
        id >= static_cast<double>(names.isEmpty() ? kMostYoloClasses : names.size())) {
        fail(ErrorKind::BadInput, "there is no class ", fields[0].toStdString());
    }
    QPolygonF points;
    for (qsizetype field = 1; field + 1 < fields.size(); field += 2) {
        const QPointF share(coordinateFromText(fields[field]), coordinateFromText(fields[field + 1]));
        if (std::max(std::abs(share.x()), std::abs(share.y())) > kFarOutside) {
            fail(ErrorKind::BadInput, "its numbers are not fractions of the image's size");
        }
        points << QPointF(share.x() * size.width(), share.y() * size.height());
    }
    if (points.size() == 2) {
        points = QPolygonF({points[0] - points[1] / 2, points[0] + points[1] / 2});
    }
    for (QPointF& point : points) {
        point = QPointF(std::round(point.x() * 100), std::round(point.y() * 100)) / 100;
    }
    Annotation shape = shapeWith(points);
    setClassName(shape, names.value(static_cast<int>(id), QString::number(id)));
    shape.score = fields.size() % 2 == 0 ? coordinateFromText(fields.back()) : Annotation::kNoScore;
    return shape;
}

QByteArray yoloLines(Shipment& shipment, const Shipment::Sample& sample, const Annotations& areas,
                     const QHash<QString, qsizetype>& ids, bool asOutlines) {
    const QSize size = sample.sheet.size;
    QByteArray lines;
    for (const Annotation& shape : areas) {
        const QPolygonF points = clamped(shape.points, size);
        const QRectF box = points.boundingRect();
        if (shape.isUnreadable || box.isEmpty()) {
            shipment.note(sample, tr("Shapes left out, being unreadable or without area"));
            continue;
        }
        if (points != shape.points) {
            shipment.note(sample, tr("Shapes cut off at the image's edge"));
        }
        if (!shape.text.isEmpty()) {
            shipment.note(sample, tr("Texts left out"));
        }
        lines += QByteArray::number(ids[shape.className()]);
        for (const QPointF& point :
             asOutlines ? points : QPolygonF({box.center(), QPointF(box.width(), box.height())})) {
            lines += ' ' + QByteArray::number(point.x() / size.width(), 'f', 8) + ' ' +
                     QByteArray::number(point.y() / size.height(), 'f', 8);
        }
        lines += '\n';
    }
    return lines;
}

QByteArray dataYaml(const Shipment& shipment) {
    YAML::Emitter yaml;
    yaml << YAML::BeginMap << "train"
         << "images/train"
         << "val" << (shipment.hasValidationImages() ? "images/val" : "images/train");
    yaml << "nc" << shipment.classes().size() << "names" << YAML::BeginSeq;
    for (const QString& name : shipment.classes()) {
        yaml << YAML::DoubleQuoted << name.toStdString();
    }
    yaml << YAML::EndSeq << YAML::EndMap;
    return QByteArray(yaml.c_str()) + '\n';
}

} // namespace

void readYolo(Intake& intake) {
    const QFileInfo source(intake.source());
    const QString root = source.isDir() ? source.absoluteFilePath() : source.absolutePath();
    const bool isYaml = source.isFile() && source.suffix().toLower().endsWith("ml");
    intake.classes =
        isYaml ? within(intake.source().toStdString(), [&] { return namesInYaml(Intake::contentsOf(intake.source())); })
               : yoloNames(intake, root);
    QStringList files{intake.source()};
    if (source.isDir() || isYaml) {
        const QString own = yoloLabelFolderOf(intake.folder());
        const QString all = QDir(root).exists("labels") ? root + "/labels" : root;
        files = Intake::filesIn(own.startsWith(QDir::cleanPath(root) + '/') && QFileInfo::exists(own) ? own : all,
                                {"*.txt"}, 1);
    }
    const QStringList lists{"classes", "train", "val", "test"};
    files.removeIf([&](const QString& path) {
        const QString stem = QFileInfo(path).completeBaseName();
        return lists.contains(stem, Qt::CaseInsensitive) && !intake.hasImage(stem);
    });
    if (files.isEmpty()) {
        failOn(intake.source(), ErrorKind::BadInput, tr("it holds no text files with labels"));
    }
    int highest = -1;
    for (const QString& path : std::as_const(files)) {
        intake.attempt(path, [&] {
            Intake::Arrival& arrival = intake.arrivalFor(intake.imageNamed(QFileInfo(path).completeBaseName()));
            intake.forEachLine(path, [&](const QString& line) {
                arrival.add(readYoloLine(line, intake.classes, arrival.size));
                highest = std::max(highest, arrival.sheet.shapes.back().label.toInt());
            });
        });
    }
    if (intake.classes.isEmpty() && highest >= 0) {
        intake.remarks.note(tr("Sets whose classes are only numbered, for want of data.yaml or classes.txt"));
        for (int id = 0; id <= highest; ++id) {
            intake.classes << QString::number(id);
        }
    }
}

void writeYolo(Shipment& shipment) {
    QHash<QString, qsizetype> ids;
    QByteArray names;
    for (const QString& name : shipment.classes()) {
        ids.insert(name, ids.size());
        names += name.simplified().toUtf8() + '\n';
    }
    std::vector<Annotations> areas;
    bool asOutlines = false; // Ultralytics cannot mix them with boxes.
    for (const Shipment::Sample& sample : shipment.samples()) {
        for (const Annotation& shape : std::as_const(areas.emplace_back(shipment.areasOf(sample)))) {
            asOutlines = asOutlines || shape.form != Annotation::Form::Rectangle;
        }
    }
    for (std::size_t index = 0; index < areas.size(); ++index) {
        const Shipment::Sample& sample = shipment.samples()[index];
        const QString side = sample.isForValidation ? "val" : "train";
        shipment.addImage(sample, "images/" + side);
        shipment.addFile("labels/" + side + '/' + sample.stem + ".txt",
                         yoloLines(shipment, sample, areas[index], ids, asOutlines));
        if (asOutlines) {
            shipment.note(sample, tr("Images whose shapes are written as outlines, as not all are upright boxes"));
        }
    }
    shipment.addFile("classes.txt", names);
    shipment.addFile("data.yaml", dataYaml(shipment));
}

} // namespace glyphscope
