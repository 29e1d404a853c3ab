#pragma once

#include "core/labels/annotation.h"

namespace glyphscope {

// Shapes that belong together: the parts of an object, groups, and the links of a form.

/// Outlines, masks and at most one set of key points are one object if they have the same group, class and text.
QList<Annotations> objectsOf(const Annotations& shapes);
bool hasOutlineInGroup(const Annotations& shapes, const Annotation& member);
QRectF boundsOf(const Annotations& parts);
Mask pixelsOf(const Annotations& parts);
/// Lines of no width join the parts.
QPolygonF joinedOutlineOf(const Annotations& parts);
/// Null if there are none. It points into `parts`.
const KeyPointShape* keyPointsAmong(const Annotations& parts);
Annotations withoutKeyPoints(Annotations parts);

/// Above the number of every group among them.
qint64 unusedGroupAmong(const Annotations& shapes);
/// With new ids in a row. Links follow them, and those to other shapes are dropped.
Annotations numberedFrom(Annotations shapes, qint64 firstId);
/// Adds them with new ids, which it returns, and with groups of their own.
QList<qint64> addCopies(ImageLabels& labels, const Annotations& shapes);

/// Whether any has a key class or a link.
bool isLabelledForm(const Annotations& shapes);
/// The places of both ends of each link whose target is there.
std::vector<std::pair<qsizetype, qsizetype>> linksAmong(const Annotations& shapes);
/// After a merge: the shape `whole` takes over the links from and to its parts.
void relinkTo(Annotations& shapes, qint64 whole, const Annotations& parts);

} // namespace glyphscope
