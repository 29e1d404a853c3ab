#pragma once

#include "core/workspace/page_result.h"

#include <QPolygonF>

namespace glyphscope {

QPolygonF outlineOf(const Region& region);

/// The item with its boxes drawn, as a PNG file. Errors name the file.
QByteArray drawResult(const PageResult& page);

} // namespace glyphscope
