#include "gui/labels/tools/link_tool.h"

#include "core/labels/outlines.h"
#include "gui/canvas/object_painter.h"
#include "gui/labels/editing/labeller.h"
#include "gui/labels/tools/shape_painter.h"

namespace glyphscope::gui {

void LinkTool::hover(const Pointer& pointer) {
    CrossTool::hover(pointer);
    const Annotations& shapes = labeller().labels().shapes;
    under_ = shapes.value(shapeAt(shapes, pointer.at, pointer.reach / 2)).id;
}

void LinkTool::press(const Pointer& pointer) {
    hover(pointer);
    if (from_ == 0 || under_ == 0 || under_ == from_) {
        from_ = under_ == from_ ? 0 : under_;
        labeller().select({under_});
    }
}

void LinkTool::release(const Pointer& pointer) {
    hover(pointer);
    if (from_ != 0 && under_ != 0 && under_ != from_) {
        toggleLink(std::exchange(from_, 0), under_);
    }
}

void LinkTool::toggleLink(qint64 from, qint64 to) {
    Annotation question = labeller().labels().shapes.value(labeller().rowOf(from));
    Annotation answer = labeller().labels().shapes.value(labeller().rowOf(to));
    if (question.id == 0 || answer.id == 0) {
        return;
    }
    if (question.links.removeAll(to) > 0) {
        labeller().replace(tr("unlinking"), {question});
        return;
    }
    question.links << to;
    if (question.isText() && question.keyClass.isEmpty()) {
        question.keyClass = answer.keyClass == "question" ? "header" : "question";
    }
    if (answer.isText() && answer.keyClass.isEmpty()) {
        answer.keyClass = question.keyClass == "header" ? "question" : "answer";
    }
    labeller().replace(tr("linking"), {question, answer});
}

void LinkTool::paint(const ShapePainter& painter) const {
    const Annotations& shapes = labeller().labels().shapes;
    const int under = labeller().rowOf(under_);
    if (under >= 0) {
        painter.shapes({shapes[under]}, Emphasis::Hovered);
    }
    if (const int from = labeller().rowOf(from_); from >= 0 && from != under) {
        paintArrow(
            painter.painter, painter.toWidget.mapRect(shapes[from].geometry.bounds()),
            painter.toWidget.mapRect(under >= 0 ? shapes[under].geometry.bounds() : QRectF(place(), QSizeF(0.1, 0.1))));
    }
    painter.cross(place());
}

} // namespace glyphscope::gui
