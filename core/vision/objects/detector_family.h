#pragma once

#include "core/vision/networks/network.h"
#include "core/vision/objects/suppression.h"

namespace glyphscope {

/// How a detector's input is made and its outputs are read.
struct DetectorFamily {
    enum class Outputs { Darknet, Yolo, Finished, Detr, SigmoidDetr, RtDetr };

    Outputs outputs = Outputs::Yolo;
    std::string name{};
    InputRecipe recipe{};
    Suppression suppression{};
    float threshold = 0.25F;
    Dim classes = 0; ///< 0 if the outputs do not tell.
    std::vector<std::string> classNames{};
    std::set<std::string> guessed{};
    std::vector<std::filesystem::path> files{}; ///< Read besides the network's own.

    std::vector<darknet::Head> heads{};
    YoloLayout layout = YoloLayout::V5;
    bool boxesLast = false;
    /// What ends each box of an Ultralytics head: the weights of the masks in a second output, or key points.
    Dim maskWeights = 0;
    Dim keyPoints = 0;
    Dim valuesPerKeyPoint = 3;
    bool namesClass = false; ///< RT-DETR gives a score and a class, and not a score for each class.

    Dim extraValues() const { return maskWeights + keyPoints * valuesPerKeyPoint; }
};

/// Tells the family by the format, the metadata, the outputs' shapes and the last layers. Errors name the file.
DetectorFamily familyOf(const Network& network, HostEvaluator evaluate);

} // namespace glyphscope
