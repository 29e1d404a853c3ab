#pragma once

#include "core/vision/pipeline.h"
#include "core/workspace/item.h"

#include <QSize>

class QImage;

namespace glyphscope {

struct LoadedModel;

/// What a model found in one item.
struct PageResult {
    Item item{};
    QSize size{};
    QString model{};
    QString backend{};
    double milliseconds = 0; ///< From decoding to the result.
    std::vector<Region> regions{};
    Task task = Task::Text;
    QString precision = "f32";
};

/// Reads an item. `decoded` is its image if the caller has that already, and null otherwise. Errors name the file.
PageResult readPage(const LoadedModel& loaded, const Item& item, const QImage& decoded, const ReadOptions& options);

} // namespace glyphscope
