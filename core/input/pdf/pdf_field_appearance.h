#pragma once

// Programs that fill forms often store only the values, and leave their looks to the viewer. qpdf can make those too,
// but does not break lines, and puts a question mark for each letter that is not Western.

#include "core/input/pdf/pdf_objects.h"

namespace glyphscope {

/// True for Latin, Greek, Cyrillic, Chinese, Japanese and Korean, whose letters need no shaping.
bool canTypeset(const QString& text);

/// An appearance stream that shows all of `text` within the widget, in letters of a fixed width.
QPDFObjectHandle typesetField(QPDF& pdf, QPDFObjectHandle widget, const QString& text, bool wraps);

} // namespace glyphscope
