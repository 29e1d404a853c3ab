#include "core/vision/line_packs.h"

#include "core/vision/feed.h"

#include <numeric>

namespace glyphscope {
namespace {

/// Larger packs leave the cache; smaller ones waste part of each layer's last tile.
constexpr Dim kMostColumns = 1500;
constexpr Dim kLeastColumns = 300;
/// A GPU is only kept busy by far more.
constexpr Dim kMostGpuColumns = 24000;

} // namespace

std::vector<std::vector<std::size_t>> packLines(const std::vector<int>& widths, int mostLines, int lanes, bool forGpu) {
    std::vector<std::size_t> order(widths.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t index) { return widths[index]; });

    std::vector<std::vector<std::size_t>> packs;
    Dim left = std::accumulate(widths.begin(), widths.end(), Dim{0});
    Dim room = 0;
    for (const std::size_t index : order) {
        if (room <= 0 || std::ssize(packs.back()) >= mostLines) {
            packs.emplace_back();
            room = std::clamp(left / (2 * lanes - 1), kLeastColumns, forGpu ? kMostGpuColumns : kMostColumns);
        }
        packs.back().push_back(index);
        room -= widths[index];
        left -= widths[index];
    }
    return packs;
}

void runLines(Session& session, const std::vector<int>& widths, const ReadOptions& options,
              const std::function<LineInput(std::size_t)>& inputOf,
              const std::function<void(std::size_t, const Tensors&)>& store) {
    Device& device = session.device();
    const std::vector<std::vector<std::size_t>> packs =
        packLines(widths, options.batchSize, device.lanes(), device.accelerator() != nullptr);
    std::mutex reporting;
    float finished = 0;
    options.run.enter(std::nullopt);
    device.fanOut(packs.size(), [&](std::size_t number) {
        options.run.enter(Stage::Prepare);
        const std::vector<std::size_t>& pack = packs[number];
        Feed feed{&session};
        for (const std::size_t index : pack) {
            const LineInput line = inputOf(index);
            feed.items.push_back({line.pixels});
            feed.places.push_back(line.box);
        }
        const std::vector<Tensors> results = feed.run(options);
        for (std::size_t member = 0; member < pack.size(); ++member) {
            store(pack[member], results[member]);
        }

        const std::scoped_lock lock(reporting);
        options.report(++finished / static_cast<float>(packs.size()));
        options.run.enter(std::nullopt);
    });
    options.run.enter(Stage::Finish);
}

} // namespace glyphscope
