#include "core/vision/shapes/mask.h"

#include "core/base/error.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace glyphscope {
namespace {

/// A span's left end has an even number, and its right end the next.
std::pair<int, int> spanEndAt(std::span<const Mask::Span> spans, std::size_t end) {
    if (end == 2 * spans.size()) {
        return {std::numeric_limits<int>::max(), 0};
    }
    const Mask::Span& span = spans[end / 2];
    return {span.y, end % 2 == 0 ? span.left : span.right};
}

/// The pixels for which keeps(in a, in b).
template <typename Keeps>
Mask combinedMasks(std::span<const Mask::Span> a, std::span<const Mask::Span> b, Keeps keeps) {
    std::vector<Mask::Span> result;
    bool wasInside = false;
    for (std::size_t inA = 0, inB = 0; inA < 2 * a.size() || inB < 2 * b.size();) {
        const std::pair<int, int> next = std::min(spanEndAt(a, inA), spanEndAt(b, inB));
        inA += spanEndAt(a, inA) == next ? 1 : 0;
        inB += spanEndAt(b, inB) == next ? 1 : 0;
        const bool isInside = keeps(inA % 2 == 1, inB % 2 == 1);
        if (wasInside) {
            result.back().right = next.second;
        } else if (isInside) {
            result.push_back({next.first, next.second, next.second});
        }
        wasInside = isInside;
    }
    return Mask(std::move(result));
}

/// The first pixel whose centre is not before `place`.
int firstPixelFrom(double place) {
    constexpr double kFarthest = Mask::kFarthest;
    return static_cast<int>(std::ceil((place > -kFarthest ? std::min(place, kFarthest) : -kFarthest) - 0.5));
}

/// For each end of a span, the one that an outline comes to next. It runs up left ends, and down right ones.
std::vector<std::uint32_t> linkSpanEnds(std::span<const Mask::Span> spans) {
    std::vector<std::uint32_t> next(2 * spans.size());
    std::vector<std::uint32_t> ends;
    // Where two ends meet at a corner, the right one comes first, which keeps the two parts apart.
    const auto order = [&](std::uint32_t end) { return std::pair(spanEndAt(spans, end).second, end % 2 == 0); };
    const auto link = [&](std::uint32_t above, std::uint32_t below, std::uint32_t stop) {
        ends.resize(stop - above);
        std::iota(ends.begin(), ends.end(), above);
        std::ranges::inplace_merge(ends, ends.begin() + (below - above), {}, order);
        for (std::size_t index = 0; index < ends.size(); index += 2) {
            const bool firstArrives = (ends[index] < below) == (ends[index] % 2 == 1);
            next[ends[index + (firstArrives ? 0 : 1)]] = ends[index + (firstArrives ? 1 : 0)];
        }
    };
    std::uint32_t previous = 0;
    std::uint32_t row = 0;
    while (row < next.size()) {
        std::uint32_t stop = row;
        while (stop < next.size() && spans[stop / 2].y == spans[row / 2].y) {
            stop += 2;
        }
        if (spans[previous / 2].y + 1 < spans[row / 2].y) {
            link(previous, row, row);
            previous = row;
        }
        link(previous, row, stop);
        previous = row;
        row = stop;
    }
    link(previous, row, row);
    return next;
}

} // namespace

void Mask::checkSpanCount(std::size_t count) {
    if (count > kMostSpans) {
        fail(ErrorKind::Limit, "a mask has more than the limit of ", kMostSpans, " runs of pixels");
    }
}

Mask::Mask(std::vector<Span> spans) {
    std::size_t kept = 0;
    for (const Span& span : spans) {
        if (kept > 0 && spans[kept - 1].y == span.y && spans[kept - 1].right >= span.left) {
            spans[kept - 1].right = std::max(spans[kept - 1].right, span.right);
        } else if (span.left < span.right) {
            spans[kept++] = span;
        }
    }
    checkSpanCount(kept);
    if (kept == 0) {
        return;
    }
    spans.resize(kept);
    spans.shrink_to_fit();
    bounds_ = {spans.front().left, spans.front().y, spans.front().right, spans.back().y + 1};
    for (const Span& span : spans) {
        bounds_.left = std::min(bounds_.left, span.left);
        bounds_.right = std::max(bounds_.right, span.right);
        area_ += span.right - span.left;
    }
    if (std::max({-bounds_.left, -bounds_.top, bounds_.right, bounds_.bottom}) > 2 * kFarthest) {
        fail(ErrorKind::Limit, "a mask lies far outside any image");
    }
    spans_ = std::make_shared<const std::vector<Span>>(std::move(spans));
}

Mask Mask::inside(std::span<const Ring> rings) {
    const auto forEachEdge = [&](const auto& visit) {
        for (const Ring& ring : rings) {
            for (std::size_t corner = 0; corner < ring.size(); ++corner) {
                const auto [top, bottom] =
                    std::ranges::minmax({ring[corner], ring[(corner + 1) % ring.size()]}, {}, &Point::y);
                visit(top, bottom, firstPixelFrom(top.y), firstPixelFrom(bottom.y));
            }
        }
    };
    std::size_t count = 0;
    forEachEdge([&](Point /*top*/, Point /*bottom*/, int first, int end) { count += std::max(end - first, 0); });
    checkSpanCount(count / 2);
    std::vector<std::pair<int, int>> crossings;
    crossings.reserve(count);
    forEachEdge([&](Point top, Point bottom, int first, int end) {
        for (int y = first; y < end; ++y) {
            const double share = (y + 0.5 - top.y) / (double{bottom.y} - top.y);
            crossings.emplace_back(y, firstPixelFrom(top.x + share * (double{bottom.x} - top.x)));
        }
    });
    std::ranges::sort(crossings);
    std::vector<Span> spans;
    for (std::size_t index = 0; index + 1 < crossings.size(); index += 2) {
        spans.push_back({crossings[index].first, crossings[index].second, crossings[index + 1].second});
    }
    return Mask(std::move(spans));
}

std::span<const Mask::Span> Mask::rows(int top, int bottom) const {
    const std::span<const Span> all = spans();
    return {std::ranges::lower_bound(all, top, {}, &Span::y),
            std::ranges::lower_bound(all, std::max(top, bottom), {}, &Span::y)};
}

bool Mask::contains(Point point) const {
    const int x = firstPixelFrom(std::floor(point.x));
    const int y = firstPixelFrom(std::floor(point.y));
    return std::ranges::any_of(rows(y, y + 1), [x](const Span& span) { return span.left <= x && x < span.right; });
}

std::vector<Ring> Mask::rings() const {
    const std::span<const Span> all = spans();
    const std::vector<std::uint32_t> next = linkSpanEnds(all);
    std::vector<bool> isTraced(next.size());
    std::vector<Ring> found;
    for (std::uint32_t first = 0; first < next.size(); ++first) {
        Ring ring;
        for (std::uint32_t end = first; !isTraced[end]; end = next[end]) {
            isTraced[end] = true;
            const auto [y, from] = spanEndAt(all, end);
            if (const int to = spanEndAt(all, next[end]).second; to != from) {
                const auto level = static_cast<float>(y + static_cast<int>(end % 2));
                ring.insert(ring.end(), {{static_cast<float>(from), level}, {static_cast<float>(to), level}});
            }
        }
        if (!ring.empty()) {
            found.push_back(std::move(ring));
        }
    }
    return found;
}

Mask Mask::movedBy(int x, int y) const {
    if (x == 0 && y == 0) {
        return *this;
    }
    std::vector<Span> moved(spans().begin(), spans().end());
    for (Span& span : moved) {
        span = {span.y + y, span.left + x, span.right + x};
    }
    return Mask(std::move(moved));
}

Mask Mask::mapped(const PointMap& map) const {
    constexpr float kProbe = 4096;
    const Point origin = map({});
    if (map({kProbe, 0}) == origin + Point{kProbe, 0} && map({0, kProbe}) == origin + Point{0, kProbe}) {
        return movedBy(firstPixelFrom(origin.x), firstPixelFrom(origin.y));
    }
    std::vector<Ring> outlines = rings();
    for (Ring& ring : outlines) {
        std::ranges::transform(ring, ring.begin(), map);
    }
    return inside(outlines);
}

Mask Mask::croppedTo(const PixelBox& box) const {
    if (box.left <= bounds_.left && box.top <= bounds_.top && box.right >= bounds_.right &&
        box.bottom >= bounds_.bottom) {
        return *this;
    }
    std::vector<Span> kept;
    for (const Span& span : rows(box.top, box.bottom)) {
        if (span.right > box.left && span.left < box.right) {
            kept.push_back({span.y, std::max(span.left, box.left), std::min(span.right, box.right)});
        }
    }
    return Mask(std::move(kept));
}

Mask Mask::unitedWith(const Mask& other) const {
    return combinedMasks(spans(), other.spans(), std::logical_or());
}

Mask Mask::sharedWith(const Mask& other) const {
    return combinedMasks(rows(other.bounds_.top, other.bounds_.bottom), other.rows(bounds_.top, bounds_.bottom),
                         std::logical_and());
}

Mask Mask::without(const Mask& other) const {
    return combinedMasks(spans(), other.rows(bounds_.top, bounds_.bottom), std::greater());
}

bool operator==(const Mask& a, const Mask& b) {
    return a.spans_ == b.spans_ || std::ranges::equal(a.spans(), b.spans());
}

} // namespace glyphscope
