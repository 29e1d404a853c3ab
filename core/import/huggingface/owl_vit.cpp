#include "core/import/huggingface/owl_vit.h"

#include "core/base/error.h"
#include "core/import/huggingface/layers.h"

#include <cmath>

namespace glyphscope::huggingface {
namespace {

Tensor scaledBy(Tensor tensor, float factor) {
    for (float& value : tensor.floats()) {
        value *= factor;
    }
    return tensor;
}

/// x * sigmoid(1.702 x) is a swish between two scales, which go into the weights.
ValueId quickGeluBlock(Layers& net, ValueId x, const std::string& prefix) {
    constexpr float kSlope = 1.702F;
    const auto read = [&](const char* name, float factor) { return scaledBy(net.weights.read(prefix + name), factor); };
    const ValueId wide = net.linear(x, prefix + "fc1", read("fc1.weight", kSlope), read("fc1.bias", kSlope));
    return net.linear(net.layer(prefix + "fc1").emit(Function::Swish, wide), prefix + "fc2",
                      read("fc2.weight", 1 / kSlope), read("fc2.bias", 1));
}

ValueId clipEncoder(Layers& net, ValueId x, const std::string& model, Dim heads, const std::vector<ValueId>& terms) {
    using enum op::Binary::Kind;
    for (int index = 0; index == 0 || net.weights.has(join(model, "encoder.layers.", index, ".mlp.fc1.bias"));
         ++index) {
        const std::string prefix = join(model, "encoder.layers.", index, '.');
        const std::string name = prefix + "self_attn";
        const ValueId normal = net.layerNorm(x, prefix + "layer_norm1");
        const std::array operands{net.linear(normal, name + ".q_proj"), net.linear(normal, name + ".k_proj"),
                                  net.linear(normal, name + ".v_proj")};
        const ValueId mixed = net.attention(name, operands, heads, net.widthOf(name + ".q_proj"), terms);
        x = net.layer(name).emit(Add, net.linear(mixed, name + ".out_proj"), x);
        x = net.layer(prefix + "mlp")
                .emit(Add, quickGeluBlock(net, net.layerNorm(x, prefix + "layer_norm2"), prefix + "mlp."), x);
    }
    return x;
}

/// Each patch's box starts from the size of a patch, at its lower right corner.
Tensor boxPriors(Dim side) {
    const auto logitOf = [side](Dim cells) {
        const float share = static_cast<float>(cells) / static_cast<float>(side);
        return std::log((share + 1e-4F) / (1 - share + 1e-4F));
    };
    std::vector<float> priors;
    for (Dim patch = 0; patch < side * side; ++patch) {
        priors.insert(priors.end(), {logitOf(patch % side + 1), logitOf(patch / side + 1), logitOf(1), logitOf(1)});
    }
    return Tensor::of({side * side, 4}, priors);
}

} // namespace

Graph buildOwlImageNetwork(const Config& config, const Safetensors& weights) {
    using enum op::Binary::Kind;
    Layers net(config, weights);
    const std::string model = "owlvit.vision_model.";
    const Shape& kernel = weights.shapeOf(model + "embeddings.patch_embedding.weight", 4);
    const Dim side = config.imageSide / kernel[2];
    const ValueId grid = net.embedPatches(net.addSquareImage(), model + "embeddings.patch_embedding", kernel[2], 0);
    require(net.widthOf(model + "embeddings.position_embedding") == side * side + 1,
            "its positions do not fit its image size");
    Emitter start = net.layer(model + "embeddings");
    const ValueId first = start.reshape(net.parameter(model + "embeddings.class_embedding"), {1, 1, kernel[0]});
    ValueId x = start.emit(op::Concat{1}, {first, start.reshape(grid, {1, -1, kernel[0]})});
    x = start.emit(Add, x, net.parameter(model + "embeddings.position_embedding.weight"));
    x = clipEncoder(net, net.layerNorm(x, model + "pre_layernorm"), model, config.encoderHeads, {});
    x = net.layerNorm(x, model + "post_layernorm");

    Emitter merge = net.layer("class token");
    const ValueId whole = merge.slice(x, 1, 0, 1);
    const ValueId patches = net.layerNorm(merge.emit(Mul, merge.slice(x, 1, 1, side * side + 1), whole), "layer_norm");
    ValueId boxes = patches;
    for (const char* name : {"box_head.dense0", "box_head.dense1"}) {
        boxes = net.layer(name).emit(Function::Gelu, net.linear(boxes, name));
    }
    boxes = net.linear(boxes, "box_head.dense2");
    Emitter head = net.layer("box_head");
    net.graph.outputs = {head.emit(Function::Sigmoid, head.emit(Add, boxes, head.constant(boxPriors(side)))),
                         net.linear(patches, "class_head.dense0"), net.linear(patches, "class_head.logit_shift"),
                         net.linear(patches, "class_head.logit_scale")};
    return std::move(net.graph);
}

Graph buildOwlTextNetwork(const Config& config, const Safetensors& weights) {
    constexpr Dim kMostTokens = 128;
    Layers net(config, weights);
    const std::string model = "owlvit.text_model.";
    const Dim length = net.widthOf(model + "embeddings.position_embedding");
    require(length <= kMostTokens, "its phrases have ", length, " tokens, and the limit is ", kMostTokens);
    const ValueId tokens = net.graph.addInput("input_ids", DataType::Int, Shape{1, length});
    // No token sees a later one, so the padding changes nothing.
    const Tensor mask(DataType::Float, {length, config.decoderHeads * length});
    for (Dim index = 0; float& term : mask.floats()) {
        term = index % length > index / mask.shape()[1] ? -1e4F : 0;
        ++index;
    }
    Emitter start = net.layer(model + "embeddings");
    ValueId x = start.emit(op::Gather{}, {net.parameter(model + "embeddings.token_embedding.weight"), tokens});
    x = start.emit(op::Binary::Kind::Add, x, net.parameter(model + "embeddings.position_embedding.weight"));
    x = net.layerNorm(clipEncoder(net, x, model, config.decoderHeads, {start.constant(mask)}),
                      model + "final_layer_norm");
    net.graph.outputs = {
        net.layer("owlvit.text_projection")
            .emit(op::MatMul{.transposeB = true}, {x, net.parameter("owlvit.text_projection.weight")})};
    return std::move(net.graph);
}

} // namespace glyphscope::huggingface
