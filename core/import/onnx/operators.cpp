// From ONNX's operators to ours. This is where opset differences end.

#include "core/import/onnx/operators.h"

#include "core/import/onnx/einsum.h"

#include <unordered_map>

namespace glyphscope::onnx_import {
namespace {

using Kind = op::Binary::Kind;
constexpr float kInfinity = std::numeric_limits<float>::infinity();

template <typename T>
void direct(SourceNode& node) {
    node.emit(T{});
}

template <Function kFunction>
void unary(SourceNode& node) {
    node.emit(op::Unary{{kFunction}});
}

template <Kind kKind>
void binary(SourceNode& node) {
    node.emit(op::Binary{kKind});
}

template <Kind kKind>
void variadic(SourceNode& node) {
    node.results = {node.input(0)};
    for (std::size_t index = 1; index < node.inputs.size(); ++index) {
        node.emit(kKind, node.results.front(), node.input(index));
    }
}

void identity(SourceNode& node) {
    node.results = {node.input(0)};
}

void constant(SourceNode& node) {
    std::optional<Tensor> value = node.take<Tensor>("value");
    if (const auto number = node.take<float>("value_float")) {
        value = Tensor::scalar(*number);
    }
    if (const auto number = node.take<Dim>("value_int")) {
        value = Tensor::of<Dim>({}, {*number});
    }
    if (const auto numbers = node.take<std::vector<float>>("value_floats")) {
        value = Tensor::of<float>({std::ssize(*numbers)}, *numbers);
    }
    if (const auto numbers = node.take<std::vector<Dim>>("value_ints")) {
        value = Tensor::list(*numbers);
    }
    if (!value) {
        refuse("a value that is not a dense tensor of numbers");
    }
    node.results = {node.constant(*value)};
}

void constantOfShape(SourceNode& node) {
    const ValueId value = node.constant(node.take<Tensor>("value").value_or(Tensor::scalar(0)));
    node.emit(op::Expand{}, {node.emit(op::Reshape{}, {value, node.list({})}), node.input(0)});
}

void dropout(SourceNode& node) {
    node.ignore("ratio");
    node.ignore("seed");
    const Tensor* training = node.constantInput(2);
    if (node.input(2) != kAbsent && (training == nullptr || std::ranges::count(training->values<Bool>(), 1) > 0)) {
        refuse("training_mode");
    }
    identity(node);
}

void cast(SourceNode& node) {
    node.ignore("saturate"); // For 8-bit floats only.
    node.ignore("round_mode");
    node.emit(op::Cast{computedType(node.integer("to", 0))});
}

/// Before opset 10 or 11, these inputs were attributes.
void takeAsInputs(SourceNode& node, std::initializer_list<const char*> names) {
    for (std::size_t index = 1; const char* name : names) {
        if (const auto found = node.attributes.find(name); found != node.attributes.end()) {
            const bool isNumber = std::holds_alternative<float>(found->second);
            const bool isWhole = std::holds_alternative<Dim>(found->second);
            node.inputs.resize(std::max(node.inputs.size(), index + 1), kAbsent);
            node.inputs[index] = isNumber ? node.scalar(node.number(name, 0))
                                          : node.list(isWhole ? Shape{node.integer(name, 0)} : node.integers(name));
        }
        ++index;
    }
}

void clip(SourceNode& node) {
    takeAsInputs(node, {"min", "max"});
    const auto bound = [&](std::size_t index, float fallback) -> std::optional<float> {
        const Tensor* value = node.constantInput(index);
        if (value != nullptr && value->type() == DataType::Float && value->count() == 1) {
            return value->floats()[0];
        }
        return node.input(index) == kAbsent ? std::optional(fallback) : std::nullopt;
    };
    const std::optional<float> low = bound(1, -kInfinity);
    const std::optional<float> high = bound(2, kInfinity);
    identity(node);
    if (low && high && (*low != -kInfinity || *high != kInfinity)) {
        node.emit(op::Unary{{Function::Clip, *low, *high}}, {node.input(0)});
        return;
    }
    if (node.input(1) != kAbsent) {
        node.emit(Kind::Max, node.results.front(), node.input(1));
    }
    if (node.input(2) != kAbsent) {
        node.emit(Kind::Min, node.results.front(), node.input(2));
    }
}

/// Reads the window attributes. A window of one dimension runs as an image of height 1.
class SpatialNode {
public:
    explicit SpatialNode(SourceNode& node) : node_(node), kernel_(node.integers("kernel_shape")) {
        const Tensor* weights = node.constantInput(1);
        if (kernel_.empty() && weights != nullptr && weights->rank() > 2) {
            kernel_.assign(weights->shape().begin() + 2, weights->shape().end());
        }
        if (kernel_.size() > 2) {
            refuse(join(kernel_.size(), " spatial dimensions"));
        }
    }

    Pair kernel() const { return kernel_.empty() ? Pair{} : pairOf(kernel_, 1); }
    Pair pair(const std::string& name, Dim fallback) const { return pairOf(node_.integers(name), fallback); }

    Window window() const {
        using enum Window::Padding;
        const std::vector<Dim> pads = node_.integers("pads");
        const auto middle = pads.begin() + std::ssize(pads) / 2;
        return {pair("strides", 1), pair("dilations", 1), pairOf({pads.begin(), middle}, 0),
                pairOf({middle, pads.end()}, 0),
                node_.choice<Window::Padding>(
                    "auto_pad",
                    {{"NOTSET", Explicit}, {"VALID", Explicit}, {"SAME_UPPER", SameUpper}, {"SAME_LOWER", SameLower}})};
    }

    void emit(Op operation) const {
        require(node_.inputs.size() <= 3, "there are too many inputs");
        if (!isLine()) {
            node_.emit(std::move(operation));
            return;
        }
        const ValueId height = node_.list({2});
        std::vector<ValueId> inputs = node_.inputs;
        for (std::size_t index = 0; index < std::min<std::size_t>(inputs.size(), 2); ++index) {
            inputs[index] = node_.emit(op::Unsqueeze{}, {inputs[index], height});
        }
        node_.emit(op::Squeeze{}, {node_.emit(std::move(operation), inputs), height});
    }

private:
    bool isLine() const { return kernel_.size() == 1; }

    Pair pairOf(const std::vector<Dim>& values, Dim fallback) const {
        if (values.empty()) {
            return {fallback, fallback};
        }
        require(values.size() == (isLine() ? 1U : 2U), "the window's attributes differ in length");
        return {isLine() ? fallback : values.front(), values.back()};
    }

    SourceNode& node_;
    std::vector<Dim> kernel_;
};

void conv(SourceNode& node) {
    const SpatialNode spatial(node);
    spatial.emit(op::Conv{spatial.window(), node.integer("group", 1)});
}

void convTranspose(SourceNode& node) {
    const SpatialNode spatial(node);
    spatial.emit(op::ConvTranspose{spatial.window(), node.integer("group", 1), spatial.pair("output_padding", 0)});
}

void pool(SourceNode& node, op::Pool::Kind kind) {
    const SpatialNode spatial(node);
    op::Pool pooling{kind, spatial.kernel(), spatial.window()};
    pooling.window.roundUp = node.flag("ceil_mode");
    node.ignore("storage_order"); // For the indices, which are refused.
    spatial.emit(pooling);
}

void gemm(SourceNode& node) {
    const float beta = node.number("beta", 1);
    const ValueId product = node.emit(op::MatMul{node.flag("transA"), node.flag("transB"), node.number("alpha", 1)},
                                      {node.input(0), node.input(1)});
    if (node.input(2) != kAbsent) {
        node.emit(Kind::Add, product,
                  beta == 1 ? node.input(2) : node.emit(Kind::Mul, node.input(2), node.scalar(beta)));
    }
}

void batchNorm(SourceNode& node) {
    node.ignore("momentum");
    node.requireDefault("spatial", 1);
    node.requireDefault("training_mode");
    node.batchNorm(node.input(0), {node.input(1), node.input(2), node.input(3), node.input(4)},
                   node.number("epsilon", 1e-5F));
}

void instanceNorm(SourceNode& node) {
    const ValueId normal = node.emit(op::LayerNorm{2, node.number("epsilon", 1e-5F)}, {node.input(0)});
    node.emit(op::ChannelAffine{}, {normal, node.input(1), node.input(2)});
}

void layerNorm(SourceNode& node) {
    node.requireDefault("stash_type", 1);
    node.emit(op::LayerNorm{node.integer("axis", -1), node.number("epsilon", 1e-5F)});
}

template <bool kLogarithm>
void softmax(SourceNode& node) {
    const bool flattens = node.opset() < 13;
    node.emit(op::Softmax{node.integer("axis", flattens ? 1 : -1), flattens, kLogarithm});
}

/// Axes moved from an attribute to the second input, in opset 13 or 18.
ValueId axesOf(SourceNode& node, const std::string& attribute = "axes") {
    const std::optional<std::vector<Dim>> axes = node.take<std::vector<Dim>>(attribute);
    return axes ? node.list(*axes) : node.input(1);
}

template <op::Reduce::Kind kKind>
void reduce(SourceNode& node) {
    op::Reduce reduction{kKind, node.integers("axes"), node.flag("keepdims", true)};
    if (node.input(1) != kAbsent) {
        const Tensor* axes = node.constantInput(1);
        if (axes == nullptr) {
            refuse("axes that are computed");
        }
        reduction.axes.assign(axes->ints().begin(), axes->ints().end());
    }
    if (node.flag("noop_with_empty_axes")) {
        reduction.firstAxis = std::numeric_limits<Dim>::max();
    }
    node.emit(reduction, {node.input(0)});
}

template <bool kSmallest>
void argExtreme(SourceNode& node) {
    node.emit(op::ArgExtreme{node.integer("axis", 0), node.flag("keepdims", true), kSmallest,
                             node.flag("select_last_index")});
}

/// Upsample, and Resize in opset 10.
void resizeByScales(SourceNode& node) {
    using Resize = op::Resize;
    const std::vector<float> stated = node.numbers("scales");
    const Tensor* given = node.constantInput(1);
    const auto mode = node.choice<Resize::Mode>(
        "mode",
        {{"nearest", Resize::Mode::Nearest}, {"linear", Resize::Mode::Linear}, {"bilinear", Resize::Mode::Linear}});
    // As in ONNX Runtime, since the standard does not say.
    const bool shrinks =
        given != nullptr && std::ranges::any_of(given->floats(), [](float scale) { return scale < 1; });
    node.emit(Resize{mode, Resize::Coordinates::Asymmetric, shrinks ? Resize::Rounding::Ceil : Resize::Rounding::Floor},
              {node.input(0), stated.empty() ? node.input(1) : node.floats(stated), kAbsent});
}

void resize(SourceNode& node) {
    if (node.opset() < 11) {
        return resizeByScales(node);
    }
    using Resize = op::Resize;
    using enum Resize::Coordinates;
    using enum Resize::Rounding;
    const Resize resizing{
        node.choice<Resize::Mode>("mode", {{"nearest", Resize::Mode::Nearest}, {"linear", Resize::Mode::Linear}}),
        node.choice<Resize::Coordinates>("coordinate_transformation_mode", {{"half_pixel", HalfPixel},
                                                                            {"pytorch_half_pixel", PyTorchHalfPixel},
                                                                            {"align_corners", AlignCorners},
                                                                            {"asymmetric", Asymmetric}}),
        node.choice<Resize::Rounding>(
            "nearest_mode",
            {{"round_prefer_floor", HalfDown}, {"round_prefer_ceil", HalfUp}, {"floor", Floor}, {"ceil", Ceil}}),
        node.integers("axes")};
    node.choice<bool>("keep_aspect_ratio_policy", {{"stretch", true}});
    node.requireDefault("antialias");
    node.requireDefault("exclude_outside");
    node.ignore("cubic_coeff_a");       // For a mode that is refused above,
    node.ignore("extrapolation_value"); // as are this and the region of interest, input 1.
    node.emit(resizing, {node.input(0), node.input(2), node.input(3)});
}

void lstm(SourceNode& node) {
    using enum op::Lstm::Direction;
    if (node.input(4) != kAbsent) {
        refuse("sequence_lens");
    }
    if (node.input(7) != kAbsent) {
        refuse("peepholes");
    }
    const std::vector<std::string> usual{"Sigmoid", "Tanh", "Tanh", "Sigmoid", "Tanh", "Tanh"};
    const auto activations = node.take<std::vector<std::string>>("activations").value_or(usual);
    if (activations != usual && activations != std::vector(usual.begin(), usual.begin() + 3)) {
        refuse("other activations than the default");
    }
    node.ignore("hidden_size"); // The weights tell.
    node.requireDefault("input_forget");
    node.requireDefault("layout");
    node.emit(op::Lstm{node.choice<op::Lstm::Direction>(
                  "direction", {{"forward", Forward}, {"reverse", Reverse}, {"bidirectional", Both}})},
              {node.input(0), node.input(1), node.input(2), node.input(3), node.input(5), node.input(6)});
}

void split(SourceNode& node) {
    const auto parts = static_cast<Dim>(node.outputCount);
    require(parts > 0, "there are no outputs");
    node.requireDefault("num_outputs", parts);
    node.emit(op::Split{node.integer("axis", 0), parts}, {node.input(0), axesOf(node, "split")});
}

void pad(SourceNode& node) {
    takeAsInputs(node, {"pads", "value"});
    using enum op::Pad::Mode;
    const auto mode = node.choice<op::Pad::Mode>(
        "mode", {{"constant", Constant}, {"reflect", Reflect}, {"edge", Edge}, {"wrap", Wrap}});
    const Tensor* pads = node.constantInput(1);
    const bool mayCrop = pads == nullptr || pads->type() != DataType::Int ||
                         std::ranges::any_of(pads->ints(), [](Dim each) { return each < 0; });
    if (mode != Constant && mayCrop && node.input(1) != kAbsent) {
        // What a negative pad cuts off is not repeated at the other end.
        const ValueId cuts = node.emit(Kind::Min, node.input(1), node.list({0}));
        node.inputs[0] = node.emit(op::Pad{}, {node.input(0), cuts, kAbsent, node.input(3)});
        node.inputs[1] = node.emit(Kind::Max, node.input(1), node.list({0}));
    }
    node.emit(op::Pad{mode});
}

void spaceToDepth(SourceNode& node) {
    const Dim side = node.integer("blocksize", 0);
    require(side > 0, "its blocks have no size");
    const ValueId x = node.input(0);
    const ValueId block = node.list({side});
    const auto blocksAlong = [&](Dim axis) { return node.emit(Kind::Div, node.sizeOf(x, axis), block); };
    const ValueId rows = blocksAlong(2);
    const ValueId columns = blocksAlong(3);
    const ValueId split =
        node.emit(op::Reshape{}, {x, node.emit(op::Concat{0}, {node.list({0, 0}), rows, block, columns, block})});
    const ValueId moved = node.emit(op::Transpose{{0, 3, 5, 1, 2, 4}}, {split});
    node.emit(op::Reshape{}, {moved, node.emit(op::Concat{0}, {node.list({0, -1}), rows, columns})});
}

void gridSample(SourceNode& node) {
    node.choice<bool>("mode", {{"linear", true}, {"bilinear", true}});
    node.choice<bool>("padding_mode", {{"zeros", true}});
    node.emit(op::GridSample{node.flag("align_corners")});
}

void topK(SourceNode& node) {
    takeAsInputs(node, {"k"});
    node.ignore("sorted"); // A sorted result is valid either way.
    node.emit(op::TopK{node.integer("axis", -1), !node.flag("largest", true)});
}

/// Lists the kept boxes as rows of image, class and box.
void nonMaxSuppression(SourceNode& node) {
    const ValueId kept = node.emit(op::Suppress{node.flag("center_point_box")});
    const ValueId found = node.emit(op::NonZero{}, {node.emit(Kind::GreaterOrEqual, kept, node.list({0}))});
    const ValueId places = node.emit(op::Transpose{}, {found});
    const ValueId boxes = node.emit(op::Unsqueeze{}, {node.emit(op::GatherNd{}, {kept, places}), node.list({1})});
    node.emit(op::Concat{1}, {node.slice(places, 1, 0, 2), boxes});
}

/// For each place in the last two axes of `x`, its column less its row.
ValueId diagonalsOf(SourceNode& node, ValueId x) {
    const ValueId rows = node.emit(op::Unsqueeze{}, {node.positionsAlong(x, -2), node.list({1})});
    return node.emit(Kind::Sub, node.positionsAlong(x, -1), rows);
}

/// A column of zeros of whatever type `x` has, from padding an empty slice.
ValueId zerosLike(SourceNode& node, ValueId x) {
    return node.emit(op::Pad{}, {node.slice(x, -1, 0, 0), node.list({0, 1}), kAbsent, node.list({-1})});
}

void trilu(SourceNode& node) {
    const ValueId x = node.input(0);
    const ValueId inside = node.emit(node.flag("upper", true) ? Kind::GreaterOrEqual : Kind::LessOrEqual,
                                     diagonalsOf(node, x), node.input(1) != kAbsent ? node.input(1) : node.list({0}));
    node.emit(op::Where{}, {inside, x, zerosLike(node, x)});
}

void eyeLike(SourceNode& node) {
    const ValueId isOne = node.emit(Kind::Equal, diagonalsOf(node, node.input(0)), node.list({node.integer("k", 0)}));
    if (const std::optional<Dim> type = node.take<Dim>("dtype")) {
        node.emit(op::Cast{computedType(*type)}, {isOne});
        return;
    }
    const ValueId zeros = zerosLike(node, node.input(0));
    node.emit(op::Where{}, {isOne, node.emit(Kind::Pow, zeros, node.scalar(0)), zeros});
}

void oneHot(SourceNode& node) {
    const Dim axis = node.integer("axis", -1);
    require(std::abs(static_cast<double>(axis)) <= kMaxRank, "its axis is out of range");
    const auto whole = [&](std::size_t input) { return node.emit(op::Cast{DataType::Int}, {node.input(input)}); };
    const ValueId indices = node.emit(op::Unsqueeze{}, {whole(0), node.list({axis})});
    const ValueId depth = node.reshape(whole(1), {1});
    ValueId classes = node.emit(op::Range{}, {node.list({0}), depth, node.list({1})});
    if (axis != -1) { // They need a 1 for each later axis.
        const ValueId later = node.emit(op::ShapeOf{axis + 1}, {indices});
        const ValueId ones = node.emit(op::Expand{}, {node.list({1}), node.emit(op::ShapeOf{}, {later})});
        classes = node.emit(op::Reshape{}, {classes, node.emit(op::Concat{0}, {depth, ones})});
    }
    const ValueId isChosen = node.emit(Kind::Or, node.emit(Kind::Equal, indices, classes),
                                       node.emit(Kind::Equal, indices, node.emit(Kind::Sub, classes, depth)));
    node.emit(op::Where{}, {isChosen, node.slice(node.input(2), 0, 1, 2), node.slice(node.input(2), 0, 0, 1)});
}

void scatterElements(SourceNode& node) {
    using enum op::ScatterElements::Reduction;
    node.emit(op::ScatterElements{
        node.integer("axis", 0),
        node.choice<op::ScatterElements::Reduction>(
            "reduction", {{"none", None}, {"add", Add}, {"mul", Mul}, {"min", Min}, {"max", Max}})});
}

Subgraph subgraphOf(SourceNode& node, const char* name) {
    const auto subgraph = node.take<std::shared_ptr<Subgraph>>(name).value_or(nullptr);
    require(subgraph != nullptr, "its ", name, " is missing");
    return std::move(*subgraph);
}

void loop(SourceNode& node) {
    node.inputs.resize(std::max(node.inputs.size(), op::Loop::kFirstCarried), kAbsent);
    node.emitLoop(subgraphOf(node, "body"), node.inputs);
}

} // namespace

Translation translationOf(const std::string& type) {
    using Reduction = op::Reduce::Kind;
    using Pooling = op::Pool::Kind;
    static const std::unordered_map<std::string_view, Translation> kTranslations{
        {"Abs", unary<Function::Abs>},
        {"Add", binary<Kind::Add>},
        {"And", binary<Kind::And>},
        {"ArgMax", argExtreme<false>},
        {"ArgMin", argExtreme<true>},
        {"AveragePool",
         [](SourceNode& n) { pool(n, n.flag("count_include_pad") ? Pooling::AverageWithPadding : Pooling::Average); }},
        {"BatchNormalization", batchNorm},
        {"Cast", cast},
        {"Ceil", unary<Function::Ceil>},
        {"Clip", clip},
        {"Concat", [](SourceNode& n) { n.emit(op::Concat{n.integer("axis", 0)}); }},
        {"Constant", constant},
        {"ConstantOfShape", constantOfShape},
        {"Conv", conv},
        {"ConvTranspose", convTranspose},
        {"Cos", unary<Function::Cos>},
        {"CumSum",
         [](SourceNode& n) {
             n.emit(op::CumSum{n.flag("exclusive"), n.flag("reverse")});
         }},
        {"Div", binary<Kind::Div>},
        {"Dropout", dropout},
        {"Einsum", translateEinsum},
        {"Elu",
         [](SourceNode& n) {
             n.emit(op::Unary{{Function::Elu, n.number("alpha", 1)}});
         }},
        {"Equal", binary<Kind::Equal>},
        {"Erf", unary<Function::Erf>},
        {"Exp", unary<Function::Exp>},
        {"Expand", direct<op::Expand>},
        {"EyeLike", eyeLike},
        {"Flatten", [](SourceNode& n) { n.emit(op::Flatten{n.integer("axis", 1)}); }},
        {"Floor", unary<Function::Floor>},
        {"Gather", [](SourceNode& n) { n.emit(op::Gather{n.integer("axis", 0)}); }},
        {"GatherElements", [](SourceNode& n) { n.emit(op::GatherElements{n.integer("axis", 0)}); }},
        {"GatherND",
         [](SourceNode& n) {
             n.requireDefault("batch_dims");
             n.emit(op::GatherNd{});
         }},
        {"Gelu",
         [](SourceNode& n) {
             n.emit(op::Unary{
                 {n.choice<Function>("approximate", {{"none", Function::Gelu}, {"tanh", Function::GeluTanh}})}});
         }},
        {"Gemm", gemm},
        {"GlobalAveragePool", [](SourceNode& n) { n.emit(op::Reduce{.kind = Reduction::Mean, .firstAxis = 2}); }},
        {"GlobalMaxPool", [](SourceNode& n) { n.emit(op::Reduce{.kind = Reduction::Max, .firstAxis = 2}); }},
        {"Greater", binary<Kind::Greater>},
        {"GreaterOrEqual", binary<Kind::GreaterOrEqual>},
        {"GridSample", gridSample},
        {"HardSigmoid",
         [](SourceNode& n) {
             n.emit(op::Unary{{Function::HardSigmoid, n.number("alpha", 0.2F), n.number("beta", 0.5F)}});
         }},
        {"HardSwish",
         [](SourceNode& n) {
             n.emit(op::Unary{{Function::HardSwish, 1.0F / 6, 0.5F}});
         }},
        {"Identity", identity},
        {"If", [](SourceNode& n) { n.emitIf(n.input(0), subgraphOf(n, "then_branch"), subgraphOf(n, "else_branch")); }},
        {"InstanceNormalization", instanceNorm},
        {"IsNaN",
         [](SourceNode& n) { n.emit(op::Unary{{Function::Not}}, {n.emit(Kind::Equal, n.input(0), n.input(0))}); }},
        {"LSTM", lstm},
        {"LayerNormalization", layerNorm},
        {"LeakyRelu",
         [](SourceNode& n) {
             n.emit(op::Unary{{Function::LeakyRelu, n.number("alpha", 0.01F)}});
         }},
        {"Less", binary<Kind::Less>},
        {"LessOrEqual", binary<Kind::LessOrEqual>},
        {"Log", unary<Function::Log>},
        {"LogSoftmax", softmax<true>},
        {"Loop", loop},
        {"MatMul",
         [](SourceNode& n) {
             n.emit(op::MatMul{}, {n.input(0), n.input(1)});
         }},
        {"Max", variadic<Kind::Max>},
        {"MaxPool", [](SourceNode& n) { pool(n, Pooling::Max); }},
        {"Min", variadic<Kind::Min>},
        {"Mish", unary<Function::Mish>},
        {"Mod", [](SourceNode& n) { n.emit(op::Binary{n.flag("fmod") ? Kind::FMod : Kind::Mod}); }},
        {"Mul", binary<Kind::Mul>},
        {"Neg", unary<Function::Neg>},
        {"NonMaxSuppression", nonMaxSuppression},
        {"NonZero", direct<op::NonZero>},
        {"Not", unary<Function::Not>},
        {"OneHot", oneHot},
        {"Or", binary<Kind::Or>},
        {"PRelu", binary<Kind::PRelu>},
        {"Pad", pad},
        {"Pow", binary<Kind::Pow>},
        {"Range", direct<op::Range>},
        {"Reciprocal", unary<Function::Reciprocal>},
        {"ReduceL2", reduce<Reduction::L2>},
        {"ReduceMax", reduce<Reduction::Max>},
        {"ReduceMean", reduce<Reduction::Mean>},
        {"ReduceMin", reduce<Reduction::Min>},
        {"ReduceProd", reduce<Reduction::Product>},
        {"ReduceSum", reduce<Reduction::Sum>},
        {"Relu", unary<Function::Relu>},
        {"Reshape", [](SourceNode& n) { n.emit(op::Reshape{!n.flag("allowzero")}); }},
        {"Resize", resize},
        {"Round", unary<Function::Round>},
        {"Scatter", scatterElements},
        {"ScatterElements", scatterElements},
        {"ScatterND",
         [](SourceNode& n) {
             n.choice<bool>("reduction", {{"none", true}});
             n.emit(op::ScatterNd{});
         }},
        {"Shape",
         [](SourceNode& n) {
             n.emit(op::ShapeOf{n.integer("start", 0), n.integer("end", op::ShapeOf{}.end)});
         }},
        {"Sigmoid", unary<Function::Sigmoid>},
        {"Sign", unary<Function::Sign>},
        {"Sin", unary<Function::Sin>},
        {"Size",
         [](SourceNode& n) {
             n.emit(op::Reduce{.kind = Reduction::Product, .keepDims = false}, {n.emit(op::ShapeOf{})});
         }},
        {"Slice",
         [](SourceNode& n) {
             takeAsInputs(n, {"starts", "ends", "axes"});
             n.emit(op::Slice{});
         }},
        {"Softmax", softmax<false>},
        {"Softplus", unary<Function::Softplus>},
        {"SpaceToDepth", spaceToDepth},
        {"Split", split},
        {"Sqrt", unary<Function::Sqrt>},
        {"Squeeze",
         [](SourceNode& n) {
             n.emit(op::Squeeze{}, {n.input(0), axesOf(n)});
         }},
        {"Sub", binary<Kind::Sub>},
        {"Sum", variadic<Kind::Add>},
        {"Swish",
         [](SourceNode& n) {
             n.number("alpha", 1) == 1 ? unary<Function::Swish>(n) : refuse("an alpha other than 1");
         }},
        {"Tanh", unary<Function::Tanh>},
        {"Tile", direct<op::Tile>},
        {"TopK", topK},
        {"Transpose", [](SourceNode& n) { n.emit(op::Transpose{n.integers("perm")}); }},
        {"Trilu", trilu},
        {"Unsqueeze",
         [](SourceNode& n) {
             n.emit(op::Unsqueeze{}, {n.input(0), axesOf(n)});
         }},
        {"Upsample", resizeByScales},
        {"Where", direct<op::Where>},
        {"Xor", binary<Kind::Xor>},
    };
    const auto found = kTranslations.find(type);
    return found != kTranslations.end() ? found->second : nullptr;
}

} // namespace glyphscope::onnx_import
