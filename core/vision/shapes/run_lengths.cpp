#include "core/vision/shapes/run_lengths.h"

#include "core/base/error.h"

#include <algorithm>

namespace glyphscope {
namespace {

// A number is written in groups of five bits, the lowest first. Each has a flag if more follow, and is a letter from
// '0' on. From the fourth run on, the number is the difference from the run two before.
constexpr int kGroupBits = 5;
constexpr int kGroupFollows = 1 << kGroupBits;
constexpr int kGroupSign = kGroupFollows / 2;

Mask transposedMask(const Mask& mask) {
    return mask.mapped([](Point point) { return Point{point.y, point.x}; });
}

} // namespace

RunLengths runsOf(const Mask& mask, int width, int height) {
    const int across = height;
    const int down = width;
    return rowRunsOf(transposedMask(mask), across, down);
}

Mask maskOfRuns(const RunLengths& runs, int width, int height) {
    const int across = height;
    const int down = width;
    return transposedMask(maskOfRowRuns(runs, across, down));
}

RunLengths rowRunsOf(const Mask& mask, int width, int height) {
    const Mask inside = mask.croppedTo({0, 0, width, height});
    RunLengths runs;
    std::int64_t done = 0;
    for (const auto& [y, left, right] : inside.spans()) {
        const std::int64_t start = std::int64_t{y} * width + left;
        if (start > done || runs.empty()) {
            runs.insert(runs.end(), {start - done, 0});
        }
        runs.back() += right - left;
        done = start + right - left;
    }
    if (const std::int64_t rest = std::int64_t{width} * height - done; rest > 0 || runs.empty()) {
        runs.push_back(rest);
    }
    return runs;
}

Mask maskOfRowRuns(const RunLengths& runs, int width, int height) {
    const std::int64_t pixels = std::int64_t{width} * height;
    bool fits = std::min(width, height) > 0 && std::max(width, height) <= Mask::kFarthest;
    std::vector<Mask::Span> spans;
    std::int64_t done = 0;
    for (std::size_t index = 0; fits && index < runs.size(); ++index) {
        fits = runs[index] >= 0 && runs[index] <= pixels - done;
        const std::int64_t end = fits ? done + runs[index] : done;
        while (index % 2 == 1 && done < end) {
            const auto left = static_cast<int>(done % width);
            const auto length = static_cast<int>(std::min<std::int64_t>(end - done, width - left));
            spans.push_back({static_cast<int>(done / width), left, left + length});
            Mask::checkSpanCount(spans.size());
            done += length;
        }
        done = end;
    }
    if (!fits || done != pixels) {
        fail(ErrorKind::BadInput, "the runs of a mask do not fill its ", pixels, " pixels");
    }
    return Mask(std::move(spans));
}

std::string compressedRuns(const RunLengths& runs) {
    std::string text;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        std::int64_t rest = runs[index] - (index > 2 ? runs[index - 2] : 0);
        for (bool follows = true; follows;) {
            const auto group = static_cast<int>(rest & (kGroupFollows - 1));
            rest >>= kGroupBits;
            follows = rest != ((group & kGroupSign) != 0 ? -1 : 0);
            text += static_cast<char>('0' + group + (follows ? kGroupFollows : 0));
        }
    }
    return text;
}

RunLengths decompressedRuns(std::string_view text) {
    constexpr int kMostBits = 50;
    RunLengths runs;
    std::int64_t number = 0;
    int bits = 0;
    for (const char letter : text) {
        const int group = letter - '0';
        if (group < 0 || group >= 2 * kGroupFollows || bits == kMostBits ||
            (!runs.empty() && runs.back() >> kMostBits != 0)) {
            fail(ErrorKind::BadInput, "the runs of a mask are damaged");
        }
        number |= std::int64_t{group % kGroupFollows} << bits;
        bits += kGroupBits;
        if (group < kGroupFollows) {
            number -= (group & kGroupSign) != 0 ? std::int64_t{1} << bits : 0;
            runs.push_back(number + (runs.size() > 2 ? runs[runs.size() - 2] : 0));
            Mask::checkSpanCount(runs.size() / 2);
            number = 0;
            bits = 0;
        }
    }
    if (bits > 0) {
        fail(ErrorKind::BadInput, "the runs of a mask are damaged");
    }
    return runs;
}

} // namespace glyphscope
