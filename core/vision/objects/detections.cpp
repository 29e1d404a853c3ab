#include "core/vision/objects/detections.h"

#include "core/base/error.h"
#include "core/vision/networks/network.h"
#include "core/vision/pipeline/geometry.h"

namespace glyphscope {
namespace {

float sigmoid(float x) {
    return 1 / (1 + std::exp(-x));
}

void decodeHead(const Tensor& output, const darknet::Head& head, const Decoding& decoding,
                std::vector<Detection>& found) {
    const Dim height = output.shape()[2];
    const Dim width = output.shape()[3];
    const Dim cells = height * width;
    const auto activate = [&](float x) { return head.activated ? x : sigmoid(x); };
    const auto centre = [&](float x, Dim cell, Dim count) {
        return (static_cast<float>(cell) + head.centreScale * activate(x) - (head.centreScale - 1) / 2) /
               static_cast<float>(count);
    };
    const auto size = [&](float x) { return head.activated ? 4 * x * x : std::exp(x); };
    const float* values = output.floats().data();
    for (Dim index = 0; index < std::ssize(head.anchors) / 2 * cells; ++index) {
        const Dim anchor = index / cells;
        const Dim cell = index % cells;
        const auto value = [&](Dim channel) { return values[(anchor * (5 + head.classes) + channel) * cells + cell]; };
        const float objectness = activate(value(4));
        for (int label = 0; objectness >= decoding.threshold && label < head.classes; ++label) {
            if (const float score = objectness * activate(value(5 + label)); score >= decoding.threshold) {
                found.push_back(
                    {{centre(value(0), cell % width, width) * decoding.inputSize.x,
                      centre(value(1), cell / width, height) * decoding.inputSize.y},
                     {size(value(2)) * head.anchors[2 * anchor], size(value(3)) * head.anchors[2 * anchor + 1]},
                     score,
                     label});
            }
        }
    }
}

/// YOLOX's boxes are relative to their cells, which come map by map and row by row.
void placeInCell(Detection& box, Dim index, const std::vector<Dim>& strides, Point inputSize) {
    for (const Dim stride : strides) {
        const Dim columns = ceilDiv(static_cast<Dim>(inputSize.x), stride);
        const Dim cells = columns * ceilDiv(static_cast<Dim>(inputSize.y), stride);
        if (index < cells) {
            const Dim row = index / columns;
            box.centre = (box.centre + Point{static_cast<float>(index % columns), static_cast<float>(row)}) *
                         static_cast<float>(stride);
            box.size = Point{std::exp(box.size.x), std::exp(box.size.y)} * static_cast<float>(stride);
            return;
        }
        index -= cells;
    }
}

Detection fromCorners(const float* corners, float score, float label) {
    const Point first{corners[0], corners[1]};
    const Point second{corners[2], corners[3]};
    return {(first + second) * 0.5F, second - first, score, label >= 0 && label < 1e6F ? static_cast<int>(label) : -1};
}

/// DETR's boxes are a centre and a size, in fractions of the input.
Detection fromFractions(const Tensor& boxes, Dim query, Point inputSize, float score, Dim label) {
    const std::span<const float> box = boxes.floats().subspan(query * 4, 4);
    return {.centre = {box[0] * inputSize.x, box[1] * inputSize.y},
            .size = {box[2] * inputSize.x, box[3] * inputSize.y},
            .score = score,
            .classIndex = static_cast<int>(label)};
}

} // namespace

Quad Detection::corners() const {
    const Point along = Point{std::cos(angle), std::sin(angle)} * (size.x / 2);
    const Point across = Point{-std::sin(angle), std::cos(angle)} * (size.y / 2);
    return uprightOrder(
        {centre - along - across, centre + along - across, centre + along + across, centre - along + across});
}

std::vector<Detection> decodeDarknet(std::span<const Tensor> outputs, std::span<const darknet::Head> heads,
                                     const Decoding& decoding) {
    require(outputs.size() == heads.size(), "the cfg has changed while it was read");
    std::vector<Detection> found;
    for (std::size_t index = 0; index < heads.size(); ++index) {
        require(outputs[index].rank() == 4 && outputs[index].shape()[1] == heads[index].channels(),
                "the cfg has changed while it was read");
        decodeHead(outputs[index], heads[index], decoding, found);
    }
    return found;
}

std::vector<Detection> decodeYolo(const Tensor& output, YoloLayout layout, bool boxesLast, const Decoding& decoding) {
    const Dim boxes = output.shape()[boxesLast ? 2 : 1];
    const Dim length = output.shape()[boxesLast ? 1 : 2];
    const Dim firstClass = layout == YoloLayout::V8 ? 4 : 5;
    const Dim endClass = length - (decoding.oriented ? 1 : 0) - decoding.extraValues;
    require(endClass > firstClass, "an output of shape ", toString(output.shape()),
            " has no room for classes in this layout");
    const std::vector<Dim> strides =
        stridesForCells(boxes, static_cast<Dim>(decoding.inputSize.x), static_cast<Dim>(decoding.inputSize.y));
    require(layout != YoloLayout::X || !strides.empty(), boxes,
            " boxes do not fit the grid cells of YOLOX at this input size");

    std::vector<Detection> found;
    const float* values = output.floats().data();
    for (Dim box = 0; box < boxes; ++box) {
        const auto value = [&](Dim index) { return values[boxesLast ? index * boxes + box : box * length + index]; };
        Dim best = firstClass;
        for (Dim index = firstClass + 1; index < endClass; ++index) {
            best = value(index) > value(best) ? index : best;
        }
        const float score = value(best) * (layout == YoloLayout::V8 ? 1 : value(4));
        if (score >= decoding.threshold) {
            found.push_back({{value(0), value(1)},
                             {value(2), value(3)},
                             score,
                             static_cast<int>(best - firstClass),
                             decoding.oriented ? value(length - 1) : 0,
                             box});
            if (layout == YoloLayout::X) {
                placeInCell(found.back(), box, strides, decoding.inputSize);
            }
        }
    }
    return found;
}

std::vector<Detection> decodeFinished(const Tensor& output, const Decoding& decoding) {
    const Dim length = output.shape().back();
    std::vector<Detection> found;
    for (Dim index = 0; index < output.shape()[output.rank() - 2]; ++index) {
        const float* row = output.floats().subspan(index * length, length).data();
        const bool namesImage = length == 7 && !decoding.oriented && decoding.extraValues == 0;
        Detection box =
            namesImage ? fromCorners(row + 1, row[0] == 0 ? row[6] : 0, row[5]) : fromCorners(row, row[4], row[5]);
        if (decoding.oriented) {
            box = {{row[0], row[1]}, {row[2], row[3]}, box.score, box.classIndex, row[length - 1]};
        }
        box.row = index;
        if (box.score >= decoding.threshold && box.score > 0 && box.classIndex >= 0) { // Unused rows are zeros.
            found.push_back(box);
        }
    }
    return found;
}

std::vector<Detection> decodeRtDetr(const Tensor& output, bool namesClass, const Decoding& decoding) {
    const Dim length = output.shape()[2];
    std::vector<Detection> found;
    for (Dim query = 0; query < output.shape()[1]; ++query) {
        const std::span<const float> row = output.floats().subspan(query * length, length);
        const auto best = namesClass ? row.begin() + 4 : std::max_element(row.begin() + 4, row.end());
        const float label = namesClass ? row[5] : static_cast<float>(best - row.begin() - 4);
        if (*best >= decoding.threshold && label >= 0 && label < 1e6F) {
            found.push_back({.centre = {row[0] * decoding.inputSize.x, row[1] * decoding.inputSize.y},
                             .size = {row[2] * decoding.inputSize.x, row[3] * decoding.inputSize.y},
                             .score = *best,
                             .classIndex = static_cast<int>(label)});
        }
    }
    return found;
}

std::vector<Detection> decodeDetr(const Tensor& logits, const Tensor& boxes, const Decoding& decoding) {
    const Dim classes = logits.shape()[2];
    std::vector<Detection> found;
    for (Dim query = 0; query < logits.shape()[1]; ++query) {
        const std::span<const float> scores = logits.floats().subspan(query * classes, classes);
        const auto best = std::max_element(scores.begin(), scores.end() - 1); // The last one means "no object".
        float sum = 0;
        for (const float score : scores) {
            sum += std::exp(score - *best);
        }
        if (1 / sum >= decoding.threshold) {
            found.push_back(fromFractions(boxes, query, decoding.inputSize, 1 / sum, best - scores.begin()));
        }
    }
    return found;
}

std::vector<Detection> decodeSigmoidDetr(const Tensor& logits, const Tensor& boxes, const Decoding& decoding) {
    const Dim classes = logits.shape()[2];
    std::vector<Detection> found;
    for (Dim index = 0; index < logits.shape()[1] * classes; ++index) {
        if (const float score = sigmoid(logits.floats()[index]); score >= decoding.threshold) {
            found.push_back(fromFractions(boxes, index / classes, decoding.inputSize, score, index % classes));
        }
    }
    return found;
}

} // namespace glyphscope
