#include "backends/onednn/products/fused_output.h"

namespace glyphscope::onednn {

std::optional<Refusal> refuseEpilogue(const StepRequest& request, const std::vector<Shape>& products) {
    if (request.has(Epilogue::kBiasInput) && !request.inputs[Epilogue::kBiasInput].shared) {
        return Refusal{"the bias is not a constant"};
    }
    if (request.has(Epilogue::kResidualInput)) {
        const Operand& residual = request.inputs[Epilogue::kResidualInput];
        if (residual.shared || residual.shapes != products) {
            return Refusal{"the residual is constant or broadcast"};
        }
    }
    return std::nullopt;
}

Step stepWithEpilogue(std::string kernel, const StepRequest& request, Layout layout,
                      std::vector<std::size_t> operands) {
    operands.push_back(Epilogue::kResidualInput);
    Step step = Step::dense(std::move(kernel), request, layout, operands);
    if (request.has(Epilogue::kBiasInput)) {
        step.reads[Epilogue::kBiasInput] = Layout::Plain;
    }
    return step;
}

Step convolutionStep(std::string kernel, const Epilogue& epilogue, const StepRequest& request) {
    const bool hasResidual = request.has(Epilogue::kResidualInput);
    Step step = stepWithEpilogue(std::move(kernel), request, Layout::ChannelsLast, {0});
    readAsStored(step, request, 0);
    if (takesOnePass(epilogue, hasResidual)) {
        writeAsSuits(step, request);
    }
    if (hasResidual) {
        step.reads[Epilogue::kResidualInput] = Format(Layout::ChannelsLast, step.writes[0].element);
    }
    return step;
}

void FusedOutput::prefetch(Dim firstRow, Dim rows, Lookahead& later) const {
    later.add(elements.in(buffers, Epilogue::kResidualInput) + firstRow * width, rows * width);
    later.add(readOnly(elements.out(buffers)) + firstRow * width, rows * width);
}

void FusedOutput::store(const ProductTile& tile) const {
    const Dim start = tile.firstRow * width + tile.firstColumn;
    const float* bias = biasIsAdded ? nullptr : buffers.in(Epilogue::kBiasInput);
    applyEpilogue(epilogue, {.source = tile.values,
                             .sourceStride = tile.stride,
                             .target = elements.out(buffers) + start,
                             .targetStride = width,
                             .rows = tile.rows,
                             .columns = tile.columns,
                             .bias = bias != nullptr ? bias + tile.firstColumn : nullptr,
                             .residual = elements.in(buffers, Epilogue::kResidualInput) + start,
                             .isRough = tile.isRough});
}

} // namespace glyphscope::onednn
