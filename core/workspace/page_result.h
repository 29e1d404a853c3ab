#pragma once

#include "core/vision/text_reader.h"
#include "core/workspace/item.h"

#include <QSize>

class QImage;

namespace glyphscope {

struct LoadedReader;

/// The text of one item.
struct PageResult {
    Item item{};
    QSize size{};
    QString model{};
    QString backend{};
    double milliseconds = 0; ///< From decoding to the result.
    std::vector<TextLine> lines{};
};

/// Reads an item. `decoded` is its image if the caller has that already, and null otherwise. Errors name the file.
PageResult readPage(const LoadedReader& loaded, const Item& item, const QImage& decoded, const ReadOptions& options);

} // namespace glyphscope
