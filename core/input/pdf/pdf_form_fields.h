#pragma once

// A PDF's form fields and signatures. These throw as qpdf does.

#include "core/input/pdf/pdf_objects.h"

namespace glyphscope {

bool hasFormFields(QPDFPageObjectHelper& page);

/// A PDF of this page alone, in which each field is a stamp that looks the same: Qt draws stamps, but no fields.
/// A value that was saved without its looks is set in a fixed-width font.
QByteArray pageWithFieldsAsStamps(QPDFPageObjectHelper& page);

/// Where filled fields and text boxes lie. Their text is no part of the page's, but viewers find it.
QList<QRectF> typedAreasOf(QPDFPageObjectHelper& page);

bool isSigned(QPDF& pdf);

} // namespace glyphscope
