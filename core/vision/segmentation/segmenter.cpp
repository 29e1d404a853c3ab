#include "core/vision/segmentation/segmenter.h"

#include "core/base/error.h"

namespace glyphscope {

std::size_t ImageEncoding::bytes() const {
    std::size_t sum = 0;
    for (const Tensor& tensor : tensors) {
        sum += tensor.bytes().size();
    }
    return sum;
}

std::vector<Region> Segmenter::answer(const ImageView& image, const Prompt& prompt, const ReadOptions& options) {
    options.run.enter(Stage::Prepare);
    std::vector<Region> regions = outline(encode(image, options), prompt, options);
    std::erase_if(regions,
                  [least = options.settings.number("threshold")](const Region& each) { return each.score < least; });
    if (regions.empty() && options.warn) {
        options.warn(phrase("the model found nothing to outline there"));
    }
    return regions;
}

std::vector<Region> Segmenter::findRegions(const ImageView& /*image*/, const ReadOptions& /*options*/) {
    fail(ErrorKind::Unsupported, "this model needs a point or a box, and finds nothing by itself");
}

} // namespace glyphscope
