#pragma once

#include "core/runtime/device.h"

namespace glyphscope::onednn {

/// Where an operand's elements lie: index (i, j, ...) is at offset + i * strides[0] + j * strides[1] + ...
struct Placement {
    Dim offset = 0;
    Shape strides{};
};

/// The placement of each item of an operand that is stored as `layout`.
std::vector<Placement> placementsOf(const Operand& operand, Layout layout);
/// Likewise, with strides that broadcast it to so many axes.
std::vector<Placement> broadcastPlacementsOf(const Operand& operand, Layout layout, std::size_t rank);

/// Walks a shape for a target and two sources at once, in the target's memory order and in runs as long as possible.
class StridedLoop {
public:
    static constexpr std::size_t kOperands = 3;
    using Offsets = std::array<Dim, kOperands>;

    /// A source that is left out stays at offset 0.
    StridedLoop(const Shape& shape, const Placement& target, const Placement& first, const Placement& second = {});

    Dim elements() const { return elements_; }
    /// The distance between neighbours within a run.
    const Offsets& runStrides() const { return axes_.front().strides; }
    /// The distance between the runs of a block.
    const Offsets& blockStrides() const { return axes_[1].strides; }

    /// Calls visitor(offsets, runs, length) for the blocks of equal runs that make up elements [begin, end).
    template <typename Visitor>
    void visitBlocks(Dim begin, Dim end, Visitor&& visitor) const {
        const Dim inner = axes_[0].size;
        const Dim outer = axes_[1].size;
        while (begin < end) {
            const Dim length = std::min(inner - begin % inner, end - begin);
            const Dim runs = length < inner ? 1 : std::min(outer - begin / inner % outer, (end - begin) / inner);
            visitor(offsetsAt(begin), runs, length);
            begin += runs * length;
        }
    }

    /// Calls visitor(offsets, length) for each run of those blocks.
    template <typename Visitor>
    void visit(Dim begin, Dim end, Visitor&& visitor) const {
        visitBlocks(begin, end, [&](Offsets offsets, Dim runs, Dim length) {
            for (; runs > 0; --runs) {
                visitor(offsets, length);
                for (std::size_t i = 0; i < kOperands; ++i) {
                    offsets[i] += blockStrides()[i];
                }
            }
        });
    }

private:
    struct Axis {
        Dim size = 1;
        Offsets strides{};
    };

    Offsets offsetsAt(Dim element) const;

    std::vector<Axis> axes_; ///< Innermost first; at least two.
    Offsets start_;
    Dim elements_;
};

} // namespace glyphscope::onednn
