#include "core/base/error.h"
#include "core/import/huggingface/segment_anything.h"

#include <cmath>

namespace glyphscope::huggingface {
namespace {

constexpr float kEncoderEpsilon = 1e-6F;

/// A square of tokens, [1, side, side, width].
struct TokenGrid {
    ValueId value;
    Dim side;
    Dim width;
};

/// [windows, window * window, width], with zeros to the right and below.
ValueId intoWindows(Emitter& layer, const TokenGrid& x, Dim window) {
    const Dim count = ceilDiv(x.side, window);
    const Dim more = count * window - x.side;
    ValueId y = more == 0 ? x.value : layer.emit(op::Pad{}, {x.value, layer.list({0, 0, 0, 0, 0, more, more, 0})});
    if (count > 1) {
        y = layer.emit(op::Transpose{{0, 2, 1, 3}}, {layer.reshape(y, {count, window, count, window * x.width})});
    }
    return layer.reshape(y, {count * count, window * window, x.width});
}

ValueId outOfWindows(Emitter& layer, const TokenGrid& x, Dim window) {
    const Dim count = ceilDiv(x.side, window);
    ValueId y = x.value;
    if (count > 1) {
        y = layer.emit(op::Transpose{{0, 2, 1, 3}}, {layer.reshape(y, {count, count, window, window * x.width})});
    }
    y = layer.reshape(y, {1, count * window, count * window, x.width});
    return count * window == x.side
               ? y
               : layer.emit(op::Slice{}, {y, layer.list({0, 0}), layer.list({x.side, x.side}), layer.list({1, 2})});
}

/// The largest of each 2 x 2 tokens, in any number of squares, as `shape`.
ValueId pooledTokens(Emitter& layer, const TokenGrid& x, const Shape& shape) {
    require(x.side % 2 == 0, "a side of ", x.side, " tokens cannot be halved");
    const op::Reduce larger{op::Reduce::Kind::Max, {1}, false};
    const ValueId rows = layer.emit(larger, {layer.reshape(x.value, {-1, 2, x.side * x.width})});
    return layer.reshape(layer.emit(larger, {layer.reshape(rows, {-1, 2, x.width})}), shape);
}

/// Queries, keys and values from weights that hold all three.
std::array<ValueId, 3> projectThree(Layers& net, ValueId x, const std::string& name) {
    const Tensor matrix = net.weights.read(name + ".weight");
    const Tensor bias = net.weights.read(name + ".bias");
    const Dim width = net.widthOf(name) / 3;
    require(width * 3 == matrix.shape()[0] && bias.count() == width * 3, "tensor '", name,
            ".weight' does not hold queries, keys and values");
    const auto third = [](const Tensor& whole, Dim part, const Shape& shape) {
        Tensor own(DataType::Float, shape);
        std::ranges::copy(whole.floats().subspan(part * own.count(), own.count()), own.floats().begin());
        return own;
    };
    std::array<ValueId, 3> parts{};
    for (Dim part = 0; part < 3; ++part) {
        parts.at(part) =
            net.linear(x, name, third(matrix, part, {width, matrix.shape()[1]}), third(bias, part, {width}));
    }
    return parts;
}

/// [query, depth, key]: the row of a table of relative positions that belongs to each pair.
ValueId relativePositions(Layers& net, const std::string& name, Dim side) {
    const Shape& shape = net.weights.shapeOf(name, 2);
    require(shape[0] == 2 * side - 1, "its positions do not fit its image size");
    const Tensor table = net.weights.read(name);
    const Tensor pairs(DataType::Float, {side, shape[1], side});
    for (Dim index = 0; float& value : pairs.floats()) {
        const Dim distance = index / side / shape[1] - index % side;
        value = table.floats()[(distance + side - 1) * shape[1] + index / side % shape[1]];
        ++index;
    }
    return net.graph.addConstant(pairs);
}

TokenGrid encoderBlock(Layers& net, const TokenGrid& x, const std::string& prefix, const Config::Block& block) {
    using enum op::Binary::Kind;
    const std::string name = prefix + "attn";
    const Dim window = block.window > 0 ? block.window : x.side;
    const Dim shrink = block.pools ? 2 : 1;
    TokenGrid y{x.value, x.side / shrink, net.widthOf(name + ".proj")};
    Emitter layer = net.layer(name);
    const ValueId normal = net.layerNorm(x.value, prefix + "layer_norm1", kEncoderEpsilon);
    std::array<ValueId, 3> operands =
        projectThree(net, intoWindows(layer, {normal, x.side, x.width}, window), name + ".qkv");
    if (block.pools) {
        y.value =
            pooledTokens(layer, {net.linear(normal, prefix + "proj"), x.side, y.width}, {1, y.side, y.side, y.width});
        operands[0] = pooledTokens(layer, {operands[0], window, y.width}, {-1, window * window / 4, y.width});
    }
    std::vector<ValueId> terms;
    if (net.weights.has(name + ".rel_pos_h")) {
        const Dim depth = y.width / block.heads;
        const auto along = [&](const char* table, const Shape& queries) {
            const ValueId split = layer.reshape(operands[0], queries);
            return layer.emit(op::MatMul{}, {split, relativePositions(net, name + table, window)});
        };
        terms = {kAbsent, along(".rel_pos_h", {-1, window, window * block.heads, depth}),
                 along(".rel_pos_w", {-1, window, block.heads, depth})};
    }
    const ValueId mixed = net.attention(name, operands, block.heads, y.width, terms);
    const ValueId whole = outOfWindows(layer, {mixed, y.side, y.width}, window / shrink);
    y.value = layer.emit(Add, net.linear(whole, name + ".proj"), y.value);

    const bool isFirstKind = net.config.architecture == Config::Architecture::Sam;
    const std::string widen = prefix + (isFirstKind ? "mlp.lin1" : "mlp.proj_in");
    const std::string project = prefix + (isFirstKind ? "mlp.lin2" : "mlp.proj_out");
    const ValueId wide = net.linear(net.layerNorm(y.value, prefix + "layer_norm2", kEncoderEpsilon), widen);
    y.value = net.layer(project).emit(Add, net.linear(net.layer(widen).emit(Function::Gelu, wide), project), y.value);
    return y;
}

/// The weights [out, in] of a pointwise convolution.
ValueId pointwiseMatrix(Layers& net, const std::string& name) {
    return net.layer(name).reshape(net.parameter(name + ".weight"), {0, -1});
}

/// The image's tokens.
ValueId visionTransformer(Layers& net) {
    const std::string model = "vision_encoder.";
    const Shape& kernel = net.weights.shapeOf(model + "patch_embed.projection.weight", 4);
    const ValueId patches = net.embedPatches(net.addSquareImage(), model + "patch_embed.projection", kernel[2], 0);
    TokenGrid x{net.layer(model + "pos_embed").emit(op::Binary::Kind::Add, patches, net.parameter(model + "pos_embed")),
                samGridSide(net), kernel[0]};
    for (std::size_t index = 0; index < net.config.blocks.size(); ++index) {
        x = encoderBlock(net, x, join(model, "layers.", index, '.'), net.config.blocks[index]);
    }
    Emitter neck = net.layer(model + "neck");
    ValueId y = neck.emit(op::MatMul{.transposeB = true}, {x.value, pointwiseMatrix(net, model + "neck.conv1")});
    y = neck.emit(op::Transpose{{0, 3, 1, 2}}, {net.layerNorm(y, model + "neck.layer_norm1", kEncoderEpsilon)});
    return net.layerNorm(net.embedPatches(y, model + "neck.conv2", 1, 1), model + "neck.layer_norm2", kEncoderEpsilon);
}

/// [outer, from, inner] to [outer, to, inner], as PyTorch's bicubic resizing does.
std::vector<float> enlargedCubically(std::span<const float> values, Dim from, Dim to, Dim inner) {
    const auto kernelAt = [](double distance) {
        constexpr double kSharpness = -0.75;
        const double x = std::abs(distance);
        return x <= 1 ? ((kSharpness + 2) * x - kSharpness - 3) * x * x + 1 : kSharpness * (((x - 5) * x + 8) * x - 4);
    };
    std::vector<float> result(values.size() / from * to);
    for (Dim row = 0; row < std::ssize(result) / inner; ++row) {
        const double centre =
            (static_cast<double>(row % to) + 0.5) * static_cast<double>(from) / static_cast<double>(to) - 0.5;
        const auto first = static_cast<Dim>(std::floor(centre)) - 1;
        for (Dim tap = first; tap < first + 4; ++tap) {
            const auto weight = static_cast<float>(kernelAt(static_cast<double>(tap) - centre));
            const float* source = &values[(row / to * from + std::clamp<Dim>(tap, 0, from - 1)) * inner];
            for (Dim k = 0; k < inner; ++k) {
                result[row * inner + k] += weight * source[k];
            }
        }
    }
    return result;
}

/// A coarse table over the whole image, plus one that repeats in each window.
Tensor hieraPositions(const Layers& net, const std::string& name, Dim side, Dim width) {
    const auto channelsLast = [&](const std::string& table) {
        const Shape& shape = net.weights.shapeOf(table, 4);
        require(shape == Shape{1, width, shape[2], shape[2]} && shape[2] <= side,
                "its positions do not fit its image size");
        const Tensor planes = net.weights.read(table);
        std::vector<float> values(planes.count());
        for (Dim index = 0; index < planes.count(); ++index) {
            values[index] = planes.floats()[index % width * shape[2] * shape[2] + index / width];
        }
        return std::pair(values, shape[2]);
    };
    const auto [coarse, cells] = channelsLast(name);
    const auto [repeating, window] = channelsLast(name + "_window");
    elementCount(Shape{side, side, width});
    std::vector<float> sum =
        enlargedCubically(enlargedCubically(coarse, cells, side, cells * width), cells, side, width);
    for (Dim token = 0; token < side * side; ++token) {
        const float* own = &repeating[(token / side % window * window + token % side % window) * width];
        std::transform(own, own + width, &sum[token * width], &sum[token * width], std::plus());
    }
    return Tensor::of({1, side, side, width}, sum);
}

/// The image's tokens, and the two finer maps in the order in which the decoder enlarges its tokens.
std::array<ValueId, 3> hiera(Layers& net) {
    using enum op::Binary::Kind;
    const std::string model = "vision_encoder.backbone.";
    const Shape& kernel = net.weights.shapeOf(model + "patch_embed.projection.weight", 4);
    TokenGrid x{net.embedPatches(net.addSquareImage(), model + "patch_embed.projection", 4, kernel[2] / 2),
                net.config.imageSide / 4, kernel[0]};
    Emitter start = net.layer(model + "pos_embed");
    x.value = start.emit(Add, x.value, start.constant(hieraPositions(net, model + "pos_embed", x.side, x.width)));
    std::vector<ValueId> stages;
    for (std::size_t index = 0; index < net.config.blocks.size(); ++index) {
        if (net.config.blocks[index].pools) {
            stages.push_back(x.value);
        }
        x = encoderBlock(net, x, join(model, "blocks.", index, '.'), net.config.blocks[index]);
    }
    stages.push_back(x.value);

    Emitter neck = net.layer("vision_encoder.neck");
    const op::MatMul byRows{.transposeB = true};
    // The decoder's convolution of a fine map follows the neck's directly, so the two become one.
    const auto lateral = [&](std::size_t stage, const std::string& next = {}) {
        const std::string name = join("vision_encoder.neck.convs.", 3 - stage);
        ValueId matrix = pointwiseMatrix(net, name);
        ValueId bias = net.parameter(name + ".bias");
        if (!next.empty()) {
            const ValueId second = pointwiseMatrix(net, next);
            matrix = neck.emit(op::MatMul{}, {second, matrix});
            bias = neck.emit(Add, neck.emit(op::MatMul{}, {second, bias}), net.parameter(next + ".bias"));
        }
        return neck.emit(Add, neck.emit(byRows, {stages.at(stage), matrix}), bias);
    };
    const Dim side = samGridSide(net);
    const ValueId coarse = neck.reshape(lateral(3), {side / 2, 1, side / 2, 1, -1});
    ValueId tokens = neck.emit(Add, neck.reshape(lateral(2), {side / 2, 2, side / 2, 2, -1}), coarse);
    tokens = neck.emit(Add, tokens, net.parameter("no_memory_embedding"));
    const ValueId fine = neck.reshape(lateral(1, "mask_decoder.conv_s1"), {side, 2, side, -1});
    const ValueId finest = neck.reshape(lateral(0, "mask_decoder.conv_s0"), {side, 2, 2, side, 2, -1});
    return {tokens, neck.reshape(neck.emit(op::Transpose{{0, 2, 1, 3}}, {fine}), {1, side * side, -1}),
            neck.reshape(neck.emit(op::Transpose{{0, 3, 1, 4, 2, 5}}, {finest}), {1, 4 * side * side, -1})};
}

} // namespace

Graph buildSamEncoder(const Config& config, const Safetensors& weights) {
    Layers net(config, weights);
    std::vector<ValueId> maps;
    if (config.architecture == Config::Architecture::Sam) {
        maps = {visionTransformer(net)};
    } else {
        std::ranges::copy(hiera(net), std::back_inserter(maps));
    }
    const Dim side = samGridSide(net);
    net.graph.outputs =
        startSamDecoder(net, net.layer("vision_encoder.neck").reshape(maps.front(), {1, side * side, -1}));
    net.graph.outputs.insert(net.graph.outputs.end(), maps.begin() + 1, maps.end());
    return std::move(net.graph);
}

} // namespace glyphscope::huggingface
