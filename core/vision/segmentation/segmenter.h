#pragma once

#include "core/graph/tensor.h"
#include "core/vision/pipeline/pipeline.h"

namespace glyphscope {

/// What a segmenter has made of an image, from which any prompt is quickly answered.
struct ImageEncoding {
    int width = 0;
    int height = 0;
    std::vector<Tensor> tensors{};

    std::size_t bytes() const;
};

/// Outlines whatever a person points at. It finds nothing by itself.
class Segmenter : public Pipeline {
public:
    static constexpr std::size_t kMostPoints = 256;

    virtual ImageEncoding encode(const ImageView& image, const ReadOptions& options) = 0;
    /// Objects with masks, the best first; none is empty. A score is the IoU that the model expects. Throws for a
    /// prompt that lies outside the image.
    virtual std::vector<Region> outline(const ImageEncoding& encoding, const Prompt& prompt,
                                        const ReadOptions& options) = 0;

private:
    std::vector<Region> answer(const ImageView& image, const Prompt& prompt, const ReadOptions& options) final;
    std::vector<Region> findRegions(const ImageView& image, const ReadOptions& options) final;
};

} // namespace glyphscope
