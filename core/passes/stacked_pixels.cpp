// YOLOX and early YOLOv5 begin by stacking the four pixels of each 2 x 2 block as channels. With the convolution that
// follows, that is one convolution with twice the kernel and stride.
#include "core/passes/rules.h"

#include <algorithm>

namespace glyphscope::passes {
namespace {

/// Every second row and column of an image.
struct Subsample {
    ValueId image;
    Pair start{-1, -1};
};

/// Adds one slice's axes. False unless each takes every second row or column, up to the end.
bool addSlice(const Editor& editor, const Node& slice, Subsample& found) {
    std::array<std::span<const Dim>, 4> lists;
    for (std::size_t index = 0; index < lists.size(); ++index) {
        const Tensor* list = editor.constant(slice.input(index + 1));
        if (list == nullptr || list->type() == DataType::Float || list->type() == DataType::Bool) {
            return false;
        }
        lists.at(index) = list->ints();
    }
    const auto [starts, ends, axes, steps] = lists;
    if (ends.size() != starts.size() || axes.size() != starts.size() || steps.size() != starts.size()) {
        return false;
    }
    for (std::size_t index = 0; index < starts.size(); ++index) {
        const bool fits = (axes[index] == 2 || axes[index] == 3) && steps[index] == 2 &&
                          (starts[index] == 0 || starts[index] == 1) &&
                          ends[index] >= std::numeric_limits<std::int32_t>::max();
        if (!fits || found.start.at(axes[index] - 2) >= 0) {
            return false;
        }
        found.start.at(axes[index] - 2) = starts[index];
    }
    found.image = slice.input(0);
    return true;
}

/// Adds the slices to `match`. The image is kAbsent if the value is no such thing.
Subsample subsampleIn(const Editor& editor, ValueId value, Editor::Match& match) {
    Subsample found{value};
    while (std::ranges::min(found.start) < 0) {
        const Node* slice = editor.producerIf<op::Slice>(found.image);
        if (slice == nullptr || !addSlice(editor, *slice, found)) {
            return {kAbsent};
        }
        if (std::ranges::count(match, slice) == 0) {
            match.push_back(slice);
        }
    }
    return found;
}

Tensor spreadWeights(const Tensor& weights, const std::vector<Subsample>& parts) {
    const Shape& shape = weights.shape();
    const Dim channels = shape[1] / 4;
    Tensor spread(DataType::Float, {shape[0], channels, 2 * shape[2], 2 * shape[3]});
    for (Dim index = 0; index < weights.count(); ++index) {
        const Dim plane = index / (shape[2] * shape[3]);
        const Pair start = parts[plane % shape[1] / channels].start;
        const Dim row = 2 * (index / shape[3] % shape[2]) + start[0];
        const Dim column = 2 * (index % shape[3]) + start[1];
        const Dim ownPlane = plane / shape[1] * channels + plane % channels;
        spread.floats()[(ownPlane * 2 * shape[2] + row) * 2 * shape[3] + column] = weights.floats()[index];
    }
    return spread;
}

} // namespace

void fuseStackedPixels(Editor& editor, const Node& node) {
    const auto* conv = node.as<op::Conv>();
    const Node* stack = editor.producerIf<op::Concat>(node.input(0));
    const Tensor* weights = editor.weights(node.input(1));
    if (conv == nullptr || stack == nullptr || stack->as<op::Concat>()->axis != 1 || stack->inputs.size() != 4 ||
        weights == nullptr || weights->rank() != 4 || weights->shape()[1] % 4 != 0 || conv->groups != 1 ||
        conv->window.dilations != Pair{1, 1} || conv->window.padding != Window::Padding::Explicit) {
        return;
    }
    Editor::Match match{&node, stack};
    std::vector<Subsample> parts;
    for (const ValueId value : stack->inputs) {
        parts.push_back(subsampleIn(editor, value, match));
        if (parts.back().image == kAbsent || parts.back().image != parts.front().image ||
            std::ranges::count(parts, parts.back().start, &Subsample::start) > 1) {
            return;
        }
    }
    op::Conv wider = *conv;
    for (Pair* sizes : {&wider.window.strides, &wider.window.padBefore, &wider.window.padAfter}) {
        *sizes = {2 * sizes->front(), 2 * sizes->back()};
    }
    std::vector<ValueId> inputs = node.inputs;
    inputs[0] = parts.front().image;
    inputs[1] = editor.addConstant(spreadWeights(*weights, parts));
    editor.fuse(match, wider, inputs);
}

} // namespace glyphscope::passes
