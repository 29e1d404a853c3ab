#pragma once

#include "core/workspace/item.h"
#include "core/workspace/labels/annotation.h"

namespace glyphscope {

/// An image's labels as a line of our JSON Lines, with nothing left out.
QJsonObject jsonLineOf(const Item& item, const Sheet& sheet);

} // namespace glyphscope
