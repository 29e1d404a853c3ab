#pragma once

#include "core/input/item.h"
#include "core/layout/page_layout.h"
#include "core/vision/pipeline/pipeline.h"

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
    /// These two only if it was read with a recorder.
    std::shared_ptr<const JobReport> report{};
    std::size_t peakBytes = 0;
    QStringList warnings{}; ///< What it leaves out, in sentences that do not name the file.
    QString key{};          ///< See RunKey; it may be empty.
    /// The quarter turns clockwise that show it upright, if those are not to follow from its lines. It is not stored.
    std::optional<int> turn{};
    int pagesInFlight = 1;              ///< How many shared the machine while it was read.
    std::optional<PageLayout> layout{}; ///< If its blocks have been found, or a person has placed them.
};

/// Fills a page from its image, in the place of the pipeline's plain reading. Several threads may call it at once.
using PageReader = std::function<void(PageResult&, const QImage&, Pipeline&, const ReadOptions&)>;

/// Reads an item. `decoded` is its image if the caller has that already, after `decoding`, and null otherwise.
/// Errors name the file, and warnings go into the result. Several threads may read with one model at once.
PageResult readPage(const LoadedModel& loaded, const Item& item, const QImage& decoded, const ReadOptions& options,
                    Clock::duration decoding = {}, const PageReader& reader = {});

} // namespace glyphscope
