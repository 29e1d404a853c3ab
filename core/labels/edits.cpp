#include "core/labels/edits.h"

#include "core/labels/groups.h"
#include "core/labels/outlines.h"
#include "core/results/page_text.h"
#include "core/vision/pipeline/geometry.h"
#include "core/vision/pipeline/reading_order.h"

#include <QLineF>
#include <QTransform>

namespace glyphscope {
namespace {

/// Unchanged if there is no such geometry, or if it leaves the image.
Annotation withGeometry(Annotation shape, const std::optional<Geometry>& geometry, QSize image) {
    if (geometry && liesInside(geometry->points(), image)) {
        shape.geometry = geometry->clampedTo(image);
    }
    return shape;
}

/// A piece of `whole`, or its merger with others.
Annotation reshaped(Annotation whole, const QPolygonF& points, const QString& text, QSize image) {
    const QPolygonF inside = clamped(points, image);
    const bool staysRotated = whole.geometry.is<RotatedShape>() && isRectangular(inside);
    whole.geometry = staysRotated ? RotatedShape(inside) : Geometry::through(inside);
    whole.text = text;
    whole.doubts.clear();
    whole.alternatives = {};
    whole.score = Annotation::kNoScore;
    whole.extra.remove("shape_type");
    return whole;
}

} // namespace

void moveShapes(Annotations& shapes, QPointF distance, QSize image) {
    QPolygonF all;
    for (const Annotation& shape : std::as_const(shapes)) {
        all += shape.points();
    }
    const QRectF bounds = all.boundingRect();
    const QPointF allowed(std::max(std::min(distance.x(), image.width() - bounds.right()), -bounds.left()),
                          std::max(std::min(distance.y(), image.height() - bounds.bottom()), -bounds.top()));
    for (Annotation& shape : shapes) {
        // It may come from a larger image.
        shape.geometry = shape.geometry.mapped(QTransform::fromTranslate(allowed.x(), allowed.y())).clampedTo(image);
    }
}

Annotation withHandleAt(const Annotation& shape, qsizetype handle, QPointF target, QSize image) {
    return withGeometry(shape, shape.geometry.withHandleAt(handle, keptInside(target, image), image), image);
}

Annotation turnedBy(const Annotation& shape, double degrees, QSize image) {
    const QPointF centre = shape.points().boundingRect().center();
    const QTransform rotation =
        QTransform::fromTranslate(centre.x(), centre.y()).rotate(degrees).translate(-centre.x(), -centre.y());
    return withGeometry(shape, shape.geometry.turned(rotation), image);
}

Annotation withTextTurned(Annotation line, int quarterTurns) {
    const QPolygonF corners = polygonOf(turned(quadOf(line), (quarterTurns % 4 + 4) % 4));
    if (line.points().size() == 4 && line.geometry.isJustOutline()) {
        const Geometry plain = Geometry::through(corners);
        const bool isUpright = corners == cornersOf(corners.boundingRect());
        line.geometry = isUpright                ? plain
                        : isRectangular(corners) ? Geometry(RotatedShape(corners))
                                                 : QuadShape(corners);
        line.extra.remove("shape_type");
    }
    return line;
}

QPolygonF rotatedBox(QPointF start, QPointF end, QPointF side, QSize image) {
    const QPointF along = end - start;
    const QPointF down = QPointF(-along.y(), along.x()) / std::max(QLineF(start, end).length(), 1e-9);
    const double depth = QPointF::dotProduct(side - start, down);
    QPointF reach = down * depth;
    for (const QPointF& corner : {start, end}) {
        const QPointF room = keptInside(corner + reach, image) - corner;
        reach *= std::min(std::abs(reach.x()) > 1e-9 ? room.x() / reach.x() : 1,
                          std::abs(reach.y()) > 1e-9 ? room.y() / reach.y() : 1);
    }
    return clamped(depth >= 0 ? QList{start, end, end + reach, start + reach}
                              : QList{start + reach, end + reach, end, start},
                   image);
}

std::pair<Annotation, Annotation> splitLine(const Annotation& line, qsizetype character, QSize image) {
    const QString& text = line.text;
    if (character < 0) {
        const qsizetype middle = text.size() / 2;
        const qsizetype before = text.lastIndexOf(' ', middle);
        const qsizetype after = text.indexOf(' ', middle);
        const qsizetype nearest = before > 0 && (after < 0 || middle - before <= after - middle) ? before : after;
        character = nearest > 0 ? nearest : middle;
    }
    character -= character > 0 && character < text.size() && text[character].isLowSurrogate() ? 1 : 0;
    const QString head = text.left(character).trimmed();
    const QString rest = text.mid(character).trimmed();
    const float share = text.size() < 2 ? 0.5F
                                        : std::clamp(static_cast<float>(head.size() + text.size() - rest.size()) / 2 /
                                                         static_cast<float>(text.size()),
                                                     0.05F, 0.95F);
    const Quad box = quadOf(line);
    Annotation second = reshaped(line, polygonOf(partOf(box, share, 1)), rest, image);
    second.extra.remove(Annotation::kParagraphKey);
    second.links.clear();
    return {reshaped(line, polygonOf(partOf(box, 0, share)), head, image), second};
}

Annotation mergeShapes(const Annotations& shapes, QSize image) {
    if (std::ranges::any_of(shapes, [](const Annotation& shape) { return shape.geometry.is<MaskShape>(); })) {
        Annotation whole = shapes.front();
        whole.geometry = MaskShape(pixelsOf(shapes)).clampedTo(image);
        whole.score = Annotation::kNoScore;
        return whole;
    }
    Annotations ordered = shapes;
    sortIntoReadingOrder(ordered);
    QPolygonF all;
    QString text;
    Quad widest{};
    for (const Annotation& shape : std::as_const(ordered)) {
        all += shape.geometry.outline();
        widest = std::ranges::max(widest, quadOf(shape), {}, widthOf);
        text += (joinsWithSpace(text, shape.text) ? " " : "") + shape.text;
    }
    const QTransform frame = frameOf(polygonOf(widest));
    return reshaped(shapes.front(), frame.map(cornersOf(frame.inverted().map(all).boundingRect())), text, image);
}

void sortIntoReadingOrder(Annotations& shapes) {
    std::vector<Region> lines;
    for (const Annotation& shape : std::as_const(shapes)) {
        lines.push_back({.box = quadOf(shape), .id = static_cast<int>(lines.size())});
    }
    sortIntoReadingOrder(lines);
    const Annotations before = shapes;
    std::ranges::transform(lines, shapes.begin(), [&](const Region& line) { return before[line.id]; });
}

qsizetype placeInReadingOrder(const Annotations& shapes, const Annotation& line) {
    Annotations all = shapes + Annotations{line};
    sortIntoReadingOrder(all);
    return shapes.indexOf(all.value(all.indexOf(line) - 1)) + 1;
}

} // namespace glyphscope
