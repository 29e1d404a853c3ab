#include "gui/labels/tools/key_point_tool.h"

#include "gui/canvas/object_painter.h"
#include "gui/labels/editing/labeller.h"
#include "gui/labels/tools/shape_painter.h"

namespace glyphscope::gui {

void KeyPointTool::Draft::passPresent() {
    while (due < points.size() && points[due].isPresent()) {
        ++due;
    }
}

KeyPointTool::Draft KeyPointTool::draft() const {
    if (!steps_.empty()) {
        return steps_.back();
    }
    const Annotations chosen = labeller().selected();
    const Annotation first = chosen.value(0);
    const auto* posed = first.geometry.as<KeyPointShape>();
    const bool takesPoints =
        chosen.size() == 1 && !first.isText() && (posed != nullptr || first.geometry.is<RectangleShape>());
    Draft fresh{.target = takesPoints ? first : Annotation{.label = labeller().drawingClass()}};
    fresh.points = takesPoints && posed != nullptr ? posed->keyPoints : QList<KeyPoint>();
    fresh.skeleton = labeller().skeletonOf(fresh.target.label, fresh.points.size());
    fresh.points.resize(fresh.skeleton.names.size());
    fresh.passPresent();
    if (fresh.due > 0 && fresh.due == fresh.points.size()) { // It lacks nothing, so the next one is like it.
        fresh = {{.label = first.label}, fresh.skeleton, QList<KeyPoint>(fresh.points.size())};
    }
    return fresh;
}

void KeyPointTool::add(const KeyPoint& point) {
    Draft next = draft();
    if (!labeller().canEdit()) {
        return;
    }
    if (next.points.isEmpty()) {
        Q_EMIT labeller().skeletonWanted();
        return;
    }
    next.points[next.due++] = point;
    next.passPresent();
    steps_.push_back(next);
    if (next.due == next.points.size()) {
        finish();
    }
}

void KeyPointTool::press(const Pointer& pointer) {
    hover(pointer);
    add({place(), pointer.keys.testFlag(Qt::ShiftModifier) ? Visibility::Hidden : Visibility::Seen});
}

void KeyPointTool::offerNext() {
    add({});
}

bool KeyPointTool::finish() {
    constexpr double kMargin = 0.1;
    if (steps_.empty()) {
        return false;
    }
    Draft done = steps_.back();
    steps_.clear();
    if (std::ranges::none_of(done.points, &KeyPoint::isPresent)) {
        return true;
    }
    const QRectF tight = boundsOfPresent(done.points);
    const double margin = std::ceil(std::max({kMargin * tight.width(), kMargin * tight.height(), 4.0}));
    const QRectF box =
        done.target.id != 0 ? done.target.geometry.bounds() : tight.adjusted(-margin, -margin, margin, margin);
    done.target.geometry = KeyPointShape(box, done.points).clampedTo(labeller().labels().size);
    done.target.score = Annotation::kNoScore;
    if (done.target.id != 0) {
        labeller().replace(tr("key points"), {done.target});
    } else {
        labeller().edit(tr("key points"), [&](ImageLabels& labels) { labels.add(done.target); });
    }
    labeller().selection().clear(); // Or the next click would fill in what was skipped.
    return true;
}

bool KeyPointTool::cancel() {
    const bool hadPoints = !steps_.empty();
    steps_.clear();
    return hadPoints;
}

bool KeyPointTool::takeBackStep() {
    if (steps_.empty()) {
        return false;
    }
    steps_.pop_back();
    return true;
}

void KeyPointTool::paint(const ShapePainter& painter) const {
    Draft shown = draft();
    const QColor colour = labeller().colourOf(shown.target);
    painter.cross(place());
    if (shown.due >= shown.points.size()) {
        painter.caption(tr("Click to name the points of “%1”").arg(shown.target.label), colour, {place(), QSizeF()});
        return;
    }
    shown.points[shown.due] = {place(), Visibility::Seen};
    paintKeyPoints(painter.painter, shown.points, shown.skeleton, painter.toWidget, colour);
    painter.caption(shown.skeleton.names[shown.due].left(40) + "  ·  " +
                        tr("%1 of %2").arg(shown.due + 1).arg(shown.points.size()),
                    colour, {place(), QSizeF()});
}

} // namespace glyphscope::gui
