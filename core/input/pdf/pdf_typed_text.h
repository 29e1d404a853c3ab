#pragma once

#include "core/input/item.h"

#include <QList>
#include <QRectF>
#include <QSize>

namespace glyphscope {

/// A line as the file has it, which may run across columns.
struct TypedLine {
    QString text;
    QRectF box;    ///< In pixels.
    QPointF start; ///< The middles of its first letter and of its last, if it may not be level.
    QPointF end;
};

struct TypedPage {
    std::vector<TypedLine> lines;
    bool hasFields = false; ///< Their values are in the picture, but not among the lines.
};

/// Quick. False for an image, a scan, and a scan with hidden text.
bool mayHaveTypedText(const Item& page);
/// For a picture of this size. There are no lines unless mayHaveTypedText(). Errors name the file.
TypedPage typedTextOf(const Item& page, QSize size);

} // namespace glyphscope
