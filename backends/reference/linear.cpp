#include "backends/reference/indexing.h"
#include "backends/reference/kernels.h"

#include <cmath>

namespace glyphscope::reference {
namespace {

/// Writes the epilogue of `sums`, in which `cellsPerChannel` neighbours share a bias.
void finish(const Epilogue& epilogue, const std::vector<double>& sums, const Shape& shape, Dim cellsPerChannel,
            const Operands& io) {
    const Tensor* bias = io.optional(Epilogue::kBiasInput);
    const Tensor* residual = io.optional(Epilogue::kResidualInput);
    const BroadcastIndex sumIndex(shape, io.out().shape());
    const BroadcastIndex residualIndex(residual != nullptr ? residual->shape() : Shape{}, io.out().shape());
    const std::span<float> out = io.out().floats();
    for (Dim i = 0; i < std::ssize(out); ++i) {
        const Dim cell = sumIndex(i);
        double value = sums[cell] + (bias != nullptr ? bias->floats()[cell / cellsPerChannel % bias->count()] : 0);
        value = activate(epilogue.activation, value) * epilogue.scale + epilogue.shift;
        value += residual != nullptr ? residual->floats()[residualIndex(i)] : 0;
        out[i] = static_cast<float>(activate(epilogue.afterResidual, value));
    }
}

/// Adds one input plane, filtered by `kernel`, to one output plane.
void correlate(const float* plane, const float* kernel, const Sweeps& sweeps, double* sums) {
    const auto& [y, x] = sweeps;
    for (Dim kx = 0; kx < x.kernel; ++kx) {
        // The columns at which this tap lies inside the input.
        const Dim first = ceilDiv(std::max<Dim>(-x.source(0, kx), 0), x.stride);
        const Dim end = std::min(ceilDiv(std::max<Dim>(x.input - x.source(0, kx), 0), x.stride), x.output);
        for (Dim row = 0; row < y.output; ++row) {
            for (Dim ky = y.firstTap(row), endY = y.endTap(row); ky < endY; ++ky) {
                const float* line = plane + y.source(row, ky) * x.input;
                const double weight = kernel[ky * x.kernel + kx];
                for (Dim column = first; column < end; ++column) {
                    sums[row * x.output + column] += weight * line[x.source(column, kx)];
                }
            }
        }
    }
}

/// Stamps `kernel` into one output plane, once for each cell of an input plane.
void stamp(const float* plane, const float* kernel, const Sweeps& sweeps, double* sums) {
    const auto& [y, x] = sweeps;
    for (Dim cell = 0; cell < y.input * x.input; ++cell) {
        for (Dim tap = 0; tap < y.kernel * x.kernel; ++tap) {
            const Dim row = y.source(cell / x.input, tap / x.kernel);
            const Dim column = x.source(cell % x.input, tap % x.kernel);
            if (row >= 0 && row < y.output && column >= 0 && column < x.output) {
                sums[row * x.output + column] += double{plane[cell]} * kernel[tap];
            }
        }
    }
}

void convolve(const Sweeps& sweeps, Dim groups, bool transposed, const Epilogue& epilogue, const Operands& io) {
    const Shape& weights = io.in(1).shape();
    const Dim batch = io.in(0).shape()[0];
    const Dim inPerGroup = io.in(0).shape()[1] / groups;
    const Dim outPerGroup = transposed ? weights[1] : weights[0] / groups;
    const Shape shape{batch, outPerGroup * groups, sweeps.y.output, sweeps.x.output};
    const Dim inCells = sweeps.y.input * sweeps.x.input;
    const Dim outCells = sweeps.y.output * sweeps.x.output;

    std::vector<double> sums(elementCount(shape));
    for (Dim outPlane = 0; outPlane < batch * shape[1]; ++outPlane) {
        const Dim channel = outPlane % shape[1];
        for (Dim member = 0; member < inPerGroup; ++member) {
            const Dim inPlane = outPlane / outPerGroup * inPerGroup + member;
            const Dim filter =
                transposed ? inPlane % weights[0] * outPerGroup + channel % outPerGroup : channel * inPerGroup + member;
            (transposed ? stamp : correlate)(io.in(0).floats().data() + inPlane * inCells,
                                             io.in(1).floats().data() + filter * weights[2] * weights[3], sweeps,
                                             sums.data() + outPlane * outCells);
        }
    }
    finish(epilogue, sums, shape, outCells, io);
}

/// One sequence of an LSTM, in one direction.
void runSequence(const op::Lstm& lstm, Dim direction, Dim sequence, const Operands& io) {
    const Dim steps = io.in(0).shape()[0];
    const Dim batch = io.in(0).shape()[1];
    const Dim width = io.in(0).shape()[2];
    const Dim hidden = io.in(2).shape()[2];
    const Dim stateStart = (direction * batch + sequence) * hidden;
    const std::span<float> h = io.out(1).floats().subspan(stateStart, hidden);
    const std::span<float> c = io.out(2).floats().subspan(stateStart, hidden);
    const auto optionalAt = [&](std::size_t input, Dim index) {
        return io.optional(input) != nullptr ? io.in(input).floats()[index] : 0.0F;
    };
    for (Dim unit = 0; unit < hidden; ++unit) {
        h[unit] = optionalAt(4, stateStart + unit);
        c[unit] = optionalAt(5, stateStart + unit);
    }

    std::vector<double> gates(4 * hidden);
    for (Dim step = 0; step < steps; ++step) {
        const Dim time = lstm.runsBackwards(direction) ? steps - 1 - step : step;
        const float* x = &io.in(0).floats()[(time * batch + sequence) * width];
        for (Dim gate = 0; gate < 4 * hidden; ++gate) {
            const float* inputWeights = &io.in(1).floats()[(direction * 4 * hidden + gate) * width];
            const float* stateWeights = &io.in(2).floats()[(direction * 4 * hidden + gate) * hidden];
            double sum = double{optionalAt(3, direction * 8 * hidden + gate)} +
                         optionalAt(3, (direction * 8 + 4) * hidden + gate);
            for (Dim i = 0; i < width; ++i) {
                sum += double{x[i]} * inputWeights[i];
            }
            for (Dim i = 0; i < hidden; ++i) {
                sum += double{h[i]} * stateWeights[i];
            }
            gates[gate] = activate({gate < 3 * hidden ? Function::Sigmoid : Function::Tanh}, sum);
        }
        for (Dim unit = 0; unit < hidden; ++unit) {
            const double cell = gates[2 * hidden + unit] * c[unit] + gates[unit] * gates[3 * hidden + unit];
            c[unit] = static_cast<float>(cell);
            h[unit] = static_cast<float>(gates[hidden + unit] * std::tanh(cell));
        }
        std::ranges::copy(h, &io.out(0).floats()[time * lstm.directionCount() * batch * hidden + stateStart]);
    }
}

} // namespace

void compute(const op::Conv& conv, const Operands& io) {
    convolve(sweepsOf(conv.window, kernelOf(io.in(1).shape()), io.in(0).shape()), conv.groups, false, conv.epilogue,
             io);
}

void compute(const op::ConvTranspose& conv, const Operands& io) {
    convolve(sweepsOf(conv, kernelOf(io.in(1).shape()), io.in(0).shape()), conv.groups, true, conv.epilogue, io);
}

void compute(const op::ExpandProject& pair, const Operands& io) {
    Shape shape = io.in(0).shape();
    shape[1] = io.in(1).shape()[0];
    const Tensor hidden(DataType::Float, shape);
    compute(op::Conv{.epilogue = {pair.hidden}},
            {std::array{&io.in(0), &io.in(1), io.optional(op::ExpandProject::kHiddenBiasInput)}, {&hidden, 1}});
    compute(op::Conv{.epilogue = pair.epilogue},
            {std::array{&hidden, &io.in(op::ExpandProject::kProjectInput), io.optional(Epilogue::kBiasInput),
                        io.optional(Epilogue::kResidualInput)},
             io.outputs});
}

void compute(const op::Attention& attention, const Operands& io) {
    using op::Attention;
    AttentionInputs shapes{};
    std::array<const float*, 6> data{};
    for (std::size_t input = 0; input < shapes.size(); ++input) {
        if (const Tensor* given = io.optional(input)) {
            shapes.at(input) = &given->shape();
            data.at(input) = given->floats().data();
        }
    }
    const AttentionGeometry sizes = attentionGeometry(attention, shapes);
    std::vector<double> scores(sizes.keys);
    // A lane is one head of one query.
    for (Dim lane = 0; lane < elementCount(sizes.batch) * sizes.queries * sizes.heads; ++lane) {
        const Dim head = lane % sizes.heads;
        const Dim query = lane / sizes.heads % sizes.queries;
        const auto matrixOf = [&](std::size_t input) {
            return data.at(input) +
                   offsetAt(lane / sizes.heads / sizes.queries, sizes.batch, sizes.batchStrides.at(input));
        };
        const float* own = matrixOf(0) + (query * sizes.heads + head) * sizes.depth;
        const float* keys = matrixOf(1) + head * sizes.depth * sizes.keyDepthStride;
        for (Dim key = 0; key < sizes.keys; ++key) {
            double& score = scores[key];
            score = 0;
            for (Dim k = 0; k < sizes.depth; ++k) {
                score += double{attention.scale} * own[k] * keys[key * sizes.keyStride + k * sizes.keyDepthStride];
            }
            if (data[Attention::kBiasInput] != nullptr) {
                score += matrixOf(Attention::kBiasInput)[query * sizes.biasStride + head * sizes.keys + key];
            }
            if (sizes.keyRows > 0) {
                score += data[Attention::kRowInput][lane * sizes.keyRows + key / sizes.keyColumns];
                score += data[Attention::kColumnInput][lane * sizes.keyColumns + key % sizes.keyColumns];
            }
        }
        const double highest = std::ranges::max(scores);
        double total = 0;
        std::vector<double> sums(sizes.valueDepth);
        const float* values = matrixOf(2) + head * sizes.valueDepth;
        for (Dim key = 0; key < sizes.keys; ++key) {
            const double share = std::exp(scores[key] - highest);
            total += share;
            for (Dim k = 0; k < sizes.valueDepth; ++k) {
                sums[k] += share * values[key * sizes.heads * sizes.valueDepth + k];
            }
        }
        std::ranges::transform(sums, io.out().floats().begin() + lane * sizes.valueDepth,
                               [total](double sum) { return static_cast<float>(sum / total); });
    }
}

void compute(const op::MatMul& matMul, const Operands& io) {
    const ProductGeometry product = productGeometry(matMul, io.in(0).shape(), io.in(1).shape());
    const Dim rows = product.rows;
    const Dim depth = product.depth;
    const Dim columns = product.columns;
    std::vector<double> sums(elementCount(product.output));
    for (Dim matrix = 0; matrix < elementCount(product.batch); ++matrix) {
        const float* a = io.in(0).floats().data() + offsetAt(matrix, product.batch, product.batchStridesA);
        const float* b = io.in(1).floats().data() + offsetAt(matrix, product.batch, product.batchStridesB);
        for (Dim row = 0; row < rows; ++row) {
            double* sum = &sums[(matrix * rows + row) * columns];
            for (Dim k = 0; k < depth; ++k) {
                const double left = double{matMul.alpha} * a[matMul.transposeA ? k * rows + row : row * depth + k];
                for (Dim column = 0; column < columns; ++column) {
                    sum[column] += left * b[matMul.transposeB ? column * depth + k : k * columns + column];
                }
            }
        }
    }
    finish(matMul.epilogue, sums, product.output, 1, io);
}

void compute(const op::Einsum& einsum, const Operands& io) {
    std::vector<Shape> shapes(io.inputs.size());
    std::ranges::transform(io.inputs, shapes.begin(), &Tensor::shape);
    const EinsumGeometry geometry = einsumGeometry(einsum, shapes);
    const Dim terms = elementCount(geometry.walk, geometry.output.size(), geometry.walk.size());
    withElementType(io.out().type(), [&]<typename T>(T) {
        for (Dim i = 0; i < io.out().count(); ++i) {
            double sum = 0;
            for (Dim place = i * terms; place < (i + 1) * terms; ++place) {
                double product = 1;
                for (std::size_t input = 0; input < shapes.size(); ++input) {
                    product *= static_cast<double>(
                        io.in(input).values<T>()[offsetAt(place, geometry.walk, geometry.strides[input])]);
                }
                sum += product;
            }
            io.out().values<T>()[i] = convert<T>(sum);
        }
    });
}

void compute(const op::Lstm& lstm, const Operands& io) {
    for (Dim direction = 0; direction < lstm.directionCount(); ++direction) {
        for (Dim sequence = 0; sequence < io.in(0).shape()[1]; ++sequence) {
            runSequence(lstm, direction, sequence, io);
        }
    }
}

} // namespace glyphscope::reference
