#include "core/vision/pipeline/pipeline.h"

#include "core/vision/pipeline/geometry.h"
#include "core/vision/pipeline/pixels.h"
#include "core/vision/pipeline/reading_order.h"

#include <mutex>

#include <opencv2/core.hpp>

namespace glyphscope {

void cutOut(const ImageView& image, const Quad& box, const ImageView& target) {
    cv::Mat pixels = matOf(target);
    cropLine(matOf(image), box, pixels.size()).copyTo(pixels);
}

Region Pipeline::readLine(const ImageView& image, const Quad& box, ReadOptions options) {
    options.prompts = {Prompt{.box = box}};
    return read(image, options).front();
}

std::vector<Region> Pipeline::answer(const ImageView& image, const Prompt& prompt, const ReadOptions& options) {
    if (!readsText(traits.task) || !prompt.box || !prompt.points.empty() || !prompt.excluded.empty() ||
        !prompt.words.empty()) {
        fail(ErrorKind::Unsupported, "this model takes no such prompt");
    }
    return {recogniseBox(image, *prompt.box, options)};
}

Region Pipeline::recogniseBox(const ImageView& image, const Quad& box, const ReadOptions& options) {
    constexpr int kMargin = 24;
    const cv::Mat crop =
        cropLine(matOf(image), box, {std::max(cvRound(widthOf(box)), 1), std::max(cvRound(heightOf(box)), 1)});
    cv::Mat page;
    const cv::Scalar paper = (cv::mean(crop.row(0)) + cv::mean(crop.row(crop.rows - 1))) / 2;
    cv::copyMakeBorder(crop, page, kMargin, kMargin, kMargin, kMargin, cv::BORDER_CONSTANT, paper);
    std::vector<Region> parts = findRegions({page.data, page.cols, page.rows, page.step}, options);
    sortIntoReadingOrder(parts);
    Region line{box, {}, parts.empty() ? 0.0F : 1.0F};
    for (Region& part : parts) {
        if (!line.text.empty()) {
            line.text += ' ';
            line.characters.push_back({" ", 1});
        }
        line.text += part.text;
        line.score = std::min(line.score, part.score);
        std::ranges::move(part.characters, std::back_inserter(line.characters));
    }
    return line;
}

std::vector<Region> Pipeline::read(const ImageView& image, const ReadOptions& options) {
    // The backend's threads are the whole budget; a second pool would only compete with them for the cores.
    static std::once_flag limited;
    std::call_once(limited, [] { cv::setNumThreads(0); });
    if (!options.prompts.empty()) {
        ReadOptions complete = options;
        complete.settings = traits.settings.changedBy(options.settings);
        std::vector<Region> answers;
        for (const Prompt& prompt : options.prompts) {
            std::ranges::move(answer(image, prompt, complete), std::back_inserter(answers));
        }
        return answers;
    }
    if (const std::optional<Area> area = options.area) {
        const cv::Rect part =
            cv::Rect(area->left, area->top, area->width, area->height) & cv::Rect(0, 0, image.width, image.height);
        if (part.empty()) {
            fail(ErrorKind::BadInput, "the region lies outside the image, which has ", image.width, " x ", image.height,
                 " pixels");
        }
        ReadOptions whole = options;
        whole.area.reset();
        std::vector<Region> regions =
            read({matOf(image)(part).data, part.width, part.height, image.bytesPerRow}, whole);
        for (Region& region : regions) {
            changeBoxes(region, [&](const Quad& box) {
                return movedBy(box, {static_cast<float>(part.x), static_cast<float>(part.y)});
            });
        }
        return regions;
    }

    options.run.enter(Stage::Prepare);
    ReadOptions complete = options;
    complete.settings = traits.settings.changedBy(options.settings);
    std::set<std::string> said;
    complete.warn = [&](const std::string& warning) {
        if (said.insert(warning).second && options.warn) {
            options.warn(warning);
        }
    };
    complete.run.onOverflow = [&](const std::string& network) {
        complete.warn(phrase("the ", network.c_str(), " overflows f16 here, so it ran in f32"));
        if (options.run.onOverflow) {
            options.run.onOverflow(network);
        }
    };
    std::vector<Region> regions = findRegions(image, complete);
    const float threshold = complete.settings.number("threshold");
    std::erase_if(regions, [threshold](const Region& region) {
        return (region.caption().empty() && region.children.empty()) || !(region.score >= threshold);
    });
    if (!readsText(traits.task)) {
        std::ranges::stable_sort(regions, std::greater{}, &Region::score);
        return regions;
    }
    if (regions.empty() && hasMarks(matOf(image))) {
        complete.warn(phrase("it is not blank, but no text could be read in it"));
    }
    for (Region& line : regions) {
        changeBoxes(line, [&](const Quad& box) { return clampedTo(box, image.width, image.height); });
    }
    sortIntoReadingOrder(regions);
    return regions;
}

} // namespace glyphscope
