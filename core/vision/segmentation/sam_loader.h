#pragma once

#include "core/vision/networks/network.h"
#include "core/vision/pipeline/pipeline.h"

namespace glyphscope {

// Both give a Segmenter. Errors name the file.

/// From the image network of a Hugging Face folder.
std::unique_ptr<Pipeline> makeSam(Network encoder, const std::shared_ptr<Backend>& backend);
/// From two ONNX files, as samexporter, X-AnyLabeling and labelme have them.
std::unique_ptr<Pipeline> makeSamFromExports(Network encoder, Network decoder, const std::shared_ptr<Backend>& backend);

} // namespace glyphscope
