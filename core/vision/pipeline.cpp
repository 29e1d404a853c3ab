#include "core/vision/pipeline.h"

#include "core/vision/geometry.h"

#include <mutex>

#include <opencv2/core/utility.hpp>

namespace glyphscope {

std::vector<Region> Pipeline::read(const ImageView& image, const ReadOptions& options) {
    // The backend's threads are the whole budget; a second pool would only compete with them for the cores.
    static std::once_flag limited;
    std::call_once(limited, [] { cv::setNumThreads(0); });

    options.run.enter(Stage::Prepare);
    ReadOptions complete = options;
    complete.settings = traits.settings.changedBy(options.settings);
    std::vector<Region> regions = findRegions(image, complete);
    const float threshold = complete.settings.number("threshold");
    std::erase_if(regions,
                  [threshold](const Region& region) { return region.text.empty() || !(region.score >= threshold); });
    if (traits.task != Task::Text) {
        std::ranges::stable_sort(regions, std::greater{}, &Region::score);
        return regions;
    }
    for (Region& line : regions) {
        line.box = clampedTo(line.box, image.width, image.height);
        for (Character& character : line.characters) {
            character.box = clampedTo(character.box, image.width, image.height);
        }
    }
    sortIntoReadingOrder(regions);
    return regions;
}

} // namespace glyphscope
