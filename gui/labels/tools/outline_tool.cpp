#include "gui/labels/tools/outline_tool.h"

#include "core/qt/mask_images.h"
#include "core/qt/polygons.h"
#include "core/vision/pipeline/box.h"
#include "gui/canvas/object_painter.h"
#include "gui/labels/editing/labeller.h"
#include "gui/labels/tools/shape_painter.h"
#include "gui/state/workbench.h"

#include <QPainter>

namespace glyphscope::gui {

OutlineTool::OutlineTool(Labeller& labeller) : CrossTool(labeller) {
    QObject::connect(&labeller.workbench().outliner(), &Outliner::changed, &connections_, [this] { ask(); });
}

std::optional<Prompt> OutlineTool::promptWithPointer() const {
    const auto pointOf = [](QPointF point) {
        return Point{static_cast<float>(point.x()), static_cast<float>(point.y())};
    };
    Prompt next = prompt();
    if (isDraggingBox_ && pressedAt_) {
        const QRectF box = QRectF(*pressedAt_, place()).normalized();
        next.box = quadAround(pixelBoxOf(box.toRect()));
        return box.isEmpty() ? std::nullopt : std::optional(next);
    }
    const bool excludes = isShiftHeld_ != labeller().toolSettings().clicksExclude;
    if (!isOnImage_ || (excludes && steps_.empty()) || steps_.size() >= Segmenter::kMostPoints) {
        return std::nullopt;
    }
    std::vector<Point>& points = excludes ? next.excluded : next.points;
    const Point point = pointOf(pressedAt_.value_or(place()));
    if (std::ranges::count(points, point) > 0) {
        return std::nullopt;
    }
    points.push_back(point);
    return next;
}

void OutlineTool::askForAwaited() {
    Outliner& outliner = labeller().workbench().outliner();
    if (!outliner.isReady() || question_.isHeld()) {
        return;
    }
    question_ = outliner.outline(awaited_.front().prompt, [this](const std::vector<Region>& regions) {
        question_ = {};
        const Awaited object = awaited_.takeFirst();
        if (!regions.empty()) {
            keep(regions[object.choice % regions.size()], object.className);
        }
        if (!steps_.empty() || !awaited_.isEmpty()) {
            labeller().selection().clear(); // A class that is chosen now is for a later one.
        }
        ask();
    });
}

void OutlineTool::ask() {
    if (!awaited_.isEmpty()) {
        askForAwaited();
        Q_EMIT labeller().toolChanged();
        return;
    }
    Outliner& outliner = labeller().workbench().outliner();
    if (!steps_.empty() && preview_.prompt == steps_.back()) {
        answer_ = std::exchange(preview_, {});
    }

    const bool owesAnswer = !steps_.empty() && !isAnswered();
    const std::optional<Prompt> wanted = owesAnswer ? prompt() : promptWithPointer();
    if (!wanted || !outliner.isReady()) {
        preview_ = {};
    }
    if (wanted && outliner.isReady() && !question_.isHeld() && preview_.prompt != *wanted) {
        question_ = outliner.outline(*wanted, [this, asked = *wanted](const std::vector<Region>& regions) {
            question_ = {};
            preview_ = {asked, regions};
            ask();
        });
    }
    Q_EMIT labeller().toolChanged();
}

void OutlineTool::hover(const Pointer& pointer) {
    CrossTool::hover(pointer);
    isOnImage_ = QRectF({}, labeller().labels().size).contains(pointer.at);
    isShiftHeld_ = pointer.keys.testFlag(Qt::ShiftModifier);
    ask();
}

void OutlineTool::leave() {
    isOnImage_ = false;
    ask();
}

void OutlineTool::press(const Pointer& pointer) {
    hover(pointer);
    if (labeller().canEdit()) {
        pressedAt_ = place();
        labeller().selection().clear(); // So that a class that is chosen now goes to this object alone.
        labeller().workbench().outliner().load();
    }
}

void OutlineTool::drag(const Pointer& pointer) {
    isDraggingBox_ = pressedAt_ && (isDraggingBox_ || QLineF(*pressedAt_, pointer.at).length() > pointer.reach + 1);
    hover(pointer);
}

void OutlineTool::release(const Pointer& pointer) {
    if (!pressedAt_) {
        return;
    }
    drag(pointer);
    if (const std::optional<Prompt> next = promptWithPointer()) {
        choice_ = steps_.empty() && !isDraggingBox_ ? choice_ : 0;
        steps_.push_back(*next);
    }
    pressedAt_.reset();
    isDraggingBox_ = false;
    ask();
    if (pointer.keys.testFlag(Qt::ControlModifier)) {
        finish();
    }
}

bool OutlineTool::finish() {
    if (steps_.empty()) {
        return !awaited_.isEmpty();
    }
    if (isAnswered()) {
        keepFinished();
    } else {
        awaited_.push_back({prompt(), choice_, labeller().drawingClass()});
        startAnother();
    }
    ask();
    return true;
}

const Region* OutlineTool::chosenIn(const Answer& answer) const {
    return answer.regions.empty() ? nullptr : &answer.regions[choice_ % answer.regions.size()];
}

void OutlineTool::keepFinished() {
    if (hasFinished()) {
        const Region chosen = *chosenIn(answer_);
        startAnother();
        keep(chosen, labeller().drawingClass());
    }
}

void OutlineTool::keep(const Region& outline, const QString& className) {
    labeller().addObject(tr("outlining"),
                         shapesFromMask(std::get<MaskOutline>(outline.outline).mask,
                                        labeller().toolSettings().outlineForm, labeller().labels().size),
                         className);
}

bool OutlineTool::cancel() {
    const bool hadClicks = !steps_.empty() || pressedAt_ || !awaited_.isEmpty();
    awaited_.clear();
    startAnother();
    return hadClicks;
}

void OutlineTool::startAnother() {
    steps_.clear();
    answer_ = {};
    preview_ = {};
    question_ = {};
    choice_ = 0;
    pressedAt_.reset();
    isDraggingBox_ = false;
    isOnImage_ = false; // No outline until the pointer moves, or it would hide the one that was just kept.
}

bool OutlineTool::takeBackStep() {
    if (steps_.size() <= 1 && awaited_.isEmpty()) {
        return cancel();
    }
    if (steps_.empty()) {
        awaited_.pop_back();
        question_ = {};
    } else {
        steps_.pop_back();
    }
    choice_ = 0;
    ask();
    return true;
}

void OutlineTool::offerNext() {
    ++choice_;
}

void OutlineTool::paintPrompt(const ShapePainter& painter, const Prompt& shown) {
    QPainter& canvas = painter.painter;
    canvas.setRenderHint(QPainter::Antialiasing);
    if (shown.box) {
        paintOutline(canvas, painter.toWidget.map(polygonOf(*shown.box)), painter.drawingColour(), 1.2, 0);
    }
    for (const bool includes : {true, false}) {
        for (const Point point : includes ? shown.points : shown.excluded) {
            const QPointF centre = painter.toWidget.map(QPointF(point.x, point.y));
            canvas.setPen(QPen(Qt::white, 1.5));
            canvas.setBrush(QColor(includes ? 0x12a150 : 0xe03a30));
            canvas.drawEllipse(centre, 6.5, 6.5);
            canvas.drawLine(centre - QPointF(3, 0), centre + QPointF(3, 0));
            if (includes) {
                canvas.drawLine(centre - QPointF(0, 3), centre + QPointF(0, 3));
            }
        }
    }
}

void OutlineTool::paint(const ShapePainter& painter) const {
    const QColor colour = painter.drawingColour();
    const Answer& main = steps_.empty() ? preview_ : answer_;
    if (!steps_.empty() && !preview_.regions.empty()) {
        paintMask(painter.painter, std::get<MaskOutline>(preview_.regions.front().outline).mask, painter.toWidget,
                  painter.view, colour.lighter(160), 25);
    }
    if (const Region* chosen = chosenIn(main)) {
        const Mask& mask = std::get<MaskOutline>(chosen->outline).mask;
        paintMask(painter.painter, mask, painter.toWidget, painter.view, colour, steps_.empty() ? 60 : 110);
        const QString place = tr("%1 of %2").arg(choice_ % main.regions.size() + 1).arg(main.regions.size());
        painter.caption(labeller().drawingClass().left(30) + (main.regions.size() > 1 ? "  ·  " + place : QString()),
                        colour, rectOf(mask.bounds()));
    } else if (isAnswered()) {
        painter.caption(tr("Nothing found here"), Qt::gray, {this->place(), QSizeF()});
    }
    for (const Awaited& object : awaited_) {
        paintPrompt(painter, object.prompt);
    }
    paintPrompt(painter, isDraggingBox_ ? promptWithPointer().value_or(prompt()) : prompt());
    painter.cross(this->place());
}

} // namespace glyphscope::gui
