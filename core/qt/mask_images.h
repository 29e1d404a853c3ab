#pragma once

#include "core/vision/shapes/mask.h"

#include <QImage>
#include <QPolygonF>

#include <map>

namespace glyphscope {

// Masks in Qt's terms.

inline PixelBox pixelBoxOf(const QRect& rect) {
    return {rect.x(), rect.y(), rect.x() + rect.width(), rect.y() + rect.height()};
}

inline QRect rectOf(const PixelBox& box) {
    return {box.left, box.top, box.width(), box.height()};
}

Ring ringOf(const QPolygonF& outline);
Mask maskInside(const QPolygonF& outline);
Mask mappedMask(const Mask& mask, const QTransform& transform);

/// White on black, and as large as its bounds.
QImage pictureOf(const Mask& mask);
/// Sets its pixels of an image of 8, 16 or 32 bits to `value`. What lies outside the image is left out.
void fillMask(QImage& image, const Mask& mask, quint32 value);
/// The pixels of each value but 0: a palette's index, a grey level, or a colour without alpha. Throws for more than
/// `most` values.
std::map<QRgb, Mask> masksByValue(const QImage& image, std::size_t most);

} // namespace glyphscope
