#include "gui/canvas/object_painter.h"

#include "core/qt/mask_images.h"

#include <QPainter>

namespace glyphscope::gui {
namespace {

constexpr QRgb kLinkColour = 0xe0307a;

/// The part of a mask in `area`, with `scale` pixels for each of its own. No run vanishes.
Mask resampledMask(const Mask& mask, const QRectF& area, double scale) {
    const auto pixelAt = [&](int x) {
        return qRound((std::clamp<double>(x, area.left(), area.right()) - area.left()) * scale);
    };
    std::vector<Mask::Span> spans;
    for (int y = 0; y < area.height() * scale; ++y) {
        const auto row = static_cast<int>(std::floor(area.top() + (y + 0.5) / scale));
        for (const Mask::Span& span : mask.rows(row, row + 1)) {
            if (span.right > area.left() && span.left < area.right()) {
                spans.push_back({y, pixelAt(span.left), std::max(pixelAt(span.right), pixelAt(span.left) + 1)});
            }
        }
    }
    return Mask(std::move(spans));
}

/// Where the line from its centre to `towards` leaves it.
QPointF edgeTowards(const QRectF& box, QPointF towards) {
    const QPointF step = towards - box.center();
    const auto share = [](double side, double distance) { return side / 2 / std::max(std::abs(distance), 1e-6); };
    return box.center() + step * std::min({share(box.width(), step.x()), share(box.height(), step.y()), 1.0});
}

} // namespace

void paintMask(QPainter& painter, const Mask& mask, const QTransform& toWidget, const QRectF& view,
               const QColor& colour, int fill) {
    const double ratio = painter.device()->devicePixelRatio();
    const double scale = std::sqrt(std::abs(toWidget.determinant())) * ratio;
    const QRectF area = toWidget.inverted().mapRect(view.adjusted(-4, -4, 4, 4)) & QRectF(rectOf(mask.bounds()));
    const Mask shown = area.isEmpty() ? Mask() : resampledMask(mask, area, scale);
    if (shown.empty()) {
        return;
    }
    const int edge = qRound(2 * ratio);
    const Mask inside = shown.movedBy(edge, 0)
                            .sharedWith(shown.movedBy(-edge, 0))
                            .sharedWith(shown.movedBy(0, edge))
                            .sharedWith(shown.movedBy(0, -edge))
                            .sharedWith(shown);
    QImage picture(shown.bounds().right, shown.bounds().bottom, QImage::Format_ARGB32_Premultiplied);
    picture.fill(Qt::transparent);
    fillMask(picture, shown.without(inside), colour.rgb());
    fillMask(picture, inside, qPremultiply(qRgba(colour.red(), colour.green(), colour.blue(), fill)));
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing, false);
    if (toWidget.type() <= QTransform::TxScale && toWidget.m11() > 0) { // A plain copy is much quicker.
        picture.setDevicePixelRatio(ratio);
        painter.drawImage(QPointF((toWidget.map(area.topLeft()) * ratio).toPoint()) / ratio, picture);
    } else {
        painter.setTransform(QTransform::fromTranslate(area.left(), area.top()).scale(1 / scale, 1 / scale) * toWidget,
                             true);
        painter.drawImage(0, 0, picture);
    }
    painter.restore();
}

void paintKeyPoints(QPainter& painter, const QList<KeyPoint>& points, const Skeleton& skeleton,
                    const QTransform& toWidget, const QColor& colour) {
    QList<QLineF> lines;
    for (const auto& [from, to] : skeleton.lines) {
        if (points.value(from).isPresent() && points.value(to).isPresent()) {
            lines << toWidget.map(QLineF(points[from].place, points[to].place));
        }
    }
    painter.setRenderHint(QPainter::Antialiasing);
    for (const QPen& pen : {QPen(QColor(255, 255, 255, 150), 3.6), QPen(colour, 2)}) {
        painter.setPen(pen);
        painter.drawLines(lines);
    }
    for (const KeyPoint& point : points) {
        if (point.isPresent()) {
            const bool isSeen = point.visibility == Visibility::Seen;
            painter.setPen(QPen(isSeen ? Qt::white : colour, isSeen ? 1.4 : 2));
            painter.setBrush(isSeen ? colour : QColor(255, 255, 255, 190));
            painter.drawEllipse(toWidget.map(point.place), 4, 4);
        }
    }
}

void paintArrow(QPainter& painter, const QRectF& from, const QRectF& to) {
    constexpr double kHead = 8;
    QLineF line(edgeTowards(from, to.center()), edgeTowards(to, from.center()));
    // Neighbours leave no room between them, so their arrow reaches into both.
    if (const QLineF centres(from.center(), to.center()); from.intersects(to) || line.length() < 2 * kHead) {
        const QPointF half = QLineF::fromPolar(kHead, centres.angle()).p2();
        line = {line.center() - half, line.center() + half};
    }
    const auto wing = [&](double turn) { return line.p2() + QLineF::fromPolar(kHead, line.angle() + 180 + turn).p2(); };
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(QColor(kLinkColour));
    for (const QPen& pen : {QPen(QColor(255, 255, 255, 170), 3.2), QPen(QColor(kLinkColour), 1.4)}) {
        painter.setPen(pen);
        painter.drawLine(line);
        painter.drawPolygon(QPolygonF({line.p2(), wing(22), wing(-22)}));
    }
}

QColor colourOfKeyClass(const QString& name) {
    static const QHash<QString, QRgb> kUsual{
        {"question", 0x2f7cf6}, {"answer", 0x12a150}, {"header", 0xa04be0}, {"other", 0x8a8f98}};
    const QString key = name.toLower();
    return kUsual.contains(key) ? QColor(kUsual[key]) : QColor::fromHsv(qChecksum(key.toUtf8()) % 360, 210, 205);
}

} // namespace glyphscope::gui
