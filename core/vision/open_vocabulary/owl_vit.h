#pragma once

#include "core/vision/networks/network.h"
#include "core/vision/pipeline/pipeline.h"

namespace glyphscope {

/// An OpenVocabularyDetector, from the image network of a Hugging Face folder. Errors name the file.
std::unique_ptr<Pipeline> makeOwlVit(Network network, const std::shared_ptr<Backend>& backend);

} // namespace glyphscope
