#pragma once

#include "core/labels/annotation.h"
#include "core/labels/shapes/skeleton.h"

namespace glyphscope {

// labelme and X-AnyLabeling hold an object with key points as a rectangle and named points of one group. A point that
// is "difficult" is hidden.

/// Joins such groups into single shapes, unless a point has more to it than a key point can hold. `stated` are the
/// file's own skeletons, and `skeletons` take in all names.
void joinKeyPoints(Annotations& shapes, const QMap<QString, Skeleton>& stated, QMap<QString, Skeleton>& skeletons);
/// The other way. The points have no ids.
Annotations splitKeyPoints(const Annotations& shapes, const QMap<QString, Skeleton>& skeletons);

} // namespace glyphscope
