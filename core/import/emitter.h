#pragma once

#include "core/graph/graph.h"

namespace glyphscope {

/// A loop's body or a branch. Its last inputs stand for `captured`, the values that it reads from the graph around it.
struct Subgraph {
    Graph graph{};
    std::vector<ValueId> captured{};

    /// Its own name for a value of `outer`. A constant stays one.
    ValueId capture(const Graph& outer, ValueId value);
};

/// Adds the nodes that stand for one layer of a model. All of them take the layer's name.
class Emitter {
public:
    Emitter(Graph& graph, std::string name, std::string origin = {})
        : graph_(graph), name_(std::move(name)), origin_(std::move(origin)) {}

    /// The outputs of the node that was added last, unless the caller sets others.
    std::vector<ValueId> results;

    Graph& graph() const { return graph_; }

    /// Each of these returns the first output.
    ValueId emit(Op operation, std::vector<ValueId> operands);
    ValueId emit(op::Binary::Kind kind, ValueId a, ValueId b) { return emit(op::Binary{kind}, {a, b}); }
    ValueId emit(const Activation& activation, ValueId x) { return emit(op::Unary{activation}, {x}); }
    ValueId emit(Function function, ValueId x) { return emit(Activation{function}, x); }
    /// A 0 keeps the input's dimension, and a -1 takes the rest.
    ValueId reshape(ValueId x, const Shape& shape) { return emit(op::Reshape{}, {x, list(shape)}); }
    ValueId slice(ValueId x, Dim axis, Dim start, Dim end);
    /// One of the sizes of `x`, as a list of one number.
    ValueId sizeOf(ValueId x, Dim axis) { return emit(op::Gather{}, {emit(op::ShapeOf{}, {x}), list({axis})}); }

    /// 0, 1 and so on, for one of the axes of `x`.
    ValueId positionsAlong(ValueId x, Dim axis) { return emit(op::Range{}, {list({0}), sizeOf(x, axis), list({1})}); }
    /// Both throw if the graphs do not fit. `operands` are those of op::Loop, without what the body has captured.
    ValueId emitLoop(Subgraph body, std::vector<ValueId> operands);
    ValueId emitIf(ValueId condition, Subgraph whenTrue, Subgraph whenFalse);

    struct BatchNorm {
        ValueId scale;
        ValueId bias;
        ValueId mean;
        ValueId variance;
    };
    ValueId batchNorm(ValueId x, const BatchNorm& norm, float epsilon);

    ValueId constant(Tensor tensor) const { return graph_.addConstant(std::move(tensor)); }
    ValueId scalar(float value) const { return constant(Tensor::scalar(value)); }
    ValueId list(const std::vector<Dim>& values) const { return constant(Tensor::list(values)); }
    ValueId floats(const std::vector<float>& values) const {
        return constant(Tensor::of({std::ssize(values)}, values));
    }

private:
    Graph& graph_;
    std::string name_;
    std::string origin_;
};

} // namespace glyphscope
