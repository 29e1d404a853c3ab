#pragma once

#include "backends/onednn/simd/values.h"

#include <array>
#include <span>

namespace glyphscope::onednn {

/// Memory that is needed after a product, which fetches it into the cache while it computes.
class Lookahead {
public:
    /// Only a hint: more than a few are dropped.
    void add(ConstValues start, Dim count) {
        if (start && end_ < stretches_.size() && count > 0) {
            stretches_[end_++] = {start.as<float>(), static_cast<std::size_t>(count * start.bytesEach() / 4)};
        }
    }

    /// Where the next `count` words of 32 bits to fetch begin, or null if nothing is left. They may reach past a
    /// stretch.
    const float* take(std::size_t count) {
        if (first_ == end_) {
            return nullptr;
        }
        const std::span<const float> stretch = stretches_[first_];
        if (stretch.size() > count) {
            stretches_[first_] = stretch.subspan(count);
        } else {
            ++first_;
        }
        return stretch.data();
    }

private:
    std::array<std::span<const float>, 4> stretches_;
    std::size_t first_ = 0;
    std::size_t end_ = 0;
};

} // namespace glyphscope::onednn
