#pragma once

#include "core/passes/optimise.h"

namespace glyphscope::passes {

/// Looks up and replaces the nodes of a graph. Pointers to nodes stay valid until finish().
class Editor {
public:
    using Match = std::vector<const Node*>;

    Editor(Graph& graph, HostEvaluator evaluate);

    /// Offers each node to `rule`, in order, and returns what it fused.
    std::vector<Fusion> apply(void (*rule)(Editor&, const Node&));
    /// Takes the replaced nodes out of the graph.
    void finish();

    /// Null for inputs and constants.
    const Node* producer(ValueId value) const;
    const Node* producerIf(ValueId value, op::Binary::Kind kind) const;
    const Node* producerIf(ValueId value, Function function) const;
    template <typename T>
    const Node* producerIf(ValueId value) const {
        const Node* node = producer(value);
        return node != nullptr && node->as<T>() != nullptr ? node : nullptr;
    }

    const Tensor* constant(ValueId value) const { return graph_.constant(value); }
    /// Null unless `value` is a float constant.
    const Tensor* weights(ValueId value) const;
    /// The number in a one-element constant that leaves the shape of `partner` as it is when broadcast with it.
    std::optional<float> scalar(ValueId value, ValueId partner) const;
    ValueId addConstant(Tensor tensor);
    bool isReadOnlyBy(ValueId value, const Node& reader) const;
    /// An operator's float result, computed now.
    Tensor resultOf(const Op& operation, const std::vector<Tensor>& operands, const Shape& shape) const;

    /// A value's shape for one sample input; null if the network runs on none of the samples.
    /// Its rank holds for every input. Its sizes may only guide choices that cannot change a result.
    const Shape* sampleShape(ValueId value) const;

    /// The one place that decides whether a fusion is safe. Replaces `match` by a node that writes the outputs of its
    /// latest member, unless something outside the match reads what another member writes. The node takes
    /// the name of the member that is listed first.
    bool fuse(const Match& match, Op operation, std::vector<ValueId> inputs);

private:
    void countUses(const Node& node, int change);

    Graph& graph_;
    HostEvaluator evaluate_;
    ValueInfos samples_;
    std::vector<const Node*> producers_; ///< By value.
    std::vector<int> uses_;              ///< By value; being a graph output counts as a use.
    std::vector<bool> replaced_;         ///< By node.
    std::vector<Fusion> fusions_;
};

bool isBinary(const Node& node, op::Binary::Kind kind);

/// A node read as y = x * scale + shift.
struct ScalarAffine {
    ValueId x;
    float scale;
    float shift;
};

/// Matches Add, Sub, Mul and Div with a scalar constant.
std::optional<ScalarAffine> asScalarAffine(const Editor& editor, const Node& node);

} // namespace glyphscope::passes
