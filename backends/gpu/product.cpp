#include "backends/gpu/product.h"

#include "core/graph/op_geometry.h"

#include <bit>
#include <cmath>
#include <utility>

namespace glyphscope::gpu {
namespace {

/// Rounds to nearest, and saturates. The factor moves half's exponents onto float's, subnormal ones too.
std::uint16_t toHalf(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(std::min(std::abs(value), 65504.0F) * 0x1p-112F);
    return static_cast<std::uint16_t>((std::signbit(value) ? 0x8000U : 0U) | (bits + 0xFFF + (bits >> 13 & 1)) >> 13);
}

} // namespace

const Tensor& constantInput(const StepRequest& request, std::size_t input) {
    if (!request.inputs[input].shared) {
        decline("its weights are not constant");
    }
    return *request.known(input, 0);
}

DeviceBlockPtr packWeights(Queue& queue, const Tensor& source, const Shape& sizes, const Shape& strides, bool asHalf) {
    const std::span<const float> values = source.floats();
    std::vector<float> packed(elementCount(sizes));
    for (Dim start = 0; start < std::ssize(packed); start += sizes.back()) {
        const Dim offset = offsetAt(start, sizes, strides);
        for (Dim index = 0; index < sizes.back(); ++index) {
            packed[start + index] = values[offset + index * strides.back()];
        }
    }
    if (!asHalf) {
        return queue.store(std::as_bytes(std::span(packed)));
    }
    std::vector<std::uint16_t> halves(packed.size());
    std::ranges::transform(packed, halves.begin(), toHalf);
    return queue.store(std::as_bytes(std::span(halves)));
}

// Below this, the library's second pass for the epilogue costs more than its product can save.
bool suitsLibrary(const Queue& queue, Dim depth, Dim columns) {
    constexpr Dim kLeastSide = 96;
    return queue.usesLibrary() && std::min(depth, columns) >= kLeastSide;
}

bool packsHalf(const Queue& queue, Dim depth, Dim columns) {
    return queue.usesHalf() && !suitsLibrary(queue, depth, columns);
}

Pair Destination::fitTile(const Queue& queue, Dim columns) {
    // From 16 to 64 columns: the widest that pads the product by no more than a quarter.
    int shift = std::min(4, std::countr_zero<unsigned>(queue.groupSize()) / 2);
    while (shift > 2 && 4 * roundUp(columns, 4 << shift) > 5 * columns) {
        --shift;
    }
    tiling.acrossShift = shift;
    return {Dim{4} * (queue.groupSize() >> shift), 4 << shift};
}

void addWithEpilogue(StepBuilder& step, const Epilogue& epilogue, const std::vector<Shape>& shapes, Layout layout,
                     bool reordered, const std::function<void(Destination&)>& compute) {
    const StepRequest& request = step.request;
    Destination to{.bias = step.read(Epilogue::kBiasInput, Layout::Plain), .output = step.write(0, layout)};
    to.tiling.alpha = 1;
    to.tiling.biasPeriod = to.bias.isUsed() ? narrow(constantInput(request, Epilogue::kBiasInput).count()) : 1;
    to.tiling.ending = {curveOf(epilogue.activation),    epilogue.scale,           epilogue.shift,
                        curveOf(epilogue.afterResidual), to.bias.isUsed() ? 1 : 0, 0};
    if (!request.has(Epilogue::kResidualInput)) {
        compute(to);
        return;
    }
    const Operand& residual = request.inputs[Epilogue::kResidualInput];
    if (!reordered && residual.shapes == shapes && (!residual.shared || shapes.size() == 1)) {
        to.residual = step.read(Epilogue::kResidualInput, layout);
        to.tiling.ending.hasResidual = 1;
        compute(to);
        return;
    }

    const Operand product{DataType::Float, layout, shapes};
    Walking sum{};
    sum.after = std::exchange(to.tiling.ending.afterResidual, {});
    to.output = step.scratch(product.elements());
    compute(to);
    const Operand& result = request.outputs.front();
    const Layout resultLayout = result.rank() == product.rank() ? layout : Layout::Plain;
    step.walk("arithmetic", broadcastWalks(result, resultLayout, {&product, &residual}), sum,
              {to.output, step.read(Epilogue::kResidualInput, residual.layout), {}, step.write(0, resultLayout)});
}

void addProducts(StepBuilder& step, const std::vector<Product>& products, Buffer a, Buffer b, Destination& to) {
    const auto [rows, columns] = to.fitTile(step.queue, std::ranges::max(products, {}, &Product::columns).columns);
    Dim tiles = 0;
    for (const Product& product : products) {
        tiles = std::max(tiles, product.batch.count * ceilDiv(product.rows, rows) * ceilDiv(product.columns, columns));
    }
    step.launch("multiply", {static_cast<std::size_t>(tiles), products.size()}, to.tiling,
                {step.table(products), a, b, to.bias, to.residual, to.output});
}

void addLinear(StepBuilder& step, Dim rows, Dim depth, Dim columns, Buffer a, Buffer weights, Destination& to) {
    const std::vector<Product> product{
        {walkOf({}, {{}}), narrow(rows), narrow(depth), narrow(columns), narrow(depth), 1, narrow(columns), 1}};
    if (!suitsLibrary(step.queue, depth, columns)) {
        to.tiling.halfWeights = step.queue.usesHalf() ? 1 : 0;
        addProducts(step, product, a, weights, to);
        return;
    }
    step.gemm({narrow(rows), narrow(depth), narrow(columns)}, a, weights, to.output);
    step.launch("finishProduct", {step.groupsFor(rows * columns)}, to.tiling,
                {step.table(product), to.bias, to.residual, to.output});
}

} // namespace glyphscope::gpu
