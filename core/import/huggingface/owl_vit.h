#pragma once

#include "core/import/huggingface/importer.h"

namespace glyphscope::huggingface {

/// For each patch, in this order: its box [1, P, 4] as centre and size in fractions of the image, its class embedding
/// [1, P, D], and the shift and the raw scale of its logits, both [1, P, 1].
Graph buildOwlImageNetwork(const Config& config, const Safetensors& weights);
/// From tokens [1, T] to an embedding [1, T, D] for each. A phrase's is that of its end token.
Graph buildOwlTextNetwork(const Config& config, const Safetensors& weights);

} // namespace glyphscope::huggingface
