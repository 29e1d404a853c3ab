#include "backends/onednn/strided_loop.h"

namespace glyphscope::onednn {

std::vector<Placement> placementsOf(const Operand& operand, Layout layout) {
    std::vector<Placement> placements;
    for (const Dim offset : operand.offsets()) {
        placements.push_back({offset, operand.strides(placements.size(), layout)});
    }
    return placements;
}

std::vector<Placement> broadcastPlacementsOf(const Operand& operand, Layout layout, std::size_t rank) {
    std::vector<Placement> placements = placementsOf(operand, layout);
    for (std::size_t item = 0; item < placements.size(); ++item) {
        placements[item].strides = broadcastStrides(operand.shapes[item], placements[item].strides, rank);
    }
    return placements;
}

StridedLoop::StridedLoop(const Shape& shape, const Placement& target, const Placement& first, const Placement& second)
    : start_{target.offset, first.offset, second.offset}, elements_(elementCount(shape)) {
    std::vector<Axis> all;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] != 1) {
            all.push_back(
                {shape[axis],
                 {target.strides[axis], first.strides[axis], second.strides.empty() ? 0 : second.strides[axis]}});
        }
    }
    std::ranges::sort(all, {}, [](const Axis& axis) { return axis.strides[0]; });
    for (const Axis& axis : all) {
        const auto continues = [&](Dim inner, Dim outer) { return outer == inner * axes_.back().size; };
        if (!axes_.empty() && std::ranges::equal(axes_.back().strides, axis.strides, continues)) {
            axes_.back().size *= axis.size;
        } else {
            axes_.push_back(axis);
        }
    }
    axes_.resize(std::max<std::size_t>(axes_.size(), 2));
}

StridedLoop::Offsets StridedLoop::offsetsAt(Dim element) const {
    Offsets offsets = start_;
    for (const Axis& axis : axes_) {
        for (std::size_t i = 0; i < kOperands; ++i) {
            offsets[i] += element % axis.size * axis.strides[i];
        }
        element /= axis.size;
    }
    return offsets;
}

} // namespace glyphscope::onednn
