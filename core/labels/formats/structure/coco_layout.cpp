#include "core/labels/formats/conventions.h"
#include "core/labels/formats/structure/sample_layout.h"
#include "core/labels/outlines.h"
#include "core/qt/qt_strings.h"
#include "core/results/result_json.h"
#include "core/vision/pipeline/geometry.h"

#include <QJsonArray>

namespace glyphscope {

namespace {

QJsonObject cocoBlockOf(const BlockContent& content, const SampleLayout& layout) {
    const QPolygonF corners = polygonOf(
        clampedTo(layout.frame.toImage(content.block.box), layout.frame.imageWidth(), layout.frame.imageHeight()));
    const QRectF box = corners.boundingRect();
    QJsonArray outline;
    for (const QPointF& corner : corners) {
        outline << rounded(corner.x(), 10) << rounded(corner.y(), 10);
    }
    QJsonObject object{{"category_id", static_cast<int>(&infoOf(content.block.kind) - allBlockKinds().data()) + 1},
                       {"bbox", QJsonArray{rounded(box.x(), 10), rounded(box.y(), 10), rounded(box.width(), 10),
                                           rounded(box.height(), 10)}},
                       {"segmentation", QJsonArray() << outline},
                       {"area", rounded(std::abs(signedAreaOf(corners)), 10)},
                       {"iscrowd", 0},
                       {"order", static_cast<int>(&content - layout.contents.data())},
                       {"text", content.text}};
    if (content.block.level > 0) {
        object["level"] = content.block.level;
    }
    return object;
}

} // namespace

void writeCocoLayout(LabelExporter& exporter) {
    QJsonArray categories;
    for (const BlockKindInfo& kind : allBlockKinds()) {
        categories << QJsonObject{{"id", categories.size() + 1}, {"name", kind.name}};
    }
    std::array<QJsonArray, 2> images;
    std::array<QJsonArray, 2> objects;
    for (int id = 0; const LabelExporter::Sample& sample : exporter.samples()) {
        const std::optional<SampleLayout> layout = layoutOfSample(exporter, sample);
        if (!layout) {
            continue;
        }
        const std::size_t side = sample.isForValidation ? 1 : 0;
        exporter.addImage(sample, "images");
        images.at(side) << QJsonObject{{"id", ++id},
                                       {"file_name", sample.fileName},
                                       {"width", sample.labels.size.width()},
                                       {"height", sample.labels.size.height()}};
        for (const BlockContent& content : layout->contents) {
            QJsonObject object = cocoBlockOf(content, *layout);
            object["id"] = objects[0].size() + objects[1].size() + 1;
            object["image_id"] = id;
            objects.at(side) << object;
        }
    }
    for (const std::size_t side : {0, 1}) {
        exporter.addFile(side == 0 ? "annotations/instance_train.json" : "annotations/instance_val.json",
                         compactJson({{"info", QJsonObject()},
                                      {"licenses", QJsonArray()},
                                      {"categories", categories},
                                      {"images", images.at(side)},
                                      {"annotations", objects.at(side)}}));
    }
}

} // namespace glyphscope
