#pragma once

#include "core/layout/page_layout.h"

#include <QJsonObject>

namespace glyphscope {

/// Places are rounded to tenths of a pixel.
QJsonObject toJson(const PageLayout& layout);
/// Throws for anything that toJson() could not have written.
PageLayout layoutFromJson(const QJsonObject& json);

} // namespace glyphscope
