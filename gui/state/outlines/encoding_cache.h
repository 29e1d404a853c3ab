#pragma once

#include "core/vision/segmentation/segmenter.h"

#include <QString>

#include <list>

namespace glyphscope::gui {

/// The encodings that were used last, within a number of bytes.
class EncodingCache {
public:
    using Encoding = std::shared_ptr<const ImageEncoding>;

    explicit EncodingCache(std::size_t mostBytes) : mostBytes_(mostBytes) {}

    /// Null if there is none. It counts as a use.
    Encoding find(const QString& key) {
        const auto found = std::ranges::find(entries_, key, &Entry::first);
        if (found == entries_.end()) {
            return nullptr;
        }
        entries_.splice(entries_.begin(), entries_, found);
        return found->second;
    }

    /// The newest always stays.
    void add(const QString& key, Encoding encoding) {
        entries_.remove_if([&](const Entry& entry) { return entry.first == key; });
        entries_.emplace_front(key, std::move(encoding));
        while (entries_.size() > 1 && bytes() > mostBytes_) {
            entries_.pop_back();
        }
    }

    std::size_t bytes() const {
        std::size_t sum = 0;
        for (const Entry& entry : entries_) {
            sum += entry.second->bytes();
        }
        return sum;
    }

    /// How many like this one it holds.
    std::size_t roomFor(const ImageEncoding& encoding) const {
        return mostBytes_ / std::max<std::size_t>(encoding.bytes(), 1);
    }
    void clear() { entries_.clear(); }

private:
    using Entry = std::pair<QString, Encoding>;

    std::size_t mostBytes_;
    std::list<Entry> entries_; ///< The latest first.
};

} // namespace glyphscope::gui
