#pragma once

// The operator set. Meanings follow ONNX unless a comment says otherwise; "?" marks an optional input.

#include "core/graph/tensor.h"

#include <array>
#include <limits>
#include <string_view>
#include <variant>

namespace glyphscope {

struct Graph;

/// Functions of one element. Those up to Mish are activations, which an Epilogue may hold, and so is Lookup.
enum class Function {
    Identity,
    Relu,
    LeakyRelu, ///< Slope alpha below zero.
    Clip,      ///< To [alpha, beta].
    Sigmoid,
    Tanh,
    HardSigmoid, ///< alpha * x + beta, clipped to [0, 1].
    HardSwish,   ///< x * HardSigmoid(x).
    Swish,
    Gelu,
    GeluTanh,
    Quantise, ///< To the nearest of the 256 multiples of alpha from beta * alpha on.
    Mish,
    Elu,
    Softplus,
    Erf,
    Exp,
    Log,
    Sqrt,
    Reciprocal,
    Neg,
    Abs,
    Sign,
    Floor,
    Ceil,
    Round,
    Sin,
    Cos,
    Not,
    Lookup, ///< Quantise, and then the table's entry for that multiple. See Device::looksUpActivations().
};

struct Activation {
    using Table = std::array<float, 256>;

    Function function = Function::Identity;
    float alpha = 0;
    float beta = 0;
    std::shared_ptr<const Table> table{};

    bool isIdentity() const { return function == Function::Identity; }
    bool fitsEpilogue() const { return function <= Function::Mish || function == Function::Lookup; }
};

/// What follows a convolution or matrix product in the same pass over memory:
///     y = afterResidual(activation(product + bias) * scale + shift + residual)
/// The bias holds one value per output channel or column. The residual broadcasts, as in an Add.
struct Epilogue {
    static constexpr std::size_t kBiasInput = 2;
    static constexpr std::size_t kResidualInput = 3;

    Activation activation{};
    float scale = 1;
    float shift = 0;
    Activation afterResidual{};

    bool rescales() const { return scale != 1 || shift != 0; }
    bool isEmpty() const { return activation.isIdentity() && !rescales() && afterResidual.isIdentity(); }
};

/// Height, then width.
using Pair = std::array<Dim, 2>;

/// How a kernel slides over the last two dimensions of an NCHW tensor.
struct Window {
    enum class Padding { Explicit, SameUpper, SameLower };

    Pair strides{1, 1};
    Pair dilations{1, 1};
    Pair padBefore{0, 0};
    Pair padAfter{0, 0};
    Padding padding = Padding::Explicit;
    bool roundUp = false;
};

namespace op {

/// x, weights [out, in / groups, h, w], bias?, residual?
struct Conv {
    static constexpr std::string_view kName = "Conv";
    Window window{};
    Dim groups = 1;
    Epilogue epilogue{};
};

/// x, weights [in, out / groups, h, w], bias?, residual?
struct ConvTranspose {
    static constexpr std::string_view kName = "ConvTranspose";
    Window window{};
    Dim groups = 1;
    Pair outputPadding{0, 0};
    Epilogue epilogue{};
};

/// a, b, bias?, residual? The product is alpha * a * b, after swapping the last two axes of either if asked.
struct MatMul {
    static constexpr std::string_view kName = "MatMul";
    bool transposeA = false;
    bool transposeB = false;
    float alpha = 1;
    Epilogue epilogue{};
};

/// Two pointwise convolutions, of which the first is followed by `hidden`, and its result is read by nothing else.
/// x, weights [hidden, in, 1, 1], second bias?, residual?, second weights [out, hidden, 1, 1], first bias?
struct ExpandProject {
    static constexpr std::string_view kName = "ExpandProject";
    static constexpr std::size_t kProjectInput = 4;
    static constexpr std::size_t kHiddenBiasInput = 5;
    Activation hidden{};
    Epilogue epilogue{};
};

/// softmax(scale * queries * keys' + terms) * values for each head, with no tensor of scores. In every operand's last
/// axis, the heads stand side by side. Leading axes broadcast.
/// queries [..., Q, heads * D], keys [..., K, heads * D], values [..., K, heads * E], bias [..., Q, heads * K]?,
/// row terms?, column terms?
/// The last two are for keys on a grid. They have any shape with the elements of [..., Q, heads, rows or columns], and
/// a key gets the term of its row and that of its column.
struct Attention {
    static constexpr std::string_view kName = "Attention";
    static constexpr std::size_t kBiasInput = 3;
    static constexpr std::size_t kRowInput = 4;
    static constexpr std::size_t kColumnInput = 5;
    Dim heads = 1;
    float scale = 1;
    bool transposedKeys = false; ///< They are [..., heads * D, K].
};

struct Pool {
    static constexpr std::string_view kName = "Pool";
    enum class Kind { Max, Average, AverageWithPadding };
    Kind kind = Kind::Max;
    Pair kernel{1, 1};
    Window window{};
};

struct Unary {
    Activation activation{};
};

/// Broadcasts. Comparisons start at Equal, and give Bool.
struct Binary {
    enum class Kind {
        Add,
        Sub,
        Mul,
        Div,
        Pow,
        Min,
        Max,
        Mod,
        FMod,
        PRelu,
        And,
        Or,
        Xor,
        Equal,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual
    };

    static constexpr bool givesTruthValues(Kind kind) {
        using enum Kind;
        return kind == Equal || kind == Less || kind == LessOrEqual || kind == Greater || kind == GreaterOrEqual;
    }

    Kind kind = Kind::Add;
};

/// condition, a, b
struct Where {
    static constexpr std::string_view kName = "Where";
};

struct Cast {
    static constexpr std::string_view kName = "Cast";
    DataType to = DataType::Float;
};

/// x, scale [C], shift [C], along axis 1: batch normalisation at inference.
struct ChannelAffine {
    static constexpr std::string_view kName = "ChannelAffine";
};

/// x, scale?, shift? Normalises over all axes from `axis` on.
struct LayerNorm {
    static constexpr std::string_view kName = "LayerNorm";
    Dim axis = -1;
    float epsilon = 1e-5F;
};

struct Softmax {
    static constexpr std::string_view kName = "Softmax";
    Dim axis = -1;
    bool throughLastAxis = false; ///< Treats all axes from `axis` on as one.
    bool logarithm = false;
};

struct Reduce {
    static constexpr std::string_view kName = "Reduce";
    enum class Kind { Mean, Sum, Max, Min, Product, L2 };
    Kind kind = Kind::Mean;
    std::vector<Dim> axes{}; ///< If empty: every axis from firstAxis on.
    bool keepDims = true;
    Dim firstAxis = 0;
};

/// x, axis
struct CumSum {
    static constexpr std::string_view kName = "CumSum";
    bool exclusive = false;
    bool reverse = false;
};

struct ArgExtreme {
    static constexpr std::string_view kName = "ArgExtreme";
    Dim axis = 0;
    bool keepDims = true;
    bool smallest = false;
    bool lastOfEqual = false;
};

/// The index and the value of the first largest element along the last axis, which both outputs drop.
/// x, weights [depth, classes]?, bias [classes]?, allowed [classes]?
/// With weights it looks at x * weights + bias, which is never stored. Only allowed classes can win; a place that none
/// is left for has the index -1 and the value 0.
struct BestClass {
    static constexpr std::string_view kName = "BestClass";
    static constexpr std::size_t kAllowedInput = 3;
    static constexpr Dim kMostRanked = 4;
    bool softmax = false; ///< Gives the value that a softmax over all classes, allowed or not, would have there.
    /// Unless it is 0, the outputs keep the last axis. It holds so many classes, the best first, and then `blank`.
    Dim ranked = 0;
    Dim blank = 0;

    /// The results for each row.
    Dim places() const { return ranked + 1; }
};

/// x, k. Gives the values and the indices, best first; of equal values, the earlier one first.
struct TopK {
    static constexpr std::string_view kName = "TopK";
    Dim axis = -1;
    bool smallest = false;
};

/// Non-maximum suppression: boxes [N, B, 4], scores [N, C, B], most kept per class?, overlap limit?, score limit?
/// Gives the kept boxes' indices [N, C, min(most, B)], best first and then -1.
struct Suppress {
    static constexpr std::string_view kName = "Suppress";
    bool centred = false; ///< Boxes are centre and size. Otherwise two opposite corners.
};

/// The indices [rank, count] of the elements that are not zero. Its output's shape depends on the data: see
/// core/graph/tail.h.
struct NonZero {
    static constexpr std::string_view kName = "NonZero";
};

/// x, scales?, sizes? Exactly one of the two has elements.
struct Resize {
    static constexpr std::string_view kName = "Resize";
    enum class Mode { Nearest, Linear };
    enum class Coordinates { HalfPixel, PyTorchHalfPixel, AlignCorners, Asymmetric };
    enum class Rounding { HalfDown, HalfUp, Floor, Ceil };
    Mode mode = Mode::Nearest;
    Coordinates coordinates = Coordinates::HalfPixel;
    Rounding rounding = Rounding::HalfDown;
    std::vector<Dim> axes{}; ///< If empty: all.
};

/// x [N, C, H, W], grid [N, h, w, 2] of (x, y) in [-1, 1]. Bilinear; cells outside the image count as 0.
struct GridSample {
    static constexpr std::string_view kName = "GridSample";
    bool alignCorners = false;
};

/// x [T, N, I], input weights [D, 4H, I], recurrent weights [D, 4H, H], bias [D, 8H]?, h [D, N, H]?, c [D, N, H]?
/// Gates are ordered input, output, forget, cell. Gives every h [T, D, N, H], the last h and the last c.
struct Lstm {
    static constexpr std::string_view kName = "Lstm";
    enum class Direction { Forward, Reverse, Both };
    Direction direction = Direction::Forward;

    Dim directionCount() const { return direction == Direction::Both ? 2 : 1; }
    bool runsBackwards(Dim index) const { return direction == Direction::Reverse || index == 1; }
};

/// x, shape
struct Reshape {
    static constexpr std::string_view kName = "Reshape";
    bool zeroCopiesInput = true;
};

struct Flatten {
    static constexpr std::string_view kName = "Flatten";
    Dim axis = 1;
};

/// x, axes?
struct Squeeze {
    static constexpr std::string_view kName = "Squeeze";
};

/// x, axes
struct Unsqueeze {
    static constexpr std::string_view kName = "Unsqueeze";
};

struct Transpose {
    static constexpr std::string_view kName = "Transpose";
    std::vector<Dim> order{}; ///< If empty: reversed.
};

struct Concat {
    static constexpr std::string_view kName = "Concat";
    Dim axis = 0;
};

/// x, sizes?
struct Split {
    static constexpr std::string_view kName = "Split";
    Dim axis = 0;
    Dim parts = 2;
};

/// x, starts, ends, axes?, steps?
struct Slice {
    static constexpr std::string_view kName = "Slice";
};

/// x, indices
struct Gather {
    static constexpr std::string_view kName = "Gather";
    Dim axis = 0;
};

/// x, indices of the same rank
struct GatherElements {
    static constexpr std::string_view kName = "GatherElements";
    Dim axis = 0;
};

/// x, indices [..., k] into the first k axes
struct GatherNd {
    static constexpr std::string_view kName = "GatherND";
};

/// x, indices as for GatherNd, updates
struct ScatterNd {
    static constexpr std::string_view kName = "ScatterND";
};

/// x, indices of the same rank, updates of the indices' shape
struct ScatterElements {
    static constexpr std::string_view kName = "ScatterElements";
    enum class Reduction { None, Add, Mul, Min, Max };
    Dim axis = 0;
    Reduction reduction = Reduction::None;
};

/// One input for each term. A term has a letter for each axis, and at most one '.' for any number of axes.
struct Einsum {
    static constexpr std::string_view kName = "Einsum";
    std::vector<std::string> terms{};
    std::string result{};
};

/// x, shape
struct Expand {
    static constexpr std::string_view kName = "Expand";
};

/// x, repeats
struct Tile {
    static constexpr std::string_view kName = "Tile";
};

/// x, pads, value?, axes?
struct Pad {
    static constexpr std::string_view kName = "Pad";
    enum class Mode { Constant, Reflect, Edge, Wrap };
    Mode mode = Mode::Constant;
};

/// start, limit, step
struct Range {
    static constexpr std::string_view kName = "Range";
};

/// Always evaluated while planning: no backend sees it.
struct ShapeOf {
    static constexpr std::string_view kName = "Shape";
    Dim start = 0;
    Dim end = std::numeric_limits<Dim>::max();
};

// No backend sees these two either: they belong to the Tail.

/// most rounds?, condition?, the first values of those that are carried, then what else the body reads.
/// The body takes the round's number in place of the first, and otherwise the same. It gives the next condition, the
/// next carried values, and then any values to collect. The loop gives the last carried values, and the collected
/// ones stacked. Without a condition, the body's is ignored.
struct Loop {
    static constexpr std::string_view kName = "Loop";
    static constexpr std::size_t kFirstCarried = 2;
    std::shared_ptr<const Graph> body{};
    std::size_t carried = 0;
};

/// condition, the inputs of the first branch, those of the second. Both have equally many outputs.
struct If {
    static constexpr std::string_view kName = "If";
    std::array<std::shared_ptr<const Graph>, 2> branches{}; ///< For true, and for false.
};

} // namespace op

using Op =
    std::variant<op::Conv, op::ConvTranspose, op::MatMul, op::Pool, op::Unary, op::Binary, op::Where, op::Cast,
                 op::ChannelAffine, op::LayerNorm, op::Softmax, op::Reduce, op::ArgExtreme, op::BestClass, op::Resize,
                 op::Lstm, op::Reshape, op::Flatten, op::Squeeze, op::Unsqueeze, op::Transpose, op::Concat, op::Split,
                 op::Slice, op::Gather, op::Expand, op::Tile, op::Pad, op::Range, op::ShapeOf, op::GridSample, op::TopK,
                 op::Suppress, op::NonZero, op::GatherElements, op::GatherNd, op::ScatterNd, op::ExpandProject,
                 op::ScatterElements, op::Einsum, op::CumSum, op::Loop, op::If, op::Attention>;

/// Operators that give their input's elements another shape, and so cost nothing.
template <typename T>
concept ViewOp = std::is_same_v<T, op::Reshape> || std::is_same_v<T, op::Flatten> || std::is_same_v<T, op::Squeeze> ||
                 std::is_same_v<T, op::Unsqueeze>;

bool isView(const Op& operation);
bool isControlFlow(const Op& operation);
std::string_view nameOf(Function function);
std::string_view nameOf(const Op& operation);
/// All that the function above can give.
const std::vector<std::string_view>& operatorNames();
std::size_t outputCount(const Op& operation);
/// Null for operators that have none.
Epilogue* epilogueOf(Op& operation);

} // namespace glyphscope
