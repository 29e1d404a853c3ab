#include "backends/reference/indexing.h"
#include "backends/reference/kernels.h"

#include <utility>

namespace glyphscope::reference {
namespace {

constexpr Dim kOutside = -1;

/// Fills `out` with elements of `in`: element i is in[source(i)], or `filler` where that is kOutside.
template <typename Source>
void pick(const Tensor& in, const Tensor& out, Source source, const Tensor* filler = nullptr) {
    withElementType(out.type(), [&]<typename T>(T zero) {
        const T outside = filler != nullptr ? filler->values<T>()[0] : zero;
        const std::span<const T> from = in.values<T>();
        const std::span<T> to = out.values<T>();
        for (Dim i = 0; i < std::ssize(to); ++i) {
            const Dim index = source(i);
            to[i] = index == kOutside ? outside : from[index];
        }
    });
}

/// Like pick(), for operators that treat each axis on its own: source(axis, position) is a position in `in`.
template <typename Source>
void pickByAxis(const Tensor& in, const Tensor& out, Source source, const Tensor* filler = nullptr) {
    const Shape strides = stridesOf(in.shape());
    const auto offsetOf = [&](Dim index) {
        Dim offset = 0;
        for (std::size_t axis = out.rank(); axis-- > 0;) {
            const Dim position = source(axis, index % out.shape()[axis]);
            if (position == kOutside) {
                return kOutside;
            }
            offset += position * strides[axis];
            index /= out.shape()[axis];
        }
        return offset;
    };
    pick(in, out, offsetOf, filler);
}

Tensor interpolateAlong(const op::Resize& resize, const Tensor& in, std::size_t axis, const ResizedAxis& sizes) {
    Shape shape = in.shape();
    shape[axis] = sizes.output;
    Tensor out(DataType::Float, shape);
    const Lanes from(in.shape(), axis, axis + 1);
    const Lanes to(shape, axis, axis + 1);
    for (Dim position = 0; position < to.length; ++position) {
        const double source = sourceCoordinate(resize, sizes, position);
        const auto low = static_cast<Dim>(source);
        const Dim high = std::min(low + 1, sizes.input - 1);
        const auto weight = static_cast<float>(source - static_cast<double>(low));
        for (Dim lane = 0; lane < to.count; ++lane) {
            out.floats()[to.at(lane, position)] =
                std::lerp(in.floats()[from.at(lane, low)], in.floats()[from.at(lane, high)], weight);
        }
    }
    return out;
}

/// The bytes of `tensor` whose indices before `axis` are, together, number `outer`.
std::span<std::byte> slab(const Tensor& tensor, std::size_t axis, Dim outer) {
    const std::size_t bytes = elementCount(tensor.shape(), axis, tensor.rank()) * sizeOf(tensor.type());
    return tensor.bytes().subspan(outer * bytes, bytes);
}

/// Visits the part of `tensor` that each row of `indices` addresses.
template <typename Visitor>
void forEachAddressed(const Tensor& tensor, const Tensor& indices, Visitor visitor) {
    const Dim depth = indices.shape().back();
    for (Dim start = 0; start < indices.count(); start += depth) {
        Dim outer = 0;
        for (Dim axis = 0; axis < depth; ++axis) {
            outer = outer * tensor.shape()[axis] + positionIn(indices.ints()[start + axis], tensor.shape()[axis]);
        }
        visitor(slab(tensor, depth, outer));
    }
}

void startFromFirstInput(const Operands& io) {
    if (io.out().bytes().data() != io.in(0).bytes().data()) {
        std::ranges::copy(io.in(0).bytes(), io.out().bytes().begin());
    }
}

template <typename T>
T scattered(op::ScatterElements::Reduction reduction, T old, T update) {
    using enum op::ScatterElements::Reduction;
    using Wide = std::conditional_t<std::is_same_v<T, float>, float, std::uint64_t>; // Integers wrap around.
    switch (reduction) {
    case None: break;
    case Add: return convert<T>(static_cast<Wide>(old) + static_cast<Wide>(update));
    case Mul: return convert<T>(static_cast<Wide>(old) * static_cast<Wide>(update));
    case Min: return std::min(old, update);
    case Max: return std::max(old, update);
    }
    return update;
}

} // namespace

void compute(const op::Resize& resize, const Operands& io) {
    const std::vector<ResizedAxis> axes = resizedAxes(resize, io.in(0).shape(), io.optional(1), io.optional(2));
    if (resize.mode == op::Resize::Mode::Nearest) {
        pickByAxis(io.in(0), io.out(),
                   [&](std::size_t axis, Dim position) { return nearestSource(resize, axes[axis], position); });
        return;
    }
    Tensor result = io.in(0);
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        if (axes[axis].scale != 1) {
            result = interpolateAlong(resize, result, axis, axes[axis]);
        }
    }
    std::ranges::copy(result.bytes(), io.out().bytes().begin());
}

void compute(const op::Transpose& transpose, const Operands& io) {
    const Shape strides = permuted(stridesOf(io.in(0).shape()), transposeOrder(transpose, io.in(0).rank()));
    pick(io.in(0), io.out(), [&](Dim index) { return offsetAt(index, io.out().shape(), strides); });
}

void compute(const op::Concat& concat, const Operands& io) {
    const std::size_t axis = axisIndex(concat.axis, io.out().rank());
    std::byte* next = io.out().bytes().data();
    for (Dim outer = 0; outer < elementCount(io.out().shape(), 0, axis); ++outer) {
        for (const Tensor* part : io.inputs) {
            next = std::ranges::copy(slab(*part, axis, outer), next).out;
        }
    }
}

void compute(const op::Split& split, const Operands& io) {
    const std::size_t axis = axisIndex(split.axis, io.in(0).rank());
    Dim start = 0;
    for (const Tensor& part : io.outputs) {
        pickByAxis(io.in(0), part,
                   [&](std::size_t each, Dim position) { return each == axis ? start + position : position; });
        start += part.shape()[axis];
    }
}

void compute(const op::Slice& /*slice*/, const Operands& io) {
    const SliceGeometry slice = sliceGeometry(io.in(0).shape(), io.in(1), io.in(2), io.optional(3), io.optional(4));
    pickByAxis(io.in(0), io.out(),
               [&](std::size_t axis, Dim position) { return slice.starts[axis] + position * slice.steps[axis]; });
}

void compute(const op::Gather& gather, const Operands& io) {
    const std::size_t axis = axisIndex(gather.axis, io.in(0).rank());
    const Lanes lanes(io.in(0).shape(), axis, axis + 1);
    const std::span<const Dim> indices = io.in(1).ints();
    pick(io.in(0), io.out(), [&](Dim index) {
        const Dim outer = index / lanes.inner / std::ssize(indices);
        const Dim chosen = indices[index / lanes.inner % std::ssize(indices)];
        return lanes.at(outer * lanes.inner + index % lanes.inner, positionIn(chosen, lanes.length));
    });
}

void compute(const op::GatherElements& gather, const Operands& io) {
    const std::size_t axis = axisIndex(gather.axis, io.in(0).rank());
    Shape strides = stridesOf(io.in(0).shape());
    const Dim stride = std::exchange(strides[axis], 0);
    pick(io.in(0), io.out(), [&](Dim index) {
        return offsetAt(index, io.out().shape(), strides) +
               positionIn(io.in(1).ints()[index], io.in(0).shape()[axis]) * stride;
    });
}

void compute(const op::GatherNd& /*gather*/, const Operands& io) {
    std::byte* next = io.out().bytes().data();
    forEachAddressed(io.in(0), io.in(1), [&](std::span<std::byte> part) { next = std::ranges::copy(part, next).out; });
}

void compute(const op::ScatterNd& /*scatter*/, const Operands& io) {
    startFromFirstInput(io);
    const std::byte* next = io.in(2).bytes().data();
    forEachAddressed(io.out(), io.in(1), [&](std::span<std::byte> part) {
        std::copy_n(next, part.size(), part.begin());
        next += part.size();
    });
}

void compute(const op::ScatterElements& scatter, const Operands& io) {
    startFromFirstInput(io);
    const std::size_t axis = axisIndex(scatter.axis, io.out().rank());
    Shape strides = stridesOf(io.out().shape());
    const Dim stride = std::exchange(strides[axis], 0);
    withElementType(io.out().type(), [&]<typename T>(T) {
        const std::span<const Dim> indices = io.in(1).ints();
        const std::span<const T> updates = io.in(2).values<T>();
        const std::span<T> out = io.out().values<T>();
        for (Dim i = 0; i < std::ssize(indices); ++i) {
            T& target =
                out[offsetAt(i, io.in(1).shape(), strides) + positionIn(indices[i], io.out().shape()[axis]) * stride];
            target = scattered(scatter.reduction, target, updates[i]);
        }
    });
}

void compute(const op::GridSample& sample, const Operands& io) {
    const Shape& shape = io.in(0).shape();
    const Dim points = elementCount(io.out().shape(), 2, 4);
    for (Dim i = 0; i < io.out().count(); ++i) {
        const Dim plane = i / points;
        const float* point = &io.in(1).floats()[(plane / shape[1] * points + i % points) * 2];
        const GridTaps taps = gridTaps(sample, point[0], point[1], shape[3], shape[2]);
        double sum = 0;
        for (std::size_t corner = 0; corner < 4; ++corner) {
            sum += double{taps.weights.at(corner)} *
                   io.in(0).floats()[plane * shape[2] * shape[3] + taps.cells.at(corner)];
        }
        io.out().floats()[i] = static_cast<float>(sum);
    }
}

void compute(const op::Expand& /*expand*/, const Operands& io) {
    pick(io.in(0), io.out(), BroadcastIndex(io.in(0).shape(), io.out().shape()));
}

void compute(const op::Tile& /*tile*/, const Operands& io) {
    pickByAxis(io.in(0), io.out(), [&](std::size_t axis, Dim position) { return position % io.in(0).shape()[axis]; });
}

void compute(const op::Pad& pad, const Operands& io) {
    const Shape pads = padsPerAxis(io.in(0).rank(), io.in(1), io.optional(3));
    const auto source = [&](std::size_t axis, Dim position) {
        return paddedSource(pad.mode, position - pads[axis], io.in(0).shape()[axis]);
    };
    pickByAxis(io.in(0), io.out(), source, io.optional(2));
}

} // namespace glyphscope::reference
