#pragma once

#include "core/runtime/session.h"
#include "core/vision/pipeline.h"

namespace glyphscope {

/// A network's input, and the part of the image that it shows.
struct LineInput {
    Tensor pixels;
    Quad box;
};

/// Groups lines, by index, into the packs that run together: the widest first, and smaller packs towards the end
/// so that `lanes` workers finish at the same time.
std::vector<std::vector<std::size_t>> packLines(const std::vector<int>& widths, int mostLines, int lanes,
                                                bool forGpu = false);

/// Runs a network on lines of the given input widths. `inputOf` and `store` are called once for each line, from
/// any thread; only the packs in progress are in memory.
void runLines(Session& session, const std::vector<int>& widths, const ReadOptions& options,
              const std::function<LineInput(std::size_t)>& inputOf,
              const std::function<void(std::size_t, const Tensors&)>& store);

} // namespace glyphscope
