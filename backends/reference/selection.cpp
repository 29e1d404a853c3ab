#include "backends/reference/indexing.h"
#include "backends/reference/kernels.h"

#include <numeric>

namespace glyphscope::reference {
namespace {

/// Positions [0, count) by descending key; equal keys keep their order, and NaN comes last.
template <typename Key>
std::vector<Dim> ranked(Dim count, Key key) {
    std::vector<Dim> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](Dim position) {
        const double value = key(position);
        return std::isnan(value) ? -std::numeric_limits<double>::infinity() : value;
    });
    return order;
}

float overlapOf(const float* a, const float* b, bool centred) {
    const auto extent = [centred](const float* box, int axis) {
        const float half = box[axis + 2] / 2;
        return centred ? std::pair(box[axis] - half, box[axis] + half)
                       : std::pair(std::min(box[axis], box[axis + 2]), std::max(box[axis], box[axis + 2]));
    };
    float areaA = 1;
    float areaB = 1;
    float shared = 1;
    for (const int axis : {0, 1}) {
        const auto [fromA, toA] = extent(a, axis);
        const auto [fromB, toB] = extent(b, axis);
        areaA *= toA - fromA;
        areaB *= toB - fromB;
        shared *= std::max(std::min(toA, toB) - std::max(fromA, fromB), 0.0F);
    }
    return shared > 0 ? shared / (areaA + areaB - shared) : 0;
}

} // namespace

void compute(const op::TopK& top, const Operands& io) {
    const std::size_t axis = axisIndex(top.axis, io.in(0).rank());
    const Lanes from(io.in(0).shape(), axis, axis + 1);
    const Lanes to(io.out().shape(), axis, axis + 1);
    withElementType(io.in(0).type(), [&]<typename T>(T) {
        const std::span<const T> x = io.in(0).values<T>();
        for (Dim lane = 0; lane < from.count; ++lane) {
            const std::vector<Dim> order = ranked(
                from.length, [&](Dim i) { return static_cast<double>(x[from.at(lane, i)]) * (top.smallest ? -1 : 1); });
            for (Dim place = 0; place < to.length; ++place) {
                io.out(0).values<T>()[to.at(lane, place)] = x[from.at(lane, order[place])];
                io.out(1).ints()[to.at(lane, place)] = order[place];
            }
        }
    });
}

void compute(const op::Suppress& suppress, const Operands& io) {
    const Shape& shape = io.in(1).shape();
    const Dim most = io.out().shape()[2];
    const float overlapLimit = io.optional(3) != nullptr ? io.in(3).floats()[0] : 0;
    const float scoreLimit = io.optional(4) != nullptr ? io.in(4).floats()[0] : -std::numeric_limits<float>::infinity();
    std::ranges::fill(io.out().ints(), -1);
    for (Dim lane = 0; lane < shape[0] * shape[1]; ++lane) {
        const float* boxes = io.in(0).floats().data() + lane / shape[1] * shape[2] * 4;
        const float* scores = io.in(1).floats().data() + lane * shape[2];
        Dim* kept = io.out().ints().data() + lane * most;
        Dim count = 0;
        for (const Dim box : ranked(shape[2], [&](Dim i) { return scores[i]; })) {
            const auto hides = [&](Dim other) {
                return overlapOf(boxes + other * 4, boxes + box * 4, suppress.centred) > overlapLimit;
            };
            if (count < most && scores[box] > scoreLimit && std::none_of(kept, kept + count, hides)) {
                kept[count++] = box;
            }
        }
    }
}

void compute(const op::NonZero& /*nonZero*/, const Operands& io) {
    const Shape& shape = io.in(0).shape();
    const Shape strides = stridesOf(shape);
    const Dim count = io.out().shape()[1];
    withElementType(io.in(0).type(), [&]<typename T>(T zero) {
        const std::span<const T> x = io.in(0).values<T>();
        for (Dim i = 0, found = 0; found < count; ++i) {
            if (x[i] == zero) {
                continue;
            }
            for (Dim axis = 0; axis < std::ssize(shape); ++axis) {
                io.out().ints()[axis * count + found] = i / strides[axis] % shape[axis];
            }
            ++found;
        }
    });
}

} // namespace glyphscope::reference
