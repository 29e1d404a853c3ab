#pragma once

// Each rule looks at one node as the end of a pattern, and fuses the pattern if it is there.

#include "core/passes/editor.h"

namespace glyphscope::passes {

// patterns.cpp: functions that exporters spell out
void recogniseGatedActivation(Editor& editor, const Node& node);
void recogniseLayerNorm(Editor& editor, const Node& node);
void fuseSoftmaxIntoBestClass(Editor& editor, const Node& node);
void fuseProductIntoBestClass(Editor& editor, const Node& node);
void fuseExpandProject(Editor& editor, const Node& node);

// attention.cpp: only where the scores would be large
void recogniseAttention(Editor& editor, const Node& node);

// stacked_pixels.cpp
void fuseStackedPixels(Editor& editor, const Node& node);

// lookups.cpp: functions of a quantised tensor
void tabulate(Editor& editor, const Node& node);

// producers.cpp: work that a convolution or matrix product can take over
void foldIntoMatMulOperands(Editor& editor, const Node& node);
void fuseIntoProducer(Editor& editor, const Node& node);

} // namespace glyphscope::passes
