#include "core/vision/text_recognition/line_packs.h"

#include "core/vision/pipeline/network_input.h"

#include <numeric>

namespace glyphscope {
namespace {

/// Larger packs leave the cache; smaller ones waste part of each layer's last tile.
constexpr Dim kMostColumns = 1500;
constexpr Dim kLeastColumns = 300;
constexpr int kMostLines = 64;
/// A GPU is only kept busy by far more, and each pack is a wait for it. This is a page full of small print.
constexpr Dim kMostGpuColumns = 64000;
constexpr int kMostGpuLines = 512;

NetworkInput networkInputOf(Session& session, const LineSet& lines, const std::vector<std::size_t>& pack,
                            bool needsItems) {
    NetworkInput networkInput{&session};
    for (const std::size_t index : pack) {
        if (!needsItems) {
            networkInput.places.push_back(lines.places[index]);
            continue;
        }
        const LineInput line = lines.inputOf(index);
        networkInput.items.push_back({line.pixels});
        networkInput.places.push_back(line.box);
    }
    return networkInput;
}

bool isMostOf(const std::vector<std::size_t>& pack, const std::vector<int>& widths) {
    Dim columns = 0;
    for (const std::size_t index : pack) {
        columns += widths[index];
    }
    return 3 * columns > 2 * std::accumulate(widths.begin(), widths.end(), Dim{0});
}

ImageInput cropsOf(const ImageInput& all, const std::vector<std::size_t>& pack) {
    ImageInput some{all.image, {}, all.scale, all.shift, all.redFirst};
    for (const std::size_t index : pack) {
        some.crops.push_back(all.crops[index]);
    }
    return some;
}

} // namespace

LineSet LineSet::cutFrom(PageImage& page, const std::vector<LineCut>& cuts, const Normalisation& colours) {
    LineSet lines{{}, [&page, &cuts, colours](std::size_t index) {
                      const LineCut& cut = cuts[index];
                      return LineInput{toTensor(cropLine(page.pixels(), cut.box, cut.size), colours, cut.paddedWidth),
                                       cut.place()};
                  }};
    for (const LineCut& cut : cuts) {
        lines.widths.push_back(cut.paddedWidth);
        lines.places.push_back(cut.place());
    }
    if (page.isOnDevice()) {
        lines.onDevice.emplace(page.inputOf(cuts, colours));
    }
    return lines;
}

std::vector<std::vector<std::size_t>> packLines(const std::vector<int>& widths, int mostLines, int lanes, bool forGpu) {
    if (mostLines == 0) {
        mostLines = forGpu ? kMostGpuLines : kMostLines;
    }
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

void runLines(Session& session, const LineSet& lines, const ReadOptions& options,
              const std::function<void(std::size_t, const Quad&, const Tensors&)>& store) {
    Device& device = session.device();
    const std::vector<std::vector<std::size_t>> packs =
        packLines(lines.widths, options.batchSize, device.lanes(), device.accelerator() != nullptr);
    std::mutex reporting;
    float finished = 0;
    options.run.enter(std::nullopt);
    const auto runPack = [&](std::size_t number) {
        options.run.enter(Stage::Prepare);
        const std::vector<std::size_t>& pack = packs[number];
        const NetworkInput networkInput =
            networkInputOf(session, lines, pack, !lines.onDevice || options.onNetworkInput);
        const std::vector<Tensors> results =
            lines.onDevice ? networkInput.run(cropsOf(*lines.onDevice, pack), Element::Native, options)
                           : networkInput.run(options);
        for (std::size_t member = 0; member < pack.size(); ++member) {
            store(pack[member], networkInput.places[member], results[member]);
        }

        const std::scoped_lock lock(reporting);
        options.report(++finished / static_cast<float>(packs.size()));
        options.run.enter(std::nullopt);
    };
    // A pack that is most of the work gets all the threads, or the others would wait for it.
    const std::size_t first = !packs.empty() && isMostOf(packs.front(), lines.widths) ? 1 : 0;
    if (first > 0) {
        runPack(0);
    }
    device.fanOut(packs.size() - first, [&](std::size_t number) { runPack(first + number); });
    options.run.enter(Stage::Finish);
}

} // namespace glyphscope
