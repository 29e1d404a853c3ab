#pragma once

#include "core/graph/graph.h"
#include "core/import/darknet/config.h"

namespace glyphscope::darknet {

/// A cfg's network, before it has weights. Its outputs are the inputs of its [yolo] sections.
class Network {
public:
    /// If the cfg cannot be translated, the error lists everything that is missing.
    explicit Network(const Config& config);

    std::size_t weightBytes() const { return weightBytes_; }
    /// Throws, before allocating, unless the contents of the .weights file fit exactly.
    Graph withWeights(std::string_view bytes) &&;
    /// With zeros, to look at a cfg whose weights are not at hand.
    Graph withoutWeights() &&;

private:
    class Builder;

    Graph graph_;
    std::vector<std::pair<ValueId, Shape>> weights_; ///< In the file's order.
    std::size_t weightBytes_ = 0;
};

} // namespace glyphscope::darknet
