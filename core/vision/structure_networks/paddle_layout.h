#pragma once

#include "core/vision/networks/network.h"
#include "core/vision/structure_networks/structure_models.h"

namespace glyphscope {

/// From a model of the PP-DocLayout family, which needs its inference.yml. Errors name the file.
std::shared_ptr<LayoutModel> makePaddleLayout(Network network, const std::shared_ptr<Backend>& backend);

} // namespace glyphscope
