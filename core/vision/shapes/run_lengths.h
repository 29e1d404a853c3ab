#pragma once

#include "core/vision/shapes/mask.h"

#include <string>
#include <string_view>

namespace glyphscope {

// COCO's run lengths. They go down the columns of an image, and start with a run of pixels outside the mask.

using RunLengths = std::vector<std::int64_t>;

/// Of the part that lies in the image.
RunLengths runsOf(const Mask& mask, int width, int height);
/// Throws unless they fill the image exactly.
Mask maskOfRuns(const RunLengths& runs, int width, int height);

/// The same along the rows, which is quicker.
RunLengths rowRunsOf(const Mask& mask, int width, int height);
Mask maskOfRowRuns(const RunLengths& runs, int width, int height);

std::string compressedRuns(const RunLengths& runs);
/// Throws for any other text.
RunLengths decompressedRuns(std::string_view text);

} // namespace glyphscope
