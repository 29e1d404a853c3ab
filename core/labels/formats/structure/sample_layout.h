#pragma once

#include "core/labels/formats/label_exporter.h"
#include "core/structure/page_content.h"

namespace glyphscope {

struct SampleLayout {
    UprightFrame frame;
    std::vector<BlockContent> contents;
};

/// A person's blocks, or else with a note those that the rules find. None if the image cannot be read, which is a
/// problem of the export.
std::optional<SampleLayout> layoutOfSample(LabelExporter& exporter, const LabelExporter::Sample& sample);

} // namespace glyphscope
