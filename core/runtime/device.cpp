#include "core/runtime/device.h"

namespace glyphscope {

bool Operand::agreesOn(std::size_t axis) const {
    return std::ranges::all_of(shapes, [&](const Shape& shape) { return shape[axis] == shapes.front()[axis]; });
}

std::vector<Dim> Operand::offsets() const {
    std::vector<Dim> starts;
    Dim next = 0;
    for (const Shape& shape : shapes) {
        starts.push_back(next);
        next += shared ? 0 : elementCount(shape);
    }
    return starts;
}

Dim Operand::elements() const {
    return present() ? offsets().back() + elementCount(shapes.back()) : 0;
}

Shape Operand::strides(std::size_t item, Layout as) const {
    const Shape& shape = shapes[item];
    if (as == Layout::Plain) {
        return stridesOf(shape);
    }
    return {shape[1] * shape[2] * shape[3], 1, shape[1] * shape[3], shape[1]};
}

Step Step::dense(std::string kernel, const StepRequest& request, Layout layout,
                 const std::vector<std::size_t>& inputsRead) {
    Step step{std::move(kernel)};
    step.reads.resize(request.inputs.size());
    for (const std::size_t input : inputsRead) {
        if (request.has(input)) {
            step.reads[input] = layout;
        }
    }
    for (const Operand& output : request.outputs) {
        step.writes.push_back({layout, output.denseBytes()});
    }
    return step;
}

void Device::fanOut(std::size_t count, const std::function<void(std::size_t)>& job) {
    for (std::size_t index = 0; index < count; ++index) {
        job(index);
    }
}

} // namespace glyphscope
