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

    /// Calls visitor(offsets, length) for the runs that make up elements [begin, end).
    template <typename Visitor>
    void visit(Dim begin, Dim end, Visitor&& visitor) const {
        const Axis& inner = axes_[0];
        const Axis& outer = axes_[1];
        while (begin < end) {
            // Dividing once for many runs matters when they are as short as a pixel.
            Offsets offsets = offsetsAt(begin);
            Dim position = begin % inner.size;
            for (Dim row = begin / inner.size % outer.size; row < outer.size && begin < end; ++row) {
                const Dim length = std::min(inner.size - position, end - begin);
                visitor(offsets, length);
                for (std::size_t i = 0; i < kOperands; ++i) {
                    offsets[i] += outer.strides[i] - position * inner.strides[i];
                }
                position = 0;
                begin += length;
            }
        }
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
