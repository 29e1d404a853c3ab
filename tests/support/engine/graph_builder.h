#pragma once

#include "tests/support/engine/tensors.h"

namespace glyphscope::test {

/// Shorthand for small graphs with seeded weights.
class GraphBuilder {
public:
    using Kind = op::Binary::Kind;

    Graph graph;

    /// kDynamic marks the dimension that sampleInputs() varies.
    ValueId input(const Shape& shape) { return graph.addInput("x", DataType::Float, shape); }
    ValueId weights(Shape shape, float low = -0.5F, float high = 0.5F) {
        return graph.addConstant(random_.tensor(std::move(shape), low, high));
    }
    ValueId number(float value) { return graph.addConstant(Tensor::scalar(value)); }
    ValueId list(const std::vector<Dim>& values) { return graph.addConstant(Tensor::list(values)); }
    ValueId add(Op operation, std::vector<ValueId> inputs) {
        return graph.add(std::move(operation), std::move(inputs));
    }
    ValueId add(Kind kind, ValueId a, ValueId b) { return add(op::Binary{kind}, {a, b}); }
    ValueId add(const Activation& activation, ValueId x) { return add(op::Unary{activation}, {x}); }
    ValueId conv(ValueId x, Dim from, Dim to, Dim kernel = 1) {
        return add(op::Conv{{.padding = Window::Padding::SameUpper}}, {x, weights({to, from, kernel, kernel})});
    }
    /// The same values, which backends that prefer channels-last will then hold that way.
    ValueId channelsLast(ValueId x) { return add(op::Pool{}, {x}); }

    /// Adds the outputs of the last node to the graph's.
    Graph finish() {
        graph.outputs.insert(graph.outputs.end(), graph.nodes.back().outputs.begin(), graph.nodes.back().outputs.end());
        return graph;
    }

    Tensors sampleInputs(Dim dynamicSize, float range = 1) {
        Tensors inputs;
        for (const GraphInput& each : graph.inputs) {
            Shape shape = each.declaredShape.value_or(Shape());
            std::ranges::replace(shape, kDynamic, dynamicSize);
            inputs.push_back(random_.tensor(shape, -range, range));
        }
        return inputs;
    }

private:
    Random random_{1};
};

} // namespace glyphscope::test
