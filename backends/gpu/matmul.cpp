#include "backends/gpu/operators.h"
#include "backends/gpu/product.h"
#include "core/graph/op_geometry.h"

namespace glyphscope::gpu {
namespace {

Product productOf(const op::MatMul& matMul, const ProductGeometry& geometry, Dim a, Dim b, Dim c) {
    const int rows = narrow(geometry.rows);
    const int depth = narrow(geometry.depth);
    const int columns = narrow(geometry.columns);
    Shape strides = stridesOf(geometry.batch);
    for (Dim& stride : strides) {
        stride *= geometry.rows * geometry.columns;
    }
    return {walkOf(geometry.batch, {{c, strides}, {a, geometry.batchStridesA}, {b, geometry.batchStridesB}}),
            rows,
            depth,
            columns,
            matMul.transposeA ? 1 : depth,
            matMul.transposeA ? rows : 1,
            matMul.transposeB ? 1 : columns,
            matMul.transposeB ? depth : 1};
}

void packLstm(StepBuilder& step, Dim directions, Weights& weights) {
    const Tensor& input = constantInput(step.request, 1);
    const Dim gates = input.shape()[1];
    const Dim depth = input.shape()[2];
    const Dim hidden = gates / 4;
    std::vector<float> bias(directions * gates);
    if (step.request.has(3)) {
        const std::span<const float> both = constantInput(step.request, 3).floats();
        for (Dim index = 0; index < std::ssize(both); ++index) {
            bias[index / (2 * gates) * gates + index % gates] += both[index];
        }
    }
    weights = {packWeights(step.queue, input, {depth, directions * gates}, {1, depth},
                           packsHalf(step.queue, depth, directions * gates)),
               step.queue.store(std::as_bytes(std::span(bias))),
               packWeights(step.queue, constantInput(step.request, 2), {directions, hidden, gates},
                           {gates * hidden, 1, hidden}, false)};
}

} // namespace

void prepare(const op::MatMul& matMul, StepBuilder& step, Weights& weights) {
    const Operand& a = step.request.inputs[0];
    const Operand& b = step.request.inputs[1];
    const std::vector<Dim> startsA = a.offsets();
    const std::vector<Dim> startsB = b.offsets();
    std::vector<Product> products;
    std::vector<Shape> shapes;
    Dim results = 0;
    for (std::size_t item = 0; item < step.request.items(); ++item) {
        const ProductGeometry geometry = productGeometry(matMul, a.shapes[item], b.shapes[item]);
        products.push_back(productOf(matMul, geometry, startsA[item], startsB[item], results));
        shapes.push_back(geometry.output);
        results += elementCount(geometry.output);
    }
    const Product& first = products.front();
    const bool isLinear = b.shared && b.rank() <= 2 && !a.shared && !matMul.transposeA;
    if (isLinear && !weights.matrix) {
        weights.matrix =
            packWeights(step.queue, constantInput(step.request, 1), {first.depth, first.columns},
                        {first.bDepthStride, first.bColumnStride}, packsHalf(step.queue, first.depth, first.columns));
    }
    addWithEpilogue(step, matMul.epilogue, shapes, Layout::Plain, false, [&](Destination& to) {
        to.tiling.alpha = matMul.alpha;
        if (isLinear) {
            addLinear(step, results / first.columns, first.depth, first.columns, step.read(0, Layout::Plain),
                      Buffer::of(weights.matrix), to);
        } else {
            addProducts(step, products, step.read(0, Layout::Plain), step.read(1, Layout::Plain), to);
        }
    });
}

void prepare(const op::Lstm& lstm, StepBuilder& step, Weights& weights) {
    const StepRequest& request = step.request;
    const Dim directions = lstm.directionCount();
    const Dim depth = request.inputs[1].shapes.front()[2];
    const Dim hidden = request.inputs[2].shapes.front()[2];
    if (hidden > kMostHiddenUnits || request.inputs[0].shared) {
        decline("its state does not fit local memory, or its input is constant");
    }
    if (!weights.matrix) {
        packLstm(step, directions, weights);
    }
    const Dim columns = directions * 4 * hidden;
    const Dim rows = request.inputs[0].elements() / depth;
    Destination gates{.bias = Buffer::of(weights.bias), .output = step.scratch(rows * columns)};
    gates.tiling = {0, 0, 1, narrow(columns), {{}, 1, 0, {}, 1, 0}};
    addLinear(step, rows, depth, columns, step.read(0, Layout::Plain), Buffer::of(weights.matrix), gates);

    const auto startsOf = [&](std::size_t input) {
        return request.has(input) ? request.inputs[input].offsets() : Shape(request.items());
    };
    const std::array starts{startsOf(0), request.outputs[0].offsets(), request.outputs[1].offsets(), startsOf(4),
                            startsOf(5)};
    std::vector<Sequence> items;
    for (const Shape& shape : request.inputs[0].shapes) {
        const std::size_t item = items.size();
        items.push_back({narrow(starts[0][item] / depth * columns), narrow(starts[1][item]), narrow(starts[2][item]),
                         narrow(starts[3][item]), narrow(starts[4][item]), narrow(shape[0]), narrow(shape[1])});
    }
    const Recurrence how{narrow(hidden), narrow(directions), lstm.runsBackwards(0) ? 1 : 0, request.has(4) ? 1 : 0,
                         request.has(5) ? 1 : 0};
    const auto groups = static_cast<std::size_t>(std::ranges::max(items, {}, &Sequence::batch).batch * directions);
    step.launch("recur", {groups, items.size()}, how,
                {step.table(items), gates.output, Buffer::of(weights.recurrent), step.read(4, Layout::Plain),
                 step.read(5, Layout::Plain), step.write(0, Layout::Plain), step.write(1, Layout::Plain),
                 step.write(2, Layout::Plain)});
}

} // namespace glyphscope::gpu
