#include "core/graph/op_geometry.h"

#include "core/base/error.h"

#include <cmath>
#include <map>
#include <numeric>

namespace glyphscope {
namespace {

/// Far above real windows, and low enough that their arithmetic cannot overflow.
constexpr Dim kMaxWindow = Dim{1} << 20;

Sweep checkedSweep(const Window& window, const Pair& kernel, const Shape& input, std::size_t axis) {
    require(input.size() == 4, "the input must have 4 dimensions");
    const Sweep sweep{
        input[2 + axis],      0, kernel[axis], window.strides[axis], window.dilations[axis], window.padBefore[axis],
        window.padAfter[axis]};
    const auto [least, most] =
        std::minmax({sweep.kernel - 1, sweep.stride - 1, sweep.dilation - 1, sweep.padBefore, sweep.padAfter});
    require(least >= 0 && most < kMaxWindow, "a kernel size, stride, dilation or padding is out of range");
    return sweep;
}

Dim extentOf(const Sweep& sweep) {
    return (sweep.kernel - 1) * sweep.dilation + 1;
}

void sharePadding(Sweep& sweep, Dim total, Window::Padding padding) {
    sweep.padBefore = padding == Window::Padding::SameUpper ? total / 2 : total - total / 2;
    sweep.padAfter = total - sweep.padBefore;
}

Sweep forwardSweep(const Window& window, const Pair& kernel, const Shape& input, std::size_t axis) {
    Sweep sweep = checkedSweep(window, kernel, input, axis);
    if (window.padding != Window::Padding::Explicit) {
        sweep.output = ceilDiv(sweep.input, sweep.stride);
        sharePadding(sweep, std::max<Dim>((sweep.output - 1) * sweep.stride + extentOf(sweep) - sweep.input, 0),
                     window.padding);
        return sweep;
    }
    const Dim room =
        sweep.input + sweep.padBefore + sweep.padAfter - extentOf(sweep) + (window.roundUp ? sweep.stride - 1 : 0);
    require(room >= 0, "the input is smaller than the window");
    sweep.output = room / sweep.stride + 1;
    if (window.roundUp && sweep.source(sweep.output - 1, 0) >= sweep.input) {
        --sweep.output; // No window may start past the input.
    }
    return sweep;
}

Sweep transposedSweep(const op::ConvTranspose& conv, const Pair& kernel, const Shape& input, std::size_t axis) {
    Sweep sweep = checkedSweep(conv.window, kernel, input, axis);
    const Dim extra = conv.outputPadding[axis];
    require(extra >= 0 && extra < kMaxWindow, "the output padding is out of range");
    const Dim full = (sweep.input - 1) * sweep.stride + extentOf(sweep) + extra;
    if (conv.window.padding != Window::Padding::Explicit) {
        sharePadding(sweep, std::max<Dim>(full - sweep.input * sweep.stride, 0), conv.window.padding);
    }
    sweep.output = full - sweep.padBefore - sweep.padAfter;
    return sweep;
}

/// The given axes as indices, or the first `count` axes if none are given.
std::vector<std::size_t> chosenAxes(std::span<const Dim> given, std::size_t count, std::size_t rank) {
    require(count <= rank && (given.empty() || given.size() == count), "found ", count, " values for ",
            given.empty() ? rank : given.size(), " axes");
    std::vector<std::size_t> axes(count);
    for (std::size_t i = 0; i < count; ++i) {
        axes[i] = given.empty() ? i : axisIndex(given[i], rank);
    }
    return axes;
}

std::span<const Dim> intsOf(const Tensor* tensor) {
    return tensor != nullptr ? tensor->ints() : std::span<Dim>();
}

/// An axis is known by its letter. The `unnamed` ones under the dots count down from -1, from the right.
Shape einsumLabelsOf(const std::string& term, Dim unnamed) {
    Shape labels;
    for (const char letter : term) {
        for (Dim count = letter == '.' ? unnamed : 1; count > 0; --count) {
            labels.push_back(letter == '.' ? -count : letter);
        }
    }
    return labels;
}

} // namespace

Sweeps sweepsOf(const Window& window, const Pair& kernel, const Shape& input) {
    return {forwardSweep(window, kernel, input, 0), forwardSweep(window, kernel, input, 1)};
}

Sweeps sweepsOf(const op::ConvTranspose& conv, const Pair& kernel, const Shape& input) {
    return {transposedSweep(conv, kernel, input, 0), transposedSweep(conv, kernel, input, 1)};
}

Dim averagedTaps(const Sweep& sweep, Dim position, op::Pool::Kind kind) {
    return kind == op::Pool::Kind::AverageWithPadding ? sweep.tapsBelow(position, sweep.input + sweep.padAfter)
                                                      : sweep.endTap(position) - sweep.firstTap(position);
}

ProductGeometry productGeometry(const op::MatMul& matMul, Shape a, Shape b) {
    require(a.size() > (matMul.transposeA ? 1U : 0U) && b.size() > (matMul.transposeB ? 1U : 0U),
            "an operand has too few dimensions");
    const bool aIsVector = a.size() == 1;
    const bool bIsVector = b.size() == 1;
    if (aIsVector) {
        a.insert(a.begin(), 1);
    }
    if (bIsVector) {
        b.push_back(1);
    }

    ProductGeometry product;
    product.rows = a[a.size() - (matMul.transposeA ? 1 : 2)];
    product.depth = a[a.size() - (matMul.transposeA ? 2 : 1)];
    product.columns = b[b.size() - (matMul.transposeB ? 2 : 1)];
    require(product.depth == b[b.size() - (matMul.transposeB ? 1 : 2)], "the inner dimensions differ");

    const Shape batchA(a.begin(), a.end() - 2);
    const Shape batchB(b.begin(), b.end() - 2);
    product.batch = broadcast(batchA, batchB);
    product.batchStridesA = broadcastStrides(batchA, stridesOf(a), product.batch.size());
    product.batchStridesB = broadcastStrides(batchB, stridesOf(b), product.batch.size());
    product.output = product.batch;
    if (!aIsVector) {
        product.output.push_back(product.rows);
    }
    if (!bIsVector) {
        product.output.push_back(product.columns);
    }
    return product;
}

AttentionGeometry attentionGeometry(const op::Attention& attention, const AttentionInputs& inputs) {
    using op::Attention;
    const std::span matrices = std::span(inputs).first(inputs[Attention::kBiasInput] != nullptr ? 4 : 3);
    AttentionGeometry geometry;
    for (const Shape* shape : matrices) {
        require(shape != nullptr && shape->size() >= 2, "queries, keys, values and a bias need 2 dimensions or more");
        geometry.batch = broadcast(geometry.batch, {shape->begin(), shape->end() - 2});
    }
    for (std::size_t input = 0; input < geometry.batchStrides.size(); ++input) {
        const Shape shape = input < matrices.size() ? *matrices[input] : Shape{1, 1};
        Shape& strides = geometry.batchStrides.at(input);
        strides = broadcastStrides(shape, stridesOf(shape), geometry.batch.size() + 2);
        strides.resize(geometry.batch.size());
    }
    const auto sidesOf = [&](std::size_t input) { return Pair{inputs.at(input)->end()[-2], inputs.at(input)->back()}; };
    const auto [queries, width] = sidesOf(0);
    const auto [keys, valueWidth] = sidesOf(2);
    const Dim heads = attention.heads;
    require(heads > 0 && keys > 0 && width > 0 && width % heads == 0 && valueWidth % heads == 0 &&
                sidesOf(1) == (attention.transposedKeys ? Pair{width, keys} : Pair{keys, width}),
            "the queries, keys and values do not fit each other and ", heads, " heads");
    geometry.heads = heads;
    geometry.queries = queries;
    geometry.keys = keys;
    geometry.depth = width / heads;
    geometry.valueDepth = valueWidth / heads;
    geometry.keyStride = attention.transposedKeys ? 1 : width;
    geometry.keyDepthStride = attention.transposedKeys ? keys : 1;
    geometry.output = geometry.batch;
    geometry.output.insert(geometry.output.end(), {queries, valueWidth});
    if (inputs[Attention::kBiasInput] != nullptr) {
        const auto [rows, columns] = sidesOf(Attention::kBiasInput);
        require((rows == queries || rows == 1) && columns == heads * keys, "the terms do not fit the scores");
        geometry.biasStride = rows == 1 ? 0 : columns;
    }
    const Shape* rowTerms = inputs[Attention::kRowInput];
    const Shape* columnTerms = inputs[Attention::kColumnInput];
    if (rowTerms != nullptr || columnTerms != nullptr) {
        const Dim lanes = elementCount(geometry.output, 0, geometry.output.size() - 1) * heads;
        const auto termsEach = [&](const Shape* terms) {
            return terms != nullptr && lanes > 0 && elementCount(*terms) % lanes == 0 ? elementCount(*terms) / lanes
                                                                                      : 0;
        };
        geometry.keyRows = termsEach(rowTerms);
        geometry.keyColumns = termsEach(columnTerms);
        require(geometry.keyRows * geometry.keyColumns == keys, "the terms do not fit the scores");
    }
    return geometry;
}

EinsumGeometry einsumGeometry(const op::Einsum& einsum, const std::vector<Shape>& inputs) {
    require(einsum.terms.size() == inputs.size(), "the equation needs one term for each input");
    std::vector<Shape> labels;
    std::map<Dim, Dim> sizes;
    Dim mostUnnamed = 0;
    for (const std::string& term : einsum.terms) {
        const Shape& shape = inputs[labels.size()];
        const Dim unnamed = term.find('.') != std::string::npos ? std::ssize(shape) - std::ssize(term) + 1 : 0;
        mostUnnamed = std::max(mostUnnamed, unnamed);
        require(labels.emplace_back(einsumLabelsOf(term, unnamed)).size() == shape.size(),
                "a term of the equation does not fit its input's rank");
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            Dim& size = sizes.try_emplace(labels.back()[axis], 1).first->second;
            size = broadcast({size}, {shape[axis]}).front();
        }
    }

    EinsumGeometry geometry;
    Shape order = einsumLabelsOf(einsum.result, mostUnnamed);
    for (const Dim label : order) {
        const auto size = sizes.extract(label);
        require(!size.empty(), "each letter of the equation's result must come from a term, and only once");
        geometry.output.push_back(size.mapped());
    }
    geometry.walk = geometry.output;
    for (const auto& [label, size] : sizes) {
        order.push_back(label);
        geometry.walk.push_back(size);
    }
    elementCount(geometry.walk);
    for (const Shape& shape : inputs) {
        const Shape& own = labels[geometry.strides.size()];
        const Shape dense = stridesOf(shape);
        Shape& strides = geometry.strides.emplace_back(order.size());
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            strides[std::ranges::find(order, own[axis]) - order.begin()] += shape[axis] == 1 ? 0 : dense[axis];
        }
    }
    return geometry;
}

Dim offsetAt(Dim index, const Shape& shape, const Shape& strides) {
    Dim offset = 0;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        offset += index % shape[axis] * strides[axis];
        index /= shape[axis];
    }
    return offset;
}

SliceGeometry sliceGeometry(const Shape& input, const Tensor& starts, const Tensor& ends, const Tensor* axes,
                            const Tensor* steps) {
    require(ends.count() == starts.count() && (steps == nullptr || steps->count() == starts.count()),
            "starts, ends and steps differ in length");
    SliceGeometry slice{input, Shape(input.size(), 0), Shape(input.size(), 1)};
    const std::vector<std::size_t> chosen = chosenAxes(intsOf(axes), starts.count(), input.size());
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        const Dim size = input[chosen[i]];
        const Dim step = steps != nullptr ? std::clamp(steps->ints()[i], -size - 1, size + 1) : 1;
        require(step != 0, "a step is zero");
        if (size == 0) {
            continue;
        }
        const auto fromEnd = [size](Dim index) { return index < 0 ? index + size : index; };
        const Dim last = step > 0 ? size : size - 1;
        const Dim start = std::clamp<Dim>(fromEnd(starts.ints()[i]), 0, last);
        const Dim end = std::clamp<Dim>(fromEnd(ends.ints()[i]), last - size, last);
        slice.output[chosen[i]] = ceilDiv(std::max<Dim>(step > 0 ? end - start : start - end, 0), std::abs(step));
        slice.starts[chosen[i]] = start;
        slice.steps[chosen[i]] = step;
    }
    return slice;
}

std::vector<ResizedAxis> resizedAxes(const op::Resize& resize, const Shape& input, const Tensor* scales,
                                     const Tensor* sizes) {
    const bool bySize = sizes != nullptr && sizes->count() > 0;
    require(bySize != (scales != nullptr && scales->count() > 0), "either scales or sizes must be given");
    const auto count = static_cast<std::size_t>(bySize ? sizes->count() : scales->count());
    require(!resize.axes.empty() || count == input.size(), "scales or sizes must cover every axis");

    std::vector<ResizedAxis> axes;
    for (const Dim size : input) {
        axes.push_back({size, size, 1});
    }
    const std::vector<std::size_t> chosen = chosenAxes(resize.axes, count, input.size());
    for (std::size_t i = 0; i < count; ++i) {
        ResizedAxis& axis = axes[chosen[i]];
        require(axis.input > 0, "the input is empty");
        axis.scale =
            bySize ? static_cast<double>(sizes->ints()[i]) / static_cast<double>(axis.input) : scales->floats()[i];
        require(axis.scale > 0 && axis.scale < kMaxWindow, "a scale or size is out of range");
        // In float, as exporters compute it: 0.7F * 10 is 7 there, and just under 7 in double.
        axis.output =
            bySize ? sizes->ints()[i] : static_cast<Dim>(static_cast<float>(axis.input) * scales->floats()[i]);
    }
    return axes;
}

double sourceCoordinate(const op::Resize& resize, const ResizedAxis& axis, Dim index) {
    using enum op::Resize::Coordinates;
    const auto position = static_cast<double>(index);
    const auto last = static_cast<double>(axis.input - 1);
    double source = (position + 0.5) / axis.scale - 0.5;
    if (resize.coordinates == Asymmetric) {
        source = position / axis.scale;
    } else if (resize.coordinates != HalfPixel && axis.output == 1) {
        source = 0;
    } else if (resize.coordinates == AlignCorners) {
        source = position * last / static_cast<double>(axis.output - 1);
    }
    return std::clamp(source, 0.0, last);
}

Dim nearestSource(const op::Resize& resize, const ResizedAxis& axis, Dim index) {
    // Rounding to float first puts 2.9999999999 back on the 3 that it stands for.
    const auto source = static_cast<float>(sourceCoordinate(resize, axis, index));
    float rounded = 0;
    switch (resize.rounding) {
    case op::Resize::Rounding::HalfDown: rounded = std::ceil(source - 0.5F); break;
    case op::Resize::Rounding::HalfUp: rounded = std::floor(source + 0.5F); break;
    case op::Resize::Rounding::Floor: rounded = std::floor(source); break;
    case op::Resize::Rounding::Ceil: rounded = std::ceil(source); break;
    }
    return std::min(static_cast<Dim>(rounded), axis.input - 1);
}

GridTaps gridTaps(const op::GridSample& sample, float x, float y, Dim width, Dim height) {
    const auto toPixels = [&](double share, Dim cells) {
        const auto size = static_cast<double>(cells);
        const double pixel = sample.alignCorners ? (share + 1) * (size - 1) / 2 : ((share + 1) * size - 1) / 2;
        return pixel > -1 ? std::min(pixel, size) : -1; // Also for NaN.
    };
    const double column = toPixels(x, width);
    const double row = toPixels(y, height);
    GridTaps taps;
    for (std::size_t corner = 0; corner < 4; ++corner) {
        const double cellX = std::floor(column) + (corner % 2 == 0 ? 0 : 1);
        const double cellY = std::floor(row) + (corner < 2 ? 0 : 1);
        if (cellX >= 0 && cellX < static_cast<double>(width) && cellY >= 0 && cellY < static_cast<double>(height)) {
            taps.cells.at(corner) = static_cast<Dim>(cellY) * width + static_cast<Dim>(cellX);
            taps.weights.at(corner) = static_cast<float>((1 - std::abs(column - cellX)) * (1 - std::abs(row - cellY)));
        }
    }
    return taps;
}

Dim positionIn(Dim index, Dim length) {
    if (index < -length || index >= length) {
        fail(ErrorKind::BadInput, "index ", index, " is outside an axis of size ", length);
    }
    return index < 0 ? index + length : index;
}

Dim paddedSource(op::Pad::Mode mode, Dim position, Dim size) {
    if (position >= 0 && position < size) {
        return position;
    }
    const auto modulo = [position](Dim period) { return (position % period + period) % period; };
    switch (mode) {
    case op::Pad::Mode::Edge: return std::clamp<Dim>(position, 0, size - 1);
    case op::Pad::Mode::Wrap: return modulo(size);
    case op::Pad::Mode::Reflect: return size == 1 ? 0 : size - 1 - std::abs(modulo(2 * size - 2) - (size - 1));
    default: return -1;
    }
}

Shape padsPerAxis(std::size_t rank, const Tensor& pads, const Tensor* axes) {
    const std::size_t count = axes != nullptr ? axes->count() : rank;
    require(pads.ints().size() == 2 * count, "two pads are needed for each axis");
    require(std::ranges::all_of(pads.ints(), [](Dim pad) { return pad > -kMaxElements && pad < kMaxElements; }),
            "a pad is out of range");
    Shape all(2 * rank, 0);
    const std::vector<std::size_t> chosen = chosenAxes(intsOf(axes), count, rank);
    for (std::size_t i = 0; i < count; ++i) {
        all[chosen[i]] = pads.ints()[i];
        all[rank + chosen[i]] = pads.ints()[count + i];
    }
    return all;
}

std::vector<Dim> transposeOrder(const op::Transpose& transpose, std::size_t rank) {
    std::vector<Dim> reversed(rank);
    std::iota(reversed.rbegin(), reversed.rend(), 0);
    if (transpose.order.empty()) {
        return reversed;
    }
    require(std::ranges::is_permutation(transpose.order, reversed), "the order must name each of the ", rank,
            " axes once");
    return transpose.order;
}

std::vector<bool> reducedAxes(const op::Reduce& reduce, std::size_t rank) {
    std::vector<bool> reduced(rank, false);
    for (const Dim axis : reduce.axes) {
        reduced[axisIndex(axis, rank)] = true;
    }
    for (std::size_t axis = reduce.firstAxis; reduce.axes.empty() && axis < rank; ++axis) {
        reduced[axis] = true;
    }
    return reduced;
}

} // namespace glyphscope
