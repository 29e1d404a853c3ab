#pragma once

#include "core/vision/networks/network.h"
#include "core/vision/structure_networks/structure_models.h"

namespace glyphscope {

/// From a network whose role is TableRecogniser, which is taken for SLANet-plus. Errors name the file.
std::shared_ptr<TableModel> makeSlanet(Network network, const std::shared_ptr<Backend>& backend);

} // namespace glyphscope
