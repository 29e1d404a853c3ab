#include "core/labels/shapes/mask_forms.h"

#include "core/qt/mask_images.h"
#include "core/qt/polygons.h"
#include "core/vision/pipeline/geometry.h"
#include "core/vision/shapes/mask_polygons.h"

namespace glyphscope {

QList<Geometry> shapesFromMask(const Mask& mask, OutlineForm form, QSize image) {
    constexpr double kSpeckOfMask = 0.002;
    constexpr double kSpeckOfBox = 0.03;
    QList<Geometry> shapes;
    if (mask.empty()) {
        return shapes;
    }
    if (form == OutlineForm::Polygon) {
        for (const Ring& ring : editablePolygonsOf(mask)) {
            shapes << PolygonShape(polygonOf(ring));
        }
        return shapes;
    }
    const Mask clean = withoutSpecks(mask, form == OutlineForm::Mask ? kSpeckOfMask : kSpeckOfBox);
    if (form != OutlineForm::RotatedBox) {
        return {form == OutlineForm::Mask ? Geometry(MaskShape(clean))
                                          : RectangleShape(cornersOf(rectOf(clean.bounds())))};
    }
    return {RotatedShape(polygonOf(boxAround(joinedRings(smoothRingsOf(clean))))).clampedTo(image)};
}

} // namespace glyphscope
