#pragma once

#include "core/vision/structure_networks/structure_models.h"

namespace glyphscope {

/// What a detector's classes are to a document. It knows the names of DocLayNet, PubLayNet, CDLA, DocLayout-YOLO,
/// PP-DocLayout and Table Transformer, in any letter case and with any separators.
class LayoutClasses {
public:
    /// Throws unless most of the names are a layout's.
    explicit LayoutClasses(const std::vector<std::string>& names);

    /// None for a class that is unknown or is no block, such as a formula within a line.
    std::optional<LayoutBox> blockOf(int classIndex, const Box& box, float score, int pageHeight) const;

private:
    std::vector<std::string> names_;
};

/// Of two boxes whose intersection over union is above the limit, the one with the lower score goes.
struct OverlapLimits {
    float withinKind;
    float acrossKinds;
};
/// The best come first.
std::vector<LayoutBox> withoutDoubles(std::vector<LayoutBox> blocks, OverlapLimits limits);

} // namespace glyphscope
