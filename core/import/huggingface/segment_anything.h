#pragma once

#include "core/import/huggingface/layers.h"

namespace glyphscope::huggingface {

// SAM and SAM 2. All that does not depend on a prompt is in the encoder, also the start of the makers' decoder.

/// From an image to the tensors that the decoder takes first, in their order.
Graph buildSamEncoder(const Config& config, const Safetensors& weights);
/// Takes the encoder's outputs, points [1, N, 2] in the input's pixels, and their labels [1, N]: 1 inside, 0 outside,
/// 2 and 3 a box's corners, and -1 for no point. Gives the masks' logits [1, 4, S, S] and their predicted IoUs [1, 4].
Graph buildSamDecoder(const Config& config, const Safetensors& weights);

/// The side of the grid of tokens that the decoder works on.
Dim samGridSide(const Layers& net);
/// Of the image's tokens [1, T, width]: themselves, and the first layer's keys, values and queries.
std::vector<ValueId> startSamDecoder(Layers& net, ValueId tokens);

} // namespace glyphscope::huggingface
