#include "core/import/paddle/layer.h"

#include <cmath>
#include <numeric>

namespace glyphscope::paddle {
namespace {

using Kind = op::Binary::Kind;

Pair pairOf(const Shape& values, Dim fallback) {
    require(values.size() <= 2, "a window attribute has ", values.size(), " values");
    return values.empty() ? Pair{fallback, fallback} : Pair{values.front(), values.back()};
}

Window windowOf(Layer& layer) {
    enum class Algorithm { Explicit, Same, Valid };
    Window window{pairOf(layer.integers("strides"), 1), pairOf(layer.integers("dilations"), 1)};
    const Shape pads = layer.integers("paddings");
    const auto algorithm = layer.choice<Algorithm>(
        "padding_algorithm",
        {{"EXPLICIT", Algorithm::Explicit}, {"SAME", Algorithm::Same}, {"VALID", Algorithm::Valid}});
    if (algorithm == Algorithm::Same) {
        window.padding = Window::Padding::SameUpper;
        window.dilations = {1, 1}; // As Paddle does.
    } else if (algorithm == Algorithm::Explicit) {
        window.padBefore = pads.size() == 4 ? Pair{pads[0], pads[2]} : pairOf(pads, 0);
        window.padAfter = pads.size() == 4 ? Pair{pads[1], pads[3]} : pairOf(pads, 0);
    }
    return window;
}

void conv(Layer& layer) {
    const op::Conv convolution{windowOf(layer), layer.integer("groups", 1)};
    layer.out(layer.emit(convolution, {layer.in("Input"), layer.in("Filter"), layer.inIfGiven("Bias")}), "Output");
}

void convTranspose(Layer& layer) {
    const op::ConvTranspose convolution{windowOf(layer), layer.integer("groups", 1),
                                        pairOf(layer.integers("output_padding"), 0)};
    if (!layer.fixedList("output_size").empty() || convolution.window.padding != Window::Padding::Explicit) {
        refuse("an output size or SAME padding");
    }
    layer.out(layer.emit(convolution, {layer.in("Input"), layer.in("Filter"), layer.inIfGiven("Bias")}), "Output");
}

/// To a size that divides the input's. Any other is reported when the shapes are known.
ValueId adaptivePool(Layer& layer, const Pair& size, op::Reduce::Kind kind) {
    const auto cell = [&](Dim axis) {
        return layer.emit(Kind::Div, layer.sizeOf(layer.in(), 2 + axis), layer.list({size[axis]}));
    };
    require(size[0] > 0 && size[1] > 0, "the output size must be positive");
    const ValueId shape =
        layer.emit(op::Concat{0}, {layer.list({0, 0, size[0]}), cell(0), layer.list({size[1]}), cell(1)});
    return layer.emit(op::Reduce{kind, {3, 5}, false}, {layer.emit(op::Reshape{}, {layer.in(), shape})});
}

void pool(Layer& layer) {
    using enum op::Pool::Kind;
    const bool average = layer.choice<bool>("pooling_type", {{"max", false}, {"avg", true}});
    const bool exclusive = layer.flag("exclusive", true);
    op::Pool pooling{!average    ? Max
                     : exclusive ? Average
                                 : AverageWithPadding,
                     pairOf(layer.fixedList("ksize"), 1), windowOf(layer)};
    pooling.window.roundUp = layer.flag("ceil_mode");
    const auto reduction = average ? op::Reduce::Kind::Mean : op::Reduce::Kind::Max;
    const bool adaptive = layer.flag("adaptive");
    if (layer.flag("global_pooling") || (adaptive && pooling.kernel == Pair{1, 1})) {
        layer.out(layer.emit(op::Reduce{.kind = reduction, .firstAxis = 2}, {layer.in()}));
    } else {
        layer.out(adaptive ? adaptivePool(layer, pooling.kernel, reduction) : layer.emit(pooling, {layer.in()}));
    }
}

void interpolate(Layer& layer) {
    using Resize = op::Resize;
    using enum Resize::Coordinates;
    const auto mode = layer.choice<Resize::Mode>(
        "interp_method", {{"nearest", Resize::Mode::Nearest}, {"bilinear", Resize::Mode::Linear}});
    const bool halfPixel = layer.integer("align_mode", 1) == 0 && mode == Resize::Mode::Linear;
    const bool corners = layer.flag("align_corners", true);
    const Resize resize{mode,
                        corners     ? AlignCorners
                        : halfPixel ? HalfPixel
                                    : Asymmetric,
                        corners ? Resize::Rounding::HalfUp : Resize::Rounding::Floor,
                        {2, 3}};
    const std::vector<float> scale = layer.numbers("scale");
    layer.attributes["size"] = Shape{layer.integer("out_h", -1), layer.integer("out_w", -1)};
    layer.ignore("out_d");
    const ValueId size = layer.listIn("size", {"SizeTensor", "OutSize"});
    const ValueId givenScale = layer.inIfGiven("Scale");
    if (layer.has("SizeTensor") || layer.has("OutSize") ||
        (givenScale == kAbsent && (scale.empty() || scale[0] <= 0))) {
        layer.out(layer.emit(resize, {layer.in(), kAbsent, size}));
        return;
    }
    const ValueId scales =
        layer.emit(op::Expand{}, {givenScale != kAbsent ? givenScale : layer.floats(scale), layer.list({2})});
    layer.out(layer.emit(resize, {layer.in(), scales}));
}

void gridSample(Layer& layer) {
    layer.choice<bool>("mode", {{"bilinear", true}});
    layer.choice<bool>("padding_mode", {{"zeros", true}});
    layer.out(layer.emit(op::GridSample{layer.flag("align_corners", true)}, {layer.in(), layer.in("Grid")}), "Output");
}

void batchNorm(Layer& layer) {
    const Emitter::BatchNorm norm{layer.in("Scale"), layer.in("Bias"), layer.in("Mean"), layer.in("Variance")};
    layer.out(layer.batchNorm(layer.in(), norm, layer.number("epsilon", 1e-5F)), "Y");
}

void layerNorm(Layer& layer) {
    const Dim axis = layer.integer("begin_norm_axis", 1);
    const bool last = axis == layer.rank("X") - 1;
    const auto factors = [&](const char* slot) { // Stored flat.
        return !layer.has(slot) || last
                   ? layer.inIfGiven(slot)
                   : layer.emit(op::Reshape{}, {layer.in(slot), layer.emit(op::ShapeOf{axis}, {layer.in()})});
    };
    layer.out(layer.emit(op::LayerNorm{last ? -1 : axis, layer.number("epsilon", 1e-5F)},
                         {layer.in(), factors("Scale"), factors("Bias")}),
              "Y");
}

/// The operand of lower rank starts at the other's dimension `axis`.
template <Kind kKind>
void elementwise(Layer& layer) {
    std::array operands{layer.in("X"), layer.in("Y")};
    if (const Dim axis = layer.integer("axis", -1); axis >= 0) {
        const Dim extra = layer.rank("X") - layer.rank("Y");
        if (const Dim trailing = std::abs(extra) - axis; trailing > 0) {
            Shape axes(trailing);
            std::iota(axes.begin(), axes.end(), -trailing);
            ValueId& lower = operands.at(extra > 0 ? 1 : 0);
            lower = layer.emit(op::Unsqueeze{}, {lower, layer.list(axes)});
        }
    }
    layer.out(layer.emit(kKind, operands[0], operands[1]));
}

/// x - (x mod y) is a multiple of y, so that the division cannot round the wrong way.
void floorDivide(Layer& layer) {
    layer.requireDefault("axis", -1);
    const ValueId multiple = layer.emit(Kind::Sub, layer.in(), layer.emit(Kind::Mod, layer.in(), layer.in("Y")));
    layer.out(layer.emit(Kind::Div, multiple, layer.in("Y")));
}

void scale(Layer& layer) {
    const DataType type = widenedType(storedType(layer.declared("X").element));
    const float stated = layer.fixedNumber("scale", 1);
    const float factor = layer.has("ScaleTensor") ? layer.fixedNumber("ScaleTensor", 1) : stated;
    const float bias = layer.number("bias", 0) * (layer.flag("bias_after_scale", true) ? 1 : factor);
    if (type != DataType::Float && (std::trunc(factor) != factor || std::trunc(bias) != bias)) {
        refuse("a fraction for integers");
    }
    const ValueId scaled =
        factor == 1 ? layer.in() : layer.emit(Kind::Mul, layer.in(), layer.constant(tensorOf(type, {}, {factor})));
    layer.out(bias == 0 ? scaled : layer.emit(Kind::Add, scaled, layer.constant(tensorOf(type, {}, {bias}))));
}

void dropout(Layer& layer) {
    const float kept = 1 - layer.fixedNumber("dropout_prob", 0.5F);
    layer.inIfGiven("Seed");
    const bool scales =
        layer.choice<bool>("dropout_implementation", {{"downgrade_in_infer", true}, {"upscale_in_train", false}});
    layer.out(scales ? layer.emit(Kind::Mul, layer.in(), layer.scalar(kept)) : layer.in());
}

/// A linear layer over all dimensions from `x_num_col_dims` on.
void mul(Layer& layer) {
    layer.requireDefault("y_num_col_dims", 1);
    const Dim kept = layer.integer("x_num_col_dims", 1);
    require(kept > 0 && kept < layer.rank("X") && layer.rank("Y") == 2, "the operands have the wrong ranks");
    Shape rows(kept, 0);
    rows.push_back(-1);
    const ValueId x = layer.rank("X") == kept + 1 ? layer.in() : layer.reshape(layer.in(), rows);
    layer.out(layer.emit(op::MatMul{}, {x, layer.in("Y")}));
}

void matMul(Layer& layer, const char* transposeX, const char* transposeY) {
    layer.requireDefault("head_number", 1);
    layer.out(layer.emit(op::MatMul{layer.flag(transposeX), layer.flag(transposeY), layer.number("alpha", 1)},
                         {layer.in("X"), layer.in("Y")}));
}

template <op::Reduce::Kind kKind>
void reduce(Layer& layer) {
    op::Reduce reduction{kKind, layer.fixedList("dim"), layer.flag("keep_dim")};
    if (layer.flag("reduce_all")) {
        reduction.axes.clear();
    }
    for (const char* name : {"in_dtype", "out_dtype", "dtype"}) {
        layer.ignore(name);
    }
    const DataType type = widenedType(storedType(layer.declared("Out").element));
    const bool converts = type != widenedType(storedType(layer.declared("X").element));
    layer.out(layer.emit(reduction, {converts ? layer.emit(op::Cast{type}, {layer.in()}) : layer.in()}));
}

void argMax(Layer& layer) {
    layer.ignore("dtype");
    layer.out(layer.emit(op::ArgExtreme{layer.fixedInteger("axis", 0), layer.flag("keepdims")}, {layer.in()}));
}

void topK(Layer& layer) {
    layer.ignore("sorted");
    const op::TopK top{layer.integer("axis", -1), !layer.flag("largest", true)};
    const Dim count = layer.integer("k", 1);
    if (count == 1 && top.axis == -1 && !top.smallest) {
        layer.emit(op::BestClass{}, {layer.in()});
        const std::vector<ValueId> best = layer.results;
        layer.out(layer.emit(op::Unsqueeze{}, {best[0], layer.list({-1})}), "Indices");
        layer.out(layer.emit(op::Unsqueeze{}, {best[1], layer.list({-1})}));
        return;
    }
    layer.out(layer.emit(top, {layer.in(), layer.list({count})}));
    layer.out(layer.results[1], "Indices");
}

void activate(Layer& layer, const Activation& activation) {
    layer.out(layer.emit(activation, layer.in()));
}

template <Function kFunction>
void unary(Layer& layer) {
    activate(layer, {kFunction});
}

void hardSwish(Layer& layer) {
    const float divisor = layer.number("scale", 6);
    if (layer.number("threshold", 6) != divisor) {
        refuse("a threshold other than its scale");
    }
    activate(layer, {Function::HardSwish, 1 / divisor, layer.number("offset", 3) / divisor});
}

} // namespace

Translations networkLayers() {
    using enum Function;
    using Reduction = op::Reduce::Kind;
    return {
        {"abs", unary<Abs>},
        {"arg_max", argMax},
        {"batch_norm", batchNorm},
        {"bilinear_interp", interpolate},
        {"bilinear_interp_v2", interpolate},
        {"clip",
         [](Layer& l) {
             activate(l, {Clip, l.fixedNumber("min", -INFINITY), l.fixedNumber("max", INFINITY)});
         }},
        {"conv2d", conv},
        {"conv2d_transpose", convTranspose},
        {"depthwise_conv2d", conv},
        {"dropout", dropout},
        {"elementwise_add", elementwise<Kind::Add>},
        {"elementwise_div", elementwise<Kind::Div>},
        {"elementwise_floordiv", floorDivide},
        {"elementwise_max", elementwise<Kind::Max>},
        {"elementwise_min", elementwise<Kind::Min>},
        {"elementwise_mul", elementwise<Kind::Mul>},
        {"elementwise_pow", elementwise<Kind::Pow>},
        {"elementwise_sub", elementwise<Kind::Sub>},
        {"exp", unary<Exp>},
        {"floor", unary<Floor>},
        {"gelu", [](Layer& l) { activate(l, {l.flag("approximate") ? GeluTanh : Gelu}); }},
        {"grid_sampler", gridSample},
        {"hard_sigmoid",
         [](Layer& l) {
             activate(l, {HardSigmoid, l.number("slope", 0.2F), l.number("offset", 0.5F)});
         }},
        {"hard_swish", hardSwish},
        {"layer_norm", layerNorm},
        {"leaky_relu",
         [](Layer& l) {
             activate(l, {LeakyRelu, l.number("alpha", 0.02F)});
         }},
        {"log", unary<Log>},
        {"matmul", [](Layer& l) { matMul(l, "transpose_X", "transpose_Y"); }},
        {"matmul_v2", [](Layer& l) { matMul(l, "trans_x", "trans_y"); }},
        {"mul", mul},
        {"nearest_interp", interpolate},
        {"nearest_interp_v2", interpolate},
        {"pool2d", pool},
        {"reduce_all", reduce<Reduction::Min>},
        {"reduce_any", reduce<Reduction::Max>},
        {"reduce_max", reduce<Reduction::Max>},
        {"reduce_mean", reduce<Reduction::Mean>},
        {"reduce_sum", reduce<Reduction::Sum>},
        {"relu", unary<Relu>},
        {"relu6",
         [](Layer& l) {
             activate(l, {Clip, 0, l.number("threshold", 6)});
         }},
        {"scale", scale},
        {"sigmoid", unary<Sigmoid>},
        {"silu", unary<Swish>},
        {"softmax", [](Layer& l) { l.out(l.emit(op::Softmax{l.integer("axis", -1)}, {l.in()})); }},
        {"sqrt", unary<Sqrt>},
        {"swish",
         [](Layer& l) {
             l.requireDefault("beta", 1);
             unary<Swish>(l);
         }},
        {"tanh", unary<Tanh>},
        {"top_k", topK},
        {"top_k_v2", topK},
    };
}

} // namespace glyphscope::paddle
