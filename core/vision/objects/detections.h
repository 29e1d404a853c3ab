#pragma once

// From a detector's outputs to boxes, for each family.

#include "core/graph/tensor.h"
#include "core/import/darknet/config.h"
#include "core/vision/pipeline/region.h"

namespace glyphscope {

struct Detection {
    Point centre;
    Point size;
    float score = 0;
    int classIndex = 0;
    float angle = 0; ///< Clockwise, in radians.
    Dim row = 0;     ///< Its place in the output, where its mask weights or key points are.

    Quad corners() const;
};

/// What the decoders need beside the outputs. They give boxes in the input's pixels, for the first image.
struct Decoding {
    Point inputSize;
    float threshold = 0;
    bool oriented = false; ///< The last number of each box is its angle.
    Dim extraValues = 0;   ///< So many mask weights or numbers of key points end each box.
};

/// One box for each class above the threshold.
std::vector<Detection> decodeDarknet(std::span<const Tensor> outputs, std::span<const darknet::Head> heads,
                                     const Decoding& decoding);

/// As the setting "layout" describes them.
enum class YoloLayout { V5, X, V8 };
/// [N, boxes, values], or [N, values, boxes] if `boxesLast`. One box for each, with its best class.
std::vector<Detection> decodeYolo(const Tensor& output, YoloLayout layout, bool boxesLast, const Decoding& decoding);

/// Rows of two corners, score and class; if oriented, of centre, size, score, class and angle; otherwise, with seven
/// values, YOLOv7's of image, two corners, class and score.
std::vector<Detection> decodeFinished(const Tensor& output, const Decoding& decoding);
/// Ultralytics' RT-DETR: centre and size as fractions, and then score and class, or else a score for each class.
std::vector<Detection> decodeRtDetr(const Tensor& output, bool namesClass, const Decoding& decoding);

/// With a softmax over the classes, of which the last means "no object".
std::vector<Detection> decodeDetr(const Tensor& logits, const Tensor& boxes, const Decoding& decoding);
/// With a sigmoid for each class, as in Conditional DETR. One box for each class above the threshold.
std::vector<Detection> decodeSigmoidDetr(const Tensor& logits, const Tensor& boxes, const Decoding& decoding);

} // namespace glyphscope
