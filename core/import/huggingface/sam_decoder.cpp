#include "core/base/error.h"
#include "core/import/huggingface/segment_anything.h"

#include <numbers>

namespace glyphscope::huggingface {
namespace {

constexpr auto kFirstDecoderLayer = "mask_decoder.transformer.layers.0.";

/// Sines and cosines of points [..., 2], which lie from 0 to 1.
ValueId encodePlaces(Layers& net, ValueId places, const std::string& name) {
    using enum op::Binary::Kind;
    Emitter layer = net.layer(name);
    const ValueId centred = layer.emit(Sub, layer.emit(Mul, places, layer.scalar(2)), layer.scalar(1));
    const ValueId turns = layer.emit(op::MatMul{}, {centred, net.parameter(name + ".positional_embedding")});
    const ValueId angles = layer.emit(Mul, turns, layer.scalar(2 * std::numbers::pi_v<float>));
    return layer.emit(op::Concat{-1}, {layer.emit(Function::Sin, angles), layer.emit(Function::Cos, angles)});
}

/// A constant, [1, T, width].
ValueId placesOfGrid(Layers& net) {
    const Dim side = samGridSide(net);
    std::vector<float> centres;
    for (Dim token = 0; token < side * side; ++token) {
        for (const Dim cell : {token % side, token / side}) {
            centres.push_back((static_cast<float>(cell) + 0.5F) / static_cast<float>(side));
        }
    }
    return encodePlaces(net, net.graph.addConstant(Tensor::of({1, side * side, 2}, centres)), "shared_image_embedding");
}

/// The prompt's tokens and the image's attend to each other in turn.
class SamDecoder : Layers {
public:
    SamDecoder(const Config& stated, const Safetensors& stored)
        : Layers(stated, stored), isSecond_(config.architecture == Config::Architecture::Sam2),
          side_(samGridSide(*this)), width_(weights.shapeOf("mask_decoder.mask_tokens.weight", 2)[1]),
          masks_(widthOf("mask_decoder.mask_tokens")) {}

    Graph build() && {
        const Dim inner = widthOf(join(kFirstDecoderLayer, "cross_attn_token_to_image.k_proj"));
        image_ = addTokenInput("tokens", 1, width_);
        const std::array given{addTokenInput("keys", 1, inner), addTokenInput("values", 1, inner),
                               addTokenInput("queries", 1, inner)};
        const std::array fine{isSecond_ ? addTokenInput("fine", 1, width_) : kAbsent,
                              isSecond_ ? addTokenInput("finest", 4, width_ / 2) : kAbsent};
        prompt_ = tokens_ = promptTokens();
        places_ = placesOfGrid(*this);
        attendBothWays(kFirstDecoderLayer, given);
        for (int index = 1; weights.has(join("mask_decoder.transformer.layers.", index, ".layer_norm1.bias"));
             ++index) {
            attendBothWays(join("mask_decoder.transformer.layers.", index, '.'), {kAbsent, kAbsent, kAbsent});
        }
        const std::string last = "mask_decoder.transformer.final_attn_token_to_image";
        const ValueId keys = linear(add(last, image_, places_), last + ".k_proj");
        tokens_ = layerNorm(attendToImage(last, keys, linear(image_, last + ".v_proj")),
                            "mask_decoder.transformer.layer_norm_final_attn");

        const Dim first = isSecond_ ? 1 : 0; // SAM 2 has one more token, for whether there is an object at all.
        Emitter head = layer("mask_decoder.iou_prediction_head");
        const ValueId overlaps = head.reshape(perceptron(first, "mask_decoder.iou_prediction_head"), {1, masks_});
        graph.outputs = {masksFrom(first + 1, fine), isSecond_ ? head.emit(Function::Sigmoid, overlaps) : overlaps};
        return std::move(graph);
    }

private:
    ValueId addTokenInput(const char* name, Dim perCell, Dim width) {
        return graph.addInput(name, DataType::Float, Shape{1, perCell * side_ * side_, width});
    }

    ValueId add(const std::string& name, ValueId a, ValueId b) {
        return b == kAbsent ? a : layer(name).emit(op::Binary::Kind::Add, a, b);
    }

    ValueId promptTokens() {
        using enum op::Binary::Kind;
        const ValueId points = graph.addInput("point_coords", DataType::Float, Shape{1, kDynamic, 2});
        const ValueId labels = graph.addInput("point_labels", DataType::Float, Shape{1, kDynamic});
        Emitter own = layer("prompt_encoder");
        std::vector<ValueId> vectors{parameter("prompt_encoder.not_a_point_embed.weight")};
        for (int label = 0; label < (isSecond_ ? 1 : 4); ++label) {
            vectors.push_back(
                parameter(join("prompt_encoder.point_embed.", isSecond_ ? "" : join(label, '.'), "weight")));
        }
        const ValueId rows = own.emit(op::Cast{DataType::Int}, {own.emit(Add, labels, own.scalar(1))});
        const ValueId isPoint =
            own.emit(op::Gather{}, {own.constant(Tensor::of<float>({5, 1}, {0, 1, 1, 1, 1})), rows});
        const ValueId places =
            own.emit(Div, own.emit(Add, points, own.scalar(0.5F)), own.scalar(static_cast<float>(config.imageSide)));
        const bool hasOwnTable = weights.has("prompt_encoder.shared_embedding.positional_embedding");
        const ValueId encoded =
            encodePlaces(*this, places, hasOwnTable ? "prompt_encoder.shared_embedding" : "shared_image_embedding");
        const ValueId meanings = own.emit(op::Gather{}, {own.emit(op::Concat{0}, vectors), rows});
        const ValueId prompt = own.emit(Add, own.emit(Mul, encoded, isPoint), meanings);

        std::vector outputs{parameter("mask_decoder.iou_token.weight"), parameter("mask_decoder.mask_tokens.weight")};
        if (isSecond_) {
            outputs.insert(outputs.begin(), parameter("mask_decoder.obj_score_token.weight"));
        }
        return own.emit(op::Concat{1}, {own.reshape(own.emit(op::Concat{0}, outputs), {1, -1, width_}), prompt});
    }

    ValueId attend(const std::string& name, const std::array<ValueId, 3>& operands) {
        const ValueId mixed = attention(name, operands, config.decoderHeads, widthOf(name + ".q_proj"));
        return linear(mixed, name + (isSecond_ ? ".o_proj" : ".out_proj"));
    }

    ValueId attendToImage(const std::string& name, ValueId keys, ValueId values) {
        return add(name, attend(name, {linear(add(name, tokens_, prompt_), name + ".q_proj"), keys, values}), tokens_);
    }

    /// `given` are the image's keys, values and queries, if the encoder has made them.
    void attendBothWays(const std::string& prefix, std::array<ValueId, 3> given) {
        const std::string self = prefix + "self_attn";
        const std::string toImage = prefix + "cross_attn_token_to_image";
        const std::string toTokens = prefix + "cross_attn_image_to_token";
        const bool isFirst = given[0] != kAbsent;
        const auto normalise = [&](ValueId x, int number) {
            return layerNorm(x, join(prefix, "layer_norm", number), isSecond_ ? 1e-5F : 1e-6F);
        };
        if (!isFirst) {
            const ValueId placed = add(toImage, image_, places_);
            given = {linear(placed, toImage + ".k_proj"), linear(image_, toImage + ".v_proj"),
                     linear(placed, toTokens + ".q_proj")};
        }
        const ValueId own = add(self, tokens_, isFirst ? kAbsent : prompt_);
        const ValueId mixed = attend(
            self, {linear(own, self + ".q_proj"), linear(own, self + ".k_proj"), linear(tokens_, self + ".v_proj")});
        tokens_ = normalise(add(self, mixed, isFirst ? kAbsent : tokens_), 1);
        tokens_ = normalise(attendToImage(toImage, given[0], given[1]), 2);
        const std::string widen = prefix + (isSecond_ ? "mlp.proj_in" : "mlp.lin1");
        const std::string project = prefix + (isSecond_ ? "mlp.proj_out" : "mlp.lin2");
        const ValueId wide = layer(widen).emit(Function::Relu, linear(tokens_, widen));
        tokens_ = normalise(add(project, linear(wide, project), tokens_), 3);
        const ValueId keys = linear(add(toTokens, tokens_, prompt_), toTokens + ".k_proj");
        image_ = normalise(
            add(toTokens, attend(toTokens, {given[2], keys, linear(tokens_, toTokens + ".v_proj")}), image_), 4);
    }

    /// Of one of the prompt's tokens.
    ValueId perceptron(Dim token, const std::string& name) {
        Emitter own = layer(name);
        ValueId x = own.emit(Function::Relu, linear(own.slice(tokens_, 1, token, token + 1), name + ".proj_in"));
        for (int index = 0; weights.has(join(name, ".layers.", index, ".bias")); ++index) {
            x = own.emit(Function::Relu, linear(x, join(name, ".layers.", index)));
        }
        return linear(x, name + ".proj_out");
    }

    /// A transposed convolution of 2 x 2, as a linear layer that leaves each token's four pixels side by side.
    ValueId enlarge(ValueId x, const std::string& name) {
        Emitter own = layer(name);
        const ValueId matrix =
            own.reshape(own.emit(op::Transpose{{0, 2, 3, 1}}, {parameter(name + ".weight")}), {0, -1});
        const ValueId bias = own.emit(op::Tile{}, {parameter(name + ".bias"), own.list({4})});
        return add(name, own.emit(op::MatMul{}, {x, matrix}), bias);
    }

    ValueId masksFrom(Dim firstToken, const std::array<ValueId, 2>& fine) {
        Emitter own = layer("mask_decoder.upscale");
        ValueId x = add("mask_decoder.upscale_conv1", enlarge(image_, "mask_decoder.upscale_conv1"), fine[0]);
        x = layerNorm(own.reshape(x, {1, 4 * side_ * side_, -1}), "mask_decoder.upscale_layer_norm", 1e-6F);
        x = enlarge(own.emit(Function::Gelu, x), "mask_decoder.upscale_conv2");
        x = own.emit(Function::Gelu, add("mask_decoder.upscale_conv2", x, fine[1]));
        std::vector<ValueId> filters;
        for (Dim mask = 0; mask < masks_; ++mask) {
            filters.push_back(perceptron(firstToken + mask, join("mask_decoder.output_hypernetworks_mlps.", mask)));
        }
        const ValueId pixels = own.reshape(x, {1, 16 * side_ * side_, -1});
        const ValueId logits = own.emit(op::MatMul{.transposeB = true}, {own.emit(op::Concat{1}, filters), pixels});
        const ValueId nested = own.reshape(logits, {masks_ * side_, side_, 2, 2, 2, 2});
        return own.reshape(own.emit(op::Transpose{{0, 2, 4, 1, 3, 5}}, {nested}), {1, masks_, 4 * side_, 4 * side_});
    }

    bool isSecond_;
    Dim side_;
    Dim width_;
    Dim masks_;
    ValueId image_ = kAbsent;
    ValueId places_ = kAbsent;
    ValueId prompt_ = kAbsent; ///< The tokens as they began, which stand for their places.
    ValueId tokens_ = kAbsent;
};

} // namespace

Dim samGridSide(const Layers& net) {
    constexpr Dim kLargestSide = 256;
    const bool isFirstKind = net.config.architecture == Config::Architecture::Sam;
    const Dim stride = isFirstKind ? net.weights.shapeOf("vision_encoder.patch_embed.projection.weight", 4)[2] : 16;
    require(net.config.imageSide % stride == 0 && net.config.imageSide / stride <= kLargestSide,
            "its image does not divide into patches of ", stride, " pixels");
    return net.config.imageSide / stride;
}

std::vector<ValueId> startSamDecoder(Layers& net, ValueId tokens) {
    using enum op::Binary::Kind;
    const std::string prefix = kFirstDecoderLayer;
    Emitter layer = net.layer("prompt_encoder.no_mask_embed");
    const ValueId image = layer.emit(Add, tokens, net.parameter("prompt_encoder.no_mask_embed.weight"));
    const ValueId placed = layer.emit(Add, image, placesOfGrid(net));
    return {image, net.linear(placed, prefix + "cross_attn_token_to_image.k_proj"),
            net.linear(image, prefix + "cross_attn_token_to_image.v_proj"),
            net.linear(placed, prefix + "cross_attn_image_to_token.q_proj")};
}

Graph buildSamDecoder(const Config& config, const Safetensors& weights) {
    return SamDecoder(config, weights).build();
}

} // namespace glyphscope::huggingface
