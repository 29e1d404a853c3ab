#include "backends/reference/indexing.h"
#include "backends/reference/kernels.h"
#include "core/base/error.h"

#include <numbers>

namespace glyphscope::reference {
namespace {

using Kind = op::Binary::Kind;

double softplus(double x) {
    return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x)));
}

/// Integers wrap around, where signed overflow would be undefined.
template <typename T, typename Operation>
T wrapping(T a, T b, Operation operation) {
    using Wide = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
    return static_cast<T>(operation(static_cast<Wide>(a), static_cast<Wide>(b)));
}

template <typename T>
T divide(Kind kind, T a, T b) {
    T remainder{};
    if constexpr (std::is_integral_v<T>) {
        if (b == 0) {
            fail(ErrorKind::BadInput, "an integer is divided by zero");
        }
        if (Dim{b} == -1) {
            return kind == Kind::Div ? wrapping(T{}, a, std::minus{}) : T{};
        }
        remainder = a % b;
    } else {
        remainder = std::fmod(a, b);
    }
    if (kind == Kind::Div) {
        return a / b;
    }
    const bool takesDivisorSign = kind == Kind::Mod && remainder != 0 && (remainder > 0) != (b > 0);
    return takesDivisorSign ? remainder + b : remainder;
}

template <typename T>
T arithmetic(Kind kind, T a, T b) {
    switch (kind) {
    case Kind::Add: return wrapping(a, b, std::plus{});
    case Kind::Sub: return wrapping(a, b, std::minus{});
    case Kind::Mul: return wrapping(a, b, std::multiplies{});
    case Kind::Min:
    case Kind::And: return std::min(a, b);
    case Kind::Max:
    case Kind::Or: return std::max(a, b);
    case Kind::Xor: return static_cast<T>(a != b);
    case Kind::PRelu: return a > 0 ? a : wrapping(a, b, std::multiplies{});
    default: return divide(kind, a, b);
    }
}

template <typename T>
bool comparison(Kind kind, T a, T b) {
    switch (kind) {
    case Kind::Less: return a < b;
    case Kind::LessOrEqual: return a <= b;
    case Kind::Greater: return a > b;
    case Kind::GreaterOrEqual: return a >= b;
    default: return a == b;
    }
}

template <typename Out, typename A, typename B, typename Operation>
void combine(const Operands& io, Operation operation) {
    const BroadcastIndex indexA(io.in(0).shape(), io.out().shape());
    const BroadcastIndex indexB(io.in(1).shape(), io.out().shape());
    const std::span<const A> a = io.in(0).values<A>();
    const std::span<const B> b = io.in(1).values<B>();
    const std::span<Out> out = io.out().values<Out>();
    for (Dim i = 0; i < std::ssize(out); ++i) {
        out[i] = convert<Out>(operation(a[indexA(i)], b[indexB(i)]));
    }
}

double nearestMultiple(const Activation& rounding, double x) {
    return std::nearbyint(std::clamp(static_cast<float>(x / rounding.alpha), rounding.beta, rounding.beta + 255));
}

} // namespace

double activate(const Activation& activation, double x) {
    const double alpha = activation.alpha;
    const double beta = activation.beta;
    switch (activation.function) {
    case Function::Identity: return x;
    case Function::Relu: return std::max(x, 0.0);
    case Function::LeakyRelu: return x < 0 ? alpha * x : x;
    case Function::Clip: return std::min(std::max(x, alpha), beta);
    case Function::Sigmoid: return 1 / (1 + std::exp(-x));
    case Function::Tanh: return std::tanh(x);
    case Function::HardSigmoid: return std::clamp(alpha * x + beta, 0.0, 1.0);
    case Function::HardSwish: return x * std::clamp(alpha * x + beta, 0.0, 1.0);
    case Function::Swish: return x / (1 + std::exp(-x));
    case Function::Gelu: return x / 2 * std::erfc(-x / std::numbers::sqrt2);
    case Function::GeluTanh:
        return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
    case Function::Quantise: return nearestMultiple(activation, x) * alpha;
    case Function::Lookup:
        return std::isnan(x) ? x
                             : activation.table->at(static_cast<std::size_t>(nearestMultiple(activation, x) - beta));
    case Function::Mish: return x * std::tanh(softplus(x));
    case Function::Elu: return x < 0 ? alpha * std::expm1(x) : x;
    case Function::Softplus: return softplus(x);
    case Function::Erf: return std::erf(x);
    case Function::Exp: return std::exp(x);
    case Function::Log: return std::log(x);
    case Function::Sqrt: return std::sqrt(x);
    case Function::Reciprocal: return 1 / x;
    case Function::Neg: return -x;
    case Function::Abs: return std::abs(x);
    case Function::Sign: return x == 0 ? 0 : std::copysign(1.0, x);
    case Function::Floor: return std::floor(x);
    case Function::Ceil: return std::ceil(x);
    case Function::Round: return std::nearbyint(x);
    case Function::Sin: return std::sin(x);
    case Function::Cos: return std::cos(x);
    case Function::Not: return x == 0 ? 1 : 0;
    }
    return x;
}

void compute(const op::Unary& unary, const Operands& io) {
    withElementType(io.in(0).type(), [&]<typename T>(T) {
        std::ranges::transform(io.in(0).values<T>(), io.out().values<T>().begin(), [&](T x) {
            return unary.activation.isIdentity() ? x : convert<T>(activate(unary.activation, static_cast<double>(x)));
        });
    });
}

void compute(const op::Binary& binary, const Operands& io) {
    const Kind kind = binary.kind;
    withElementType(io.in(0).type(), [&]<typename T>(T) {
        if (kind == Kind::Pow) {
            withElementType(io.in(1).type(), [&]<typename Exponent>(Exponent) {
                combine<T, T, Exponent>(
                    io, [](T a, Exponent b) { return std::pow(static_cast<double>(a), static_cast<double>(b)); });
            });
        } else if (op::Binary::givesTruthValues(kind)) {
            combine<Bool, T, T>(io, [kind](T a, T b) { return comparison(kind, a, b); });
        } else {
            combine<T, T, T>(io, [kind](T a, T b) { return arithmetic(kind, a, b); });
        }
    });
}

void compute(const op::Where& /*where*/, const Operands& io) {
    const auto indexOf = [&](std::size_t input) { return BroadcastIndex(io.in(input).shape(), io.out().shape()); };
    const std::array index{indexOf(0), indexOf(1), indexOf(2)};
    withElementType(io.out().type(), [&]<typename T>(T) {
        for (Dim i = 0; i < io.out().count(); ++i) {
            const std::size_t chosen = io.in(0).values<Bool>()[index[0](i)] != 0 ? 1 : 2;
            io.out().values<T>()[i] = io.in(chosen).values<T>()[index[chosen](i)];
        }
    });
}

void compute(const op::Cast& cast, const Operands& io) {
    withElementType(io.in(0).type(), [&]<typename From>(From) {
        withElementType(cast.to, [&]<typename To>(To) {
            std::ranges::transform(io.in(0).values<From>(), io.out().values<To>().begin(), convert<To, From>);
        });
    });
}

void compute(const op::ChannelAffine& /*affine*/, const Operands& io) {
    const Shape& shape = io.in(0).shape();
    const Dim cells = elementCount(shape, 2, shape.size());
    for (Dim i = 0; i < io.out().count(); ++i) {
        const Dim channel = i / cells % shape[1];
        io.out().floats()[i] = io.in(0).floats()[i] * io.in(1).floats()[channel] + io.in(2).floats()[channel];
    }
}

void compute(const op::Range& /*range*/, const Operands& io) {
    withElementType(io.out().type(), [&]<typename T>(T) {
        for (Dim i = 0; i < io.out().count(); ++i) {
            const T distance = arithmetic(Kind::Mul, static_cast<T>(i), io.in(2).values<T>()[0]);
            io.out().values<T>()[i] = arithmetic(Kind::Add, io.in(0).values<T>()[0], distance);
        }
    });
}

} // namespace glyphscope::reference
