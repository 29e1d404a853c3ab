#pragma once

// Changes to shapes. None lets a shape leave the image.

#include "core/labels/annotation.h"

namespace glyphscope {

/// Moves them together, as far towards `distance` as the image allows.
void moveShapes(Annotations& shapes, QPointF distance, QSize image);

/// These return the shape as it is if the change is not possible.
Annotation withHandleAt(const Annotation& shape, qsizetype handle, QPointF target, QSize image);

Annotation turnedBy(const Annotation& shape, double degrees, QSize image);
/// The same four corners, for a text that is turned clockwise within them.
Annotation withTextTurned(Annotation line, int quarterTurns);
/// The box along the edge from `start` to `end` that reaches as far to its side as `side`, or as the image allows.
QPolygonF rotatedBox(QPointF start, QPointF end, QPointF side, QSize image);

/// Cuts a line before a character of its text, or with -1 at the space nearest to its middle.
std::pair<Annotation, Annotation> splitLine(const Annotation& line, qsizetype character, QSize image);
/// One shape around them all, with their texts in reading order. It has the id of the first. With a mask among them, it
/// is a mask.
Annotation mergeShapes(const Annotations& shapes, QSize image);
void sortIntoReadingOrder(Annotations& shapes);
/// Where a new line belongs: after the one that is read before it.
qsizetype placeInReadingOrder(const Annotations& shapes, const Annotation& line);

} // namespace glyphscope
