#pragma once

#include "core/graph/graph.h"
#include "core/import/paddle/parameters.h"

namespace glyphscope::paddle {

/// The key of Program::generation in Graph::metadata.
inline constexpr const char* kGeneration = "paddle.generation";
/// Keys of Graph::metadata, for programs that decode text themselves: the class that their CTC decoder takes as
/// blank, and the number of symbols that their attention decoder feeds back.
inline constexpr const char* kBlankClass = "paddle.blank_class";
inline constexpr const char* kEmbeddedSymbols = "paddle.embedded_symbols";

/// Translates a program and unrolls its loops. If it cannot, the error lists everything that is missing.
Graph translate(const Program& program, const Parameters& parameters);

} // namespace glyphscope::paddle
