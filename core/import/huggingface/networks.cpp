// Builds ResNet, DETR and Table Transformer. Depths and widths are those of the weights, whose names are the layers'
// names.

#include "core/base/error.h"
#include "core/import/emitter.h"
#include "core/import/huggingface/importer.h"
#include "core/import/huggingface/layers.h"
#include "core/import/huggingface/owl_vit.h"
#include "core/import/huggingface/segment_anything.h"

#include <cmath>
#include <numbers>

namespace glyphscope::huggingface {
namespace {

using enum op::Binary::Kind;

class Builder : Layers {
public:
    Builder(const Config& stated, const Safetensors& stored) : Layers(stated, stored) {}

    Graph build() && {

        require(config.channels > 0, "the image has no channels");
        const ValueId image =
            graph.addInput("pixel_values", DataType::Float, Shape{kDynamic, config.channels, kDynamic, kDynamic});
        const bool isDetr = config.architecture == Config::Architecture::Detr;
        const Dim side = isDetr ? 800 : 224;
        graph.inputs.front().usualShape = {1, config.channels, side, side};
        if (isDetr) {
            detr(image);
        } else {
            const ValueId features = resNet(image, "resnet.");
            const ValueId pooled =
                Emitter(graph, "resnet.pooler").emit(op::Reduce{op::Reduce::Kind::Mean, {2, 3}}, {features});
            graph.outputs = {linear(Emitter(graph, "classifier.0").emit(op::Flatten{1}, {pooled}), "classifier.1")};
        }
        return std::move(graph);
    }

private:
    /// The names of a convolution and of its batch norm.
    struct Unit {
        std::string convolution;
        std::string norm;
    };

    bool has(const Unit& unit) const { return weights.has(unit.convolution + ".weight"); }

    ValueId convolve(ValueId x, const Unit& unit, Dim stride, Dim dilation = 1) {
        const ValueId kernel = parameter(unit.convolution + ".weight");
        const Shape shape = graph.constant(kernel)->shape();
        require(shape.size() == 4, "tensor '", unit.convolution, ".weight' must have 4 dimensions");
        const Dim spread = shape[2] > 1 ? dilation : 1;
        const Dim pad = shape[2] / 2 * spread;
        const ValueId y =
            Emitter(graph, unit.convolution)
                .emit(op::Conv{{{stride, stride}, {spread, spread}, {pad, pad}, {pad, pad}}}, {x, kernel});
        const Emitter::BatchNorm norm{parameter(unit.norm + ".weight"), parameter(unit.norm + ".bias"),
                                      parameter(unit.norm + ".running_mean"), parameter(unit.norm + ".running_var")};
        return Emitter(graph, unit.convolution).batchNorm(y, norm, 1e-5F);
    }

    /// A residual block's convolutions, and last its shortcut's, as timm or transformers name them. None if it does not
    /// exist.
    std::vector<Unit> blockUnits(const std::string& prefix, int stage, int block) const {
        const std::string timm = join(prefix, "layer", stage + 1, '.', block, '.');
        const std::string own = join(prefix, "encoder.stages.", stage, ".layers.", block, '.');
        const bool isTimm = weights.has(timm + "conv1.weight");
        std::vector<Unit> units;
        for (int index = 0; index < 3; ++index) {
            const Unit unit =
                isTimm ? Unit{join(timm, "conv", index + 1), join(timm, "bn", index + 1)}
                       : Unit{join(own, "layer.", index, ".convolution"), join(own, "layer.", index, ".normalization")};
            if (index < 2 || has(unit)) {
                units.push_back(unit);
            }
        }
        units.push_back(isTimm ? Unit{timm + "downsample.0", timm + "downsample.1"}
                               : Unit{own + "shortcut.convolution", own + "shortcut.normalization"});
        return has(units.front()) ? units : std::vector<Unit>();
    }

    ValueId residualBlock(ValueId x, const std::vector<Unit>& units, Dim stride, Dim dilation) {
        const std::size_t depth = units.size() - 1;
        const std::size_t strided = depth == 3 && !config.strideBeforeBottleneck ? 1 : 0;
        const ValueId shortcut = has(units.back()) ? convolve(x, units.back(), stride) : x;
        for (std::size_t index = 0; index < depth; ++index) {
            // A block that would have shrunk the image starts to dilate only after that convolution.
            x = convolve(x, units[index], index == strided ? stride : 1,
                         index == strided && has(units.back()) ? 1 : dilation);
            Emitter layer(graph, units[index].convolution);
            x = layer.emit(Function::Relu, index + 1 == depth ? layer.emit(Add, x, shortcut) : x);
        }
        return x;
    }

    ValueId resNet(ValueId image, const std::string& prefix) {
        const Unit timm{prefix + "conv1", prefix + "bn1"};
        const Unit stem =
            has(timm) ? timm
                      : Unit{prefix + "embedder.embedder.convolution", prefix + "embedder.embedder.normalization"};
        ValueId x = Emitter(graph, stem.convolution).emit(Function::Relu, convolve(image, stem, 2));
        x = Emitter(graph, prefix + "maxpool")
                .emit(op::Pool{op::Pool::Kind::Max, {3, 3}, {{2, 2}, {1, 1}, {1, 1}, {1, 1}}}, {x});
        for (int stage = 0; !blockUnits(prefix, stage, 0).empty(); ++stage) {
            const bool dilates = config.lastStageDilates && stage == 3;
            const bool shrinks = !dilates && (stage > 0 || config.firstStageShrinks);
            for (int block = 0; !blockUnits(prefix, stage, block).empty(); ++block) {
                x = residualBlock(x, blockUnits(prefix, stage, block), shrinks && block == 0 ? 2 : 1, dilates ? 2 : 1);
            }
        }
        return x;
    }

    /// Tokens [N, T, width], and their positions, which are added to queries and keys but not to values.
    struct Tokens {
        ValueId values;
        ValueId positions;
    };

    ValueId beforeSublayer(ValueId x, const std::string& norm) {
        return config.normalisesFirst ? layerNorm(x, norm) : x;
    }
    ValueId afterSublayer(ValueId x, const std::string& norm) {
        return config.normalisesFirst ? x : layerNorm(x, norm);
    }

    /// With its residual and layer norm.
    ValueId attend(const Tokens& x, const Tokens& to, const std::string& name, Dim heads) {
        require(heads > 0 && width_ % heads == 0, "a width of ", width_, " does not divide into ", heads,
                " attention heads");
        Emitter layer(graph, name);
        const bool attendsToItself = to.values == x.values;
        const ValueId own = beforeSublayer(x.values, name + "_layer_norm");
        const ValueId placed = layer.emit(Add, own, x.positions);
        const ValueId queries = linear(placed, name + ".q_proj");
        const ValueId keys =
            linear(attendsToItself ? placed : layer.emit(Add, to.values, to.positions), name + ".k_proj");
        const float scale = std::sqrt(static_cast<float>(heads) / static_cast<float>(width_));
        const ValueId values = linear(attendsToItself ? own : to.values, name + ".v_proj");
        const ValueId mixed = layer.emit(op::Attention{heads, scale}, {queries, keys, values});
        return afterSublayer(layer.emit(Add, linear(mixed, name + ".out_proj"), x.values), name + "_layer_norm");
    }

    ValueId feedForward(ValueId x, const std::string& prefix) {
        const std::string norm = prefix + "final_layer_norm";
        const ValueId wide =
            Emitter(graph, prefix + "fc1").emit(config.activation, linear(beforeSublayer(x, norm), prefix + "fc1"));
        return afterSublayer(Emitter(graph, prefix + "fc2").emit(Add, linear(wide, prefix + "fc2"), x), norm);
    }

    /// [height * width, width_]: half for the row and half for the column, each as sines and cosines in turn.
    /// It depends on the shape alone, so planning computes it.
    ValueId sinePositions(ValueId features) {
        constexpr double kPi = std::numbers::pi;
        const Dim half = width_ / 2;
        std::vector<float> speeds(half);
        std::vector<float> phases(half);
        for (Dim index = 0; index < half; ++index) {
            speeds[index] = static_cast<float>(
                2 * kPi / std::pow(10000, static_cast<double>(index - index % 2) / static_cast<double>(half)));
            phases[index] = index % 2 == 0 ? 0 : static_cast<float>(kPi / 2);
        }
        Emitter layer(graph, "model.backbone.position_embedding");
        const ValueId grid = layer.emit(op::Concat{0}, {layer.emit(op::ShapeOf{2}, {features}), layer.list({half})});
        const auto along = [&](Dim axis, const Shape& shape) {
            const ValueId size = layer.emit(op::Cast{}, {layer.sizeOf(features, axis)});
            const ValueId counts =
                layer.emit(op::Range{}, {layer.scalar(1), layer.emit(Add, size, layer.scalar(1)), layer.scalar(1)});
            const ValueId angles =
                layer.emit(Mul, layer.reshape(layer.emit(Div, counts, size), shape), layer.floats(speeds));
            return layer.emit(op::Expand{},
                              {layer.emit(Function::Sin, layer.emit(Add, angles, layer.floats(phases))), grid});
        };
        const ValueId both = layer.emit(op::Concat{2}, {along(2, {-1, 1, 1}), along(3, {-1, 1})});
        return layer.reshape(both, {-1, width_});
    }

    void detr(ValueId image) {
        const ValueId queries = parameter("model.query_position_embeddings.weight");
        const Shape queryShape = graph.constant(queries)->shape();
        require(queryShape.size() == 2 && elementCount(queryShape) > 0 && queryShape[1] % 2 == 0,
                "the queries have shape ", toString(queryShape));
        width_ = queryShape[1];

        const ValueId features = resNet(image, "model.backbone.conv_encoder.model.");
        Emitter projection(graph, "model.input_projection");
        const ValueId projected = projection.emit(op::Conv{}, {features, parameter("model.input_projection.weight"),
                                                               parameter("model.input_projection.bias")});
        Tokens memory{projection.reshape(projection.emit(op::Transpose{{0, 2, 3, 1}}, {projected}), {0, -1, width_}),
                      sinePositions(features)};
        for (Dim index = 0; index < config.encoderLayers; ++index) {
            const std::string prefix = join("model.encoder.layers.", index, '.');
            memory.values = feedForward(attend(memory, memory, prefix + "self_attn", config.encoderHeads), prefix);
        }
        if (config.normalisesFirst) {
            memory.values = layerNorm(memory.values, "model.encoder.layernorm");
        }

        // Zeros that depend on the image. With constant ones, the host would compute the first layer for every plan.
        Emitter start(graph, "model.query_position_embeddings");
        const ValueId zeros = start.emit(Mul, start.slice(memory.values, 1, 0, 1), start.scalar(0));
        Tokens objects{start.emit(op::Expand{}, {zeros, start.list(queryShape)}), queries};
        for (Dim index = 0; index < config.decoderLayers; ++index) {
            const std::string prefix = join("model.decoder.layers.", index, '.');
            objects.values = attend(objects, objects, prefix + "self_attn", config.decoderHeads);
            objects.values = feedForward(attend(objects, memory, prefix + "encoder_attn", config.decoderHeads), prefix);
        }

        const ValueId decoded = layerNorm(objects.values, "model.decoder.layernorm");
        ValueId boxes = decoded;
        for (int index = 0; index < 3; ++index) {
            const std::string name = join("bbox_predictor.layers.", index);
            boxes = Emitter(graph, name).emit(index < 2 ? Function::Relu : Function::Sigmoid, linear(boxes, name));
        }
        graph.outputs = {linear(decoded, "class_labels_classifier"), boxes};
    }

    Dim width_ = 0;
};

} // namespace

Graph buildNetwork(const Config& config, const Safetensors& weights, Part part) {
    using enum Config::Architecture;
    if (config.architecture == Detr || config.architecture == ResNet) {
        return Builder(config, weights).build();
    }
    if (config.architecture == OwlVit) {
        return (part == Part::Image ? buildOwlImageNetwork : buildOwlTextNetwork)(config, weights);
    }
    return (part == Part::Image ? buildSamEncoder : buildSamDecoder)(config, weights);
}

} // namespace glyphscope::huggingface
