#include "backends/reference/indexing.h"
#include "backends/reference/kernels.h"

namespace glyphscope::reference {
namespace {

using Fold = op::Reduce::Kind;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

class Accumulator {
public:
    explicit Accumulator(Fold kind) : kind_(kind) {
        if (kind == Fold::Max || kind == Fold::Min) {
            value_ = kind == Fold::Max ? -kInfinity : kInfinity;
        }
        if (kind == Fold::Product) {
            value_ = 1;
        }
    }

    void add(double x) {
        ++count_;
        switch (kind_) {
        case Fold::Max: value_ = std::max(value_, x); break;
        case Fold::Min: value_ = std::min(value_, x); break;
        case Fold::Product: value_ *= x; break;
        case Fold::L2: value_ += x * x; break;
        default: value_ += x;
        }
    }

    double result() const {
        if (kind_ == Fold::Mean) {
            return value_ / count_;
        }
        return kind_ == Fold::L2 ? std::sqrt(value_) : value_;
    }

private:
    Fold kind_;
    double value_ = 0;
    double count_ = 0;
};

template <typename Term>
double accumulate(Fold kind, Dim count, Term term) {
    Accumulator accumulator(kind);
    for (Dim i = 0; i < count; ++i) {
        accumulator.add(term(i));
    }
    return accumulator.result();
}

/// The `count` best classes, with -1 where none is left.
std::vector<Dim> bestAllowed(std::span<const float> scores, const Tensor* allowed, Dim count) {
    std::vector<Dim> chosen;
    while (std::ssize(chosen) < count) {
        Dim best = -1;
        for (Dim index = 0; index < std::ssize(scores); ++index) {
            const bool isAllowed = allowed == nullptr || allowed->values<Bool>()[index] != 0;
            if (isAllowed && (best < 0 || scores[index] > scores[best]) && std::ranges::count(chosen, index) == 0) {
                best = index;
            }
        }
        chosen.push_back(best);
    }
    return chosen;
}

} // namespace

void compute(const op::Pool& pool, const Operands& io) {
    const auto [y, x] = sweepsOf(pool.window, pool.kernel, io.in(0).shape());
    const bool average = pool.kind != op::Pool::Kind::Max;
    for (Dim i = 0; i < io.out().count(); ++i) {
        const Dim column = i % x.output;
        const Dim row = i / x.output % y.output;
        const float* plane = io.in(0).floats().data() + i / (x.output * y.output) * x.input * y.input;
        Accumulator accumulator(average ? Fold::Sum : Fold::Max);
        for (Dim ky = y.firstTap(row); ky < y.endTap(row); ++ky) {
            for (Dim kx = x.firstTap(column); kx < x.endTap(column); ++kx) {
                accumulator.add(plane[y.source(row, ky) * x.input + x.source(column, kx)]);
            }
        }
        const Dim divisor = average ? averagedTaps(y, row, pool.kind) * averagedTaps(x, column, pool.kind) : 1;
        io.out().floats()[i] = static_cast<float>(accumulator.result() / static_cast<double>(divisor));
    }
}

void compute(const op::LayerNorm& norm, const Operands& io) {
    const Shape& shape = io.in(0).shape();
    const Dim length = elementCount(shape, axisIndex(norm.axis, shape.size()), shape.size());
    const Tensor scale = io.optional(1) != nullptr ? io.in(1) : Tensor::scalar(1);
    const Tensor shift = io.optional(2) != nullptr ? io.in(2) : Tensor::scalar(0);
    const BroadcastIndex scaleIndex(scale.shape(), shape);
    const BroadcastIndex shiftIndex(shift.shape(), shape);
    const std::span<const float> x = io.in(0).floats();
    for (Dim start = 0; start < std::ssize(x); start += length) {
        const double mean = accumulate(Fold::Mean, length, [&](Dim i) { return x[start + i]; });
        const double variance = accumulate(Fold::Mean, length, [&](Dim i) { return std::pow(x[start + i] - mean, 2); });
        for (Dim i = start; i < start + length; ++i) {
            const double normal = (x[i] - mean) / std::sqrt(variance + norm.epsilon);
            io.out().floats()[i] =
                static_cast<float>(normal * scale.floats()[scaleIndex(i)] + shift.floats()[shiftIndex(i)]);
        }
    }
}

void compute(const op::Softmax& softmax, const Operands& io) {
    const std::size_t axis = axisIndex(softmax.axis, io.in(0).rank());
    const Lanes lanes(io.in(0).shape(), axis, softmax.throughLastAxis ? io.in(0).rank() : axis + 1);
    const std::span<const float> x = io.in(0).floats();
    for (Dim lane = 0; lane < lanes.count; ++lane) {
        const double largest = accumulate(Fold::Max, lanes.length, [&](Dim i) { return x[lanes.at(lane, i)]; });
        const auto lowered = [&](Dim i) { return x[lanes.at(lane, i)] - largest; };
        const double logSum =
            std::log(accumulate(Fold::Sum, lanes.length, [&](Dim i) { return std::exp(lowered(i)); }));
        for (Dim i = 0; i < lanes.length; ++i) {
            const double logarithm = lowered(i) - logSum;
            io.out().floats()[lanes.at(lane, i)] =
                static_cast<float>(softmax.logarithm ? logarithm : std::exp(logarithm));
        }
    }
}

void compute(const op::Reduce& reduce, const Operands& io) {
    const Shape& shape = io.in(0).shape();
    const std::vector<bool> reduced = reducedAxes(reduce, shape.size());
    Shape kept = shape;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        kept[axis] = reduced[axis] ? 1 : shape[axis];
    }
    const BroadcastIndex target(kept, shape);
    std::vector<Accumulator> accumulators(io.out().count(), Accumulator(reduce.kind));
    withElementType(io.out().type(), [&]<typename T>(T) {
        const std::span<const T> x = io.in(0).values<T>();
        for (Dim i = 0; i < std::ssize(x); ++i) {
            accumulators[target(i)].add(static_cast<double>(x[i]));
        }
        std::ranges::transform(accumulators, io.out().values<T>().begin(), [](const Accumulator& each) {
            return convert<T>(std::is_same_v<T, Bool> ? std::max(each.result(), 0.0) : each.result());
        });
    });
}

void compute(const op::CumSum& sum, const Operands& io) {
    const std::size_t axis = axisIndex(io.in(1).ints()[0], io.in(0).rank());
    const Lanes lanes(io.in(0).shape(), axis, axis + 1);
    withElementType(io.out().type(), [&]<typename T>(T) {
        for (Dim lane = 0; lane < lanes.count; ++lane) {
            double total = 0;
            for (Dim i = 0; i < lanes.length; ++i) {
                const Dim place = lanes.at(lane, sum.reverse ? lanes.length - 1 - i : i);
                const double before = total;
                total += static_cast<double>(io.in(0).values<T>()[place]);
                io.out().values<T>()[place] = convert<T>(sum.exclusive ? before : total);
            }
        }
    });
}

void compute(const op::ArgExtreme& extreme, const Operands& io) {
    const std::size_t axis = axisIndex(extreme.axis, io.in(0).rank());
    const Lanes lanes(io.in(0).shape(), axis, axis + 1);
    withElementType(io.in(0).type(), [&]<typename T>(T) {
        const std::span<const T> x = io.in(0).values<T>();
        for (Dim lane = 0; lane < lanes.count; ++lane) {
            Dim best = 0;
            for (Dim i = 1; i < lanes.length; ++i) {
                const T candidate = x[lanes.at(lane, i)];
                const T leader = x[lanes.at(lane, best)];
                if ((extreme.smallest ? candidate < leader : candidate > leader) ||
                    (extreme.lastOfEqual && candidate == leader)) {
                    best = i;
                }
            }
            io.out().ints()[lane] = best;
        }
    });
}

void compute(const op::BestClass& best, const Operands& io) {
    const Tensor* allowed = io.optional(op::BestClass::kAllowedInput);
    if (const Tensor* weights = io.optional(1)) {
        Shape shape = io.in(0).shape();
        shape.back() = weights->shape().back();
        const Tensor scores(DataType::Float, shape);
        compute(op::MatMul{}, {std::array{&io.in(0), weights, io.optional(Epilogue::kBiasInput)}, {&scores, 1}});
        return compute(best, {std::array<const Tensor*, 4>{&scores, nullptr, nullptr, allowed}, io.outputs});
    }
    const Dim classes = io.in(0).shape().back();
    for (Dim row = 0; row < io.out().count() / best.places(); ++row) {
        const std::span<const float> x = io.in(0).floats().subspan(row * classes, classes);
        std::vector<Dim> chosen = bestAllowed(x, allowed, std::max<Dim>(best.ranked, 1));
        chosen.resize(best.places(), best.blank);
        const double largest = *std::ranges::max_element(x);
        const auto relative = [&](Dim index) { return std::exp(x[index] - largest); };
        const double total = best.softmax ? accumulate(Fold::Sum, classes, relative) : 1;
        for (Dim at = row * best.places(); const Dim index : chosen) {
            const double value = index < 0 ? 0 : best.softmax ? relative(index) / total : x[index];
            io.out(0).ints()[at] = index;
            io.out(1).floats()[at] = static_cast<float>(value);
            ++at;
        }
    }
}

} // namespace glyphscope::reference
