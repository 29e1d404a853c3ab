// Writes a text file for each image with fractions of its size, as Ultralytics and Darknet read them.

#include "core/labels/edits.h"
#include "core/labels/formats/label_exporter.h"
#include "core/labels/groups.h"
#include "core/qt/qt_strings.h"

#include <yaml-cpp/yaml.h>

#include <set>

namespace glyphscope {
namespace {

/// Ultralytics cannot mix these in one set.
struct YoloKind {
    bool asOutlines = false;
    qsizetype keyPoints = 0;
};

QByteArray yoloFractions(QPointF point, QSize size) {
    return ' ' + QByteArray::number(point.x() / size.width(), 'f', 8) + ' ' +
           QByteArray::number(point.y() / size.height(), 'f', 8);
}

QByteArray yoloKeyPoints(const KeyPointShape* posed, qsizetype count, QSize size) {
    QByteArray text;
    for (qsizetype index = 0; index < count; ++index) {
        const KeyPoint point = posed != nullptr ? posed->keyPoints.value(index) : KeyPoint();
        text += yoloFractions(point.isPresent() ? keptInside(point.place, size) : QPointF(), size) + ' ' +
                QByteArray::number(static_cast<int>(point.visibility));
    }
    return text;
}

QByteArray yoloLines(LabelExporter& exporter, const LabelExporter::Sample& sample, const Annotations& areas,
                     const QHash<QString, qsizetype>& ids, const YoloKind& kind) {
    const QSize size = sample.labels.size;
    QByteArray lines;
    for (const Annotations& parts : objectsOf(areas)) {
        const Annotation& shape = parts.front();
        const KeyPointShape* posed = keyPointsAmong(parts);
        const QPolygonF whole = posed != nullptr ? posed->points : joinedOutlineOf(parts);
        const QPolygonF points = clamped(whole, size);
        const QRectF box = points.boundingRect();
        if (shape.isUnreadable || box.isEmpty()) {
            exporter.note(sample, tr("Shapes left out, being unreadable or without area"));
            continue;
        }
        if (points != whole) {
            exporter.note(sample, tr("Shapes cut off at the image's edge"));
        }
        if (!shape.text.isEmpty()) {
            exporter.note(sample, tr("Texts left out"));
        }
        if (kind.keyPoints > 0 && !shape.geometry.is<RectangleShape>() && !withoutKeyPoints(parts).isEmpty()) {
            exporter.note(sample, tr("Outlines that became boxes, as the set has key points"));
        }
        lines += QByteArray::number(ids[shape.className()]);
        for (const QPointF& point :
             kind.asOutlines ? points : QPolygonF({box.center(), QPointF(box.width(), box.height())})) {
            lines += yoloFractions(point, size);
        }
        lines += yoloKeyPoints(posed, kind.keyPoints, size) + '\n';
    }
    return lines;
}

void addSkeletons(YAML::Emitter& yaml, const LabelExporter& exporter, qsizetype count) {
    std::map<qsizetype, std::vector<std::string>> names;
    std::map<qsizetype, std::vector<std::vector<int>>> lines;
    std::set<std::vector<int>> mirrors;
    for (qsizetype id = 0; id < exporter.classes().size(); ++id) {
        const Skeleton skeleton = exporter.skeletons().value(exporter.classes()[id]);
        if (skeleton.names.isEmpty() || skeleton.names.size() > count) {
            continue;
        }
        std::ranges::transform(skeleton.names, std::back_inserter(names[id]), &QString::toStdString);
        for (const auto& [from, to] : skeleton.lines) {
            lines[id].push_back({from + 1, to + 1});
        }
        const QList<int> mirror = skeleton.withAtLeast(count).mirrored();
        mirrors.emplace(mirror.begin(), mirror.end());
    }
    yaml << "kpt_shape" << YAML::Flow << std::vector<qsizetype>{count, 3};
    if (mirrors.size() == 1) { // Without it, Ultralytics mirrors no image.
        yaml << "flip_idx" << YAML::Flow << *mirrors.begin();
    }
    yaml << "kpt_names" << YAML::BeginMap;
    for (const auto& [id, own] : names) {
        yaml << id << YAML::Flow << YAML::BeginSeq;
        for (const std::string& name : own) {
            yaml << YAML::DoubleQuoted << name;
        }
        yaml << YAML::EndSeq;
    }
    yaml << YAML::EndMap << "kpt_skeletons" << YAML::Flow << lines;
}

QByteArray dataYaml(const LabelExporter& exporter, const YoloKind& kind) {
    YAML::Emitter yaml;
    yaml << YAML::BeginMap << "train"
         << "images/train"
         << "val" << (exporter.hasValidationImages() ? "images/val" : "images/train");
    yaml << "nc" << exporter.classes().size() << "names" << YAML::BeginSeq;
    for (const QString& name : exporter.classes()) {
        yaml << YAML::DoubleQuoted << name.toStdString();
    }
    yaml << YAML::EndSeq;
    if (kind.keyPoints > 0) {
        addSkeletons(yaml, exporter, kind.keyPoints);
    }
    yaml << YAML::EndMap;
    return QByteArray(yaml.c_str()) + '\n';
}

} // namespace

void writeYolo(LabelExporter& exporter) {
    QHash<QString, qsizetype> ids;
    QByteArray names;
    for (const QString& name : exporter.classes()) {
        ids.insert(name, ids.size());
        names += name.simplified().toUtf8() + '\n';
    }
    std::vector<Annotations> areas;
    YoloKind kind;
    for (const LabelExporter::Sample& sample : exporter.samples()) {
        for (const Annotation& shape :
             std::as_const(areas.emplace_back(exporter.areasOf(sample, {.keyPoints = true})))) {
            kind.asOutlines = kind.asOutlines || !shape.geometry.is<RectangleShape>();
            if (shape.geometry.is<KeyPointShape>()) {
                kind.keyPoints = std::max(kind.keyPoints, exporter.skeletons()[shape.className()].names.size());
            }
        }
    }
    kind.asOutlines = kind.asOutlines && kind.keyPoints == 0;
    for (std::size_t index = 0; index < areas.size(); ++index) {
        const LabelExporter::Sample& sample = exporter.samples()[index];
        const QString side = sample.isForValidation ? "val" : "train";
        const QString otherSide = sample.isForValidation ? "train" : "val";
        exporter.removeFile("images/" + otherSide + '/' + sample.fileName);
        exporter.removeFile("labels/" + otherSide + '/' + sample.stem + ".txt");
        exporter.addImage(sample, "images/" + side);
        exporter.addFile("labels/" + side + '/' + sample.stem + ".txt",
                         yoloLines(exporter, sample, areas[index], ids, kind));
        if (kind.asOutlines) {
            exporter.note(sample, tr("Images whose shapes are written as outlines, as not all are upright boxes"));
        }
    }
    exporter.addFile("classes.txt", names);
    exporter.addFile("data.yaml", dataYaml(exporter, kind));
}

} // namespace glyphscope
