#include "core/graph/shape_rules.h"

#include "core/base/error.h"
#include "core/graph/op_geometry.h"

#include <cmath>

namespace glyphscope {
namespace {

using Outputs = std::vector<TensorInfo>;

class Inputs {
public:
    explicit Inputs(std::span<const TensorInfo* const> all) : all_(all) {}

    std::size_t size() const { return all_.size(); }
    bool has(std::size_t index) const { return index < all_.size() && all_[index] != nullptr; }

    const TensorInfo& operator[](std::size_t index) const {
        require(has(index), "input ", index, " is missing");
        return *all_[index];
    }
    const Shape& ofType(std::size_t index, DataType type) const {
        const TensorInfo& input = (*this)[index];
        require(input.type == type, "input ", index, " must be ", nameOf(type));
        return input.shape;
    }
    const Shape& floats(std::size_t index) const { return ofType(index, DataType::Float); }

    void requireShapeIfGiven(std::size_t index, std::initializer_list<Dim> shape) const {
        if (has(index) && !std::ranges::equal(floats(index), shape)) {
            fail(ErrorKind::BadModel, "input ", index, " must have shape ", toString(shape));
        }
    }

    /// The contents of an input that decides the output's shape.
    const Tensor& known(std::size_t index) const {
        const TensorPtr& contents = (*this)[index].known;
        if (!contents) {
            fail(ErrorKind::Unsupported, "input ", index, " makes the output's shape depend on the data");
        }
        return *contents;
    }
    const Tensor* knownIfGiven(std::size_t index) const { return has(index) ? &known(index) : nullptr; }
    Shape list(std::size_t index) const {
        const std::span<const Dim> values = known(index).ints();
        return {values.begin(), values.end()};
    }

private:
    std::span<const TensorInfo* const> all_;
};

Outputs single(DataType type, Shape shape) {
    Outputs outputs(1); // A braced list would copy the shape.
    outputs.front() = {type, std::move(shape)};
    return outputs;
}

Outputs withEpilogue(const Inputs& in, Shape product, Dim channels) {
    in.requireShapeIfGiven(Epilogue::kBiasInput, {channels});
    return single(DataType::Float, in.has(Epilogue::kResidualInput) && in.floats(Epilogue::kResidualInput) != product
                                       ? broadcast(product, in.floats(Epilogue::kResidualInput))
                                       : std::move(product));
}

const Shape& convolutionWeights(const Inputs& in, Dim groups) {
    const Shape& weights = in.floats(1);
    require(weights.size() == 4 && elementCount(weights) > 0, "the weights must have 4 dimensions, none of them 0");
    require(groups > 0 && weights[0] % groups == 0, "the weights do not divide into ", groups, " groups");
    return weights;
}

Outputs rule(const op::Conv& conv, const Inputs& in) {
    const Shape& x = in.floats(0);
    const Shape& weights = convolutionWeights(in, conv.groups);
    const Sweeps sweeps = sweepsOf(conv.window, kernelOf(weights), x);
    require(x[1] == weights[1] * conv.groups, "the weights expect ", weights[1] * conv.groups, " channels");
    return withEpilogue(in, {x[0], weights[0], sweeps.y.output, sweeps.x.output}, weights[0]);
}

Outputs rule(const op::ConvTranspose& conv, const Inputs& in) {
    const Shape& x = in.floats(0);
    const Shape& weights = convolutionWeights(in, conv.groups);
    const Sweeps sweeps = sweepsOf(conv, kernelOf(weights), x);
    require(x[1] == weights[0], "the weights expect ", weights[0], " channels");
    const Dim channels = weights[1] * conv.groups;
    return withEpilogue(in, {x[0], channels, sweeps.y.output, sweeps.x.output}, channels);
}

Outputs rule(const op::MatMul& matMul, const Inputs& in) {
    const Shape& a = in.floats(0);
    if (const Shape& b = in.floats(1);
        b.size() == 2 && !matMul.transposeA && !matMul.transposeB && !a.empty() && a.back() == b[0]) {
        Shape rows = a; // A linear layer, which is common enough to be spared the work of broadcasting.
        rows.back() = b[1];
        return withEpilogue(in, std::move(rows), b[1]);
    }
    const ProductGeometry product = productGeometry(matMul, in.floats(0), in.floats(1));
    return withEpilogue(in, product.output, product.columns);
}

Outputs rule(const op::ExpandProject& /*pair*/, const Inputs& in) {
    const Shape& x = in.floats(0);
    const Shape& project = in.floats(op::ExpandProject::kProjectInput);
    const Shape& expand = convolutionWeights(in, 1);
    require(x.size() == 4 && expand == Shape{expand[0], x[1], 1, 1}, "the weights expect ", expand[1], " channels");
    require(!project.empty() && project == Shape{project[0], expand[0], 1, 1}, "the weights do not fit the input");
    in.requireShapeIfGiven(op::ExpandProject::kHiddenBiasInput, {expand[0]});
    return withEpilogue(in, {x[0], project[0], x[2], x[3]}, project[0]);
}

Outputs rule(const op::Attention& attention, const Inputs& in) {
    AttentionInputs shapes{};
    for (std::size_t input = 0; input < shapes.size(); ++input) {
        shapes.at(input) = in.has(input) ? &in.floats(input) : nullptr;
    }
    return single(DataType::Float, attentionGeometry(attention, shapes).output);
}

Outputs rule(const op::Pool& pool, const Inputs& in) {
    const Shape& x = in.floats(0);
    const Sweeps sweeps = sweepsOf(pool.window, pool.kernel, x);
    return single(DataType::Float, {x[0], x[1], sweeps.y.output, sweeps.x.output});
}

Outputs rule(const op::Unary& unary, const Inputs& in) {
    using enum Function;
    const Function function = unary.activation.function;
    const bool takesIntegers = function == Neg || function == Abs || function == Sign || function == Relu;
    DataType type = function == Not ? DataType::Bool : DataType::Float;
    if (function == Identity || (takesIntegers && in[0].type == DataType::Int)) {
        type = in[0].type;
    }
    return single(type, in.ofType(0, type));
}

Outputs rule(const op::Binary& binary, const Inputs& in) {
    using enum op::Binary::Kind;
    const DataType type = in[0].type;
    const bool logical = binary.kind == And || binary.kind == Or || binary.kind == Xor;
    require(binary.kind == Equal || logical == (type == DataType::Bool), "the inputs may not be ", nameOf(type));
    const Shape& second = binary.kind == Pow ? in[1].shape : in.ofType(1, type);
    return single(binary.kind >= Equal ? DataType::Bool : type, broadcast(in[0].shape, second));
}

Outputs rule(const op::Where& /*where*/, const Inputs& in) {
    return single(in[1].type,
                  broadcast(in.ofType(0, DataType::Bool), broadcast(in[1].shape, in.ofType(2, in[1].type))));
}

Outputs rule(const op::Cast& cast, const Inputs& in) {
    return single(cast.to, in[0].shape);
}

Outputs rule(const op::ChannelAffine& /*affine*/, const Inputs& in) {
    const Shape& x = in.floats(0);
    const Shape channels{x[axisIndex(1, x.size())]};
    require(in.floats(1) == channels && in.floats(2) == channels,
            "one scale and one shift are needed for each channel");
    return single(DataType::Float, x);
}

Outputs rule(const op::LayerNorm& norm, const Inputs& in) {
    const Shape& x = in.floats(0);
    axisIndex(norm.axis, x.size());
    for (const std::size_t index : {1, 2}) {
        require(!in.has(index) || broadcast(x, in.floats(index)) == x, "input ", index, " is larger than the data");
    }
    return single(DataType::Float, x);
}

Outputs rule(const op::Softmax& softmax, const Inputs& in) {
    axisIndex(softmax.axis, in[0].shape.size());
    return single(DataType::Float, in.floats(0));
}

Shape reducedShape(const Shape& input, const op::Reduce& reduce) {
    const std::vector<bool> reduced = reducedAxes(reduce, input.size());
    Shape output;
    for (std::size_t axis = 0; axis < input.size(); ++axis) {
        if (!reduced[axis] || reduce.keepDims) {
            output.push_back(reduced[axis] ? 1 : input[axis]);
        }
    }
    return output;
}

Outputs rule(const op::Reduce& reduce, const Inputs& in) {
    return single(in[0].type, reducedShape(in[0].shape, reduce));
}

Outputs rule(const op::CumSum& /*sum*/, const Inputs& in) {
    require(elementCount(in.ofType(1, DataType::Int)) == 1, "input ", 1, " must be one value");
    return single(in[0].type, in[0].shape);
}

Outputs rule(const op::ArgExtreme& extreme, const Inputs& in) {
    const Shape& x = in[0].shape;
    require(x[axisIndex(extreme.axis, x.size())] > 0, "the axis is empty");
    return single(DataType::Int, reducedShape(x, {.axes = {extreme.axis}, .keepDims = extreme.keepDims}));
}

Outputs rule(const op::BestClass& best, const Inputs& in) {
    const Shape& x = in.floats(0);
    require(!x.empty() && x.back() > 0, "there are no classes");
    Dim classes = x.back();
    if (in.has(1)) {
        const Shape& weights = in.floats(1);
        require(weights.size() == 2 && weights[0] == x.back() && weights[1] > 0, "the weights do not fit the input");
        classes = weights[1];
        in.requireShapeIfGiven(Epilogue::kBiasInput, {classes});
    }
    require(!in.has(op::BestClass::kAllowedInput) ||
                in.ofType(op::BestClass::kAllowedInput, DataType::Bool) == Shape{classes},
            "one flag is needed for each class");
    require(best.ranked >= 0 && best.ranked <= op::BestClass::kMostRanked && best.blank >= 0 && best.blank < classes,
            "it ranks too many classes, or its blank is no class");
    Shape rows(x.begin(), x.end() - 1);
    if (best.ranked > 0) {
        rows.push_back(best.places());
    }
    return {{DataType::Int, rows}, {DataType::Float, rows}};
}

Outputs rule(const op::TopK& top, const Inputs& in) {
    Shape output = in[0].shape;
    Dim& length = output[axisIndex(top.axis, output.size())];
    const Shape count = in.list(1);
    require(count.size() == 1 && count[0] >= 0 && count[0] <= length, "k must be one number from 0 to ", length);
    length = count[0];
    return {{in[0].type, output}, {DataType::Int, output}};
}

Outputs rule(const op::Suppress& /*suppress*/, const Inputs& in) {
    const Shape& scores = in.floats(1);
    require(scores.size() == 3 && in.floats(0) == Shape{scores[0], scores[2], 4}, "the boxes do not fit the scores");
    const Shape most = in.has(2) ? in.list(2) : Shape{0};
    require(most.size() == 1, "the number of boxes to keep must be one value");
    for (const std::size_t index : {3, 4}) {
        require(!in.has(index) || elementCount(in.floats(index)) == 1, "input ", index, " must be one value");
    }
    return single(DataType::Int, {scores[0], scores[1], std::clamp<Dim>(most[0], 0, scores[2])});
}

Outputs rule(const op::NonZero& /*nonZero*/, const Inputs& in) {
    const Tensor& x = in.known(0);
    Dim count = x.count();
    withElementType(x.type(), [&]<typename T>(T zero) { count -= std::ranges::count(x.values<T>(), zero); });
    return single(DataType::Int, {static_cast<Dim>(x.rank()), count});
}

Outputs rule(const op::GridSample& /*sample*/, const Inputs& in) {
    const Shape& x = in.floats(0);
    const Shape& grid = in.floats(1);
    require(x.size() == 4 && x[2] * x[3] > 0 && grid.size() == 4 && grid[0] == x[0] && grid[3] == 2,
            "the grid must hold a pair of coordinates for each output pixel of each image");
    return single(DataType::Float, {x[0], x[1], grid[1], grid[2]});
}

Outputs rule(const op::Resize& resize, const Inputs& in) {
    Shape output;
    for (const ResizedAxis& axis : resizedAxes(resize, in.floats(0), in.knownIfGiven(1), in.knownIfGiven(2))) {
        output.push_back(axis.output);
    }
    return single(DataType::Float, output);
}

Outputs rule(const op::Lstm& lstm, const Inputs& in) {
    const Shape& x = in.floats(0);
    require(x.size() == 3 && in.floats(1).size() == 3 && in.floats(2).size() == 3,
            "the input and the weights must have 3 dimensions");
    const Dim directions = lstm.directionCount();
    const Dim hidden = in[2].shape[2];
    const Shape state{directions, x[1], hidden};
    require(elementCount(x) > 0 && hidden > 0, "the input or the state is empty");
    in.requireShapeIfGiven(1, {directions, 4 * hidden, x[2]});
    in.requireShapeIfGiven(2, {directions, 4 * hidden, hidden});
    in.requireShapeIfGiven(3, {directions, 8 * hidden});
    in.requireShapeIfGiven(4, {directions, x[1], hidden});
    in.requireShapeIfGiven(5, {directions, x[1], hidden});
    return {{DataType::Float, {x[0], directions, x[1], hidden}}, {DataType::Float, state}, {DataType::Float, state}};
}

Outputs rule(const op::Reshape& reshape, const Inputs& in) {
    const Shape& x = in[0].shape;
    Shape output = in.list(1);
    for (std::size_t axis = 0; axis < output.size(); ++axis) {
        if (output[axis] == 0 && reshape.zeroCopiesInput) {
            output[axis] = x[axisIndex(static_cast<Dim>(axis), x.size())];
        }
    }
    if (const auto open = std::ranges::find(output, -1); open != output.end()) {
        *open = 1;
        *open = elementCount(x) / std::max<Dim>(elementCount(output), 1);
    }
    if (elementCount(output) != elementCount(x)) {
        fail(ErrorKind::BadModel, "the elements do not fit shape ", toString(in.list(1)));
    }
    return single(in[0].type, output);
}

Outputs rule(const op::Flatten& flatten, const Inputs& in) {
    const Shape& x = in[0].shape;
    const std::size_t axis = flatten.axis == std::ssize(x) ? x.size() : axisIndex(flatten.axis, x.size());
    return single(in[0].type, {elementCount(x, 0, axis), elementCount(x, axis, x.size())});
}

Outputs rule(const op::Squeeze& /*squeeze*/, const Inputs& in) {
    Shape output = in[0].shape;
    if (in.has(1) && in.known(1).count() > 0) {
        for (const Dim axis : in.list(1)) {
            require(output[axisIndex(axis, output.size())] == 1, "axis ", axis, " is not of size 1");
        }
        output = reducedShape(output, {.axes = in.list(1), .keepDims = false});
    } else {
        std::erase(output, 1);
    }
    return single(in[0].type, output);
}

Outputs rule(const op::Unsqueeze& /*unsqueeze*/, const Inputs& in) {
    Shape output = in[0].shape;
    Shape axes = in.list(1);
    for (Dim& axis : axes) {
        axis = static_cast<Dim>(axisIndex(axis, output.size() + axes.size()));
    }
    std::ranges::sort(axes);
    require(std::ranges::adjacent_find(axes) == axes.end(), "an axis is named twice");
    for (const Dim axis : axes) {
        output.insert(output.begin() + axis, 1);
    }
    return single(in[0].type, output);
}

Outputs rule(const op::Transpose& transpose, const Inputs& in) {
    return single(in[0].type, permuted(in[0].shape, transposeOrder(transpose, in[0].shape.size())));
}

Outputs rule(const op::Concat& concat, const Inputs& in) {
    Shape output = in[0].shape;
    const std::size_t axis = axisIndex(concat.axis, output.size());
    for (std::size_t index = 1; index < in.size(); ++index) {
        Shape part = in.ofType(index, in[0].type);
        require(part.size() == output.size(), "the inputs differ in rank");
        output[axis] = part[axis] = output[axis] + part[axis];
        require(part == output, "the inputs differ outside axis ", axis);
    }
    return single(in[0].type, output);
}

Outputs rule(const op::Split& split, const Inputs& in) {
    const std::size_t axis = axisIndex(split.axis, in[0].shape.size());
    Dim left = in[0].shape[axis];
    const Shape sizes = in.has(1) ? in.list(1) : Shape(split.parts, ceilDiv(left, split.parts));
    require(std::ssize(sizes) == split.parts, "one size is needed for each output");
    Outputs parts;
    for (const Dim wanted : sizes) {
        const Dim size = in.has(1) ? wanted : std::min(wanted, left);
        require(size >= 0 && size <= left, "the sizes do not add up to the axis");
        parts.push_back({in[0].type, in[0].shape});
        parts.back().shape[axis] = size;
        left -= size;
    }
    require(left == 0, "the sizes do not add up to the axis");
    return parts;
}

Outputs rule(const op::Slice& /*slice*/, const Inputs& in) {
    return single(in[0].type,
                  sliceGeometry(in[0].shape, in.known(1), in.known(2), in.knownIfGiven(3), in.knownIfGiven(4)).output);
}

Outputs rule(const op::Gather& gather, const Inputs& in) {
    Shape output = in[0].shape;
    const Shape& indices = in.ofType(1, DataType::Int);
    const auto axis = static_cast<Dim>(axisIndex(gather.axis, output.size()));
    output.insert(output.erase(output.begin() + axis), indices.begin(), indices.end());
    return single(in[0].type, output);
}

Outputs rule(const op::GatherElements& gather, const Inputs& in) {
    const Shape& indices = in.ofType(1, DataType::Int);
    Shape bounds = in[0].shape;
    bounds[axisIndex(gather.axis, bounds.size())] = kMaxElements;
    require(std::ranges::equal(indices, bounds, std::less_equal{}), "the indices do not fit the data");
    return single(in[0].type, indices);
}

/// The shape of what the rows of input 1 pick from input 0.
Shape pickedShape(const Inputs& in) {
    Shape picked = in.ofType(1, DataType::Int);
    const Shape& x = in[0].shape;
    require(!picked.empty() && picked.back() > 0 && picked.back() <= std::ssize(x), "the indices do not fit the data");
    const Dim depth = picked.back();
    picked.pop_back();
    picked.insert(picked.end(), x.begin() + depth, x.end());
    return picked;
}

Outputs rule(const op::GatherNd& /*gather*/, const Inputs& in) {
    return single(in[0].type, pickedShape(in));
}

Outputs rule(const op::ScatterNd& /*scatter*/, const Inputs& in) {
    require(in.ofType(2, in[0].type) == pickedShape(in), "the updates do not fit the indices");
    return single(in[0].type, in[0].shape);
}

Outputs rule(const op::ScatterElements& scatter, const Inputs& in) {
    require(in.ofType(2, in[0].type) == rule(op::GatherElements{scatter.axis}, in).front().shape,
            "the updates do not fit the indices");
    return single(in[0].type, in[0].shape);
}

Outputs rule(const op::Einsum& einsum, const Inputs& in) {
    require(in[0].type != DataType::Bool, "the inputs may not be ", nameOf(in[0].type));
    std::vector<Shape> shapes(in.size());
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        shapes[index] = in.ofType(index, in[0].type);
    }
    return single(in[0].type, einsumGeometry(einsum, shapes).output);
}

Outputs rule(const op::Expand& /*expand*/, const Inputs& in) {
    return single(in[0].type, broadcast(in[0].shape, in.list(1)));
}

Outputs rule(const op::Tile& /*tile*/, const Inputs& in) {
    Shape output = in.list(1);
    require(output.size() == in[0].shape.size(), "one count is needed for each axis");
    for (std::size_t axis = 0; axis < output.size(); ++axis) {
        output[axis] = elementCount(Shape{output[axis], in[0].shape[axis]});
    }
    return single(in[0].type, output);
}

Outputs rule(const op::Pad& pad, const Inputs& in) {
    Shape output = in[0].shape;
    require(pad.mode == op::Pad::Mode::Constant || elementCount(output) > 0, "the input is empty");
    require(!in.has(2) || elementCount(in.ofType(2, in[0].type)) == 1, "the padding must be one value");
    const Shape pads = padsPerAxis(output.size(), in.known(1), in.knownIfGiven(3));
    for (std::size_t axis = 0; axis < output.size(); ++axis) {
        output[axis] += pads[axis] + pads[output.size() + axis];
    }
    return single(in[0].type, output);
}

Outputs rule(const op::Range& /*range*/, const Inputs& in) {
    const DataType type = in[0].type;
    const auto number = [&](std::size_t index) {
        const Tensor& value = in.known(index);
        require(value.count() == 1, "input ", index, " must be one value");
        return type == DataType::Float ? value.floats()[0] : static_cast<double>(value.ints()[0]);
    };
    const double count = std::ceil((number(1) - number(0)) / number(2));
    require(std::isfinite(count) && count <= kMaxElements, "the range is endless or too long");
    return single(type, {static_cast<Dim>(std::max(count, 0.0))});
}

Outputs rule(const op::ShapeOf& shapeOf, const Inputs& in) {
    const Shape& x = in[0].shape;
    const auto bound = [rank = std::ssize(x)](Dim axis) {
        return std::clamp<Dim>(axis < 0 ? axis + rank : axis, 0, rank);
    };
    const Dim start = bound(shapeOf.start);
    const Shape part(x.begin() + start, x.begin() + std::max(start, bound(shapeOf.end)));
    return {TensorInfo::of(std::make_shared<const Tensor>(Tensor::list(part)))};
}

template <typename T, typename... Types>
constexpr bool kIsOneOf = (std::is_same_v<T, Types> || ...);

template <typename T>
    requires kIsOneOf<T, op::Loop, op::If>
Outputs rule(const T& /*control*/, const Inputs& /*in*/) {
    fail(ErrorKind::Unsupported, "its shapes are known only once it has run");
}

} // namespace

bool decidesShape(const Op& operation, std::size_t input) {
    return std::visit(
        [input]<typename T>(const T&) {
            if constexpr (kIsOneOf<T, op::Reshape, op::Squeeze, op::Unsqueeze, op::Split, op::Slice, op::Expand,
                                   op::Tile, op::Pad, op::Resize, op::TopK>) {
                return input > 0;
            } else {
                return kIsOneOf<T, op::Range, op::NonZero> || (std::is_same_v<T, op::Suppress> && input == 2);
            }
        },
        operation);
}

std::vector<TensorInfo> applyShapeRule(const Op& operation, std::span<const TensorInfo* const> inputs) {
    Outputs outputs = std::visit([&](const auto& typed) { return rule(typed, Inputs(inputs)); }, operation);
    for (const TensorInfo& output : outputs) {
        require(output.shape.size() <= kMaxRank, "the output has more than ", kMaxRank, " dimensions");
        elementCount(output.shape);
    }
    return outputs;
}

} // namespace glyphscope
