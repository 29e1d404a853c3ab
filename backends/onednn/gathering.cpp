// Operators whose output picks or blends input elements by tables or indices.

#include "backends/onednn/elements.h"
#include "backends/onednn/kernels.h"
#include "backends/onednn/simd/vector_loops.h"
#include "backends/onednn/strided_loop.h"

namespace glyphscope::onednn {
namespace {

constexpr Dim kOutside = -1;

/// One item of an operator that maps each axis on its own.
struct AxisTables {
    Dim inputOffset;
    Dim outputOffset;
    Dim run = 1; ///< The elements of the innermost axes, which are copied as they are.
    /// For the other axes, in memory order: what each output position adds to the input offset, or kOutside.
    std::vector<std::vector<Dim>> tables{};

    Dim rowLength() const { return std::ssize(tables.back()) * run; }

    bool lastAxisContinuesRun() const {
        const auto breaksRun = [this](Dim offset, Dim next) { return next != offset + run; };
        return tables.back().front() == 0 &&
               std::ranges::adjacent_find(tables.back(), breaksRun) == tables.back().end();
    }

    template <typename T>
    void fillRow(Dim row, const Buffers& buffers, T filler) const {
        T* next = buffers.out<T>() + outputOffset + row * rowLength();
        Dim start = inputOffset;
        for (auto table = tables.rbegin() + 1; table != tables.rend(); row /= std::ssize(*table++)) {
            const Dim offset = (*table)[row % std::ssize(*table)];
            start = start == kOutside || offset == kOutside ? kOutside : start + offset;
        }
        for (const Dim offset : tables.back()) {
            next = start == kOutside || offset == kOutside ? std::fill_n(next, run, filler)
                                                           : std::copy_n(buffers.in<T>(0) + start + offset, run, next);
        }
    }
};

/// Gives the input position for an output position along an axis, or kOutside.
using AxisMap = std::function<Dim(std::size_t axis, Dim position)>;

Step pickByAxis(const StepRequest& request, Layout layout, const Workers& workers,
                const std::function<AxisMap(std::size_t item)>& mapOf, float filler = 0) {
    const std::vector<Placement> from = placementsOf(request.inputs[0], layout);
    const std::vector<Dim> outputOffsets = request.outputs[0].offsets();
    std::vector<AxisTables> items;
    Segments rows;
    for (std::size_t index = 0; index < request.items(); ++index) {
        const Shape& shape = request.outputs[0].shapes[index];
        const AxisMap map = mapOf(index);
        AxisTables& item = items.emplace_back(AxisTables{from[index].offset, outputOffsets[index], 1, {{0}}});
        for (std::size_t place = 0; place < shape.size(); ++place) {
            const std::size_t axis = layout == Layout::Plain ? place : std::array{0, 2, 3, 1}.at(place);
            std::vector<Dim>& table = item.tables.emplace_back(shape[axis]);
            for (Dim position = 0; position < shape[axis]; ++position) {
                const Dim source = map(axis, position);
                table[position] = source == kOutside ? kOutside : source * from[index].strides[axis];
            }
        }
        while (item.tables.size() > 1 && item.lastAxisContinuesRun()) {
            item.run *= std::ssize(item.tables.back());
            item.tables.pop_back();
        }
        rows.add(elementCount(shape) / item.rowLength());
    }
    Step step = Step::dense("pick", request, layout, {0});
    if (request.inputs[0].element == Element::BFloat) {
        writeAsSuits(step, request);
    }
    const bool isBFloat = step.writes[0].element == Element::BFloat;
    step.reads[0] = Format(layout, step.writes[0].element);
    step.run = [=](const Buffers& buffers) {
        rows.share(workers, items.back().rowLength(), [&](std::size_t index, Dim begin, Dim end) {
            for (Dim row = begin; row < end; ++row) {
                isBFloat ? items[index].fillRow(row, buffers, toBFloat(filler))
                         : items[index].fillRow(row, buffers, filler);
            }
        });
    };
    return step;
}

/// A channels-last step in which tapsOf(buffers, item, pixel within the item) tells what each output pixel blends.
template <typename Taps>
Step blendByPixel(const StepRequest& request, const Workers& workers, Taps tapsOf) {
    Segments pixels;
    for (const Shape& shape : request.outputs[0].shapes) {
        pixels.add(shape[0] * shape[2] * shape[3]);
    }
    Step step = Step::dense("bilinear", request, Layout::ChannelsLast, {0});
    step.run = [=, inputs = request.inputs[0].shapes, outputs = request.outputs[0].shapes,
                from = request.inputs[0].offsets(), to = request.outputs[0].offsets()](const Buffers& buffers) {
        pixels.share(workers, 4 * inputs.back()[1], [&](std::size_t item, Dim begin, Dim end) {
            const Dim channels = inputs[item][1];
            const Dim imageSize = elementCount(inputs[item], 1, 4);
            const Dim pixelsEach = outputs[item][2] * outputs[item][3];
            for (Dim pixel = begin; pixel < end; ++pixel) {
                blendPixels(buffers.in(0) + from[item] + pixel / pixelsEach * imageSize, tapsOf(buffers, item, pixel),
                            channels, buffers.out() + to[item] + pixel * channels);
            }
        });
    };
    return step;
}

GridTaps resizeTaps(const op::Resize& resize, const ResizedAxis& y, const ResizedAxis& x, Dim pixel) {
    const double row = sourceCoordinate(resize, y, pixel / x.output % y.output);
    const double column = sourceCoordinate(resize, x, pixel % x.output);
    const auto top = static_cast<Dim>(row);
    const auto left = static_cast<Dim>(column);
    const Dim bottom = std::min(top + 1, y.input - 1);
    const Dim right = std::min(left + 1, x.input - 1);
    const auto down = static_cast<float>(row - static_cast<double>(top));
    const auto across = static_cast<float>(column - static_cast<double>(left));
    return {{top * x.input + left, top * x.input + right, bottom * x.input + left, bottom * x.input + right},
            {(1 - down) * (1 - across), (1 - down) * across, down * (1 - across), down * across}};
}

} // namespace

Prepared prepare(const op::Resize& resize, const StepRequest& request, NodeState& state) {
    std::vector<std::vector<ResizedAxis>> axes(request.items());
    for (std::size_t item = 0; item < axes.size(); ++item) {
        axes[item] =
            resizedAxes(resize, request.inputs[0].shapes[item], request.known(1, item), request.known(2, item));
    }
    const bool ofImages = std::ranges::all_of(
        axes, [](const auto& each) { return each.size() == 4 && each[0].scale == 1 && each[1].scale == 1; });
    if (resize.mode == op::Resize::Mode::Nearest) {
        return pickByAxis(request, ofImages ? Layout::ChannelsLast : Layout::Plain, state.workers,
                          [&](std::size_t item) {
                              return [&, item](std::size_t axis, Dim position) {
                                  return nearestSource(resize, axes[item][axis], position);
                              };
                          });
    }
    if (!ofImages) {
        return Refusal{"it interpolates other axes than height and width"};
    }
    return blendByPixel(request, state.workers, [=](const Buffers& /*buffers*/, std::size_t item, Dim pixel) {
        return resizeTaps(resize, axes[item][2], axes[item][3], pixel);
    });
}

Prepared prepare(const op::GridSample& sample, const StepRequest& request, NodeState& state) {
    const auto tapsOf = [sample, shapes = request.inputs[0].shapes,
                         offsets = request.inputs[1].offsets()](const Buffers& buffers, std::size_t item, Dim pixel) {
        const float* point = buffers.in(1) + offsets[item] + 2 * pixel;
        return gridTaps(sample, point[0], point[1], shapes[item][3], shapes[item][2]);
    };
    Step step = blendByPixel(request, state.workers, tapsOf);
    step.reads[1] = Layout::Plain;
    return step;
}

Prepared prepare(const op::Pad& pad, const StepRequest& request, NodeState& state) {
    if (request.has(2) && !request.inputs[2].shared) {
        return Refusal{"the filler is not a constant"};
    }
    const auto mapOf = [&](std::size_t item) {
        const Shape& shape = request.inputs[0].shapes[item];
        return
            [&pad, &shape, pads = padsPerAxis(shape.size(), *request.known(1, item), request.known(3, item))](
                std::size_t axis, Dim position) { return paddedSource(pad.mode, position - pads[axis], shape[axis]); };
    };
    return pickByAxis(request, request.inputs[0].layout, state.workers, mapOf,
                      request.has(2) ? request.known(2, 0)->floats()[0] : 0);
}

Prepared prepare(const op::Tile& /*tile*/, const StepRequest& request, NodeState& state) {
    return pickByAxis(request, request.inputs[0].layout, state.workers, [&](std::size_t item) {
        return [&shape = request.inputs[0].shapes[item]](std::size_t axis, Dim position) {
            return position % shape[axis];
        };
    });
}

Prepared prepare(const op::Gather& gather, const StepRequest& request, NodeState& /*state*/) {
    const std::size_t axis = axisIndex(gather.axis, request.inputs[0].rank());
    Step step = Step::dense("copy rows", request, Layout::Plain, {0, 1});
    step.run = [axis, data = request.inputs[0], indices = request.inputs[1]](const Buffers& buffers) {
        const std::vector<Dim> dataOffsets = data.offsets();
        const std::vector<Dim> indexOffsets = indices.offsets();
        const auto elementBytes = static_cast<Dim>(sizeOf(data.type));
        std::byte* next = buffers.outputs[0];
        for (std::size_t item = 0; item < data.shapes.size(); ++item) {
            const Shape& shape = data.shapes[item];
            const Dim rowBytes = elementCount(shape, axis + 1, shape.size()) * elementBytes;
            const std::span chosen(buffers.in<Dim>(1) + indexOffsets[item], elementCount(indices.shapes[item]));
            const std::byte* rows = buffers.inputs[0] + dataOffsets[item] * elementBytes;
            for (Dim outer = elementCount(shape, 0, axis); outer > 0; --outer, rows += shape[axis] * rowBytes) {
                for (const Dim index : chosen) {
                    next = std::copy_n(rows + positionIn(index, shape[axis]) * rowBytes, rowBytes, next);
                }
            }
        }
    };
    return step;
}

} // namespace glyphscope::onednn
