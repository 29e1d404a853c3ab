#include "backends/onednn/elements.h"

#include <algorithm>

namespace glyphscope::onednn {
namespace {

bool isBFloat(const std::optional<Format>& read) {
    return read && read->element == Element::BFloat;
}

} // namespace

Elements::Elements(const Step& step) : inputs_(step.reads.size()) {
    std::transform(step.reads.begin(), step.reads.end(), inputs_.begin(), isBFloat);
    for (const Step::Write& write : step.writes) {
        outputs_.push_back(write.element == Element::BFloat);
    }
}

void readAsStored(Step& step, const StepRequest& request, std::size_t input) {
    if (std::optional<Format>& read = step.reads[input]; read && read->layout == request.inputs[input].layout) {
        read->element = request.inputs[input].element;
    }
}

void writeAsSuits(Step& step, const StepRequest& request) {
    const auto isPooled = [](const Shape& shape) { return shape[2] * shape[3] == 1; };
    for (std::size_t index = 0; Step::Write & write : step.writes) {
        const Operand& output = request.outputs[index++];
        if (write.layout == Layout::ChannelsLast && !std::ranges::all_of(output.shapes, isPooled)) {
            write = {write.layout, output.denseBytes(), output.element};
        }
    }
}

Elements keepElements(Step& step, const StepRequest& request) {
    for (std::size_t input = 0; input < step.reads.size(); ++input) {
        readAsStored(step, request, input);
    }
    if (std::ranges::any_of(step.reads, isBFloat)) {
        writeAsSuits(step, request);
    }
    return Elements(step);
}

} // namespace glyphscope::onednn
