#pragma once

#include "core/workspace/catalogue.h"

#include <chrono>
#include <functional>
#include <stop_token>

namespace glyphscope {

struct DownloadControl {
    /// How long a server may stay silent once it has answered, or when someone asked for the download.
    static constexpr std::chrono::milliseconds kPatience{30'000};

    std::stop_token stop{};
    std::function<void(qint64 done, qint64 total)> progress{};
    std::chrono::milliseconds firstAnswerWithin = kPatience;
};

/// Fetches a file to `path` and checks it, blocking the calling thread. What a stopped or failed attempt left at
/// `path` is continued if the file has a known hash, and fetched anew otherwise.
void downloadFile(const CatalogueFile& file, const QString& path, const DownloadControl& control);

} // namespace glyphscope
