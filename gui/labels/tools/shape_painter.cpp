#include "gui/labels/tools/shape_painter.h"

#include "core/labels/edits.h"
#include "core/labels/groups.h"
#include "core/labels/outlines.h"
#include "gui/canvas/object_painter.h"
#include "gui/labels/editing/labeller.h"

#include <QPainter>

namespace glyphscope::gui {
namespace {

constexpr qsizetype kMostDetailed = 300;

void paintOpenShape(QPainter& painter, const QPolygonF& points, const QColor& colour) {
    painter.setPen(QPen(colour, 2));
    painter.setBrush(colour);
    painter.drawPolyline(points);
    for (const QPointF& point : points) {
        painter.drawEllipse(point, 2.5, 2.5);
    }
}

} // namespace

void ShapePainter::one(const Annotation& shape, Emphasis emphasis, bool isCrowded) const {
    const bool isStressed = emphasis != Emphasis::None;
    const bool isMarked = emphasis == Emphasis::Selected && (shape.isText() || isCrowded);
    const QColor colour = isMarked ? kSelectedColour : labeller.colourOf(shape);
    if (const auto* masked = shape.geometry.as<MaskShape>()) {
        paintMask(painter, masked->mask, toWidget, view, colour, isStressed ? 60 : 70);
        return;
    }
    const QPolygonF outline = toWidget.map(shape.geometry.outline());
    if (!shape.geometry.hasInside()) {
        paintOpenShape(painter, outline, emphasis == Emphasis::Selected ? kSelectedColour : colour);
    } else if (isCrowded) {
        painter.setPen(QPen(colour, 0));
        painter.setBrush(Qt::NoBrush);
        painter.drawPolygon(outline);
    } else {
        paintOutline(painter, outline, colour, (shape.isText() ? 1.2 : 1.8) + (isStressed ? 0.8 : 0),
                     shape.isUnreadable                        ? 110
                     : isStressed || !shape.keyClass.isEmpty() ? 36
                                                               : 14);
    }
    if (const auto* posed = shape.geometry.as<KeyPointShape>(); posed != nullptr && !isCrowded) {
        paintKeyPoints(painter, posed->keyPoints, labeller.skeletonOf(shape.label, posed->keyPoints.size()), toWidget,
                       colour);
    }
}

void ShapePainter::shapes(const Annotations& all, Emphasis emphasis) const {
    const QRectF visible = toWidget.inverted().mapRect(view);
    std::vector<const Annotation*> shown;
    for (const Annotation& shape : all) {
        if (shape.geometry.bounds().adjusted(-1, -1, 1, 1).intersects(visible)) {
            shown.push_back(&shape);
        }
    }
    const bool isStressed = emphasis != Emphasis::None;
    const bool isCrowded = std::ssize(shown) > (isStressed ? kMostDetailed / 3 : kMostDetailed);
    painter.setRenderHint(QPainter::Antialiasing, !isCrowded);
    for (const Annotation* shape : shown) {
        one(*shape, emphasis, isCrowded);
    }
    Tags tags(painter, view);
    for (const Annotation* shape : isCrowded ? std::vector<const Annotation*>() : shown) {
        const QRectF bounds = toWidget.mapRect(shape->geometry.bounds());
        if (!shape->isText() && (isStressed || bounds.height() >= Tags::kSmallestBox)) {
            tags.add(tags.shortened(shape->group().isEmpty() ? shape->label : shape->label + " #" + shape->group()),
                     labeller.colourOf(*shape), bounds);
        } else if (isStressed && !shape->keyClass.isEmpty()) {
            tags.add(tags.shortened(shape->keyClass), labeller.colourOf(*shape), bounds);
        }
    }
}

void ShapePainter::handles(const Annotation& shape, qsizetype active) const {
    const QPolygonF points = toWidget.map(shape.geometry.handles());
    const QColor colour = shape.isText() ? kSelectedColour : labeller.colourOf(shape);
    const QRectF bounds = points.boundingRect();
    const double usual = std::clamp(std::min(bounds.width(), bounds.height()) / 5, 2.2, 4.0);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colour, 1.2));
    const auto* posed = shape.geometry.as<KeyPointShape>();
    if (shape.geometry.is<MaskShape>()) {
        painter.setPen(QPen(colour, 1, Qt::DashLine));
        painter.setBrush(Qt::NoBrush);
        painter.drawPolygon(toWidget.map(shape.points()));
    }
    for (qsizetype handle = 0; handle < points.size(); ++handle) {
        if (posed != nullptr && handle != active && handle >= 2 * shape.points().size()) {
            continue; // It is drawn as a key point.
        }
        const double radius = handle == active ? 5 : handle < shape.points().size() ? usual : 0.7 * usual;
        painter.setBrush(handle == active ? colour : Qt::white);
        painter.drawEllipse(points[handle], radius, radius);
    }
    if (const qsizetype index = posed != nullptr ? posed->keyPointOfHandle(active) : -1; index >= 0) {
        caption(labeller.skeletonOf(shape.label, posed->keyPoints.size()).names[index], colour,
                {posed->keyPoints[index].place, QSizeF()});
    }
}

void ShapePainter::suggestions() const {
    constexpr std::array<QRgb, 3> kColours{0x12a150, 0xa04be0, 0xe03a30}; // In the order of Suggestion::Kind.
    const std::vector<Suggestion>& all = labeller.suggestions();
    painter.setRenderHint(QPainter::Antialiasing, std::ssize(all) <= kMostDetailed);
    for (qsizetype place = 0; place < std::ssize(all); ++place) {
        const QColor colour(kColours.at(static_cast<std::size_t>(all[place].kind)));
        const QPolygonF outline = toWidget.map(all[place].place().geometry.outline());
        if (place == labeller.suggestionInView()) {
            paintOutline(painter, outline, colour, 2.6, 50);
            Tags tags(painter, view);
            tags.add(tags.shortened(all[place].place().caption(), 2 * Tags::kWidestName), colour,
                     outline.boundingRect());
        } else if (outline.boundingRect().intersects(view)) {
            painter.setPen(QPen(colour, std::ssize(all) <= kMostDetailed ? 1.6 : 0, Qt::DashLine));
            painter.setBrush(Qt::NoBrush);
            painter.drawPolygon(outline);
        }
    }
}

void ShapePainter::links(const Annotations& all) const {
    for (const auto& [from, to] : linksAmong(all)) {
        paintArrow(painter, toWidget.mapRect(all[from].geometry.bounds()), toWidget.mapRect(all[to].geometry.bounds()));
    }
}

void ShapePainter::caption(const QString& text, const QColor& colour, const QRectF& beside) const {
    Tags tags(painter, view);
    painter.setRenderHint(QPainter::Antialiasing);
    tags.add(tags.shortened(text, 2 * Tags::kWidestName), colour,
             toWidget.mapRect(beside.normalized()).translated(beside.isEmpty() ? 8 : 0, beside.isEmpty() ? -8 : 0));
}

QColor ShapePainter::drawingColour() const {
    const QString label = labeller.drawingClass();
    return label.isEmpty() ? kSelectedColour : labeller.colourOf({.label = label});
}

void ShapePainter::band(const QRectF& area) const {
    paintOutline(painter, toWidget.map(cornersOf(area)), kBoxColour, 1, 30);
}

void ShapePainter::cross(QPointF at) const {
    const QPointF cursor = toWidget.map(at);
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (const QPen& pen : {QPen(QColor(255, 255, 255, 170), 0), QPen(QColor(0, 0, 0, 170), 0, Qt::DashLine)}) {
        painter.setPen(pen);
        painter.drawLine(QLineF(view.left(), cursor.y(), view.right(), cursor.y()));
        painter.drawLine(QLineF(cursor.x(), view.top(), cursor.x(), view.bottom()));
    }
}

void ShapePainter::unfinished(const QPolygonF& outline, const QPolygonF& placed) const {
    painter.setRenderHint(QPainter::Antialiasing);
    paintOutline(painter, toWidget.map(outline), drawingColour(), 1.8, 30);
    painter.setBrush(Qt::white);
    for (const QPointF& point : toWidget.map(placed)) {
        painter.drawEllipse(point, 3.5, 3.5);
    }
}

} // namespace glyphscope::gui
