#pragma once

#include "core/input/pdf/pdf_objects.h"

#include <QTransform>

namespace glyphscope {

// These throw as qpdf does.

/// What viewers show of a page. With no media box, they take it for Letter.
QRectF shownPartOf(QPDFPageObjectHelper& page);
/// Clockwise, in degrees.
int rotationOf(QPDFPageObjectHelper& page);
/// From its picture of this size to its own coordinates.
QTransform pixelsToPage(QSizeF pixels, QPDFPageObjectHelper& page);

bool hasFonts(QPDFPageObjectHelper& page);
/// Whether it sets text that is not painted, as OCR programs do over a scan.
bool hasInvisibleText(QPDFPageObjectHelper& page);

} // namespace glyphscope
