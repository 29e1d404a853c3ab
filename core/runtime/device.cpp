#include "core/runtime/device.h"

namespace glyphscope {

std::size_t sizeOf(DataType type, Element element) {
    return element == Element::Native ? sizeOf(type) : element == Element::Byte ? 1 : 2;
}

bool Operand::agreesOn(std::size_t axis) const {
    return std::ranges::all_of(shapes, [&](const Shape& shape) { return shape[axis] == shapes.front()[axis]; });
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
        step.writes.push_back({layout, output.elements() * sizeOf(output.type)});
    }
    return step;
}

Step Device::cutOut(const Operand& /*input*/) {
    fail(ErrorKind::Backend, name(), " cannot cut inputs out of an image");
}

void Device::fanOut(std::size_t count, const std::function<void(std::size_t)>& job) {
    for (std::size_t index = 0; index < count; ++index) {
        job(index);
    }
}

} // namespace glyphscope
