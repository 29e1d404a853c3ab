#include "gui/canvas/region_painter.h"

#include "core/labels/outlines.h"
#include "core/labels/predictions.h"
#include "gui/canvas/object_painter.h"

#include <QPainter>

namespace glyphscope::gui {
namespace {

void paintBox(QPainter& painter, const Region& region, const RegionListModel& model, const QPolygonF& outline,
              Emphasis emphasis) {
    const bool stressed = emphasis != Emphasis::None;
    if (findsObjects(model.task())) {
        paintOutline(painter, outline, model.colourOf(region), emphasis == Emphasis::Selected ? 3.4 : 2,
                     stressed ? 64 : 10);
        return;
    }
    const QRgb usual = RegionListModel::isDoubtful(region) ? kDoubtfulColour : kBoxColour;
    paintOutline(painter, outline, emphasis == Emphasis::Selected ? kSelectedColour : usual, stressed ? 2.2 : 1.2,
                 stressed ? 48 : 20);
}

} // namespace

void paintOutline(QPainter& painter, const QPolygonF& outline, QColor colour, double width, int fill) {
    painter.setBrush(Qt::NoBrush);
    // Sets it off on photos.
    painter.setPen(QPen(QColor(255, 255, 255, 150), width + 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolygon(outline);
    painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    colour.setAlpha(fill);
    painter.setBrush(colour);
    painter.drawPolygon(outline);
}

void Tags::add(const QString& text, const QColor& colour, const QRectF& box, bool prefersInside) {
    constexpr double kPadding = 5;
    const QFontMetrics metrics = painter_.fontMetrics();
    QRectF tag(0, 0, metrics.horizontalAdvance(text) + 2 * kPadding, metrics.height() + 3);
    tag.moveLeft(std::max(std::min(box.left() - 1, view_.right() - tag.width()), view_.left()));
    for (const double top : {box.top() - (prefersInside ? 0 : tag.height()), std::max(box.top(), view_.top())}) {
        tag.moveTop(top);
        if (top >= view_.top() &&
            std::ranges::none_of(taken_, [&](const QRectF& other) { return other.intersects(tag); })) {
            taken_.push_back(tag);
            painter_.setPen(Qt::NoPen);
            painter_.setBrush(colour);
            painter_.drawRoundedRect(tag, 3, 3);
            painter_.setPen(qGray(colour.rgb()) > 125 ? Qt::black : Qt::white);
            painter_.drawText(tag, Qt::AlignCenter, text);
            return;
        }
    }
}

QString Tags::shortened(const QString& text, int widest) const {
    return painter_.fontMetrics().elidedText(text.left(widest).simplified(), Qt::ElideRight, widest);
}

void paintRegions(QPainter& painter, const RegionListModel& model, const QTransform& toWidget, const QRectF& view,
                  const std::function<Emphasis(int row)>& emphasisOf) {
    const std::vector<Region>& regions = model.regions();
    const auto outlineAt = [&](int row) { return toWidget.map(outlineOf(regions[row])); };
    painter.setRenderHint(QPainter::Antialiasing);
    Tags tags(painter, view);
    const auto addTag = [&](const Region& region, const QRectF& box, int widest, bool prefersInside) {
        tags.add(tags.shortened(QString::fromStdString(region.caption()), widest) + "  " +
                     RegionListModel::scoreText(region),
                 model.colourOf(region), box, prefersInside);
    };
    if (classifiesImages(model.task())) {
        if (!regions.empty()) {
            addTag(regions.front(), (outlineAt(0).boundingRect() & view).adjusted(9, 8, 0, 0), 2 * Tags::kWidestName,
                   true);
        }
        return;
    }
    std::vector<int> labelled;
    for (int row = 0; row < model.rowCount(); ++row) {
        const QPolygonF outline = outlineAt(row);
        const QRectF bounds = outline.boundingRect();
        if (!bounds.intersects(view)) {
            continue;
        }
        const Emphasis emphasis = emphasisOf(row);
        if (const auto* masked = std::get_if<MaskOutline>(&regions[row].outline)) {
            paintMask(painter, masked->mask, toWidget, view, model.colourOf(regions[row]),
                      emphasis == Emphasis::None ? 70 : 120);
        } else {
            paintBox(painter, regions[row], model, outline, emphasis);
        }
        if (const auto* pose = std::get_if<KeyPointOutline>(&regions[row].outline)) {
            const Annotation posed = annotationOf(regions[row], 0);
            paintKeyPoints(painter, posed.geometry.as<KeyPointShape>()->keyPoints,
                           Skeleton::usualFor(std::ssize(pose->points)), toWidget, model.colourOf(regions[row]));
        }
        if (findsObjects(model.task()) && (emphasis != Emphasis::None || bounds.height() >= Tags::kSmallestBox)) {
            labelled.insert(emphasis != Emphasis::None ? labelled.begin() : labelled.end(), row);
        }
    }
    for (const int row : labelled) {
        addTag(regions[row], outlineAt(row).boundingRect(), Tags::kWidestName, false);
    }
}

} // namespace glyphscope::gui
