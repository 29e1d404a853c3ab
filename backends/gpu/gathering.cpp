#include "backends/gpu/operators.h"
#include "core/graph/op_geometry.h"

#include <utility>

namespace glyphscope::gpu {
namespace {

Walking walkingFor(const StepBuilder& step, bool flag = false) {
    return {flag ? 1 : 0, static_cast<int>(step.request.outputs.front().type), 0, 0, {}};
}

/// Gives, for an item, what a position of an axis reads. Offsets count positions.
using TapsOfItem = std::function<Tap(std::size_t axis, Dim position)>;

void addResampling(StepBuilder& step, Buffer filler, const std::function<TapsOfItem(std::size_t item)>& tapsOf) {
    const Operand& input = step.request.inputs.front();
    const Operand& output = step.request.outputs.front();
    if (input.type != DataType::Float || input.rank() > kMostAxes) {
        decline("its data is not float, or has too many dimensions");
    }
    const std::vector<Path> from = pathsOf(input, input.layout);
    const std::vector<Dim> starts = output.offsets();
    std::vector<Walk> walks(from.size());
    std::vector<Tap> taps;
    for (std::size_t item = 0; item < walks.size(); ++item) {
        const TapsOfItem tapAt = tapsOf(item);
        Walk& walk = walks[item];
        walk.count = narrow(elementCount(output.shapes[item]));
        walk.starts[0] = narrow(starts[item]);
        walk.starts[1] = narrow(from[item].start);
        for (; walk.rank < static_cast<int>(input.rank()); ++walk.rank) {
            const std::size_t axis = input.layout == Layout::Plain ? walk.rank : std::array{0, 2, 3, 1}.at(walk.rank);
            const int stride = narrow(from[item].strides[axis]);
            walk.sizes[walk.rank] = narrow(output.shapes[item][axis]);
            walk.strides[1][walk.rank] = narrow(std::ssize(taps));
            for (Dim position = 0; position < walk.sizes[walk.rank]; ++position) {
                const Tap tap = tapAt(axis, position);
                taps.push_back({tap.offset < 0 ? -1 : tap.offset * stride, tap.next * stride, tap.weight});
            }
        }
    }
    step.walk("resample", walks, walkingFor(step, filler.isUsed()),
              {step.table(taps), step.read(0, input.layout), filler, step.write(0, input.layout)});
}

/// `align` gives the data's and the indices' strides for each axis of the output, but for the indexed axis's own.
void addGather(StepBuilder& step, Dim gatheredAxis,
               const std::function<void(Shape& data, Shape& indices, std::size_t axis)>& align) {
    const StepRequest& request = step.request;
    const Operand& input = request.inputs[0];
    const std::size_t axis = axisIndex(gatheredAxis, input.rank());
    std::array paths{pathsOf(request.outputs[0], Layout::Plain), pathsOf(input, input.layout),
                     pathsOf(request.inputs[1], Layout::Plain)};
    std::vector<Walk> walks(request.items());
    for (std::size_t item = 0; item < walks.size(); ++item) {
        const Dim stride = std::exchange(paths[1][item].strides[axis], 0);
        align(paths[1][item].strides, paths[2][item].strides, axis);
        walks[item] = walkOf(request.outputs[0].shapes[item], {paths[0][item], paths[1][item], paths[2][item]});
        walks[item].step = narrow(stride);
        walks[item].limit = narrow(input.shapes[item][axis]);
    }
    step.walk(
        "gather", walks, walkingFor(step),
        {step.read(0, input.layout), step.read(1, Layout::Plain), step.write(0, Layout::Plain), Buffer::faultNote()});
}

/// Between the slabs of the first input's shape that the indices address, and the same slabs in a row.
void addSlabs(StepBuilder& step, std::size_t source, const Operand& row, bool scatters) {
    const StepRequest& request = step.request;
    const std::array starts{request.outputs[0].offsets(), request.inputs[source].offsets(),
                            request.inputs[1].offsets()};
    std::vector<Walk> walks(request.items());
    for (std::size_t item = 0; item < walks.size(); ++item) {
        const Shape& shape = request.inputs[0].shapes[item];
        Walk& walk = walks[item];
        walk.count = narrow(elementCount(row.shapes[item]));
        walk.rank = narrow(request.inputs[1].shapes[item].back());
        if (walk.rank > kMostAxes) {
            decline("it has too many dimensions");
        }
        walk.step = narrow(elementCount(shape, walk.rank, shape.size()));
        std::transform(shape.begin(), shape.begin() + walk.rank, walk.sizes, narrow);
        std::ranges::transform(starts, walk.starts, [&](const Shape& each) { return narrow(each[item]); });
    }
    step.walk("moveSlabs", walks, walkingFor(step, scatters),
              {step.read(source, Layout::Plain), step.read(1, Layout::Plain), step.write(0, Layout::Plain),
               Buffer::faultNote()});
}

} // namespace

void prepare(const op::Pad& pad, StepBuilder& step) {
    const StepRequest& request = step.request;
    if (request.has(2) && !request.inputs[2].shared) {
        decline("the filler is not a constant");
    }
    addResampling(step, step.read(2, Layout::Plain), [&](std::size_t item) -> TapsOfItem {
        const Shape& shape = request.inputs[0].shapes[item];
        return [&, pads = padsPerAxis(shape.size(), *request.known(1, item), request.known(3, item))](std::size_t axis,
                                                                                                      Dim position) {
            return Tap{narrow(paddedSource(pad.mode, position - pads[axis], shape[axis])), 0, 0};
        };
    });
}

void prepare(const op::Resize& resize, StepBuilder& step) {
    const StepRequest& request = step.request;
    const bool isLinear = resize.mode == op::Resize::Mode::Linear;
    addResampling(step, {}, [&](std::size_t item) -> TapsOfItem {
        const std::vector<ResizedAxis> axes =
            resizedAxes(resize, request.inputs[0].shapes[item], request.known(1, item), request.known(2, item));
        if (isLinear && std::ssize(axes) - std::ranges::count(axes, 1.0, &ResizedAxis::scale) > 2) {
            decline("it interpolates more than two axes");
        }
        return [&, axes](std::size_t axis, Dim position) {
            if (!isLinear) {
                return Tap{narrow(nearestSource(resize, axes[axis], position)), 0, 0};
            }
            const double source =
                axes[axis].scale == 1 ? static_cast<double>(position) : sourceCoordinate(resize, axes[axis], position);
            const int low = static_cast<int>(source);
            return Tap{low, source > low ? 1 : 0, static_cast<float>(source - low)};
        };
    });
}

void prepare(const op::GridSample& sample, StepBuilder& step) {
    const StepRequest& request = step.request;
    const std::array starts{request.inputs[0].offsets(), request.inputs[1].offsets(), request.outputs[0].offsets()};
    std::vector<Walk> walks(request.items());
    std::vector<Image> images;
    for (std::size_t item = 0; item < walks.size(); ++item) {
        const Shape& from = request.inputs[0].shapes[item];
        const Shape& to = request.outputs[0].shapes[item];
        walks[item].count = narrow(elementCount(to));
        walks[item].step = narrow(to[1]);
        walks[item].starts[2] = narrow(starts[1][item]);
        images.push_back({narrow(starts[0][item]), narrow(starts[2][item]), narrow(to[0]), narrow(from[2]),
                          narrow(from[3]), narrow(to[2]), narrow(to[3]), 0, 0, 0, 0});
    }
    step.walk("sampleGrid", walks, walkingFor(step, sample.alignCorners),
              {step.table(images), step.read(0, Layout::ChannelsLast), step.read(1, Layout::Plain),
               step.write(0, Layout::ChannelsLast)});
}

void prepare(const op::Gather& gather, StepBuilder& step) {
    addGather(step, gather.axis, [](Shape& data, Shape& indices, std::size_t axis) {
        const auto place = data.erase(data.begin() + static_cast<Dim>(axis));
        data.insert(place, indices.size(), 0);
        indices.insert(indices.begin(), axis, 0);
        indices.resize(data.size());
    });
}

void prepare(const op::GatherElements& gather, StepBuilder& step) {
    addGather(step, gather.axis, [](Shape&, Shape&, std::size_t) {});
}

void prepare(const op::GatherNd& /*gather*/, StepBuilder& step) {
    addSlabs(step, 0, step.request.outputs[0], false);
}

void prepare(const op::ScatterNd& /*scatter*/, StepBuilder& step) {
    prepareRelayout(step, Layout::Plain);
    addSlabs(step, 2, step.request.inputs[2], true);
}

} // namespace glyphscope::gpu
