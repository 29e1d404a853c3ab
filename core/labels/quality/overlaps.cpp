#include "core/labels/quality/overlaps.h"

#include "core/labels/groups.h"
#include "core/labels/outlines.h"
#include "core/qt/polygons.h"
#include "core/vision/pipeline/geometry.h"

#include <cmath>

namespace glyphscope {
namespace {

/// How far people disagree on each of a person's points, as measured for COCO.
constexpr std::array kPersonSigmas{0.026, 0.025, 0.025, 0.035, 0.035, 0.079, 0.079, 0.072, 0.072,
                                   0.062, 0.062, 0.107, 0.107, 0.087, 0.087, 0.089, 0.089};

double shareOfAreas(double shared, double own, double other, bool isOnCrowd) {
    return shared > 0 ? shared / (isOnCrowd ? own : own + other - shared) : 0;
}

/// A detector's upright box can only be held against the upright box around an outline.
double boxOverlap(const TrueObject& truth, const Annotation& predicted) {
    const QRectF box = predicted.geometry.bounds();
    double own = box.width() * box.height();
    double other = truth.around.width() * truth.around.height();
    double shared = (truth.around & box).width() * (truth.around & box).height();
    if (predicted.isText() || (!predicted.geometry.is<RectangleShape>() && predicted.geometry.isJustOutline())) {
        own = std::abs(signedAreaOf(polygonOf(quadOf(predicted))));
        other = std::abs(signedAreaOf(polygonOf(quadOf(truth.whole))));
        const double overlap = overlapOf(quadOf(truth.whole), quadOf(predicted));
        shared = overlap * (own + other) / (1 + overlap);
    }
    return shareOfAreas(shared, own, other, isCrowd(truth.whole));
}

/// An object with no points is near whatever lies in its box, made three times as large. Other skeletons than a
/// person's get Ultralytics' sigma.
double keyPointSimilarity(const TrueObject& truth, const QList<KeyPoint>& found) {
    const bool hasPoints = std::ranges::any_of(truth.keyPoints, &KeyPoint::isPresent);
    const QRectF wide = truth.around.adjusted(-truth.around.width(), -truth.around.height(), truth.around.width(),
                                              truth.around.height());
    double sum = 0;
    double count = 0;
    for (qsizetype index = 0; index < std::max(found.size(), truth.keyPoints.size()); ++index) {
        if (hasPoints && !truth.keyPoints.value(index).isPresent()) {
            continue;
        }
        ++count;
        if (index < found.size()) {
            const QPointF own = found[index].place;
            const QPointF step = own - (hasPoints ? truth.keyPoints[index].place
                                                  : QPointF(std::clamp(own.x(), wide.left(), wide.right()),
                                                            std::clamp(own.y(), wide.top(), wide.bottom())));
            const double sigma = found.size() == std::ssize(kPersonSigmas) ? kPersonSigmas.at(index)
                                                                           : 1.0 / static_cast<double>(found.size());
            sum += std::exp(-QPointF::dotProduct(step, step) / (8 * sigma * sigma * (truth.area + 1e-12)));
        }
    }
    return count > 0 ? sum / count : 0;
}

TrueObject trueObjectOf(const Annotations& parts, OverlapMeasure measure) {
    constexpr double kUsualShareOfBox = 0.53; // As Ultralytics takes it.
    TrueObject object{parts.front(), boundsOf(parts)};
    const KeyPointShape* posed = keyPointsAmong(parts);
    const Annotations outlines = withoutKeyPoints(parts);
    const bool hasOutline = !outlines.isEmpty() && !outlines.front().geometry.is<RectangleShape>();
    if (parts.size() > 1) {
        object.whole.geometry = RectangleShape(cornersOf(object.around));
    }
    if (measure == OverlapMeasure::Masks && hasOutline) {
        object.pixels = pixelsOf(outlines);
    }
    if (measure == OverlapMeasure::KeyPoints) {
        object.keyPoints = posed != nullptr ? posed->keyPoints : QList<KeyPoint>();
        object.whole.isUnreadable =
            object.whole.isUnreadable || std::ranges::none_of(object.keyPoints, &KeyPoint::isPresent);
        object.area = hasOutline ? static_cast<double>(pixelsOf(outlines).area())
                                 : parts.front().extra["coco"]["area"].toDouble(
                                       kUsualShareOfBox * object.around.width() * object.around.height());
    }
    return object;
}

} // namespace

OverlapMeasure measureFor(const Annotations& predicted) {
    const Geometry first = predicted.value(0).geometry;
    return first.is<KeyPointShape>() ? OverlapMeasure::KeyPoints
           : first.is<MaskShape>()   ? OverlapMeasure::Masks
                                     : OverlapMeasure::Boxes;
}

bool isCrowd(const Annotation& shape) {
    return shape.isUnreadable || shape.extra["coco"]["iscrowd"].toVariant().toBool();
}

double TrueObject::overlapWith(const Annotation& predicted) const {
    if (const auto* posed = predicted.geometry.as<KeyPointShape>()) {
        return keyPointSimilarity(*this, posed->keyPoints);
    }
    if (!around.intersects(predicted.geometry.bounds())) {
        return 0;
    }
    const auto* masked = predicted.geometry.as<MaskShape>();
    if (masked == nullptr || pixels.empty()) {
        return boxOverlap(*this, predicted);
    }
    const auto areaOf = [](const Mask& mask) { return static_cast<double>(mask.area()); };
    return shareOfAreas(areaOf(pixels.sharedWith(masked->mask)), areaOf(masked->mask), areaOf(pixels), isCrowd(whole));
}

std::vector<TrueObject> trueObjectsOf(const Annotations& shapes, OverlapMeasure measure, bool joinsGroups) {
    std::vector<TrueObject> objects;
    if (joinsGroups) {
        for (const Annotations& parts : objectsOf(shapes)) {
            objects.push_back(trueObjectOf(parts, measure));
        }
        return objects;
    }
    for (const Annotation& shape : shapes) {
        objects.push_back({shape, shape.geometry.bounds()});
    }
    return objects;
}

} // namespace glyphscope
