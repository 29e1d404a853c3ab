#include "core/profile/graph_layout.h"

#include <numeric>

namespace glyphscope {

std::vector<GridPlace> layOut(const std::vector<OutlineNode>& nodes) {
    std::vector<GridPlace> places(nodes.size());
    std::vector<int> freeFrom(nodes.size()); // The column of each node's last reader.
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        int& column = places[index].column;
        for (const int feeder : nodes[index].feeders) {
            column = std::max(column, places[feeder].column + 1);
        }
        for (const int feeder : nodes[index].feeders) {
            freeFrom[feeder] = std::max(freeFrom[feeder], column);
        }
        freeFrom[index] = column + 1;
    }

    std::vector<std::size_t> order(nodes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t index) { return places[index].column; });
    std::vector<int> rows; // The column from which each is free.
    for (const std::size_t index : order) {
        GridPlace& place = places[index];
        const auto isFree = [&](int from) { return from <= place.column; };
        const std::vector<int>& feeders = nodes[index].feeders;
        // A chain stays on its row, and a join returns to the top.
        const bool goesOn = feeders.size() == 1 && isFree(rows[places[feeders.front()].row]);
        place.row =
            goesOn ? places[feeders.front()].row : static_cast<int>(std::ranges::find_if(rows, isFree) - rows.begin());
        rows.resize(std::max<std::size_t>(rows.size(), place.row + 1));
        rows[place.row] = freeFrom[index];
    }
    return places;
}

} // namespace glyphscope
