#pragma once

#include "core/import/emitter.h"
#include "core/import/huggingface/importer.h"

namespace glyphscope::huggingface {

/// A graph in the making, and the layers that all architectures share. A layer has the name of its weights.
struct Layers {
    Layers(const Config& stated, const Safetensors& stored) : config(stated), weights(stored) {
        graph.format = config.format;
    }

    const Config& config;
    const Safetensors& weights;
    Graph graph;

    Emitter layer(const std::string& name) { return {graph, name}; }
    ValueId parameter(const std::string& name) { return graph.addConstant(weights.read(name)); }
    /// The rows of a linear layer's weights.
    Dim widthOf(const std::string& name) const { return weights.shapeOf(name + ".weight", 2)[0]; }

    ValueId linear(ValueId x, const std::string& name) {
        return linear(x, name, weights.read(name + ".weight"), weights.read(name + ".bias"));
    }
    ValueId linear(ValueId x, const std::string& name, Tensor matrix, Tensor bias);
    ValueId layerNorm(ValueId x, const std::string& name, float epsilon = 1e-5F);
    /// Of tokens [..., count, width]. `terms` are op::Attention's further inputs.
    ValueId attention(const std::string& name, const std::array<ValueId, 3>& operands, Dim heads, Dim width,
                      const std::vector<ValueId>& terms = {});
    /// A square image of `config.imageSide`, as the graph's input.
    ValueId addSquareImage();
    /// A convolution, whose result is [1, rows, columns, channels].
    ValueId embedPatches(ValueId image, const std::string& name, Dim stride, Dim padding);
};

} // namespace glyphscope::huggingface
