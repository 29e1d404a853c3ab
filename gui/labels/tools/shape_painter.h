#pragma once

#include "core/labels/annotation.h"
#include "gui/canvas/region_painter.h"

#include <QTransform>

namespace glyphscope::gui {

class Labeller;

/// Draws labels, and the work on them, in a widget's pixels.
struct ShapePainter {
    QPainter& painter;
    const Labeller& labeller;
    QTransform toWidget;
    QRectF view;

    void one(const Annotation& shape, Emphasis emphasis, bool isCrowded) const;
    /// Thousands are drawn as plain hairlines, which is many times as fast.
    void shapes(const Annotations& all, Emphasis emphasis) const;
    void handles(const Annotation& shape, qsizetype active) const;
    void suggestions() const;
    void links(const Annotations& all) const;
    /// A tag above a part of the image.
    void caption(const QString& text, const QColor& colour, const QRectF& beside) const;
    QColor drawingColour() const;
    void band(const QRectF& area) const;
    /// Lines across the view.
    void cross(QPointF at) const;
    /// In the colour of the class that is being drawn.
    void unfinished(const QPolygonF& outline, const QPolygonF& placed) const;
};

} // namespace glyphscope::gui
