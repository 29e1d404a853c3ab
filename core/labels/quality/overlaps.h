#pragma once

#include "core/labels/annotation.h"

#include <vector>

namespace glyphscope {

// How well a prediction covers a true object, as COCO's evaluation has it.

enum class OverlapMeasure { Boxes, Masks, KeyPoints };

OverlapMeasure measureFor(const Annotations& predicted);
/// Whatever lies on it counts neither way.
bool isCrowd(const Annotation& shape);

struct TrueObject {
    /// Its one shape, or the box around its parts. Where key points are measured, one that has none is a crowd.
    Annotation whole;
    QRectF around{};
    Mask pixels{}; ///< Only where masks are measured, and if it has an outline.
    QList<KeyPoint> keyPoints{};
    double area = 0;

    /// The IoU of boxes or of masks, or the similarity of key points (OKS), by what `predicted` is. On a crowd it is
    /// the share of the prediction.
    double overlapWith(const Annotation& predicted) const;
};

/// If it `joinsGroups`, the parts of a group are one object.
std::vector<TrueObject> trueObjectsOf(const Annotations& shapes, OverlapMeasure measure, bool joinsGroups);

} // namespace glyphscope
