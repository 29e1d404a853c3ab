#include "gui/region_painter.h"

#include "core/workspace/result_image.h"

#include <QPainter>

namespace glyphscope::gui {
namespace {

// Boxes lie on the image and not on the theme, so they keep their colours.
constexpr QRgb kBoxColour = 0x2f7cf6;
constexpr QRgb kDoubtfulColour = 0xe08a00;
constexpr QRgb kSelectedColour = 0xe0307a;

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

void paintBox(QPainter& painter, const Region& region, Task task, const QPolygonF& outline, Emphasis emphasis) {
    const bool stressed = emphasis != Emphasis::None;
    if (task == Task::Detection) {
        paintOutline(painter, outline, classColour(region.classIndex), emphasis == Emphasis::Selected ? 3.4 : 2,
                     stressed ? 64 : 10);
        return;
    }
    const QRgb resting = RegionListModel::isDoubtful(region) ? kDoubtfulColour : kBoxColour;
    paintOutline(painter, outline, emphasis == Emphasis::Selected ? kSelectedColour : resting, stressed ? 2.2 : 1.2,
                 stressed ? 48 : 20);
}

/// Draws labels where they cover no earlier one.
class Labels {
public:
    Labels(QPainter& painter, const QRectF& view) : painter_(painter), view_(view) {}

    /// Above the box if there is room, and otherwise inside it.
    void add(const Region& region, const QRectF& box, int widest, bool prefersInside) {
        constexpr double kPadding = 5;
        const QFontMetrics metrics = painter_.fontMetrics();
        const QString text =
            metrics.elidedText(QString::fromStdString(region.text).simplified(), Qt::ElideRight, widest) + "  " +
            RegionListModel::scoreText(region);
        QRectF tag(0, 0, metrics.horizontalAdvance(text) + 2 * kPadding, metrics.height() + 3);
        tag.moveLeft(std::max(std::min(box.left() - 1, view_.right() - tag.width()), view_.left()));
        for (const double top : {box.top() - (prefersInside ? 0 : tag.height()), std::max(box.top(), view_.top())}) {
            tag.moveTop(top);
            if (top >= view_.top() &&
                std::ranges::none_of(taken_, [&](const QRectF& other) { return other.intersects(tag); })) {
                draw(tag, text, classColour(region.classIndex));
                return;
            }
        }
    }

private:
    void draw(const QRectF& tag, const QString& text, const QColor& colour) {
        taken_.push_back(tag);
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(colour);
        painter_.drawRoundedRect(tag, 3, 3);
        painter_.setPen(qGray(colour.rgb()) > 125 ? Qt::black : Qt::white);
        painter_.drawText(tag, Qt::AlignCenter, text);
    }

    QPainter& painter_;
    QRectF view_;
    std::vector<QRectF> taken_;
};

} // namespace

QColor classColour(int classIndex) {
    constexpr double kGoldenTurn = 0.381966;
    const auto hue = static_cast<float>(std::fmod(0.6 + classIndex * kGoldenTurn, 1));
    // Classes that are 5, 8 or 13 apart have nearly one hue, and so get different shades.
    constexpr std::array<std::pair<float, float>, 3> kShades{{{0.85F, 0.95F}, {0.95F, 0.62F}, {0.42F, 1}}};
    const auto [saturation, value] = kShades.at(classIndex % kShades.size());
    return QColor::fromHsvF(hue, saturation, value);
}

void paintRegions(QPainter& painter, const RegionListModel& model, const QTransform& toWidget, const QRectF& view,
                  const std::function<Emphasis(int row)>& emphasisOf) {
    constexpr int kWidestName = 150;
    constexpr double kSmallestLabelled = 28; // Below this, a label would hide more than it tells.
    const std::vector<Region>& regions = model.regions();
    const auto outlineAt = [&](int row) { return toWidget.map(outlineOf(regions[row])); };
    painter.setRenderHint(QPainter::Antialiasing);
    Labels labels(painter, view);
    if (model.task() == Task::Classification) {
        if (!regions.empty()) {
            labels.add(regions.front(), (outlineAt(0).boundingRect() & view).adjusted(9, 8, 0, 0), 2 * kWidestName,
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
        paintBox(painter, regions[row], model.task(), outline, emphasis);
        if (model.task() == Task::Detection && (emphasis != Emphasis::None || bounds.height() >= kSmallestLabelled)) {
            labelled.insert(emphasis != Emphasis::None ? labelled.begin() : labelled.end(), row);
        }
    }
    for (const int row : labelled) {
        labels.add(regions[row], outlineAt(row).boundingRect(), kWidestName, false);
    }
}

} // namespace glyphscope::gui
