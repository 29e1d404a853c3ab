#pragma once

#include "core/vision/pipeline/pipeline.h"

#include <QString>

namespace glyphscope {

/// A line whose text is known, with its words placed by the gaps in its ink. It is cut where a gap is wide, as between
/// two cells. There is none if `box` has no ink.
std::vector<Region> placeWords(const ImageView& image, const Quad& box, const QString& text);

} // namespace glyphscope
