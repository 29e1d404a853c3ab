#include "backends/gpu/walks.h"

#include <numeric>

namespace glyphscope::gpu {
namespace {

/// As [batch, columns, rows], if it transposes dense matrices that are worth going through tiles.
std::optional<Walk> asTransposition(Walk walk) {
    constexpr int kLeastSide = 8;
    if (walk.rank != 2 && walk.rank != 3) {
        return std::nullopt;
    }
    const int last = walk.rank - 1;
    const int rows = walk.sizes[last];
    const int columns = walk.sizes[last - 1];
    const bool fits = std::min(rows, columns) >= kLeastSide && walk.strides[0][last] == 1 &&
                      walk.strides[0][last - 1] == rows && walk.strides[1][last] == columns &&
                      walk.strides[1][last - 1] == 1 &&
                      (last == 1 || (walk.strides[0][0] == rows * columns && walk.strides[1][0] == rows * columns));
    walk.sizes[0] = walk.count / (rows * columns);
    walk.sizes[1] = columns;
    walk.sizes[2] = rows;
    return fits ? std::optional(walk) : std::nullopt;
}

} // namespace

Walk walkOf(const Shape& sizes, const std::vector<Path>& paths) {
    std::vector<std::size_t> order(sizes.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t axis) { return sizes[axis] == 1; });
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t axis) { return paths.front().strides[axis]; });

    Walk walk{};
    walk.count = narrow(elementCount(sizes));
    for (const std::size_t axis : order) {
        bool merges = walk.rank > 0;
        for (std::size_t operand = 0; merges && operand < paths.size(); ++operand) {
            merges = walk.strides[operand][walk.rank - 1] == paths[operand].strides[axis] * sizes[axis];
        }
        if (!merges && walk.rank++ == kMostAxes) {
            decline("it has too many dimensions");
        }
        walk.sizes[walk.rank - 1] = narrow(sizes[axis] * (merges ? walk.sizes[walk.rank - 1] : 1));
        for (std::size_t operand = 0; operand < paths.size(); ++operand) {
            walk.strides[operand][walk.rank - 1] = narrow(paths[operand].strides[axis]);
        }
    }
    for (std::size_t operand = 0; operand < paths.size(); ++operand) {
        walk.starts[operand] = narrow(paths[operand].start);
    }
    return walk;
}

void joinContiguous(std::vector<Walk>& walks) {
    Walk whole = walks.front();
    whole.count = 0;
    for (const Walk& walk : walks) {
        for (int operand = 0; operand < 4; ++operand) {
            const int stride = whole.strides[operand][0];
            if (walk.rank != 1 || walk.strides[operand][0] != stride ||
                walk.starts[operand] != whole.starts[operand] + Dim{whole.count} * stride) {
                return;
            }
        }
        whole.sizes[0] = whole.count += walk.count;
    }
    walks = {whole};
}

std::vector<Path> pathsOf(const Operand& operand, Layout layout) {
    std::vector<Path> paths;
    for (const Dim start : operand.offsets()) {
        paths.push_back({start, operand.strides(paths.size(), layout)});
    }
    return paths;
}

std::vector<Walk> broadcastWalks(const Operand& output, Layout layout, const std::vector<const Operand*>& inputs) {
    std::vector<std::vector<Path>> paths(output.shapes.size());
    const auto add = [&](const Operand& operand, Layout stored) {
        std::size_t item = 0;
        for (const Path& path : pathsOf(operand, stored)) {
            paths[item].push_back({path.start, broadcastStrides(operand.shapes[item], path.strides, output.rank())});
            ++item;
        }
    };
    add(output, layout);
    for (const Operand* input : inputs) {
        add(*input, input->layout);
    }
    std::vector<Walk> walks(paths.size());
    std::ranges::transform(output.shapes, paths, walks.begin(), walkOf);
    joinContiguous(walks);
    return walks;
}

void addMove(StepBuilder& step, std::vector<Walk> walks, DataType type, Buffer from, Buffer to) {
    Walking how{};
    how.outputType = static_cast<int>(type);
    std::vector<Walk> tiled;
    Dim tiles = 0;
    for (const Walk& walk : walks) {
        if (const std::optional<Walk> matrices = asTransposition(walk)) {
            tiled.push_back(*matrices);
            tiles = std::max(tiles, matrices->sizes[0] * ceilDiv(matrices->sizes[1], kTransposeSide) *
                                        ceilDiv(matrices->sizes[2], kTransposeSide));
        }
    }
    if (type == DataType::Float && tiled.size() == walks.size()) {
        step.launch("transpose", {static_cast<std::size_t>(tiles), tiled.size()}, how, {step.table(tiled), from, to});
    } else {
        joinContiguous(walks);
        step.walk("move", walks, how, {from, to});
    }
}

} // namespace glyphscope::gpu
