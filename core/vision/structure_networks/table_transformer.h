#pragma once

#include "core/vision/networks/network.h"
#include "core/vision/structure_networks/structure_models.h"

namespace glyphscope {

/// From a detector of rows and columns with Table Transformer's class names. Throws for other names.
std::shared_ptr<TableModel> makeTableTransformer(Network network, const std::shared_ptr<Backend>& backend);

} // namespace glyphscope
