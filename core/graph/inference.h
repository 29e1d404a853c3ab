#pragma once

#include "core/graph/graph.h"
#include "core/graph/shape_rules.h"

namespace glyphscope {

/// Computes one operator on the host, into outputs that have their shapes already. Absent inputs are null.
/// The reference backend supplies it, which keeps this layer free of kernels.
using HostEvaluator = void (*)(const Op& operation, std::span<const Tensor* const> inputs,
                               std::span<const Tensor> outputs);

/// One entry per value of a graph.
using ValueInfos = std::vector<TensorInfo>;

/// Entries for the graph's constants; the others are left empty.
ValueInfos constantInfos(const Graph& graph);

/// Throws if the host would have to make a larger tensor than any real network needs. Absent operands are null.
void checkEvaluatedSize(const Shape& output, std::span<const Tensor* const> operands);

/// Fills in the entries of a node's outputs, with their contents if all its inputs are known.
/// Errors name the node and the shapes of its inputs.
void inferNode(const Node& node, ValueInfos& infos, HostEvaluator evaluate);

/// Every value's shape for the given input shapes. Shape arithmetic is evaluated on the way.
/// The values of the graph's Tail are only marked as late.
ValueInfos inferShapes(const Graph& graph, std::span<const Shape> inputShapes, HostEvaluator evaluate);

/// The declared or usual input shapes, with a batch of one and `side` for other open dimensions.
/// Throws if an input declares no rank.
std::vector<Shape> sampleInputShapes(const Graph& graph, Dim side);

} // namespace glyphscope
