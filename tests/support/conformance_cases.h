#pragma once

#include "tests/support/graph_builder.h"

namespace glyphscope::test {

/// A small graph that every backend must compute as the reference does, at any size of its dynamic dimension.
struct ConformanceCase {
    std::string name;
    std::function<void(GraphBuilder&)> build;
    bool mayFallBack = false; ///< Otherwise every backend has to run all of it itself.
    float inputRange = 1;
};

std::vector<ConformanceCase> conformanceCases();

} // namespace glyphscope::test
