#pragma once

#include "core/runtime/session.h"
#include "core/vision/networks/input_recipe.h"
#include "core/vision/segmentation/segmenter.h"

namespace glyphscope {

/// A pair of networks of the Segment Anything kind, brought into one form. The decoder takes the encoder's outputs,
/// points [1, N, 2] in the input's pixels, and their labels [1, N]. It gives logits [1, masks, rows, columns] over the
/// whole input, and a score for each mask. Of four masks, the first is for a prompt of several points.
struct SamNetworks {
    /// When the decoder wants a last point that is none.
    enum class Padding { Never, WithoutBox, Always };

    std::unique_ptr<Session> encoder;
    std::unique_ptr<Session> decoder;
    InputRecipe recipe{};
    Padding padding = Padding::WithoutBox;
    /// As in SAM 2, the first mask gives way to the best of the others if its edge is vague.
    bool checksStability = false;
};

std::unique_ptr<Segmenter> makeSegmenter(SamNetworks networks, ModelTraits traits);

} // namespace glyphscope
