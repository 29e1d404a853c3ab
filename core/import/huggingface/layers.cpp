#include "core/import/huggingface/layers.h"

#include "core/base/error.h"

#include <cmath>

namespace glyphscope::huggingface {

ValueId Layers::linear(ValueId x, const std::string& name, Tensor matrix, Tensor bias) {
    Emitter own = layer(name);
    const ValueId product = own.emit(op::MatMul{.transposeB = true}, {x, own.constant(std::move(matrix))});
    return own.emit(op::Binary::Kind::Add, product, own.constant(std::move(bias)));
}

ValueId Layers::layerNorm(ValueId x, const std::string& name, float epsilon) {
    return layer(name).emit(op::LayerNorm{-1, epsilon}, {x, parameter(name + ".weight"), parameter(name + ".bias")});
}

ValueId Layers::attention(const std::string& name, const std::array<ValueId, 3>& operands, Dim heads, Dim width,
                          const std::vector<ValueId>& terms) {
    require(heads > 0 && width % heads == 0, "a width of ", width, " does not divide into ", heads, " attention heads");
    std::vector<ValueId> inputs(operands.begin(), operands.end());
    inputs.insert(inputs.end(), terms.begin(), terms.end());
    return layer(name).emit(op::Attention{heads, std::sqrt(static_cast<float>(heads) / static_cast<float>(width))},
                            inputs);
}

ValueId Layers::addSquareImage() {
    return graph.addInput("pixel_values", DataType::Float, Shape{1, 3, config.imageSide, config.imageSide});
}

ValueId Layers::embedPatches(ValueId image, const std::string& name, Dim stride, Dim padding) {
    require(config.imageSide % stride == 0, "its image does not divide into patches of ", stride, " pixels");
    const Window window{{stride, stride}, {1, 1}, {padding, padding}, {padding, padding}};
    const ValueId bias = weights.has(name + ".bias") ? parameter(name + ".bias") : kAbsent;
    Emitter own = layer(name);
    return own.emit(op::Transpose{{0, 2, 3, 1}},
                    {own.emit(op::Conv{window}, {image, parameter(name + ".weight"), bias})});
}

} // namespace glyphscope::huggingface
