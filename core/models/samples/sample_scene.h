#pragma once

#include "core/vision/pipeline/region.h"

#include <QImage>

namespace glyphscope {

/// Shaded and patterned things before a rough ground, which stand in for a photo. It is always the same.
struct SampleScene {
    QImage image;
    std::vector<Quad> objects; ///< Their boxes.
};

SampleScene paintSampleScene();

} // namespace glyphscope
