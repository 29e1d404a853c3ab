#pragma once

#include "core/vision/networks/network.h"
#include "core/vision/structure_networks/structure_models.h"

namespace glyphscope {

/// From an object detector, such as a YOLO model or Table Transformer's. Throws if its classes are no layout's.
std::shared_ptr<LayoutModel> makeDetectorLayout(Network network, const std::shared_ptr<Backend>& backend);

} // namespace glyphscope
